// Connects the widget views, view.js and chooser.js, to Python in place of a widget's model.

import { connectLink } from "./figure_link.js";

/** @typedef {import("./interpreter.js").Interpreter} Interpreter */

/**
 * Imports a module that the build writes next to this one.
 * @param {string} name
 */
export const importBuiltModule = (name) => import(new URL(name, import.meta.url).href);

/** The part of anywidget's model that the views use. */
class Model {
  /** @type {Record<string, (value?: unknown) => void>} */
  listeners = {};

  /**
   * @param {Record<string, unknown>} state
   * @param {(message: object, callbacks?: unknown, buffers?: ArrayBuffer[]) => void} send
   */
  constructor(state, send) {
    this.state = state;
    this.send = send;
  }

  /** @param {string} name */
  get(name) {
    return this.state[name];
  }

  /** @type {(name: string, value: unknown) => void} */
  set(name, value) {
    this.state[name] = value;
    this.listeners[`change:${name}`]?.();
  }

  /** @type {(event: string, listener: () => void) => void} */
  on(event, listener) {
    this.listeners[event] = listener;
  }
}

/** A figure on the page. It is static until Python's first patch arrives. */
export class FigureView {
  /** @type {Model | undefined} */
  #model;
  /** @type {(() => void) | undefined} */
  #dispose;

  /**
   * @param {HTMLElement} element It has `data-figure`, inside a `<figure>`.
   * @param {Interpreter} interpreter
   */
  constructor(element, interpreter) {
    this.element = element;
    this.container = /** @type {HTMLElement} */ (element.closest("figure"));
    this.key = element.dataset.figure ?? "";
    this.interpreter = interpreter;
  }

  /** Disconnects from the Python figure. The picture stays until another one replaces it. */
  closeSession() {
    this.#dispose?.();
    this.#dispose = this.#model = undefined;
    this.container.querySelector(".stays-still")?.remove();
  }

  /** @type {(kind: string, text: string, render: Function) => void} */
  receiveMessage(kind, text, render) {
    this.#model ??= new Model({ direct: true }, (gesture) =>
      this.interpreter.sendMessage({
        kind: "gesture",
        key: this.key,
        text: JSON.stringify(gesture),
      }),
    );
    if (kind === "file") return this.#model.listeners["msg:custom"](JSON.parse(text));
    this.#model.set(kind, text);
    if (kind !== "patch" || this.#dispose) return;
    const previous = this.element;
    // An earlier view has left its listeners on the element.
    if (previous.querySelector(".pf-spoken")) {
      this.element = /** @type {HTMLElement} */ (previous.cloneNode());
      previous.replaceWith(this.element);
    }
    this.#dispose = render({ model: this.#model, el: this.element });
    connectLink(this.element, /** @type {any} */ (this.#model));
    this.element.dataset.state = "live";
    document.fonts.ready.then(() => document.body.classList.add("measured"));
  }

  /** @param {string} cause */
  reportFailure(cause) {
    const note = Object.assign(document.createElement("p"), { className: "stays-still" });
    note.textContent = `This stays a still picture. ${cause}`;
    this.element.after(note);
    this.element.dataset.state = "failed";
  }
}

/**
 * Renders the table form, and returns its model.
 * @param {HTMLElement} element Its `data-form` is the model's initial state.
 * @param {string} cellId
 * @param {Interpreter} interpreter
 */
export function renderTableForm(element, cellId, interpreter) {
  const model = new Model(JSON.parse(element.dataset.form ?? ""), (message, _, [part] = []) =>
    interpreter.sendMessage({ kind: "form", key: cellId, text: JSON.stringify(message), part }),
  );
  importBuiltModule("chooser.js").then((view) => view.default.render({ model, el: element }));
  return model;
}
