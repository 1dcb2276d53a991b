// Merges the edits that other tabs have saved to a JupyterLite notebook, cell by cell, so that no
// save overwrites them and JupyterLab has no conflict to ask about.

/** @typedef {{ id?: string, cell_type: string, source: string | string[] }} Cell */

/**
 * Return the sources of `cells` by ID. Before nbformat 4.5 a cell has only its index.
 * @param {Cell[]} cells
 */
function getSources(cells) {
  return new Map(cells.map(({ id, source }, index) => [id ?? index, [source].flat().join("")]));
}

/**
 * Apply to `notebook` the changes from `baseSources` to `storedCells`. If both sides changed a
 * cell, the stored version is inserted below it.
 * @param {any} notebook JupyterLab's shared model
 * @param {ReturnType<typeof getSources>} baseSources
 * @param {Cell[]} storedCells
 */
function mergeCells(notebook, baseSources, storedCells) {
  const storedSources = getSources(storedCells);
  const keys = [...getSources(notebook.toJSON().cells).keys()];
  const localCells = new Map(keys.map((key, index) => [key, notebook.cells[index]]));
  let insertionIndex = 0;
  for (const [index, storedCell] of storedCells.entries()) {
    const key = storedCell.id ?? index;
    const [cell, source, base] = [
      localCells.get(key),
      storedSources.get(key),
      baseSources.get(key),
    ];
    if (cell) insertionIndex = notebook.cells.indexOf(cell) + 1;
    if (source === base || source === cell?.source) continue;
    if (cell && cell.source === base) cell.setSource(source);
    else if (cell) notebook.insertCell(insertionIndex++, { cell_type: cell.cell_type, source });
    else notebook.insertCell(insertionIndex++, storedCell);
  }
  for (const [key, cell] of localCells) {
    const isDeleted = !storedSources.has(key) && cell.source === baseSources.get(key);
    if (isDeleted) notebook.deleteCell(notebook.cells.indexOf(cell));
  }
}

/**
 * Make `context` merge the stored notebook before each save, and when its tab gets the focus.
 * @param {any} context the document context of a notebook
 * @param {any} contents JupyterLab's contents manager
 */
export function mergeOtherTabs(context, contents) {
  const save = context.save.bind(context);
  const notebook = context.model.sharedModel;
  /** @type {ReturnType<typeof getSources>} */
  let baseSources;
  const ready = context.ready.then(() => {
    baseSources = getSources(notebook.toJSON().cells);
  });

  /** @returns {Promise<Cell[]>} */
  const readStoredCells = async () =>
    (await contents.get(context.path, { content: true })).content.cells;

  /** @param {boolean} shouldSave */
  async function synchronize(shouldSave) {
    await ready;
    // A file that another tab has deleted or renamed cannot be read, and is saved again.
    const storedCells = await readStoredCells().catch(() => undefined);
    if (storedCells) {
      mergeCells(notebook, baseSources, storedCells);
      baseSources = getSources(storedCells);
    }
    if (!shouldSave) return;
    context.lastModifiedCheckMargin = Infinity;
    await save();
    baseSources = getSources(await readStoredCells());
  }

  /** @param {boolean} shouldSave */
  function synchronizeWithLock(shouldSave) {
    const run = () => synchronize(shouldSave);
    // Web Locks exist only in a secure context.
    return navigator.locks ? navigator.locks.request(`plumbfit:${context.path}`, run) : run();
  }

  context.save = () => synchronizeWithLock(true);
  addEventListener("focus", () => context.isDisposed || synchronizeWithLock(false));
}
