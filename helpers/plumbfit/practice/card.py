"""The HTML that predictions, problems and verdicts share."""

import html
import re
import textwrap
import zlib

# An untrusted notebook keeps an element's own style, and loses every <style>.
_BORDER_COLOURS = {"right": "#13856a", "wrong": "#c75101"}
_GREY = "#8a9199"
_CARD_STYLE = (
    "max-width:52em;padding:0.5em 0.9em;background-color:rgba(138,145,153,0.08);line-height:1.45"
)
_DETAILS_STYLE = f"margin:0.3em 0;padding:0 0.6em;border:1px solid {_GREY};border-radius:0.3em"

_CODE_PATTERN = r"`(?P<code>[^`]+)`"
# As in Pandoc, so that "$5 or $6" stays money: no space inside either $, and no digit after.
_MATH_PATTERN = r"\$\$(?P<display>.+?)\$\$|(?<!\\)\$(?P<inline>[^\s$`](?:[^$`]*[^\s$`])?)\$(?!\d)"
_TEMPLATES = {
    "code": "<code>{}</code>",
    "inline": r'<span class="pf-math">\({}\)</span>',
    "display": r'<span class="pf-math">\[{}\]</span>',
}


def render_card(kind: str, *parts: str) -> str:
    style = f"{_CARD_STYLE};border-left:0.3em solid {_BORDER_COLOURS.get(kind, _GREY)}"
    return f'<div class="pf-card pf-{kind}" style="{style}">{"".join(parts)}</div>'


def render_details(summary: str, text: str, group: str, prefix: str = "") -> str:
    """Fold an author's `text`. One element of a `group` is open at a time, to fit on a slide."""
    # The data attribute stops JupyterLab from taking Enter and Space for itself.
    return (
        f'<details name="pf-{zlib.crc32(group.encode()):x}" style="{_DETAILS_STYLE}">'
        '<summary data-lm-suppress-shortcuts="true" style="padding:0.2em 0;cursor:pointer">'
        f"{render_inline(summary)}</summary>{render_blocks(text, prefix)}</details>"
    )


def render_paragraph(markup: str) -> str:
    return f'<p style="margin:0.3em 0">{markup}</p>'


def render_listing(code: str) -> str:
    style = "margin:0.3em 0;background-color:transparent;white-space:pre-wrap"
    return f'<pre style="{style}">{html.escape(code)}</pre>'


def render_plain_text(text: str) -> str:
    """Render text that may quote a student: only `code` in backticks is markup."""
    return render_inline(text, _CODE_PATTERN)


def render_inline(text: str, pattern: str = f"{_CODE_PATTERN}|{_MATH_PATTERN}") -> str:
    """Render an author's inline text: `code`, $LaTeX$ and $$LaTeX on its own line$$."""
    parts, position = [], 0
    for match in re.finditer(pattern, text, re.DOTALL):
        kind = match.lastgroup or ""
        parts.append(_escape_text(text[position : match.start()]))
        parts.append(_TEMPLATES[kind].format(html.escape(match[kind])))
        position = match.end()
    return "".join([*parts, _escape_text(text[position:])])


def render_blocks(text: str, prefix: str = "") -> str:
    """Render paragraphs, and listings between ``` lines. `prefix` is HTML to begin with."""
    blocks = []
    for index, part in enumerate(re.split(r"```\w*\n?", textwrap.dedent(text))):
        if index % 2:
            blocks.append(render_listing(textwrap.dedent(part).rstrip()))
            continue
        for paragraph in re.split(r"\n\s*\n", part.strip()):
            if paragraph or prefix:
                blocks.append(render_paragraph(f"{prefix} {render_inline(paragraph)}".strip()))
            prefix = ""
    return "".join(blocks)


def _escape_text(text: str) -> str:
    """Wrap each $ and \\ in a span. MathJax does not read a delimiter across elements."""
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(text, quote=False))
