"""The least-squares line beside the lines that minimise other measures of error."""

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.drawing import DATA, FIT, OTHER, RESIDUAL, Plot, chop_noise, padded
from plumbfit.lessons.least_squares import other_fits
from plumbfit.lessons.shared.arrays import get_points_or_example
from plumbfit.lessons.shared.lines import label_line
from plumbfit.lessons.shared.vectors import length, rotate_left
from plumbfit.live import Changes, LiveFigure, State, movable_points, replace_item

# For each measure: its fit, and the direction of its residuals, or None for the line's normal.
MEASURES = {
    "Squared": (other_fits.fit_y_on_x, (0, 1)),
    "Absolute": (other_fits.fit_absolute, (0, 1)),
    "Perpendicular": (other_fits.fit_perpendicular, None),
    "x on y": (other_fits.fit_x_on_y, (1, 0)),
}


def why_squares(
    x: ArrayLike | None = None, y: ArrayLike | None = None, xlabel: str = "x", ylabel: str = "y"
) -> LiveFigure:
    """Show the least-squares line beside the best line by another measure of error.

    Parameters
    ----------
    x, y : array_like, optional
        The points. The default is the lesson's example.
    xlabel, ylabel : str
        The axis labels.
    """
    x, y = get_points_or_example(x, y)
    far_x, high_y = x.max() + 1.6 * np.ptp(x), y.max() + 0.3 * np.ptp(y)
    x_limits, y_limits = padded([x.min() - 0.5 * np.ptp(x), far_x], 0.03), padded(y, 0.32)
    is_equal = 0.5 < np.ptp(x_limits) / np.ptp(y_limits) < 2
    plot = Plot(x_limits, y_limits, xlabel, ylabel, equal=is_equal)
    figure = LiveFigure(
        "Why squares, why vertical",
        "The least-squares line beside the line that is best by absolute, perpendicular or "
        "sideways error. An outlier pulls the first, and hardly moves the absolute-error line.",
        plot,
    )
    # The outlier starts as the highest of the central points, so it stays on its side of the line.
    central = np.argsort(np.abs(x - x.mean()))[: len(x) // 2 + 1]
    outlier, last = int(central[y[central].argmax()]), int(x.argmax())

    def move_last_point(s: State) -> Changes:
        new_x, new_y = replace_item(s.x, last, far_x), replace_item(s.y, last, y.min())
        return {"x": new_x, "y": new_y, "chosen": last}

    movable_points(figure, plot, x=x, y=y, chosen=outlier)
    plot.set_limits(padded(x, 0.3), y_limits)  # the sliders keep the wider limits
    figure.choice("measure", list(MEASURES), "Absolute")
    figure.button("Outlier", lambda s: dict(y=replace_item(s.y, outlier, high_y), chosen=outlier))
    figure.button("Far-out point", move_last_point)

    def draw_fits(s: State, points: np.ndarray, slope_scale: float) -> None:
        fit, axis = MEASURES[s.measure]
        squared, best = other_fits.fit_y_on_x(s.x, s.y), fit(s.x, s.y)
        normal = rotate_left(best[1]) / length(best[1])
        direction = np.array(axis or normal)
        residuals = np.outer((points - best[0]) @ normal / (direction @ normal), direction)
        plot.segments(points - residuals, points, RESIDUAL, key="misses")
        fits = [("least squares", FIT, squared, best), (s.measure.lower(), OTHER, best, squared)]
        for name, role, line, other in fits[: 1 if s.measure == "Squared" else 2]:
            plot.line(*line, role, key=name)
            label_line(plot, *line, name, role, 0.88, other)
            run, rise = line[1]
            slope = chop_noise(rise / run, slope_scale) if run else "infinite"
            figure.add_equation(t"{t'{name}: slope {slope}':{role}}", digits=4)
        if s.measure == "Perpendicular" and not plot.equal:
            figure.note("The axes have different scales here, so right angles do not look right.")

    @figure.draw(guarded=False)
    def draw(s: State) -> None:
        points, ranges = np.column_stack([s.x, s.y]), (np.ptp(s.x), np.ptp(s.y))
        if all(ranges):
            draw_fits(s, points, ranges[1] / ranges[0])
        else:
            plot.line(points[0], ranges, FIT, key="line through all")
            sentence = "The points lie on one upright or level line, and it misses none of them."
            figure.add_equation(t"{sentence!s}")
            figure.note("Fitting y on x needs two different x, and x on y two different y.")
        plot.points(points, DATA, key="data")

    return figure
