// Conversion between a lesson's stored work and an .ipynb file.

/** @import { CellRecord, LessonStore } from "./storage.js" */
/**
 * @typedef {object} Cell
 * @property {string} id
 * @property {string} cell_type
 * @property {string | string[]} source
 * @property {{ plumbfit?: CellRecord & { checksum?: number, cellId?: string } }} [metadata]
 * @typedef {{ cells: Cell[], metadata?: Record<string, any> }} Notebook
 */

const FILE_VERSION = 1;
// The site's copy names the browser's kernel.
const KERNEL_SPEC = { name: "python3", display_name: "Python 3 (ipykernel)", language: "python" };

/** @param {Cell} cell */
const getSource = ({ source }) => [source].flat().join("");

/** @param {string} text */
const computeChecksum = (text) =>
  text.split("").reduce((sum, unit) => (Math.imul(sum, 31) + unit.charCodeAt(0)) | 0, 0);

/**
 * Returns a copy of `published` with the work in `store`.
 * @param {Notebook} published
 * @param {LessonStore} store
 * @param {string} lesson The notebook's name in the course.
 * @returns {Notebook}
 */
export function exportNotebook(published, store, lesson) {
  const records = store.getAll();
  let followsEdit = false;
  const cells = published.cells.map((cell) => {
    if (cell.cell_type !== "code") return cell;
    const { source = getSource(cell), version: _, ...record } = store.get(cell.id);
    records.delete(cell.id);
    const isEdited = source !== getSource(cell);
    followsEdit ||= isEdited;
    // The checksum shows whether the cell is later edited in Jupyter.
    const plumbfit = { ...record, isEdited, checksum: computeChecksum(source) };
    const staleOutputs = followsEdit && { outputs: [], execution_count: null };
    return { ...cell, source, metadata: { ...cell.metadata, plumbfit }, ...staleOutputs };
  });
  // Other saved code goes in raw cells, which Run All skips.
  for (const [id, { source, savedAt }] of records) {
    const metadata = { plumbfit: { cellId: id.split("~")[0], savedAt } };
    if (source)
      cells.push({ id: `saved-work-${cells.length}`, cell_type: "raw", source, metadata });
  }
  const plumbfit = { version: FILE_VERSION, lesson };
  return {
    ...published,
    cells,
    metadata: { ...published.metadata, kernelspec: KERNEL_SPEC, plumbfit },
  };
}

/**
 * Parses `text`. Throws an Error with a message for the student unless it is this lesson.
 * @param {string} text
 * @param {Notebook} published
 * @param {string} lesson
 * @returns {Notebook}
 */
export function parseNotebook(text, published, lesson) {
  /** @type {Notebook} */
  let notebook;
  /** @type {Map<string, string>} */
  let sources;
  try {
    notebook = JSON.parse(text);
    sources = new Map(notebook.cells.map((cell) => [cell.id, getSource(cell)]));
  } catch {
    throw new Error("It is not a Jupyter notebook (.ipynb).");
  }
  const origin = notebook.metadata?.plumbfit ?? {};
  if (origin.version > FILE_VERSION) {
    throw new Error("It comes from a newer version of this page. Reload, and try again.");
  }
  const sharedCells = published.cells.filter(({ id }) => sources.has(id));
  const equalCells = sharedCells.filter((cell) => sources.get(cell.id) === getSource(cell));
  const hasSameName = origin.lesson === lesson && sharedCells.length > 0;
  if (hasSameName || equalCells.length > published.cells.length / 2) return notebook;
  const isNamed = typeof origin.lesson === "string" && origin.lesson !== lesson;
  throw new Error(`It is not this lesson's notebook${isNamed ? `, but ${origin.lesson}` : ""}.`);
}

/**
 * Returns the work in a file's cell. Metadata of the wrong type is ignored.
 * @param {Cell} cell
 * @param {string | undefined} publishedSource
 * @param {number} modifiedAt The file's modification time, for a cell edited in Jupyter.
 * @returns {CellRecord}
 */
function readRecord(cell, publishedSource, modifiedAt) {
  const source = getSource(cell);
  /** @type {Record<string, any>} */
  const saved = cell.metadata?.plumbfit ?? {};
  /** @param {unknown} value */
  const toText = (value) => (typeof value === "string" ? value : undefined);
  const record = {
    source: source === publishedSource ? undefined : source,
    choice: toText(saved.choice),
  };
  if (saved.checksum !== computeChecksum(source)) return { ...record, savedAt: modifiedAt };
  const fields = Object.entries(saved.fields ?? {}).filter(([, text]) => typeof text === "string");
  return {
    ...record,
    source: saved.isEdited ? record.source : undefined,
    fields: fields.length ? Object.fromEntries(fields) : undefined,
    status: ["right", "wrong"].includes(saved.status) ? saved.status : undefined,
    revision: toText(saved.revision),
    savedAt: Math.min(Number(saved.savedAt) || 0, Date.now()),
  };
}

/**
 * Merges the work in `notebook` into `store`. Of two versions of a cell, the older is archived.
 * @param {Notebook} notebook A result of `parseNotebook`.
 * @param {Notebook} published
 * @param {LessonStore} store
 * @param {number} modifiedAt
 */
export function importNotebook(notebook, published, store, modifiedAt) {
  const codeCells = published.cells.filter((cell) => cell.cell_type === "code");
  const sources = new Map(codeCells.map((cell) => [cell.id, getSource(cell)]));
  const counts = { loaded: 0, replaced: 0, outdated: 0, unmatched: 0 };
  for (const cell of notebook.cells) {
    const archivedId = cell.metadata?.plumbfit?.cellId;
    if (cell.cell_type !== "code" && !archivedId) continue;
    const id = String(archivedId ?? cell.id);
    const incoming = readRecord(cell, sources.get(id), modifiedAt);
    const current = store.get(id);
    const work = incoming.source ?? incoming.choice;
    const currentWork = current.source ?? current.choice;
    if (!work?.trim() || work === currentWork) continue;
    if (archivedId || !sources.has(id)) {
      store.archive(id, incoming);
      counts.unmatched += Number(!archivedId);
    } else if (currentWork && (current.savedAt ?? 0) >= (incoming.savedAt ?? 0)) {
      store.archive(id, incoming);
      counts.outdated++;
    } else {
      store.archive(id, current);
      store.replace(id, incoming);
      counts.loaded++;
      counts.replaced += Number(Boolean(current.source));
    }
  }
  return counts;
}
