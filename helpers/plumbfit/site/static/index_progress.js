// Shows each lesson's progress on the index, and a link to the next task.

import { getCompletion } from "./completion.js";
import { getElement } from "./dom.js";
import { openLessonStore } from "./storage.js";

const items = [...getElement("nav").querySelectorAll("li")];

function renderProgress() {
  const lessons = items.map((item) => ({ item, ...getCompletion(item) }));
  for (const { item, savedAt, text } of lessons) {
    getElement(".done-count", item).textContent = savedAt ? text : "";
  }
  const latestTime = Math.max(...lessons.map(({ savedAt }) => savedAt));
  const latestIndex = lessons.findIndex(({ savedAt }) => savedAt === latestTime);
  const next = [...lessons.slice(latestIndex), ...lessons].find(({ nextId }) => nextId);
  const link = getElement(".continue");
  link.hidden = !latestTime || !next;
  if (!next) return;
  const title = getElement(".read", next.item);
  link.setAttribute("href", title.getAttribute("href") + (next.savedAt ? "#continue" : ""));
  link.replaceChildren("Continue with ", ...title.cloneNode(true).childNodes);
}

for (const item of items) openLessonStore(item).subscribe(renderProgress);
renderProgress();
