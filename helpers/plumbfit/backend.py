"""The interface through which a figure reaches a front end without importing one.

`plumbfit/__init__.py` installs the Jupyter backend.
"""

from typing import Any, Protocol


class Backend(Protocol):
    """Implements `LiveFigure`'s display, `widget` and `link`. Each `figure` is a `LiveFigure`."""

    def display_figure(self, figure: Any) -> None: ...
    def create_widget(self, figure: Any) -> Any: ...
    def link_control(self, figure: Any, name: str, control: Any) -> None: ...


_backend: Backend


def set_backend(backend: Backend) -> None:
    global _backend
    _backend = backend


def get_backend() -> Backend:
    return _backend
