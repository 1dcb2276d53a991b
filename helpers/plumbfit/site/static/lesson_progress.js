// A lesson's progress, its other saved work, and the Download and Open buttons.

import { getCompletion, isDone } from "./completion.js";
import { createElement, getElement } from "./dom.js";
import { exportNotebook, importNotebook, parseNotebook } from "./notebook_file.js";
import { connectPrediction } from "./predictions.js";
import { openLessonStore } from "./storage.js";

const panel = getElement("#work");
const { lesson = "", notebookUrl = "" } = panel.dataset;
const store = openLessonStore();
const fileInput = /** @type {HTMLInputElement} */ (getElement("input", panel));
/** @type {Map<string, HTMLElement>} The code cells, by ID. */
const cells = new Map();
/** @type {Map<string, string[]>} The IDs of each section's tasks, by the heading's ID. */
const sections = new Map();

let headingId = "";
for (const element of document.querySelectorAll("main h2, .cell[data-cell]")) {
  if (!(element instanceof HTMLElement)) continue;
  const { cell: cellId, task, prediction } = element.dataset;
  if (cellId === undefined) headingId = element.id;
  else cells.set(cellId, element);
  if (cellId && (task ?? prediction) !== undefined) {
    sections.set(headingId, [...(sections.get(headingId) ?? []), cellId]);
  }
  if (prediction !== undefined) connectPrediction(element);
}

/** @param {string} cellId */
const isEditable = (cellId) => Boolean(cells.get(cellId)?.querySelector(".toolbar"));

function scrollToNextTask() {
  const cell = cells.get(getCompletion(panel).nextId ?? "");
  const statement = cell?.matches(".prose + [data-task]") ? cell.previousElementSibling : cell;
  if (!(statement instanceof HTMLElement)) return;
  statement.tabIndex = -1;
  statement.focus({ preventScroll: true });
  statement.scrollIntoView();
}

function renderProgress() {
  const { nextId, savedAt, text } = getCompletion(panel);
  getElement(".done-count", panel).textContent = sections.size ? text : "";
  getElement(".continue", panel).hidden = !savedAt || !nextId;
  for (const link of document.querySelectorAll(".contents a")) {
    const ids = sections.get(link.getAttribute("href")?.slice(1) ?? "") ?? [];
    const doneCount = ids.filter((id) => isDone(store.get(id))).length;
    const label = doneCount === ids.length ? "✓" : `${doneCount}/${ids.length}`;
    if (ids.length) link.setAttribute("data-progress", label);
    link.ariaCurrent = savedAt && ids.includes(nextId ?? "") ? "step" : null;
  }
  getElement(".storage-error").hidden = !store.errorMessage;
  getElement(".storage-error span").textContent = store.errorMessage;
}

/**
 * @param {string} recordId
 * @param {import("./storage.js").CellRecord} record
 */
function createSavedItem(recordId, record) {
  const [cellId] = recordId.split("~");
  const restoreVersion = () => {
    store.archive(cellId, store.get(cellId));
    store.replace(cellId, { source: record.source, savedAt: Date.now() });
    if (!store.errorMessage) store.replace(recordId, {});
    cells.get(cellId)?.scrollIntoView();
  };
  const deleteVersion = () => confirm("Delete this saved work?") && store.replace(recordId, {});
  const kind = isEditable(cellId) ? "Another version of a cell" : "The lesson has no cell for this";
  const time = record.savedAt ? ` (${new Date(record.savedAt).toLocaleString()})` : "";
  const item = createElement(
    "li",
    {},
    kind + time,
    createElement("pre", {}, record.source ?? record.choice ?? ""),
  );
  if (isEditable(cellId)) {
    item.append(createElement("button", { onclick: restoreVersion }, "Use this version"));
  }
  item.append(createElement("button", { onclick: deleteVersion }, "Delete"));
  return item;
}

function renderSavedWork() {
  const items = [...store.getAll()]
    .filter(([id, { source, choice }]) => (source ? !isEditable(id) : choice && !cells.has(id)))
    .map(([id, record]) => createSavedItem(id, record));
  getElement(".saved-work").hidden = !items.length;
  getElement(".saved-work summary").textContent = `Other saved work (${items.length})`;
  getElement(".saved-work ul").replaceChildren(...items);
}

/** @param {string} cellId */
function renderRevisionNote(cellId) {
  const cell = cells.get(cellId);
  cell?.querySelector(".revision-note")?.remove();
  if (!isEditable(cellId) || !store.isOutdated(cellId)) return;
  const text =
    "This cell has been republished since you edited it. " +
    "Reset gives the new version, and keeps yours under Other saved work.";
  cell?.prepend(createElement("p", { className: "revision-note" }, text));
}

async function fetchPublishedNotebook() {
  const response = await fetch(notebookUrl).catch(() => undefined);
  if (response?.ok) return response.json();
  throw new Error("The lesson's notebook could not be fetched. Check the connection.");
}

/** @param {string} text */
function showMessage(text) {
  getElement("[role=status]", panel).textContent = text;
  if (text) panel.scrollIntoView({ block: "nearest" });
}

async function downloadNotebook() {
  const notebook = exportNotebook(await fetchPublishedNotebook(), store, lesson);
  const blob = new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" });
  createElement("a", {
    href: URL.createObjectURL(blob),
    download: lesson.split("/").at(-1),
  }).click();
}

/** @param {File} file */
async function openNotebook(file) {
  const published = await fetchPublishedNotebook();
  const notebook = parseNotebook(await file.text(), published, lesson);
  const counts = importNotebook(notebook, published, store, file.lastModified);
  /** @param {number} count */
  const formatCount = (count) => `${count} ${count === 1 ? "cell" : "cells"}`;
  const sentences = [
    `Opened ${file.name}: ${formatCount(counts.loaded)} updated.`,
    counts.outdated && `Your work here is newer in ${formatCount(counts.outdated)}, and was kept.`,
    counts.replaced && `The file replaced older work in ${formatCount(counts.replaced)}.`,
    counts.unmatched && `The file has ${formatCount(counts.unmatched)} that the lesson lacks.`,
    counts.outdated + counts.replaced + counts.unmatched && "Other saved work has the unused code.",
  ];
  showMessage(sentences.filter(Boolean).join(" "));
}

for (const button of document.querySelectorAll(".download")) {
  button.addEventListener("click", () =>
    downloadNotebook().catch((error) => showMessage(error.message)),
  );
}
getElement(".open-file").onclick = () => fileInput.click();
fileInput.onchange = async () => {
  for (const file of fileInput.files ?? []) {
    await openNotebook(file).catch((error) =>
      showMessage(`${file.name} was not opened. ${error.message}`),
    );
  }
  fileInput.value = "";
};
getElement(".continue", panel).onclick = scrollToNextTask;
addEventListener("beforeunload", (event) => store.hasUnsavedWork && event.preventDefault());

/** @param {string} cellId */
function renderChange(cellId) {
  renderProgress();
  if (isEditable(cellId)) renderRevisionNote(cellId);
  else renderSavedWork();
}

store.subscribe(renderChange, { includesLocal: true });
renderProgress();
renderSavedWork();
for (const cellId of cells.keys()) renderRevisionNote(cellId);
if (location.hash === "#continue") {
  history.replaceState(null, "", location.pathname + location.search);
  document.fonts.ready.then(scrollToNextTask);
}
