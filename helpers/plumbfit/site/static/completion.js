// Which of a lesson's exercises and predictions are done, and which is next.

import { openLessonStore } from "./storage.js";

/** @param {import("./storage.js").CellRecord} record */
export const isDone = ({ status, choice }) => status === "right" || choice !== undefined;

/**
 * `nextId` is the first unfinished task from the latest one worked on, or else from the start.
 * @param {HTMLElement} element Has the lesson's `data-lesson` and `data-task-ids`.
 */
export function getCompletion(element) {
  const store = openLessonStore(element);
  /** @type {string[]} */
  const taskIds = JSON.parse(element.dataset.taskIds ?? "[]");
  const times = taskIds.map((id) => store.get(id).savedAt ?? 0);
  const savedAt = Math.max(0, ...times);
  const pendingIds = taskIds.filter((id) => !isDone(store.get(id)));
  const laterIds = taskIds.slice(times.indexOf(savedAt));
  const nextId = pendingIds.find((id) => laterIds.includes(id)) ?? pendingIds.at(0);
  const count = `${taskIds.length - pendingIds.length} of ${taskIds.length} done`;
  return { savedAt, nextId, text: nextId ? count : `✓ ${count}` };
}
