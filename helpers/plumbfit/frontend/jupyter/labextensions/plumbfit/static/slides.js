// Reads a notebook as slides: which cells go together, and whose code the class should not see.

function outputsOf({ model: { outputs } }) {
  return Array.from({ length: outputs?.length ?? 0 }, (_, index) => outputs.get(index));
}
const shows = (cell, type, pattern) => outputsOf(cell).some((output) => pattern.test(output.data[type] ?? ""));
const sourceOf = (cell) => cell.model.sharedModel.source;

export const hasFigure = (cell) => outputsOf(cell).some((output) => output.metadata.plumbfit?.figure !== undefined);
export const hasStaticImage = (cell) => outputsOf(cell).some((output) => output.metadata["image/png"]?.alt);
export const errorOf = (cell) => outputsOf(cell).find((output) => output.type === "error")?.toJSON().ename;
export const isUnrun = (cell) => cell.model.type === "code" && cell.model.executionCount === null && /\S/.test(sourceOf(cell));

export const hasVerdict = (cell) => shows(cell, "text/html", /class="pf-card pf-(not-tried|wrong|right)/);
const hasCard = (cell) => shows(cell, "text/html", /class="pf-card/);
const isPrediction = (cell) => shows(cell, "text/html", /class="pf-card pf-question/) || /\bPrediction\(/.test(sourceOf(cell));

// A name, or one call on names and literals. An argument with a formula in it is there to be changed.
function isJustACall(cell) {
  const code = sourceOf(cell).replace(/"[^"\n]*"|'[^'\n]*'|#.*/g, "").trim();
  const call = /^[\w.]+(?:\((.*)\))?$/s.exec(code);
  return call !== null && !/\w\(|[\w)] *[*@/]|\blambda\b|\n[^\s)]/.test(call[1] ?? "");
}

export function hidesCode(cell) {
  if (cell.model.type !== "code") return false;
  if (cell.model.getMetadata("tags")?.includes("hide-input") || isPrediction(cell)) return true;
  return hasFigure(cell) && !hasCard(cell) && isJustACall(cell);
}

// Without a slide type, a heading begins a slide, and a figure or a card ends one.
function typeOf(cell, before) {
  const given = cell.model.getMetadata("slideshow")?.slide_type;
  if (given) return given;
  if (cell.model.type === "markdown" && /^\s*#{1,3} /.test(sourceOf(cell))) return "slide";
  return before && (hasFigure(before) || hasCard(before)) ? "slide" : "-";
}

// Each slide is a list of parts that appear in turn, and each part is a list of cells.
export function slidesOf(notebook) {
  const slides = [];
  let before;
  for (const cell of notebook.widgets) {
    const type = typeOf(cell, before);
    if (type === "skip" || type === "notes" || !/\S/.test(sourceOf(cell))) continue;
    if (type === "slide" || type === "subslide" || !slides.length) slides.push([[cell]]);
    else if (type === "fragment") slides.at(-1).push([cell]);
    else slides.at(-1).at(-1).push(cell);
    before = cell;
  }
  return slides;
}
