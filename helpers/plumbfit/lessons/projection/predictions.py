"""The lesson's questions. Each wrong choice is a belief that a figure can correct."""

from plumbfit.practice import Prediction

double_v = Prediction(
    "Light falls straight onto the line of v, and u makes a shadow there. You double v. What "
    "happens to the shadow, and to u·v?",
    {
        "Both double: the dot product is the shadow.": (
            "The shadow falls on the line of v, and a longer v lies on the same line."
        ),
        "The shadow stays, and u·v doubles.": "So the dot product cannot be the shadow itself.",
        "Neither changes: the angle is the same.": (
            "The angle is the same, but each product in u₁v₁ + u₂v₂ has doubled."
        ),
    },
    answer="The shadow stays, and u·v doubles.",
)

closest_point = Prediction(
    "A sloping line does not pass through the point b. Which point of the line is closest to b?",
    {
        "The one straight above or below b, as in lesson 1.": (
            "That gap is in y alone. Here distance counts in every direction, so you can do better."
        ),
        "The one where the path to b leaves the line at a right angle.": (
            "Any other path is the long side of a right-angled triangle."
        ),
        "The one that is as far from the origin as b is.": (
            "That turns b onto the line, and goes too far. A shadow is shorter than its arrow."
        ),
    },
    answer="The one where the path to b leaves the line at a right angle.",
)

project_twice = Prediction(
    "You multiply a cloud of points by P, and then multiply the result by P again. What does the "
    "second P do?",
    {
        "Nothing.": "A point on the line is its own closest point.",
        "It shrinks the cloud further.": (
            "Only a point off the line gets shorter. After the first P, none is off the line."
        ),
        "It brings the cloud back.": (
            "A mirror would. But many points share one shadow, so nothing can bring them back."
        ),
    },
    answer="Nothing.",
)

add_the_shadows = Prediction(
    "You project b onto the line of a₁, then b onto the line of a₂, and add the two. Is that the "
    "projection onto their plane?",
    {
        "Yes, always: the plane is made of those two directions.": (
            "If the two point partly the same way, both shadows count the part that they share."
        ),
        "Yes, if a₁ and a₂ have length 1.": (
            "A shadow depends only on the line, so the lengths make no difference."
        ),
        "Yes, if a₁ and a₂ are perpendicular.": "Then neither shadow holds any part of the other.",
    },
    answer="Yes, if a₁ and a₂ are perpendicular.",
)

where_is_the_right_angle = Prediction(
    "The best line for three points solves the normal equations, and “normal” means "
    "perpendicular. What is perpendicular to what?",
    {
        "Each residual, to the line.": (
            "The residuals are vertical, and the line slopes. So they are not perpendicular."
        ),
        "Each residual, to the x axis.": (
            "Every line has vertical residuals, even the worst. So that cannot pick out the best."
        ),
        "The vector of all three residuals, to each column of A.": (
            "That right angle is in a space with one axis for each point. The next figure draws it."
        ),
    },
    answer="The vector of all three residuals, to each column of A.",
)

which_space = Prediction(
    "Lesson 1 fitted a plane to four points, so A has 4 rows and 3 columns. What is its column "
    "space?",
    {
        "That fitted plane.": (
            "The fitted plane depends on the heights b. The column space depends on A alone."
        ),
        "All of three-dimensional space.": (
            "There are three columns, but each has four entries, so they lie in four dimensions."
        ),
        "A flat, three-dimensional part of four-dimensional space.": (
            "One axis for each point, and one direction for each column."
        ),
    },
    answer="A flat, three-dimensional part of four-dimensional space.",
)
