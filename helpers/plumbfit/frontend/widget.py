"""The widget that shows a figure."""

import traitlets

from plumbfit.frontend import status
from plumbfit.frontend.assets import build_figure_styles, build_widget_script
from plumbfit.frontend.channel import Channel, ChannelView
from plumbfit.frontend.outputs import is_jupyterlab
from plumbfit.live.figure import LiveFigure
from plumbfit.live.session import ViewSession


class FigureChannel(Channel):
    """The element tree of a figure: `base`, and the `patch` to apply to it, both as JSON."""

    script = build_widget_script("view.js", build_figure_styles())
    base = traitlets.Unicode().tag(sync=True)
    patch = traitlets.Unicode().tag(sync=True)

    def publish_state(self, state: dict[str, str]) -> None:
        """Set the traits in `state`, and send them to the page in one message."""
        with self.hold_sync():
            for name, value in state.items():
                setattr(self, name, value)


class FigureWidget(ChannelView):
    """A view of `figure` that passes each gesture to it."""

    def __init__(self, figure: LiveFigure) -> None:
        channel = FigureChannel()
        self._session = session = ViewSession(figure, channel.publish_state, channel.send)
        channel.on_msg(lambda _channel, gesture, _buffers: session.receive_gesture(gesture))
        super().__init__(channel)
        # The table form creates later figures in a callback, whose message does not name the host.
        if status.quiet_comm_ids or is_jupyterlab():
            status.suppress_busy_status(channel.model_id)

    def close(self) -> None:
        if self.comm is not None:
            status.quiet_comm_ids.discard(self.channel.model_id)
            self._session.close()
        super().close()

    def __repr__(self) -> str:
        return repr(self._session.figure)
