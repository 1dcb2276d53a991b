// A student's work in localStorage. Each cell has its own key, so two tabs can write at once.

/**
 * @typedef {object} CellRecord
 * @property {string} [source] The student's code. It is absent if the cell is unchanged.
 * @property {Record<string, string>} [fields] A calculation's typed answers, by name.
 * @property {string} [status] "right", "wrong" or "not tried".
 * @property {string} [choice] The text of a prediction's selected choice.
 * @property {string} [revision] The checksum of the published cell that the work is based on.
 * @property {number} [savedAt] The time of the last change, in milliseconds since the epoch.
 * @property {number} [version] The version of the stored format.
 */

const FORMAT_VERSION = 1;
const ERROR_MESSAGES = {
  full: "This browser's storage is full, so your latest work is not saved.",
  unavailable: "This browser's storage is unavailable, so your work is not saved.",
  newer: "A newer version of this page has saved work here, so your latest work is not saved.",
};

/** The records of one lesson, by cell ID. */
export class LessonStore {
  /** @type {Map<string, CellRecord>} The records that could not be written. */
  #unsavedRecords = new Map();
  /** @type {Map<string, string | undefined>} Each cell's source, as this tab last received it. */
  #knownSources = new Map();
  /** @type {{ listener: (cellId: string) => void, includesLocal: boolean }[]} */
  #subscriptions = [];
  #prefix;
  #revisions;
  /** Why some work is not saved, or "". */
  errorMessage = "";

  /**
   * @param {string} lessonPath The course's URL path, followed by the notebook's name.
   * @param {Record<string, string>} revisions The checksum of each published cell, by cell ID.
   */
  constructor(lessonPath, revisions = {}) {
    this.#prefix = `plumbfit:${lessonPath}#`;
    this.#revisions = revisions;
    for (const [cellId, { source }] of this.getAll()) this.#knownSources.set(cellId, source);
  }

  /**
   * Returns the cell's record, which is empty if there is none.
   * @param {string} cellId
   * @returns {CellRecord}
   */
  get(cellId) {
    const record = this.#unsavedRecords.get(cellId) ?? this.#readRecord(cellId);
    return (record.version ?? 0) > FORMAT_VERSION ? {} : record;
  }

  /** Whether closing the page would lose work. */
  get hasUnsavedWork() {
    return this.#unsavedRecords.values().some(({ source, choice }) => source ?? choice);
  }

  /**
   * Returns whether the student's code is based on an earlier publication of the cell.
   * @param {string} cellId
   */
  isOutdated(cellId) {
    const { source, revision } = this.get(cellId);
    return Boolean(source && revision && revision !== this.#revisions[cellId]);
  }

  /** Returns every record, including those of cells that the lesson no longer has. */
  getAll() {
    const cellIds = [...this.#unsavedRecords.keys()];
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.#prefix));
      cellIds.push(...keys.map((key) => key.slice(this.#prefix.length)));
    } catch {
      this.errorMessage = ERROR_MESSAGES.unavailable;
    }
    return new Map(cellIds.map((cellId) => [cellId, this.get(cellId)]));
  }

  /**
   * Merges `fields` into the cell's record. An undefined value clears its field.
   * @param {string} cellId
   * @param {CellRecord} fields
   */
  update(cellId, fields) {
    const previous = this.get(cellId);
    if ("source" in fields) {
      // Another tab wrote `previous.source`, and this tab has not received the storage event.
      const isConflict = previous.source !== this.#knownSources.get(cellId);
      const isUpgrade = fields.source === undefined && this.isOutdated(cellId);
      const isReplaced = previous.source !== fields.source;
      if (isReplaced && (isConflict || isUpgrade)) this.archive(cellId, previous);
      this.#knownSources.set(cellId, fields.source);
    }
    const record = { ...previous, ...fields };
    if (previous.source === undefined) record.revision = this.#revisions[cellId];
    if (record.source !== previous.source || record.choice !== previous.choice) {
      record.savedAt = Date.now();
    }
    this.#writeRecord(cellId, record);
    this.#notifyListeners(cellId, true);
  }

  /**
   * Keeps the code of `record` under a new ID that no cell has, unless a copy exists.
   * @param {string} cellId
   * @param {CellRecord} record
   */
  archive(cellId, { source, savedAt }) {
    const hasCopy = this.getAll()
      .entries()
      .some(([id, other]) => id.startsWith(`${cellId}~`) && other.source === source);
    if (!source || hasCopy) return;
    const copyId = `${cellId}~${Math.random().toString(36).slice(2)}`;
    this.#writeRecord(copyId, { source, savedAt });
    this.#notifyListeners(copyId, true);
  }

  /**
   * Replaces the cell's record, and calls every listener.
   * @param {string} cellId
   * @param {CellRecord} record
   */
  replace(cellId, record) {
    this.#writeRecord(cellId, record);
    this.#notifyListeners(cellId, false);
  }

  /**
   * Calls `listener` after a change by another tab or by `replace`.
   * @param {(cellId: string) => void} listener
   * @param {{ includesLocal?: boolean }} options `includesLocal` adds the changes by `update`.
   */
  subscribe(listener, { includesLocal = false } = {}) {
    this.#subscriptions.push({ listener, includesLocal });
  }

  /** Calls the listeners for changes by other tabs, including those missed in the history cache. */
  observeStorage() {
    addEventListener("storage", ({ key }) => {
      if (key?.startsWith(this.#prefix)) this.#notifyListeners(key.slice(this.#prefix.length));
    });
    addEventListener("pageshow", ({ persisted }) => {
      if (!persisted) return;
      const cellIds = new Set([...this.#knownSources.keys(), ...this.getAll().keys()]);
      for (const cellId of cellIds) this.#notifyListeners(cellId);
    });
  }

  /** @param {string} cellId */
  #notifyListeners(cellId, isLocal = false) {
    if (!isLocal) this.#knownSources.set(cellId, this.get(cellId).source);
    for (const { listener, includesLocal } of this.#subscriptions) {
      if (includesLocal || !isLocal) listener(cellId);
    }
  }

  /**
   * @param {string} cellId
   * @returns {CellRecord}
   */
  #readRecord(cellId) {
    try {
      return JSON.parse(localStorage.getItem(this.#prefix + cellId) ?? "{}") ?? {};
    } catch {
      return {};
    }
  }

  /**
   * Writes `record`, and retries the earlier writes that failed.
   * @param {string} cellId
   * @param {CellRecord} record
   */
  #writeRecord(cellId, record) {
    this.#unsavedRecords.set(cellId, { ...record, version: FORMAT_VERSION });
    this.errorMessage = "";
    // Deleting a copy frees space, and a copy must be written before its original is replaced.
    /** @param {[string, CellRecord]} entry */
    const getRank = ([id, { source }]) => (id.includes("~") ? Number(Boolean(source)) : 2);
    const queue = [...this.#unsavedRecords].sort((a, b) => getRank(a) - getRank(b));
    for (const [id, unsaved] of queue) {
      if ((this.#readRecord(id).version ?? 0) > FORMAT_VERSION) {
        this.errorMessage = ERROR_MESSAGES.newer;
        continue;
      }
      try {
        const isEmpty =
          (unsaved.source ?? unsaved.fields ?? unsaved.status ?? unsaved.choice) == null;
        if (isEmpty) localStorage.removeItem(this.#prefix + id);
        else localStorage.setItem(this.#prefix + id, JSON.stringify(unsaved));
        this.#unsavedRecords.delete(id);
      } catch (error) {
        const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
        this.errorMessage = ERROR_MESSAGES[isFull ? "full" : "unavailable"];
        return;
      }
    }
  }
}

/** @type {Map<string, LessonStore>} */
const stores = new Map();

/**
 * Returns the store of a lesson, by default this page's. A page with no lesson has an empty store.
 * @param {HTMLElement | null} element Has the lesson's `data-lesson` and `data-revisions`.
 */
export function openLessonStore(element = document.querySelector("#work")) {
  const { lesson = "", revisions = "{}" } = element?.dataset ?? {};
  let store = stores.get(lesson);
  if (!store) {
    const coursePath = new URL("../..", import.meta.url).pathname;
    store = new LessonStore(coursePath + lesson, JSON.parse(revisions));
    store.observeStorage();
    stores.set(lesson, store);
  }
  return store;
}
