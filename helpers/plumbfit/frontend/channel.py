"""A widget whose messages reach the page after any delay, and Python on the main thread."""

import threading
from collections.abc import Callable
from typing import Any, ClassVar

import anywidget
import ipywidgets
import traitlets
from IPython.core.getipython import get_ipython


def bind_to_main_thread[**P](callback: Callable[P, None]) -> Callable[P, None]:
    """Wrap `callback` so that a call from another thread is queued on the kernel's event loop.

    JupyterLab 4.4 to 4.6 deliver widget messages on a subshell's thread, and figures are not
    thread-safe.
    """

    def dispatch_call(*args: P.args, **kwargs: P.kwargs) -> None:
        kernel = getattr(get_ipython(), "kernel", None)
        if kernel is None or threading.current_thread() is threading.main_thread():
            callback(*args, **kwargs)
        else:
            kernel.io_loop.add_callback(callback, *args, **kwargs)

    return dispatch_call


class Channel(ipywidgets.Widget):  # type: ignore[misc]
    """The synchronized traits and the messages of a `ChannelView`.

    If its script takes over 2 s to load, as on a frozen page, an anywidget model still renders but
    drops every later message. This plain ipywidgets model has no such timeout.

    A subclass declares the traits, and sets `script` with `assets.build_widget_script`. Callbacks
    registered with `on_msg` run on the main thread.
    """

    script: ClassVar[str]
    _handle_custom_msg = bind_to_main_thread(ipywidgets.Widget._handle_custom_msg)


class ChannelView(anywidget.AnyWidget):
    """The widget that renders `channel` with its script. Closing it closes the channel too."""

    # Text, not a path: anywidget watches a path, which keeps every instance alive.
    _esm = traitlets.Unicode().tag(sync=True)
    channel: Any = anywidget.WidgetTrait().tag(sync=True)

    def __init__(self, channel: Channel) -> None:
        super().__init__(_esm=channel.script, channel=channel)

    def close(self) -> None:
        if self.comm is not None:
            self.channel.close()
            self.layout.close()
        super().close()
