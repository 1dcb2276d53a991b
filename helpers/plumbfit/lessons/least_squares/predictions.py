"""The lesson's questions. Each wrong choice is a belief that a figure can correct."""

from plumbfit.practice import Prediction

raise_a_point = Prediction(
    "A line is fitted to seven points. You drag the right-most point straight down. What does "
    "the best line do?",
    {
        "It does not move: the other six points hold it.": (
            "Every point pulls the line, and a point that is farther from it pulls harder."
        ),
        "It moves down, and keeps its slope.": (
            "That happens only for a point in the middle. Try one afterwards."
        ),
        "It turns: its right end goes down, and its left end up.": (
            "One end follows the point, but only part of the way, and the other end rises."
        ),
        "It turns so far that it passes through that point.": (
            "Then it would miss the other six badly. The best line need not touch any point."
        ),
    },
    answer="It turns: its right end goes down, and its left end up.",
)

false_bottom = Prediction(
    "You adjust a line until no small change lowers its squared error. Could a quite different "
    "line still be better?",
    {
        "Yes: you may be in a small valley, with a deeper one elsewhere.": (
            "Many problems are like that, and lesson 4 meets one. This error has a single bowl."
        ),
        "Only if one point lies far from the others.": (
            "Such a point moves the bowl, but cannot add a second one. Drag one far away and see."
        ),
        "No, never.": "The squared error is one bowl with one bottom, as the next figure shows.",
    },
    answer="No, never.",
)

swap_the_axes = Prediction(
    "You fit y from x, then x from y, and draw both lines on the same axes. What do you see?",
    {
        "One line: the points are the same.": (
            "The points are the same, but the misses are now measured sideways. The lines agree "
            "only if the points lie exactly on one."
        ),
        "Two lines that cross at the mean point.": (
            "Both pass through the means, and the fit of x on y is the steeper."
        ),
        "Two lines at right angles.": (
            "That happens only when their covariance is zero. Here both lines rise."
        ),
    },
    answer="Two lines that cross at the mean point.",
)

perfect_fit = Prediction(
    "A polynomial of degree 9 can pass exactly through ten points. How does it do on new points "
    "from the same source?",
    {
        "Better than any lower degree: its error is zero.": (
            "Zero on the points that it was given. To hit them it had to copy their noise too."
        ),
        "About as well as degree 3: extra terms do no harm.": (
            "Least squares uses every term it has, and the extra ones follow the noise."
        ),
        "Worse than degree 3.": "It goes far up and down between the points, where new ones lie.",
    },
    answer="Worse than degree 3.",
)
