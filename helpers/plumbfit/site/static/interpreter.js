// The page's side of worker.js. A static host allows no shared memory, and so no interrupt signal:
// code is stopped by replacing the worker.

const BUSY_DELAY_MS = 3000;
// For saved code, which runs unasked. Python stops an ordinary loop sooner, but not a compiled one.
const AUTOMATIC_TIMEOUT_MS = 15000;

const statusBar = /** @type {HTMLElement} */ (document.querySelector(".loading"));
const [statusText, progressBar, stopButton, closeButton] = /** @type {any} */ (statusBar.children);

/**
 * @param {string} text The bar is hidden if this is empty.
 * @param {{ fraction?: number, canStop?: boolean, isFailure?: boolean }} options
 */
function showStatus(text, { fraction, canStop = false, isFailure = false } = {}) {
  statusBar.hidden = !text;
  statusBar.classList.toggle("failed", isFailure);
  if (statusText.textContent !== text) statusText.textContent = text;
  if (fraction === undefined) progressBar.removeAttribute("value");
  else progressBar.value = fraction;
  stopButton.hidden = !canStop;
  closeButton.hidden = !isFailure;
}

/**
 * @typedef {object} Message
 * @property {string} kind
 * @property {string} key A cell's ID or a figure's key.
 * @property {string} [text]
 * @property {boolean} [isRequested] For "run": the student asked for it.
 * @property {ArrayBuffer} [part] For "form": part of an upload.
 */

export class Interpreter {
  /** The edited code that the worker runs, by cell ID. @type {Map<string, string>} */
  sources = new Map();
  /** The cells whose requested run has not finished. @type {Set<string>} */
  #requestedIds = new Set();
  /** @type {Worker | undefined} */
  #worker;
  #activeKey = "";
  #busyTimer = 0;
  #stopTimer = 0;
  #isBusy = false;
  /** The student has run newer code in the cell that is still running. */
  #isSuperseded = false;

  /**
   * @param {() => { cells: { id: string, figure_keys: string[] }[] }} createJob
   * @param {(message: Required<Message>) => void} onMessage Also gets the kind "stopped".
   */
  constructor(createJob, onMessage) {
    this.createJob = createJob;
    this.onMessage = /** @type {(message: Message) => void} */ (onMessage);
    stopButton.onclick = () => this.stopCode();
    closeButton.onclick = () => showStatus("");
  }

  startWorker() {
    this.#closeWorker();
    if (location.protocol === "file:") {
      return this.#reportFailure("this page was opened as a file, not from a web server");
    }
    if (!globalThis.WebAssembly) return this.#reportFailure("WebAssembly is turned off");
    showStatus("Downloading Python");
    this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.#worker.onerror = (error) => this.#reportFailure(error.message ?? "its worker failed");
    this.#worker.onmessage = ({ data }) => this.#handleMessage(data);
    const job = this.createJob();
    const cells = job.cells.map((cell) => ({ ...cell, source: this.sources.get(cell.id) }));
    this.#worker.postMessage({ ...job, cells, pageUrl: location.href });
    for (const id of this.#requestedIds) this.runCell(id, this.sources.get(id), true);
  }

  /** @type {(id: string, source: string | undefined, isRequested: boolean) => void} */
  runCell(id, source, isRequested) {
    if (source === undefined) this.sources.delete(id);
    else this.sources.set(id, source);
    if (isRequested) this.#requestedIds.add(id);
    this.#isSuperseded ||= isRequested && this.#busyTimer !== 0 && id === this.#activeKey;
    if (!this.#worker || (this.#isSuperseded && this.#isBusy)) this.startWorker();
    else this.sendMessage({ kind: "run", key: id, text: source, isRequested });
  }

  /** @param {Message} message */
  sendMessage(message) {
    this.#worker?.postMessage(message);
    if (message.kind === "gesture" && !this.#busyTimer) this.#watchActivity(message.key);
  }

  /** Restarts without the last edit at or above the active cell, which is the likely cause. */
  stopCode() {
    if (this.#isSuperseded) return this.startWorker();
    const { cells } = this.createJob();
    const key = this.#activeKey;
    const index = cells.findIndex(
      ({ id, figure_keys }) => id === key || key.startsWith(`${id}/`) || figure_keys.includes(key),
    );
    const edited = cells.slice(0, index + 1).findLast(({ id }) => this.sources.has(id));
    const ids = new Set(edited ? [edited.id] : this.#requestedIds);
    if (this.#requestedIds.has(key)) ids.add(key);
    for (const id of ids) {
      this.sources.delete(id);
      this.#requestedIds.delete(id);
      this.onMessage({ kind: "stopped", key: id });
    }
    this.startWorker();
  }

  /** @param {Required<Message>} message */
  #handleMessage(message) {
    const { kind, key, text } = message;
    const wasBusy = this.#isBusy;
    this.#clearActivity();
    if (kind === "failure") return this.#reportFailure(text);
    if (kind === "progress" && +text < 1) showStatus("Downloading Python", { fraction: +text });
    else if (kind === "progress") showStatus("Starting Python");
    else if (kind === "install") showStatus(`Loading ${text}`);
    else if (kind === "idle" || wasBusy) showStatus("");
    if (kind === "outputs" && JSON.parse(text).isRequested) this.#requestedIds.delete(key);
    if (kind === "start") {
      if (!statusBar.hidden) showStatus("Running the cells");
      this.#watchActivity(key);
      // `text` names a package that the cell is about to import, which may be slow.
      if (!text && this.sources.has(key) && !this.#requestedIds.has(key)) {
        this.#stopTimer = setTimeout(() => this.stopCode(), AUTOMATIC_TIMEOUT_MS);
      }
    }
    this.onMessage(message);
  }

  /** Offers Stop if the worker sends nothing for a while. @param {string} key */
  #watchActivity(key) {
    this.#activeKey = key;
    this.#busyTimer = setTimeout(() => {
      if (this.#isSuperseded) return this.startWorker();
      this.#isBusy = true;
      showStatus("Python is busy", { canStop: true });
    }, BUSY_DELAY_MS);
  }

  /** @param {string} cause */
  #reportFailure(cause) {
    this.#closeWorker();
    this.#requestedIds.clear();
    const text = `The figures stay still pictures, because Python is not running: ${cause}.`;
    showStatus(`${text} Reload to try again.`, { isFailure: true });
    this.onMessage({ kind: "failure", key: "", text: cause });
  }

  #closeWorker() {
    this.#clearActivity();
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#activeKey = "";
  }

  #clearActivity() {
    clearTimeout(this.#busyTimer);
    clearTimeout(this.#stopTimer);
    this.#busyTimer = 0;
    this.#isBusy = this.#isSuperseded = false;
  }
}
