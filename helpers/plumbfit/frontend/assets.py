"""The JavaScript and CSS that render a figure, in a widget or on a static page."""

import json
import re
from pathlib import Path

from plumbfit.drawing.roles import ROLES

STATIC_DIRECTORY = Path(__file__).with_name("static")
# The markers of a dark theme in JupyterLab, VS Code and Colab.
DARK_THEME_SELECTOR = ":is([data-jp-theme-light=false], .vscode-dark, html[theme=dark])"


def read_bundled_script(file_name: str) -> str:
    """Return a module of `static/` with its imports inlined, since a widget has no base URL."""
    return re.sub(
        r'^import .* from "\./(.+)";$',
        lambda line: (STATIC_DIRECTORY / line[1]).read_text("utf-8").replace("\nexport ", "\n"),
        (STATIC_DIRECTORY / file_name).read_text("utf-8"),
        flags=re.MULTILINE,
    )


def build_figure_script() -> str:
    """Return the module that renders a figure."""
    return read_bundled_script("view.js")


def format_color_variables(theme: str) -> str:
    """Return the roles' colours as CSS declarations, for the `theme` "light" or "dark"."""
    return "".join(f"--pf-{role.name}:{getattr(role, theme)};" for role in ROLES)


def build_themed_styles(selector: str, file_name: str) -> str:
    """Return a style sheet of `static/`, after both themes' colours for `selector`."""
    light, dark = map(format_color_variables, ("light", "dark"))
    themes = f"{selector}{{{light}}}{DARK_THEME_SELECTOR} {selector}{{{dark}}}"
    return themes + (STATIC_DIRECTORY / file_name).read_text("utf-8")


def build_figure_styles() -> str:
    """Return the style sheet of a figure."""
    return build_themed_styles(".live-figure", "view.css")


def build_widget_script(file_name: str, styles: str) -> str:
    """Return the `script` of a `Channel`, from a module of `static/` and its style sheet."""
    view = read_bundled_script(file_name).replace("export default ", "const view = ")
    export = f"export default createChannelView(view, {json.dumps(styles)});"
    return f"{view}{read_bundled_script('channel.js')}{export}"
