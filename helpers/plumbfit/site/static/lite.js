// What the site mends in JupyterLite.

import { configureShell } from "./lite_shell.js";
import { mergeOtherTabs } from "./lite_tabs.js";

const { hash } = location, path = new URLSearchParams(location.search).get("path");
const mended = new WeakSet();

// Saves come every few seconds here. Left alone, two that overlap raise a "File Changed" dialog,
// and what is typed during one is marked as saved although it is not.
function saveInTurn(context) {
  const save = context.save.bind(context);
  let queue = Promise.resolve(), changed;
  context.model.contentChanged.connect(() => (changed = true));
  async function saveNow() {
    changed = false;
    await save();
    if (changed) context.model.dirty = true;
  }
  context.save = () => (queue = queue.then(saveNow, saveNow));
}

// JupyterLite drops the part of a link after #, which names an exercise's cell.
async function goToPlace({ content, revealed }) {
  await Promise.all([jupyterapp.restored, revealed]);
  await content.setFragment(hash);
  await content.scrollToItem(content.activeCellIndex, "start");
}

function mendDocuments() {
  for (const widget of jupyterapp.shell.widgets("main")) {
    if (!widget.context || mended.has(widget.context)) continue;
    mended.add(widget.context);
    saveInTurn(widget.context);
    if (widget.context.model.cells) mergeOtherTabs(widget.context, jupyterapp.serviceManager.contents);
    if (hash && widget.context.path === path) goToPlace(widget);
  }
}

const waiting = setInterval(() => {
  if (!window.jupyterapp) return;
  clearInterval(waiting);
  configureShell(jupyterapp, path !== null);
  jupyterapp.shell.layoutModified.connect(mendDocuments);
  mendDocuments();
}, 50);
