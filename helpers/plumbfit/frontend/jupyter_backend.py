"""The backend for notebooks. Its imports are deferred, so that installing it loads no IPython."""

from typing import Any


class JupyterBackend:
    def display_figure(self, figure: Any) -> None:
        from plumbfit.frontend.outputs import display_figure
        from plumbfit.frontend.widget import FigureWidget

        display_figure(figure, lambda: FigureWidget(figure))

    def create_widget(self, figure: Any) -> Any:
        from plumbfit.frontend.outputs import close_with_cell
        from plumbfit.frontend.widget import FigureWidget

        return close_with_cell(FigureWidget(figure))

    def link_control(self, figure: Any, name: str, control: Any) -> None:
        from plumbfit.frontend.linking import Link
        from plumbfit.frontend.outputs import close_with_cell

        close_with_cell(Link(figure, name, control))
