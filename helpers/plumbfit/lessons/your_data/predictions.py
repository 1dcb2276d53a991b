"""The lesson's questions."""

from plumbfit.practice import Prediction

two_starts = Prediction(
    "Descent solves w₁ + 2w₂ = 5 twice: from (0, 0), and from (3, −1). Where do the runs end?",
    {
        "At the same point, since the error is convex.": (
            "Convex means that all minima are equally low. This error has a whole line of them."
        ),
        "At two different solutions.": "And only the run from zero finds the shortest, A⁺b.",
        "Nowhere: with many solutions, descent never stops.": (
            "At any solution the gradient is zero, so descent stops at the first that it reaches."
        ),
    },
    answer="At two different solutions.",
)

longer_bills = Prediction(
    "Over all the penguins, longer bills are shallower. Now compare two penguins of the same "
    "species. What do you expect of the one with the longer bill?",
    {
        "Its bill is shallower: what holds for all holds for each species.": (
            "Not always. The overall line also compares one species with another."
        ),
        "Its bill is about as deep: the species explains everything.": (
            "The species explains much, but bills still vary within one. Large birds have "
            "bills that are large both ways."
        ),
        "Its bill is deeper.": "So the slope changes its sign when the species joins the fit.",
    },
    answer="Its bill is deeper.",
)

four_times_the_points = Prediction(
    "You measure four times as many points, over the same range of x. What happens to the scatter "
    "of the fitted slope?",
    {
        "It stays the same, since the noise is the same.": (
            "Each point is as noisy as before. But more noise cancels when there are more points."
        ),
        "It halves.": "To halve it again, you need sixteen times as many points as at first.",
        "It falls to a quarter.": "Its square does. The scatter itself only halves.",
    },
    answer="It halves.",
)
