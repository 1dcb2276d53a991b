// Shows the tree of elements that Python sends, and reports gestures back. It knows no mathematics.

import { listenToControls } from "./controls.js";
import { lightTerms } from "./lighting.js";
import { Outbox } from "./outbox.js";
import { create, patched, update } from "./patch.js";
import { listenToPicture } from "./picture.js";
import { save } from "./saving.js";
import { filterTouches } from "./touch.js";

const OURS = "data-lm-suppress-shortcuts";
const WAITING = "Waiting for Python. If this lasts, interrupt the kernel, or run the cells again.";
const LOST = "This figure has lost its kernel. Run all the cells to bring it back to life.";

// JupyterLab and Notebook 7 take plain keys to change cell, unless the focused element objects.
// They keep their own chords, such as Ctrl+S and Shift+Enter, and Escape gives the focus back.
function keepKeys(el, signal) {
  const isHosts = (event) => event.ctrlKey || event.metaKey || (event.shiftKey && event.key === "Enter");
  el.addEventListener("focusin", ({ target }) => target.setAttribute(OURS, "true"));
  addEventListener("keydown", (event) => {
    if (el.contains(event.target)) event.target.toggleAttribute(OURS, !isHosts(event));
  }, { capture: true, signal });
  el.addEventListener("keydown", (event) => {
    if (isHosts(event)) return;
    event.stopPropagation();
    if (event.key === "Escape" && !document.fullscreenElement) el.closest(".jp-Cell")?.focus();
  });
}

// Python lays the panels out for the room that they have, so that their text stays readable.
function watchRoom(stage, post) {
  function measure() {
    const room = stage.clientWidth / Math.max(1, parseFloat(getComputedStyle(stage).fontSize) / 14);
    const [least, most] = stage.dataset.rooms.split(" ").map(Number);
    if (room > 50 && (room < least || room >= most)) post({ do: "resize", room });
  }
  let width;
  const observer = new ResizeObserver(([{ contentRect }]) => {
    stage.closest(".live-figure").style.setProperty("--pf-stage-height", `${contentRect.height}px`);
    if (width !== (width = contentRect.width)) measure();
  });
  observer.observe(stage);
  return observer;
}

const reading = (node) => node.data ?? node.getAttribute("aria-label") ?? [...node.childNodes].map(reading).join(" ");

function render({ model, el }) {
  el.classList.add("live-figure");
  const root = create(["div", {}], el);
  const spoken = create(["div", { class: "pf-spoken", role: "status" }], el);
  const stalled = create(["p", { class: "pf-stalled", role: "status" }], el);
  el.replaceChildren(root, spoken, stalled);
  const say = (words) => stalled.textContent !== words && (stalled.textContent = words);
  const showStall = (is) => stalled.textContent !== LOST && say(is ? WAITING : "");
  const outbox = new Outbox((message) => model.send(message), showStall, model.get("direct"));
  const post = (gesture) => outbox.post(gesture), closing = new AbortController();
  const showInputs = listenToControls(root, outbox), relight = lightTerms(root);
  let baseText, base, shown = ["div", {}], speak;

  function show() {
    if (model.get("base") !== baseText) base = JSON.parse((baseText = model.get("base")));
    const [changes, answer] = JSON.parse(model.get("patch"));
    const tree = patched(changes, base);
    update(root, tree, shown);
    shown = tree;
    outbox.answered(answer);
    showInputs();
    relight();
    clearTimeout(speak);
    speak = setTimeout(() => (spoken.textContent = el.matches(":focus-within") ? reading(root.querySelector(".pf-readout")) : ""), 600);
  }

  show();
  const stage = root.querySelector(".pf-stage"), fullScreen = root.querySelector("[data-fullscreen]");
  for (const part of root.querySelectorAll("input, button, [tabindex]")) part.setAttribute(OURS, "true");
  fullScreen.hidden = !document.fullscreenEnabled; // VS Code and iPhones forbid it
  fullScreen.onclick = () => (document.fullscreenElement ? document.exitFullscreen() : el.requestFullscreen());
  listenToPicture(stage, post);
  filterTouches(root);
  keepKeys(el, closing.signal);
  const room = watchRoom(stage, post);
  model.on("change:patch", show);
  model.on("comm_live_update", () => say(LOST));
  model.on("msg:custom", (file) => file.id[0] === outbox.me && save(file, el));
  return () => {
    room.disconnect();
    closing.abort();
    outbox.close();
  };
}

export default { render };
