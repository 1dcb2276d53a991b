// A cell that the student can edit and run: its input, its toolbar and its saved record.

import { CodeInput } from "./editor.js";
import { NumberFields } from "./fields.js";
import { revealOutputs } from "./outputs.js";

export class EditableCell {
  /** The work that the last Reset replaced. @type {object | undefined} */
  #undoRecord;

  /**
   * @param {HTMLElement} element It has `data-cell`.
   * @param {import("./interpreter.js").Interpreter} interpreter
   * @param {ReturnType<typeof import("./storage.js").openLessonStore>} store
   */
  constructor(element, interpreter, store) {
    const findPart = (/** @type {string} */ selector) =>
      /** @type {HTMLElement} */ (element.querySelector(selector));
    this.id = element.dataset.cell ?? "";
    this.element = element;
    this.interpreter = interpreter;
    this.store = store;
    this.inputElement = findPart(".code, .fields");
    this.toolbar = findPart(".toolbar");
    this.outputs = findPart(".outputs");
    const [runButton, stopButton, resetButton, stateLabel] = /** @type {any} */ (
      this.toolbar.children
    );
    this.stopButton = stopButton;
    this.resetButton = resetButton;
    this.stateLabel = stateLabel;
    const Input = this.inputElement.matches(".fields") ? NumberFields : CodeInput;
    this.input = new Input(
      this.inputElement,
      () => this.#saveEdit(),
      () => this.runCode(true),
    );
    runButton.onclick = () => {
      runButton.focus({ preventScroll: true }); // closes a phone's keyboard
      this.runCode(true);
    };
    stopButton.onclick = () => interpreter.stopCode();
    resetButton.onclick = () => this.#toggleReset();
    for (const control of element.querySelectorAll(".toolbar button, .fields input")) {
      control.removeAttribute("disabled");
    }
  }

  get source() {
    return this.input.getRecord().source;
  }

  /** Shows the saved record, and returns whether its code differs from what was shown. */
  loadRecord() {
    const record = this.store.get(this.id) ?? {};
    const isChanged = record.source !== this.source;
    if (isChanged) this.input.setRecord(record);
    if (isChanged && this.source !== undefined)
      this.inputElement.closest("details")?.setAttribute("open", "");
    if (isChanged) this.#undoRecord = undefined;
    this.#updateResetButton();
    return isChanged;
  }

  /** @param {boolean} isRequested The student asked for this run, and is waiting for it. */
  runCode(isRequested) {
    if (isRequested && !this.input.reportValidity()) return;
    if (isRequested) this.showState("Waiting for Python…");
    this.interpreter.runCell(this.id, this.source, isRequested);
  }

  /** @type {(text: string, canStop?: boolean) => void} */
  showState(text, canStop = false) {
    this.stateLabel.textContent = text;
    this.stopButton.hidden = !canStop;
    this.element.toggleAttribute("data-pending", text.endsWith("…"));
  }

  /** @param {{ isRequested: boolean, status: any, items: string[][] }} result */
  finishRun({ isRequested, status, items }) {
    const hasError = items.some(([kind]) => kind === "error");
    const savedStatus = this.store.get(this.id)?.status ?? "not tried";
    const newStatus = status ?? (hasError && this.source !== undefined ? "wrong" : "not tried");
    const isCurrent = this.interpreter.sources.get(this.id) === this.source;
    if (this.element.hasAttribute("data-task") && isCurrent && newStatus !== savedStatus) {
      this.store.update(this.id, { status: newStatus });
    }
    if (!isRequested) return;
    this.showState(items.length ? "" : "Done.");
    this.outputs.querySelector(".printed, .output")?.setAttribute("role", "alert");
    this.revealOutputs();
  }

  reportStop() {
    this.showState("");
    if (this.element.hasAttribute("data-task")) this.store.update(this.id, { status: "wrong" });
  }

  revealOutputs() {
    revealOutputs(this.inputElement, this.toolbar, this.outputs);
  }

  #saveEdit() {
    this.#undoRecord = undefined;
    this.store.update(this.id, this.input.getRecord());
    if (!this.element.hasAttribute("data-pending")) this.showState("");
    this.#updateResetButton();
  }

  #toggleReset() {
    const record = this.#undoRecord ?? {};
    this.#undoRecord = this.#undoRecord ? undefined : this.input.getRecord();
    this.input.setRecord(record);
    this.store.update(this.id, this.input.getRecord());
    this.#updateResetButton();
    this.runCode(true);
  }

  #updateResetButton() {
    this.resetButton.textContent = this.#undoRecord ? "Undo reset" : "Reset";
    this.resetButton.hidden = !this.#undoRecord && this.source === undefined;
  }
}
