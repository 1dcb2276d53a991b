// Connects a page's figures and cells to Python in a worker.

import { EditableCell } from "./cell.js";
import { CodeInput } from "./editor.js";
import { Interpreter } from "./interpreter.js";
import { createOutput } from "./outputs.js";
import { openLessonStore } from "./storage.js";
import { FigureView, importBuiltModule, renderTableForm } from "./views.js";

/** @type {(selector: string) => HTMLElement[]} */
const findAll = (selector) => [.../** @type {any} */ (document.querySelectorAll(selector))];

const job = JSON.parse(findAll("#job")[0].textContent);
const viewModule = importBuiltModule("view.js");
// Every message waits for the module, so that they keep their order.
const interpreter = new Interpreter(createJob, (message) =>
  viewModule.then((module) => handleMessage(message, module.default.render)),
);
const figures = new Map(
  findAll("[data-figure]").map((each) => [each.dataset.figure, new FigureView(each, interpreter)]),
);
const elements = new Map(findAll(".cell").map((each) => [each.dataset.cell, each]));
/** The keys of each cell's figures, by cell ID. @type {Map<string, string[]>} */
const figureKeys = new Map(job.cells.map((/** @type {any} */ cell) => [cell.id, cell.figure_keys]));
/** @type {Map<string, EditableCell>} */
const cells = new Map();
/** @type {Map<string, ReturnType<typeof renderTableForm>>} */
const forms = new Map();
/** The cells whose outputs are no longer the build's. */
const replacedIds = new Set();
/** The cells whose edit was stopped. Python runs their original code, for the cells below. */
const stoppedIds = new Set();

function createJob() {
  const getWidth = (/** @type {string} */ key) =>
    figures.get(key)?.element.querySelector(".pf-stage")?.clientWidth ?? 0;
  const addWidths = (/** @type {any} */ cell) => ({
    ...cell,
    widths: cell.figure_keys.map(getWidth),
  });
  return { ...job, cells: job.cells.map(addWidths) };
}

/** @type {(element: Element, margin: string, callback: () => void) => void} */
function callWhenNear(element, margin, callback) {
  const observer = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      callback();
    },
    { rootMargin: `${margin} 0px` },
  );
  observer.observe(element);
}

/** @param {string} key */
function getFigureContainer(key) {
  if (!figures.has(key)) {
    const element = document.createElement("figure").appendChild(document.createElement("div"));
    element.dataset.figure = key;
    figures.set(key, new FigureView(element, interpreter));
  }
  return /** @type {FigureView} */ (figures.get(key)).container;
}

/** @type {(id: string, outputs: Element[]) => void} */
function replaceOutputs(id, outputs) {
  replacedIds.add(id);
  elements
    .get(id)
    ?.querySelector(".outputs")
    ?.replaceChildren(...outputs);
}

/** @type {(id: string, result: any) => void} */
function showResult(id, result) {
  if (result.isRequested || interpreter.sources.has(id)) stoppedIds.delete(id);
  if (stoppedIds.has(id)) return;
  const element = elements.get(id);
  const previousKeys = figureKeys.get(id) ?? [];
  for (const key of previousKeys) figures.get(key)?.closeSession();
  const isChanged = result.isRequested || result.isAffected || replacedIds.has(id);
  if (isChanged && element && !result.isDeferred && !element.hasAttribute("data-prediction")) {
    const keys = [...result.figureKeys];
    figureKeys.set(id, result.figureKeys);
    const createItem = (/** @type {string[]} */ [kind, text]) =>
      kind === "figure" ? getFigureContainer(keys.shift()) : createOutput(kind, text);
    replaceOutputs(id, result.items.map(createItem));
    // A new figure has its size once the messages behind this one have been handled.
    if (result.isRequested) setTimeout(() => cells.get(id)?.revealOutputs(), 200);
    return cells.get(id)?.finishRun(result);
  }
  if (result.isDeferred && replacedIds.has(id)) return interpreter.runCell(id, undefined, false);
  for (const key of previousKeys.filter((each) => !result.figureKeys.includes(each))) {
    const figure = figures.get(key);
    if (figure && result.isDeferred) {
      figure.element.dataset.state = "later";
      callWhenNear(figure.container, "150%", () =>
        interpreter.runCell(id, interpreter.sources.get(id), false),
      );
    } else {
      const error = result.items.find((/** @type {string[]} */ [kind]) => kind === "error");
      figure?.reportFailure(error?.[1] ?? "Its cell displayed no figure.");
    }
  }
}

/** @type {(message: { kind: string, key: string, text: string }, render: Function) => void} */
function handleMessage({ kind, key, text }, render) {
  if (["base", "patch", "link", "file"].includes(kind))
    figures.get(key)?.receiveMessage(kind, text, render);
  else if (kind === "outputs") showResult(key, JSON.parse(text));
  else if (kind === "form") forms.get(key)?.set("shown", JSON.parse(text));
  else if (kind === "start" && elements.get(key)?.hasAttribute("data-pending")) {
    cells.get(key)?.showState("Running…", true);
  } else if (kind === "stopped") {
    stoppedIds.add(key);
    for (const each of figureKeys.get(key) ?? []) figures.get(each)?.closeSession();
    replaceOutputs(key, [
      createOutput("error", "Stopped. Does a loop never end? Your code is kept."),
    ]);
    cells.get(key)?.reportStop();
  } else if (kind === "failure") {
    for (const { element } of figures.values()) element.dataset.state = "failed";
    for (const cell of cells.values()) {
      if (cell.element.hasAttribute("data-pending")) cell.showState(`Python failed: ${text}.`);
    }
  }
}

/** Runs the cells that another tab or an opened file has changed, once this tab has the focus. */
function syncCells() {
  for (const cell of [...cells.values()].filter((each) => each.loadRecord())) {
    stoppedIds.delete(cell.id);
    if (document.hasFocus()) cell.runCode(false);
    else changedCells.add(cell);
  }
}

/** @type {Set<EditableCell>} */
const changedCells = new Set();
addEventListener("focus", () => {
  for (const cell of changedCells) cell.runCode(false);
  changedCells.clear();
});

const editableElements = findAll(".cell:has(.toolbar)");
if (editableElements.length) {
  const store = openLessonStore();
  for (const element of editableElements) {
    const cell = new EditableCell(element, interpreter, store);
    cells.set(cell.id, cell);
    cell.loadRecord();
    if (cell.source !== undefined) interpreter.sources.set(cell.id, cell.source);
    const { input } = cell;
    if (input instanceof CodeInput) {
      const mountEditor = () =>
        input.mountEditor().catch(() => cell.showState("The editor did not load. Reload to edit."));
      // The browser skips the content of an off-screen cell, so the cell itself is observed.
      const details = cell.inputElement.closest("details");
      if (details) details.addEventListener("toggle", mountEditor);
      else callWhenNear(element, "50%", mountEditor);
    }
  }
  store.subscribe(syncCells);
}
for (const [id = "", element] of elements) {
  const form = element.querySelector("[data-form]");
  if (form instanceof HTMLElement) forms.set(id, renderTableForm(form, id, interpreter));
}
interpreter.startWorker();
