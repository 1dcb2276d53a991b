// Runs a notebook's cells in Pyodide, and passes the page's messages to browser/cells.py.

import { loadPython } from "./python.js";

/** @type {(kind: string, key?: string, text?: string) => void} */
const sendMessage = (kind, key = "", text = "") => postMessage({ kind, key, text });

/** @param {Error} error */
const reportFailure = (error) =>
  sendMessage("failure", "", `${error.message ?? error}`.trim().split("\n").pop());

/** Lets messages in between two cells. A timer would do, but a background tab slows timers. */
function yieldControl() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(0);
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
  });
}

/**
 * Keeps the table form's directory in IndexedDB, so that it survives a restart and a reload.
 * @param {any} fileSystem
 */
function mountTableDirectory(fileSystem) {
  const path = `${fileSystem.cwd()}/my-tables`;
  fileSystem.mkdirTree(path);
  fileSystem.mount(fileSystem.filesystems.IDBFS, { autoPersist: true }, path);
  return new Promise((resolve) => fileSystem.syncfs(true, resolve));
}

/** @param {{ runtime: any, pageUrl: string, cells: object[], hasForm: boolean }} job */
async function createHandler({ runtime, pageUrl, cells, hasForm }) {
  const pyodide = await loadPython(runtime, pageUrl, (fraction) =>
    sendMessage("progress", "", `${fraction}`),
  );
  // contourpy downloads while Python imports numpy. Only a cell that draws contours waits for it.
  pyodide.loadPackage("contourpy").catch(console.warn);
  /** @param {string} name */
  async function installModule(name) {
    sendMessage("install", "", name);
    await pyodide.loadPackagesFromImports(`import ${name}`).catch(console.warn);
  }
  const installReaders = () => installModule("chardet, dateutil, python_calamine");
  if (hasForm) await mountTableDirectory(pyodide.FS);
  if (hasForm && pyodide.FS.readdir("my-tables").length > 2) await installReaders();
  await yieldControl();
  const { CellRunner } = pyodide.pyimport("plumbfit.site.browser.cells");
  const runner = CellRunner(JSON.stringify(cells), sendMessage, installModule, yieldControl);
  const receiveGesture = runner.receive_gesture;

  return async (/** @type {any} */ { kind, key, text, isRequested, part }) => {
    if (kind === "gesture") return receiveGesture(key, text);
    if (kind === "run") runner.schedule_cell(key, text, isRequested);
    if (kind === "form") {
      await installReaders();
      runner.receive_form_message(key, text, part ?? new ArrayBuffer(0));
    }
    await yieldControl(); // so that every queued request is scheduled before a cell is selected
    await runner.run_stale_cells();
  };
}

/** @type {ReturnType<typeof createHandler> | undefined} */
let handler;
addEventListener("message", ({ data }) => {
  handler ??= createHandler(data); // the first message is the job
  handler.then((handleMessage) => handleMessage(data)).catch(reportFailure);
});
