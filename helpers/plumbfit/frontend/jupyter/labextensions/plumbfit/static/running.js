// Whether a lesson needs running, and where the view goes when cells are run.

import { errorOf, hasFigure, hasVerdict } from "./slides.js";

export const hasStartButton = (notebook) =>
  notebook.widgets.some((cell) => cell.model.type === "markdown" && cell.model.sharedModel.source.includes('"plumbfit:run"'));

export const isAsleep = (cell) => hasFigure(cell) && !cell.node.querySelector(".live-figure:not([data-lost])");

export function markLostFigures({ node, sessionContext }) {
  const mark = () => node.querySelectorAll(".live-figure").forEach((figure) => (figure.dataset.lost = ""));
  sessionContext.statusChanged.connect((_, status) => /restarting|dead/.test(status) && mark());
  sessionContext.kernelChanged.connect((_, { oldValue }) => oldValue && mark());
}

// Scrolls just enough to show the figure that follows the button, if it is near. Once the reader
// has scrolled or clicked the view is theirs, and only an error moves it.
export async function showNextFigure(notebook, running) {
  const below = notebook.widgets.slice(notebook.activeCellIndex), view = notebook.outerNode;
  const button = below[0].node.querySelector("[data-commandlinker-command]");
  const watching = new AbortController();
  for (const kind of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(kind, () => watching.abort(), { capture: true, passive: true, signal: watching.signal });
  }
  const timer = setInterval(() => {
    const figure = below.find(hasFigure)?.node.querySelector(".live-figure:has(.pf-stage)");
    if (!figure || !button) return;
    const { top, bottom } = figure.getBoundingClientRect(), room = view.getBoundingClientRect();
    if (top - button.getBoundingClientRect().bottom > room.height) return;
    view.scrollTop += Math.max(0, Math.min(bottom + 8 - room.bottom, top - room.top));
  }, 100);
  watching.signal.onabort = () => clearInterval(timer);

  button?.setAttribute("aria-busy", "true");
  try {
    if (await running) return;
    watching.abort();
    const failed = notebook.widgets.findIndex(errorOf);
    if (failed >= 0) await notebook.scrollToItem((notebook.activeCellIndex = failed), "center");
  } finally {
    button?.removeAttribute("aria-busy");
    setTimeout(() => watching.abort(), 3000); // a widget is drawn after its cell has finished
  }
}

// Shift+Enter goes on to the next cell. In an exercise that would scroll past the verdict.
export function stayWithVerdicts(commands, tracker) {
  // The mark stays, since a syntax error takes the verdict's place for a while.
  tracker.activeCellChanged.connect((_, cell) => cell?.model && hasVerdict(cell) && cell.addClass("pf-exercise"));
  commands.addCommand("plumbfit:check", {
    label: "Run the exercise and show its verdict",
    async execute() {
      const cell = tracker.activeCell;
      await commands.execute("notebook:run-cell");
      await new Promise(requestAnimationFrame);
      if (cell === tracker.activeCell) cell.node.querySelector(".pf-card, [data-mime-type$=stderr]")?.scrollIntoView({ block: "nearest" });
    },
  });
  commands.addKeyBinding({ command: "plumbfit:check", keys: ["Shift Enter"], selector: ".pf-exercise .jp-InputArea-editor" });
}
