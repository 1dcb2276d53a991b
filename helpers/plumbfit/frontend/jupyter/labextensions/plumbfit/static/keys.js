// Who gets each key during a show. JupyterLab gets no plain key, since those add and delete cells.

const TYPED_IN = ".cm-editor, textarea, select, input:not([type=range], [type=checkbox], [type=file])";
const MOVED_BY_ARROWS = "[type=range], .pf-handle, .pf-turn, .noUi-handle";
const PRESSED = "button, summary, a, [type=checkbox], [type=file]";
const TURNS = { PageDown: 1, ArrowRight: 1, ArrowDown: 1, " ": 1, PageUp: -1, ArrowLeft: -1, ArrowUp: -1 };

// Gives what the show does with this key, or nothing if the key belongs to the focused element.
function actionFor(show, { key, shiftKey, ctrlKey, metaKey, altKey, target }, tabbedTo) {
  const typing = target.closest(TYPED_IN), moving = target.closest(MOVED_BY_ARROWS);
  const turn = () => show.turn(key === " " && shiftKey ? -1 : TURNS[key]);
  if (key === "Enter" && (shiftKey || ctrlKey || metaKey || altKey)) return () => show.runFrom(target);
  if (ctrlKey || metaKey || altKey) return;
  if (key.startsWith("Page")) return turn;
  if (key === "Escape") {
    if (document.fullscreenElement) return () => document.exitFullscreen();
    if (target.closest(".jp-mod-completer-active")) return;
    return typing || moving ? () => show.takeKeys() : () => show.end();
  }
  if (typing || (moving && key.length > 1)) return;
  if (target.closest(PRESSED) && (key === "Enter" || (key === " " && tabbedTo))) return;
  if (key in TURNS) return turn;
  if (key === "Home" || key === "End") return () => show.goTo(key === "Home" ? 0 : Infinity);
  if (key.length === 1 || key === "Enter") return () => {};
}

export function listenToKeys(show, node, signal) {
  const options = { capture: true, signal };
  // Space presses a button that was reached by Tab. After a click, it turns the slide.
  let tabbedTo = false;
  addEventListener("pointerdown", () => (tabbedTo = false), options);
  addEventListener("keydown", (event) => {
    const elsewhere = event.target.closest(".jp-ModalCommandPalette, .lm-Menu") || document.querySelector(".jp-Dialog");
    if (elsewhere) return;
    tabbedTo ||= event.key === "Tab";
    const action = actionFor(show, event, tabbedTo);
    if (!action) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    action();
  }, options);
  // A double click would open a slide's Markdown.
  node.addEventListener("dblclick", (event) => event.target.closest(".jp-MarkdownCell") && event.stopPropagation(), options);
}
