"""The public interface of a live figure."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from string.templatelib import Template
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from plumbfit.backend import get_backend
from plumbfit.drawing.numbers import NumberFormat
from plumbfit.drawing.panel import Panel
from plumbfit.drawing.text import TextSpan
from plumbfit.live import gestures
from plumbfit.live.controls import State
from plumbfit.live.data_scale import DataScale
from plumbfit.live.declarations import ControlDeclarations
from plumbfit.live.equations import Compute, format_equation
from plumbfit.live.export import export_figure
from plumbfit.live.model import FigureModel, get_named
from plumbfit.live.renderer import DrawFunction, FigureRenderer
from plumbfit.live.student import Comparison, wrap_student_function
from plumbfit.practice.student_code import Function


class LiveFigure(ControlDeclarations):
    """An interactive figure: values, their controls, and a function that draws them.

    It shows itself in a notebook, and can also be moved, inspected and saved with no browser.

    Parameters
    ----------
    title : str
    description : str
        A sentence or two on what the figure shows, for screen readers.
    *panels : Plot, Space or Box
        One or more panels to draw on.
    scale : DataScale, optional
        The magnitude of the data, 1 by default. It sets the number format of `add_equation`, the
        range of a draggable vector and the tolerance of `compare_function`.

    Attributes
    ----------
    scale : DataScale
    model : FigureModel
        For front ends and tests: the values and controls.
    renderer : FigureRenderer
        For front ends and tests: the layout and the current frame.

    Examples
    --------
    >>> plot = Plot((-3, 3), (-3, 3))
    >>> figure = LiveFigure("Slope", "A line through the origin.", plot)
    >>> figure.slider("slope", 1, -2, 2, 0.1)
    >>> @figure.draw
    ... def draw(s):
    ...     plot.line((0, 0), (1, s.slope))
    """

    def __init__(
        self, title: str, description: str, *panels: Panel, scale: DataScale | None = None
    ) -> None:
        if not panels:
            raise ValueError("A figure needs a title, a description and at least one panel.")
        self.scale = scale or DataScale()
        self.model = FigureModel(title, description)
        self.renderer = FigureRenderer(self.model, panels)

    @property
    def title(self) -> str:
        """The title given to the constructor."""
        return self.model.title

    @property
    def description(self) -> str:
        """The description given to the constructor."""
        return self.model.description

    @property
    def state(self) -> State:
        """The current values, as attributes. Change them with `set`."""
        return self.model.state

    @property
    def error(self) -> str:
        """The message of the error that the figure shows, or an empty string."""
        return self.renderer.error

    @property
    def text(self) -> str:
        """The equation lines, the notes and any error, as plain text."""
        lines = ["".join(span.plain for span in line) for line in self.renderer.lines]
        return "\n".join(lines + self.renderer.messages)

    @overload
    def draw(self, function: DrawFunction, *, guarded: bool = ...) -> DrawFunction: ...
    @overload
    def draw(self, *, guarded: bool) -> Callable[[DrawFunction], DrawFunction]: ...
    def draw(self, function: DrawFunction | None = None, *, guarded: bool = True) -> Any:
        """Decorate a function that draws the values. It runs now, and after every change.

        Parameters
        ----------
        function : callable
            Takes the values `s`. An exception that it raises is shown in the figure.
        guarded : bool
            Show what `function` prints as a note, silence its warnings, and stop an endless loop
            where the kernel cannot be interrupted. `@figure.draw(guarded=False)` skips this cost.
        """
        if function is None:
            return partial(self.draw, guarded=guarded)
        self.renderer.draw_functions.append((function, guarded))
        self.set()
        return function

    def add_equation(
        self,
        *lines: Template,
        compute: Compute | None = None,
        decimals: int | None = None,
        digits: int | None = None,
        number_format: NumberFormat | None = None,
    ) -> None:
        """Add typeset lines under the picture. Call it while drawing.

        Parameters
        ----------
        *lines : template strings
            Such as ``t"u·v = {u[0]} × {v[0]} + {u[1]} × {v[1]} = {u @ v}"``. A field holds a
            number, a vector, a matrix, text or another template. Its format spec is an optional
            ``.2f``, ``.3g`` or ``,``, and then an optional mark's name or role's name, which
            colours it. A variable or field that has a mark's name takes that mark's colour.
            ``{name!s}`` is not typeset. Negative numbers get the brackets that they need.
        compute : callable, optional
            Returns the results shown, from the fields that its parameters name. Those fields get
            the digits that it takes to reproduce the results. Without it, this is done for each
            side of an equation that is plain arithmetic.
        decimals, digits : int, optional
            A count of decimals or of significant digits, in place of `scale.number_format`.
        number_format : NumberFormat, optional
            Another `DataScale`'s format, for lines in another unit.
        """
        number_format = number_format or self.scale.number_format
        if digits or decimals is not None:
            number_format = NumberFormat(digits or decimals or 0, bool(digits))
        self.renderer.lines += format_equation(lines, number_format, compute)

    def say(self, *parts: str | TextSpan) -> None:
        """Add a line of plain text under the picture. Call it while drawing.

        Parameters
        ----------
        *parts : str, or a result of `tint` or `matrix`
        """
        spans = [part if isinstance(part, TextSpan) else TextSpan(str(part)) for part in parts]
        self.renderer.lines.append(spans)

    def note(self, sentence: str) -> None:
        """Add a note under the equation, once. Call it while drawing.

        Parameters
        ----------
        sentence : str
            An explanation of a special state.
        """
        self.renderer.add_note(sentence)

    def student(
        self, function: Function | None, default: Function, any_length: bool = False
    ) -> Function:
        """Wrap a student's function so that it is safe to call while drawing.

        Parameters
        ----------
        function : callable or None
            It gets copies of its arguments. Its errors are shown in the figure.
        default : callable
            Used until `function` is written. Both must return the same shape.
        any_length : bool
            Allow the result to have any number of rows.

        Returns
        -------
        callable
        """
        if function is None or function is default:
            return default
        compare = wrap_student_function(self.renderer, function, default, any_length, 1.0)
        return lambda *arguments: compare(*arguments).actual

    def compare_function(
        self,
        function: Function | None,
        reference: Function,
        *,
        size: float | None = None,
        any_length: bool = False,
    ) -> Callable[..., Comparison]:
        """Wrap a student's function so that each call is compared with a reference.

        Parameters
        ----------
        function : callable or None
            It is called safely, as by `student`. Until it is written, `reference` stands in.
        reference : callable
        size : float, optional
            The results match within 10⁻⁶ of this size or of the reference's largest entry,
            whichever is larger. By default it is `scale.size`.
        any_length : bool
            Allow the result to have any number of rows.

        Returns
        -------
        callable
            Takes the functions' arguments, and returns `(actual, expected, is_match)`.
        """
        size = self.scale.size if size is None else size
        return wrap_student_function(self.renderer, function, reference, any_length, size)

    def set(self, **values: Any) -> None:
        """Change values, and redraw.

        Parameters
        ----------
        **values
            The new values, by name. If one is invalid, ValueError is raised and none changes.
        """
        self.renderer.apply_changes(values)

    def slide(self, label: str, value: float) -> None:
        """Move a slider.

        Parameters
        ----------
        label : str
            The slider's label.
        value : float
            Its new value, which need not be one of its stops.
        """
        gestures.move_slider(self.renderer, label, value)

    def press(self, label: str) -> None:
        """Press a button.

        Parameters
        ----------
        label : str
            The label of a button, preset, toggle or option, or "Reset".
        """
        gestures.press_button(self.renderer, label)

    def drag(self, name: str, to: ArrayLike) -> None:
        """Drag a handle. Values that have sliders are rounded to their stops.

        Parameters
        ----------
        name : str
            The handle's name.
        to : array_like
            Its new position, in data coordinates.
        """
        gestures.drag_handle(self.renderer, name, np.asarray(to, dtype=float))

    def drawn(self, name: str) -> np.ndarray:
        """Return the points of a mark, in data coordinates.

        Parameters
        ----------
        name : str
            The mark's `name` or `key`. The first mark that has it is used.

        Raises
        ------
        RuntimeError
            If the figure shows an error.
        """
        marks = {mark.name: mark for mark in reversed(self.renderer.marks)}
        return get_named(marks, name, "mark").points  # type: ignore[no-any-return]

    def save(self, path: str | Path) -> None:
        """Save the figure as an image, with its equation and its sliders' values.

        Parameters
        ----------
        path : str or Path
            A file name that ends in .svg or .png.
        """
        Path(path).write_bytes(export_figure(self.renderer, Path(path).suffix[1:].lower()))

    def widget(self) -> Any:
        """Return a new ipywidgets widget that shows this figure, for an `HBox` or a `Tab`."""
        return get_backend().create_widget(self)

    def link(self, name: str, control: Any) -> None:
        """Keep an ipywidgets control and a value of the figure synchronised.

        Parameters
        ----------
        name : str
            A value's name, or a slider's label.
        control : ipywidgets.Widget
            A widget that has a `value`.
        """
        get_backend().link_control(self, name, control)

    def _ipython_display_(self) -> None:
        get_backend().display_figure(self)

    def __repr__(self) -> str:
        return f"Live figure: {self.title}" + (f"\n{self.error}" if self.error else "")
