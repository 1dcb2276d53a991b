// Saves and restores the choice that is open in each prediction.

import { getElement } from "./dom.js";
import { openLessonStore } from "./storage.js";

/**
 * Returns a choice's text, which identifies it even if the choices are reordered.
 * @param {HTMLDetailsElement} details
 */
function getChoiceText(details) {
  const summary = /** @type {HTMLElement} */ (getElement("summary", details).cloneNode(true));
  for (const formula of summary.querySelectorAll(".katex")) {
    formula.replaceWith(formula.querySelector("annotation")?.textContent ?? formula.textContent);
  }
  return summary.textContent;
}

/** @param {HTMLElement} cell */
export function connectPrediction(cell) {
  const store = openLessonStore();
  const cellId = cell.dataset.cell ?? "";
  const restoreChoice = () => {
    for (const details of cell.querySelectorAll("details")) {
      if (getChoiceText(details) === store.get(cellId).choice) details.open = true;
    }
  };
  /** @param {Event} event */
  const saveChoice = ({ target }) => {
    if (!(target instanceof HTMLDetailsElement && target.matches(".pf-question [open]"))) return;
    const choice = getChoiceText(target);
    if (choice !== store.get(cellId).choice) store.update(cellId, { choice });
  };
  cell.addEventListener("toggle", saveChoice, { capture: true });
  store.subscribe((changedId) => changedId === cellId && restoreChoice());
  restoreChoice();
}
