// Renders the outputs that browser/outputs.py collects.

import { importBuiltModule } from "./views.js";

/**
 * @param {string} kind "printed", "error" or "html"
 * @param {string} text
 */
export function createOutput(kind, text) {
  if (kind !== "html") {
    const className = kind === "error" ? "printed error" : "printed";
    return Object.assign(document.createElement("pre"), { className, textContent: text });
  }
  const output = Object.assign(document.createElement("div"), { className: "output" });
  output.innerHTML = text;
  for (const formula of output.querySelectorAll(".pf-math")) {
    const source = formula.textContent;
    const options = { displayMode: source[1] === "[", throwOnError: false, strict: false };
    importBuiltModule("katex.js").then(({ render }) =>
      render(source.slice(2, -2), formula, options),
    );
  }
  return output;
}

/**
 * Scrolls down to the outputs, within the part of the screen that a phone's keyboard leaves free.
 * The code stays in view if the first output does too, and the toolbar always does.
 * @param {Element} code
 * @param {Element} toolbar
 * @param {Element} outputs
 */
export function revealOutputs(code, toolbar, outputs) {
  const { offsetTop, height } = visualViewport ?? { offsetTop: 0, height: innerHeight };
  const getTop = (/** @type {Element} */ each) => each.getBoundingClientRect().top - offsetTop - 8;
  const getOverflow = (/** @type {Element} */ each) =>
    each.getBoundingClientRect().bottom - offsetTop - height + 8;
  if (getTop(code) > height || getOverflow(outputs) < -height) return; // the student has moved on
  const preferred = Math.min(getOverflow(outputs), getTop(code));
  const required = Math.min(getOverflow(outputs.firstElementChild ?? toolbar), getTop(toolbar));
  scrollBy(0, Math.max(0, preferred, required));
}
