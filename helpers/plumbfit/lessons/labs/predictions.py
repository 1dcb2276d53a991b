"""One question for each lab. Each wrong choice is a belief that its next figure can correct."""

from plumbfit.practice import Prediction

closer_fit = Prediction(
    "A trend of degree 5 fits the years before 1980 more closely than one of degree 2. "
    "How does it forecast the 1980s?",
    {
        "Better: it has learned more.": (
            "It has also learned the noise of those years. Raise the degree, and see."
        ),
        "About the same: the two fits look alike.": (
            "They look alike only where there are data. Beyond them, the high powers grow fast."
        ),
        "Much worse.": "After the data end, the high powers grow very fast.",
    },
    answer="Much worse.",
)

twice_cleaned = Prediction(
    "You clean a recording with $I - P$. Then you clean the result again, with the same $P$. "
    "What does the second cleaning do?",
    {
        "It removes a little more hum.": (
            "The residual is already perpendicular to every column, so its projection is zero. "
            "To remove more, you need other columns."
        ),
        "It brings the hum back.": "A projection throws a part away. It is not a mirror flip.",
        "Nothing.": "$I - P$ is a projection too. To remove more, you need other columns.",
    },
    answer="Nothing.",
)

small_noise = Prediction(
    "The noise is about 3% of the largest sum. What does $A^+b$ look like now?",
    {
        "The body, with errors of about 3%.": (
            "That would need all the σ to be about equal. Some here are very small."
        ),
        "The body, almost perfect: so many rays average the noise away.": (
            "Averaging helps along directions that the rays see well. Some they hardly see."
        ),
        "The body can hardly be seen.": "The smallest σ have huge gains, and multiply the noise.",
    },
    answer="The body can hardly be seen.",
)

weight_picture = Prediction(
    "Ink in the very middle of a picture is rare for a 0, and common for other digits. "
    "What weight will the score of 0 give to the middle pixels?",
    {
        "About zero: a 0 has no ink there.": (
            "A weight of zero would ignore those pixels. But ink there tells us a lot."
        ),
        "Positive: those pixels matter.": (
            "They do matter, but a positive weight would make ink there a sign of a 0."
        ),
        "Negative.": "Ink there is evidence against a 0. Look for the dark middle in its picture.",
    },
    answer="Negative.",
)
