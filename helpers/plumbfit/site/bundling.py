"""Bundling of the npm packages that a page loads on demand: the editor, and KaTeX."""

from pathlib import Path

from plumbfit.site import downloads

_ENTRY_POINTS = {
    "codemirror.js": """
        export { EditorView, keymap } from "@codemirror/view";
        export { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
        export * from "@codemirror/language";
        export { parser } from "@lezer/python";
        export { tagHighlighter, tags } from "@lezer/highlight";
    """,
    "katex.js": 'export { render } from "katex";',
}
_ESBUILD_SCRIPT = """
const { outputFiles } = require(process.argv[1] + "/esbuild").buildSync({
  stdin: { contents: input, resolveDir: process.argv[1] },
  bundle: true, minify: true, format: "esm", write: false,
});
process.stdout.write(outputFiles[0].contents);
"""


def build_bundles(node_modules: Path) -> dict[str, bytes]:
    """Return minified ES modules by file name, from the packages in `node_modules`."""
    return {
        name: downloads.run_node_script(
            _ESBUILD_SCRIPT, [node_modules], f"esbuild could not build {name}.", source
        ).encode()
        for name, source in _ENTRY_POINTS.items()
    }
