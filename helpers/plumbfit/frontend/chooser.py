"""A form for a student's own table: name, upload or paste it, and say how to read it."""

from collections.abc import Callable
from typing import Any

import ipywidgets
import traitlets

from plumbfit.data.form import TableForm
from plumbfit.data.tables.grid import MAX_FILE_BYTES
from plumbfit.frontend.assets import build_themed_styles, build_widget_script
from plumbfit.frontend.channel import Channel, ChannelView
from plumbfit.frontend.widget import FigureWidget
from plumbfit.live.figure import LiveFigure


class Form(Channel):
    """The form's state. Uploads arrive in parts, as the server drops a message above 10 MB."""

    script = build_widget_script("chooser.js", build_themed_styles(".pf-form", "chooser.css"))
    most_bytes = traitlets.Int(MAX_FILE_BYTES).tag(sync=True)
    shown = traitlets.Dict().tag(sync=True)


class Chooser(ipywidgets.VBox):  # type: ignore[misc]
    """The form, above the figure that `create_figure` makes of the selected points."""

    def __init__(self, form: TableForm, create_figure: Callable[[], LiveFigure]) -> None:
        self._form, self._create_figure = form, create_figure
        self._channel = Form(shown=form.describe_state())
        self._channel.on_msg(self._handle_message)
        self._form_view, self._figure = ChannelView(self._channel), FigureWidget(create_figure())
        super().__init__([self._form_view, self._figure], layout=self._form_view.layout)

    def close(self) -> None:
        self._figure.close()
        self._form_view.close()
        super().close()

    def _handle_message(self, _: Form, message: dict[str, Any], buffers: list[memoryview]) -> None:
        points = self._form.selection.points
        state = self._form.handle_message(message, b"".join(buffers or ()))
        if state is None:
            return
        try:
            if self._form.selection.points is not points:
                previous, self._figure = self._figure, FigureWidget(self._create_figure())
                self.children = [self._form_view, self._figure]
                previous.close()
        except (Exception, KeyboardInterrupt) as error:
            state["problem"] = str(error) or "The figure was interrupted."
        self._channel.shown = state
