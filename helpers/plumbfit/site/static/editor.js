// A cell's code. It is static HTML until `mountEditor` replaces it with CodeMirror.

import { importBuiltModule } from "./views.js";

/** @param {any} library The bundle that bundling.py builds. */
function createExtensions(library) {
  const { parser, tags } = library;
  // Python's indentation is the student's choice: keep it, and add a level after a colon.
  const indentLine = (/** @type {any} */ context, /** @type {number} */ position) => {
    const { text, from } = context.lineAt(position, -1);
    return context.lineIndent(from, -1) + (/[:([{]\s*$/.test(text) ? context.unit : 0);
  };
  // These are Pygments' classes, so that page.css colours both forms of the code alike.
  const highlighter = library.tagHighlighter([
    { tag: [tags.keyword, tags.bool, tags.null], class: "k" },
    { tag: tags.string, class: "s" },
    { tag: [tags.number, tags.function(tags.definition(tags.variableName))], class: "mi" },
    { tag: tags.comment, class: "c" },
  ]);
  return [
    library.LRLanguage.define({ parser }),
    library.indentUnit.of("    "),
    library.indentService.of(indentLine),
    library.syntaxHighlighting(highlighter),
    library.bracketMatching(),
    library.history(),
    library.keymap.of([library.indentWithTab, ...library.defaultKeymap, ...library.historyKeymap]),
    library.EditorView.lineWrapping,
    library.EditorView.contentAttributes.of({
      "aria-label": "Python code. Shift+Enter runs it. Escape, then Tab, leaves it.",
    }),
  ];
}

export class CodeInput {
  /** @type {any} */
  #view;
  #isMounting = false;

  /**
   * @param {HTMLElement} element Its `data-wiring` is the hidden end of the cell's code.
   * @param {() => void} onEdit
   * @param {() => void} onRun
   */
  constructor(element, onEdit, onRun) {
    this.listing = /** @type {HTMLElement} */ (element.querySelector("pre"));
    this.originalText = this.text = this.listing.textContent.trimEnd();
    this.wiring = this.originalWiring = element.dataset.wiring ?? "";
    this.onEdit = onEdit;
    this.onRun = onRun;
  }

  /** Returns the fields of the cell's record. They are undefined if the code is the original. */
  getRecord() {
    const source = this.text + this.wiring;
    return { source: source === this.originalText + this.originalWiring ? undefined : source };
  }

  /** @param {{ source?: string }} record */
  setRecord({ source = this.originalText + this.originalWiring }) {
    // Code from a notebook or an older lesson may have another call of `check`, which stays visible.
    const call = this.originalWiring.trim();
    const hasWiring = call && source.trimEnd().endsWith(`\n${call}`);
    const suffix = source.endsWith(this.originalWiring) ? this.originalWiring : `\n${call}`;
    this.text = hasWiring ? source.slice(0, source.lastIndexOf(suffix)) : source;
    this.wiring = hasWiring || !source.includes(".check(") ? this.originalWiring : "";
    if (this.#view) {
      const changes = { from: 0, to: this.#view.state.doc.length, insert: this.text };
      this.#view.dispatch({ changes, userEvent: "restore" });
    } else if (this.listing.textContent.trimEnd() !== this.text) {
      this.listing.textContent = this.text;
    }
  }

  reportValidity() {
    return true;
  }

  async mountEditor() {
    if (this.#isMounting) return;
    this.#isMounting = true;
    const library = await importBuiltModule("codemirror.js");
    const runCode = () => {
      this.onRun();
      return true;
    };
    const releaseHeight = () => this.#view.dom.style.removeProperty("height");
    const handleUpdate = (/** @type {any} */ { docChanged, state, transactions }) => {
      if (docChanged) releaseHeight();
      if (!docChanged || transactions[0].isUserEvent("restore")) return;
      this.text = state.doc.toString();
      this.onEdit();
    };
    this.#view = new library.EditorView({
      doc: this.text,
      extensions: [
        library.keymap.of(["Shift-Enter", "Mod-Enter"].map((key) => ({ key, run: runCode }))),
        library.EditorView.updateListener.of(handleUpdate),
        createExtensions(library),
      ],
    });
    // Off the screen, CodeMirror only estimates the height of wrapped lines, which would shift the page.
    const { height } = this.listing.getBoundingClientRect();
    if (height) this.#view.dom.style.height = `${height}px`;
    for (const type of ["resize", "beforeprint"])
      addEventListener(type, releaseHeight, { once: true });
    this.#view.dom.addEventListener("focusin", releaseHeight, { once: true });
    this.listing.replaceWith(this.#view.dom);
  }
}
