"""Build-time typesetting with KaTeX, so that a page's formulas need no script."""

import html
import json
import re
import sys
from pathlib import Path

from plumbfit.site import downloads

_FORMULA = re.compile(r'<span class="pf-math">\\([(\[])(.*?)\\[)\]]</span>', re.DOTALL)
_KATEX_SCRIPT = """
const katex = require(process.argv[1]);
const renderFormula = ([tex, displayMode]) =>
  katex.renderToString(tex, { displayMode, throwOnError: false, strict: false });
console.log(JSON.stringify(JSON.parse(input).map(renderFormula)));
"""


def render_formulas(pages: dict[str, str], katex: Path) -> dict[str, str]:
    """Return `pages`, HTML by name, with their formulas typeset by the npm package at `katex`."""
    matches = {match[0]: match for page in pages.values() for match in _FORMULA.finditer(page)}
    stdin = json.dumps([(html.unescape(match[2]), match[1] == "[") for match in matches.values()])
    output = downloads.run_node_script(_KATEX_SCRIPT, [katex], "KaTeX failed.", stdin)
    formulas: dict[str, str] = dict(zip(matches, json.loads(output), strict=True))
    for markup, formula in formulas.items():
        if "katex-error" in formula or "#cc0000" in formula:
            print(f"Warning: cannot typeset {html.unescape(matches[markup][2])}", file=sys.stderr)
    return {name: _FORMULA.sub(lambda m: formulas[m[0]], page) for name, page in pages.items()}
