"""The lesson's questions. Each wrong choice is a belief that a figure can correct."""

from plumbfit.practice import Prediction

small_determinant = Prediction(
    "A matrix turns a square of area 1 into a shape of area 0.01. Is that hard to undo?",
    {
        "Yes: the shape has almost vanished.": (
            "It may be a perfect copy at a tenth of the size, which is easy to enlarge. Try Tiny."
        ),
        "No: any area above zero is as good as any other.": (
            "On paper, yes. But the least rounding spoils a long, thin shape. Try Thin."
        ),
        "The area alone cannot tell you.": (
            "Shape matters, and size does not. Tiny and Thin both have this area."
        ),
    },
    answer="The area alone cannot tell you.",
)

three_equations = Prediction(
    "You have three equations in two unknowns. Can one w satisfy all three exactly?",
    {
        "Never: there are too many equations.": (
            "Counting says that it is unlikely, not impossible. Three lines can share a point."
        ),
        "Always: w = A⁺b does.": (
            "A⁺b always exists, but it is only the best compromise. Look at its residual."
        ),
        "Only for some b.": "Exactly for those b that lie in the column space.",
    },
    answer="Only for some b.",
)

which_solution = Prediction(
    "The equation w₁ + 2w₂ = 5 has many solutions. Which one is A⁺b?",
    {
        "(5, 0): it uses only one unknown.": (
            "That is a solution, but A⁺ does not look for zeros. Compare the lengths."
        ),
        "(0, 2.5): it uses the stronger unknown.": (
            "Close: its length is 2.5. Giving w₁ some of the work makes it shorter still."
        ),
        "(1, 2): each unknown works in proportion to its factor.": (
            "Its length is √5, about 2.24, and no solution is shorter."
        ),
        "(5/3, 5/3): the two share equally.": (
            "A step in w₂ does twice as much as one in w₁, so equal shares waste length."
        ),
    },
    answer="(1, 2): each unknown works in proportion to its factor.",
)

there_and_back = Prediction(
    "A has rank 1. You send w out by A, and bring the result back by A⁺. Where do you end?",
    {
        "At w: A⁺ undoes A.": (
            "A whole line of points lands on Aw, and A⁺ cannot know which one you started from."
        ),
        "At zero: a flattened matrix loses everything.": (
            "It loses only the flattened direction. The other one is stretched, and can be undone."
        ),
        "At the part of w that lies in the row space.": (
            "A ignores the part in the null space, so that part cannot come back."
        ),
    },
    answer="At the part of w that lies in the row space.",
)

columns_close_up = Prediction(
    "Two columns slide together until they are the same. b stays a little off the line where they "
    "meet. What happens to w = A⁺b?",
    {
        "It settles smoothly, and the two columns share the work.": (
            "They do share it at the very end. But just before, they still reach b, with a huge w."
        ),
        "It grows without limit, and at the end it does not exist.": (
            "It does grow. But A⁺b exists for every matrix: see what happens when the gap is 0."
        ),
        "It grows without limit, then jumps back to something small.": (
            "Any stretch above zero is undone, however large w gets. A zero one is left alone."
        ),
    },
    answer="It grows without limit, then jumps back to something small.",
)

same_formula = Prediction(
    "On paper, (AᵀA)⁻¹Aᵀb, QR and the SVD give the same w. The computer keeps 16 digits. For a "
    "close-fitting problem with κ = 10¹⁰, how many are right?",
    {
        "All 16 by every route: the formulas are equal.": (
            "Equal formulas round differently, and κ magnifies each rounding."
        ),
        "About half by every route.": (
            "That is so for QR and the SVD. But forming AᵀA squares the condition number."
        ),
        "About half by QR or the SVD, and none by the inverse.": (
            "The inverse works with κ², which is 10²⁰, and that uses up all the digits."
        ),
    },
    answer="About half by QR or the SVD, and none by the inverse.",
)
