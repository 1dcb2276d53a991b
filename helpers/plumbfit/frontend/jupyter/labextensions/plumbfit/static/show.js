// The slide show: the notebook itself, over the whole window, with the cells of one slide showing.

import { fit } from "./fit.js";
import { listenToKeys } from "./keys.js";
import { isAsleep } from "./running.js";
import { errorOf, hasFigure, hasStaticImage, hidesCode, isUnrun, slidesOf } from "./slides.js";

const PLACE = "plumbfit:place";
const MARKS = ["pf-on-slide", "pf-to-come", "pf-no-code"];
const BAR = `
  <span role="status"></span>
  <button data-do="run" hidden>Run all the cells</button>
  <button data-do="code" aria-pressed="false">Code</button>
  <button data-do="interrupt">Interrupt</button>
  <button data-do="restart">Restart</button>
  <button data-do="back" aria-label="Go back">‹</button>
  <output aria-label="Slide"></output>
  <button data-do="on" aria-label="Go on">›</button>
  <button data-do="end">End</button>`;

// Only a reload resumes a show. Another tab or another address opens a notebook.
export function placeBeforeReload() {
  const kept = JSON.parse(sessionStorage.getItem(PLACE));
  sessionStorage.removeItem(PLACE);
  return performance.getEntriesByType("navigation")[0]?.type === "reload" ? kept : null;
}

export class Show {
  static current = null;
  ending = new AbortController();

  // `place` is the index of a cell. `kernel` has runAll, runCells, interrupt and restart.
  constructor(panel, place, kernel) {
    Object.assign(this, { panel, kernel, notebook: panel.content });
    Show.current = this;
    this.takeOver();
    this.addBar();
    this.watch();
    listenToKeys(this, this.notebook.node, this.ending.signal);
    this.goTo(place);
  }

  atTheEnd(undo) {
    this.ending.signal.addEventListener("abort", undo);
  }

  connect(signal, slot) {
    signal.connect(slot);
    this.atTheEnd(() => signal.disconnect(slot));
  }

  takeOver() {
    const { notebook } = this, { windowingMode } = notebook.notebookConfig;
    // JupyterLab otherwise leaves out the cells that it takes to be off the screen.
    notebook.notebookConfig = { ...notebook.notebookConfig, windowingMode: "none" };
    notebook.update();
    notebook.deselectAll();
    for (const cell of notebook.widgets) if (cell.rendered === false) cell.rendered = true;
    notebook.addClass("pf-show");
    document.body.dataset.pfPresenting = "";
    this.atTheEnd(() => {
      delete document.body.dataset.pfPresenting;
      if (notebook.isDisposed) return;
      notebook.removeClass("pf-show");
      for (const cell of notebook.widgets) cell.node.classList.remove(...MARKS);
      notebook.notebookConfig = { ...notebook.notebookConfig, windowingMode };
      notebook.activeCellIndex = this.place;
      notebook.activeCell?.node.focus({ preventScroll: true });
      requestAnimationFrame(() => notebook.scrollToItem(this.place, "center").catch(() => {}));
    });
  }

  addBar() {
    const actions = {
      ...this.kernel,
      run: () => this.revive(),
      code: () => this.showCode(!this.codeShown),
      back: () => this.turn(-1),
      on: () => this.turn(1),
      end: () => this.end(),
    };
    this.bar = Object.assign(document.createElement("nav"), { className: "pf-bar", innerHTML: BAR, ariaLabel: "Slide show" });
    this.bar.onclick = ({ target }) => actions[target.dataset.do]?.();
    document.body.append(this.bar);
    // The focus rests ahead of everything, so that Tab goes to the slide first.
    this.rest = Object.assign(document.createElement("div"), { tabIndex: -1 });
    document.body.prepend(this.rest);
    this.atTheEnd(() => (this.bar.remove(), this.rest.remove()));
  }

  watch() {
    const { notebook, panel } = this, { outerNode, viewportNode } = notebook, { signal } = this.ending;
    // Formulas and widgets arrive late. But a slide in use changes size only if it must, between drags.
    const refit = () => !this.held && (!this.touched || this.hidden(1, 0.25) || this.hidden(-1)) && fit(notebook);
    const sizes = new ResizeObserver(() => requestAnimationFrame(refit));
    sizes.observe(viewportNode);
    notebook.node.addEventListener("pointerdown", () => (this.touched = this.held = true), { capture: true, signal });
    for (const kind of ["pointerup", "pointercancel"]) {
      addEventListener(kind, () => ((this.held = false), setTimeout(refit)), { capture: true, signal });
    }
    addEventListener("resize", () => fit(notebook), { signal });
    outerNode.addEventListener("scroll", () => (outerNode.scrollLeft = 0), { signal });

    const timer = setInterval(() => this.offerToRun(), 400);
    this.atTheEnd(() => (sizes.disconnect(), clearInterval(timer)));
    this.connect(notebook.model.cells.changed, () => setTimeout(() => signal.aborted || this.goTo(this.place)));
    this.connect(panel.disposed, () => this.end());
    this.connect(notebook.activeCellChanged, () => this.keepToSlide());
  }

  // An arrow key at the edge of an editor would go on into a cell that cannot be seen.
  keepToSlide() {
    const { activeCell, mode } = this.notebook;
    if (mode === "edit" && activeCell && !this.cells.includes(activeCell)) setTimeout(() => this.takeKeys());
  }

  // Shows the part of a slide that holds this cell, or else the next part that there is.
  goTo(place) {
    const { widgets, outerNode } = this.notebook, slides = slidesOf(this.notebook);
    this.parts = slides.flat();
    this.part = this.parts.find((part) => widgets.indexOf(part.at(-1)) >= place) ?? this.parts.at(-1) ?? [];
    const slide = slides.find((each) => each.includes(this.part)) ?? [];
    const toCome = slide.slice(slide.indexOf(this.part) + 1).flat(), isNew = slide[0]?.[0] !== this.cells?.[0];
    this.cells = slide.flat();
    this.place = Math.max(0, widgets.indexOf(this.part[0]));
    for (const cell of widgets) {
      cell.toggleClass("pf-on-slide", this.cells.includes(cell));
      cell.toggleClass("pf-to-come", toCome.includes(cell));
    }
    this.bar.querySelector("output").value = `${slides.indexOf(slide) + 1} / ${slides.length}`;
    sessionStorage.setItem(PLACE, JSON.stringify({ path: this.panel.context.path, place: this.place }));
    this.takeKeys();
    if (!isNew) return this.part[0]?.node.scrollIntoView({ block: "nearest" });
    this.showCode(false);
    outerNode.scrollTop = 0;
  }

  // How many pixels of the parts that have appeared lie below (1) or above (-1) the screen.
  hidden(way, tolerance = 2) {
    const { outerNode } = this.notebook, last = this.part.at(-1)?.node;
    const beyond = way > 0 ? last?.getBoundingClientRect().bottom - outerNode.getBoundingClientRect().bottom : outerNode.scrollTop;
    return beyond > tolerance ? beyond : 0;
  }

  turn(way) {
    if (document.fullscreenElement) document.exitFullscreen();
    const { outerNode, widgets } = this.notebook, next = this.parts[this.parts.indexOf(this.part) + way];
    if (this.hidden(way)) outerNode.scrollTop += way * Math.min(this.hidden(way), 0.8 * outerNode.clientHeight);
    else if (next) this.goTo(widgets.indexOf(next[0]));
  }

  showCode(shown) {
    [this.codeShown, this.touched] = [shown, false];
    this.bar.querySelector("[data-do=code]").ariaPressed = shown;
    for (const cell of this.cells) cell.toggleClass("pf-no-code", !shown && hidesCode(cell));
    fit(this.notebook);
  }

  takeKeys() {
    this.notebook.mode = "command";
    this.rest.focus({ preventScroll: true });
  }

  // The cells below it on the slide may show what it defines.
  async runFrom(target) {
    const from = this.cells.findIndex((cell) => cell.node.contains(target));
    this.takeKeys();
    this.touched = false;
    await this.kernel.runCells(this.cells.slice(Math.max(0, from)));
  }

  async revive() {
    this.running = true;
    this.offerToRun();
    try {
      this.failed = !(await this.kernel.runAll());
    } finally {
      this.running = false;
    }
    if (Show.current !== this) return;
    this.goTo(this.place);
    this.showCode(this.codeShown);
  }

  offerToRun() {
    if (!this.panel.isVisible) return this.end(); // a link has opened another notebook
    const { widgets } = this.notebook;
    const idle = this.panel.sessionContext.kernelDisplayStatus !== "busy";
    // Outputs saved by an earlier release have no figure metadata, so isAsleep does not detect them.
    const isUnstarted = this.failed === undefined && widgets.some(hasStaticImage) && !widgets.some(hasFigure);
    const asleep = idle && (isUnstarted || this.cells.some(isUnrun) || widgets.some(isAsleep));
    // A widget is drawn a moment after its cell has run, so look twice.
    const offered = asleep && this.wasAsleep && !this.running;
    this.wasAsleep = asleep && !this.running;
    const failed = this.failed && widgets.find(errorOf), status = this.bar.querySelector("[role=status]");
    let words = offered ? "The figures are asleep." : "";
    if (failed) words = `Cell [${failed.model.executionCount}] stopped the run: ${errorOf(failed)}.`;
    if (this.running) words = "Running the cells…";
    if (status.textContent !== words) status.textContent = words;
    this.bar.querySelector("[data-do=run]").hidden = !offered;
  }

  end() {
    Show.current = null;
    sessionStorage.removeItem(PLACE);
    this.ending.abort();
  }
}
