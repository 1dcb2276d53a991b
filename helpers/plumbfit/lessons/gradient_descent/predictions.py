"""The lesson's questions. Each wrong choice is a belief that a figure can correct."""

from plumbfit.practice import Prediction

bigger_rate = Prediction(
    "On x² + 2x + 3, starting from 2, rate 0.1 reaches the bottom in 70 steps. How many steps "
    "does rate 0.9 take?",
    {
        "About 8: steps nine times as long.": (
            "The first step is nine times as long, but that carries it far past the bottom."
        ),
        "70 again.": "It passes the bottom by just as much as rate 0.1 stops short of it.",
        "It hops over the bottom, so it never arrives.": (
            "It does hop over, but it lands nearer each time. Try rates 1 and 1.1 as well."
        ),
    },
    answer="70 again.",
)

straight_down = Prediction(
    "You stand on the side of an oval bowl, and face the way that falls most steeply. Are you "
    "facing its lowest point?",
    {
        "Yes: the steepest way is the shortest way.": (
            "That holds in a round bowl. The slope knows only the ground under your feet."
        ),
        "Only from a few special places.": (
            "Only on the oval's two axes. Elsewhere you face across the valley too much."
        ),
        "No, from nowhere.": "Nearly right, but try standing on the oval's long or short axis.",
    },
    answer="Only from a few special places.",
)

shift_the_data = Prediction(
    "At a well-chosen rate, descent takes 2,540 steps to fit the seven points. You slide them "
    "all left until their mean x is 0, and choose the rate again. How many steps now?",
    {
        "The same: it is the same problem.": (
            "The best slope and the residuals are the same, but the bowl has a new shape."
        ),
        "More: the best intercept becomes much larger.": (
            "The best intercept does move, from 1.2 to 8.9. But shape matters more than distance."
        ),
        "About 30.": "29, in fact. Sliding the data turns a narrow valley into a wide oval.",
    },
    answer="About 30.",
)

one_at_a_time = Prediction(
    "Two descents use the same small rate on 342 penguins. One reads them all before each "
    "step. The other steps after every single penguin. Which has the lower loss once each has "
    "seen every penguin once?",
    {
        "The first: its step goes the right way.": (
            "It does, but it has taken only one step while the other took 342."
        ),
        "The second, by far.": "Far from the bottom, many rough steps do more than one exact step.",
        "Neither: they have used the same information.": (
            "The second measured each slope at a better line than the last, and moved each time."
        ),
    },
    answer="The second, by far.",
)

another_start = Prediction(
    "You train the same small network twice, on the same points at the same rate, from two "
    "random starts. Do you get the same curve?",
    {
        "Yes: the squared error is one bowl.": (
            "It is when the fit is linear in w. Here some of the w sit inside a tanh."
        ),
        "Yes, if you train for long enough.": (
            "At a local minimum the gradient is zero, so more steps go nowhere, as on x⁴ − 2x²."
        ),
        "Not always, and one may be much worse.": "Each start runs down into its own valley.",
    },
    answer="Not always, and one may be much worse.",
)
