import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import * as notebookFile from "../../helpers/plumbfit/site/static/notebook_file.js";
import { LessonStore } from "../../helpers/plumbfit/site/static/storage.js";

const LESSON = "week.ipynb";
const PATH = `/course/${LESSON}`;
// Version 1, as released. Students' browsers hold this format, so never edit it.
const VERSION_1 = {
  "plumbfit:/course/week.ipynb#sum":
    '{"source":"a = 1/2","fields":{"a":"1/2"},"status":"right","revision":"1f","savedAt":1000,"version":1}',
  "plumbfit:/course/week.ipynb#guess": '{"choice":"Yes","savedAt":2000,"version":1}',
};

let capacity;

function installStorage(items = {}) {
  const methods = {
    getItem: (key) => storage[key] ?? null,
    removeItem: (key) => delete storage[key],
    setItem(key, text) {
      const size = Object.values({ ...storage, [key]: text }).join("").length;
      if (size > capacity) throw new DOMException("", "QuotaExceededError");
      storage[key] = text;
    },
  };
  const storage = Object.assign(Object.create(methods), items);
  Object.defineProperty(globalThis, "localStorage", { value: storage, configurable: true });
}

const listSources = (store) => [...store.getAll().values()].map(({ source }) => source).sort();

function createNotebook(sources) {
  const cells = Object.entries(sources).map(([id, source]) => ({ id, cell_type: "code", source }));
  return { cells };
}

function importText(text, published, store, modifiedAt = 0) {
  const notebook = notebookFile.parseNotebook(text, published, LESSON);
  return notebookFile.importNotebook(notebook, published, store, modifiedAt);
}

const exportText = (published, store) =>
  JSON.stringify(notebookFile.exportNotebook(published, store, LESSON));

beforeEach(() => {
  capacity = Infinity;
  installStorage(VERSION_1);
});

test("version 1 is read, and only by its own course", () => {
  const store = new LessonStore(PATH, { sum: "1f" });
  const { source, fields, status } = store.get("sum");
  assert.deepEqual([source, fields, status], ["a = 1/2", { a: "1/2" }, "right"]);
  assert.equal(store.get("guess").choice, "Yes");
  assert.equal(store.isOutdated("sum"), false);
  assert.equal(new LessonStore(`/other/${LESSON}`).getAll().size, 0);
});

test("a newer version is never overwritten", () => {
  const items = { [`plumbfit:${PATH}#sum`]: '{"version":2,"source":["a"]}' };
  installStorage(items);
  const store = new LessonStore(PATH);
  assert.deepEqual(store.get("sum"), {});
  store.replace("sum", {});
  store.update("sum", { source: "b" });
  assert.deepEqual({ ...localStorage }, items);
  assert.equal(store.get("sum").source, "b");
  assert.match(store.errorMessage, /newer version/);
});

test("a tab that missed another tab's edit archives it", () => {
  const [first, second] = [new LessonStore(PATH), new LessonStore(PATH)];
  first.update("sum", { source: "first" });
  second.update("sum", { source: "s" });
  second.update("sum", { source: "second" });
  assert.deepEqual(listSources(new LessonStore(PATH)), ["first", "second", undefined]);
});

test("resetting a republished cell archives the student's code", () => {
  const store = new LessonStore(PATH, { sum: "2e" });
  assert.equal(store.isOutdated("sum"), true);
  store.update("sum", { source: undefined, fields: undefined, status: undefined });
  assert.deepEqual(store.get("sum"), {});
  assert.deepEqual(listSources(store), ["a = 1/2", undefined]);
});

test("work that exceeds the quota stays in memory, and is saved once a copy is deleted", () => {
  installStorage({ [`plumbfit:${PATH}#sum~1`]: JSON.stringify({ source: "x".repeat(200) }) });
  capacity = 250;
  const store = new LessonStore(PATH);
  store.update("sum", { source: "b" });
  assert.match(store.errorMessage, /full/);
  assert.deepEqual([store.get("sum").source, store.hasUnsavedWork], ["b", true]);
  store.replace("sum~1", {});
  assert.deepEqual([listSources(new LessonStore(PATH)), store.errorMessage], [["b"], ""]);
});

test("a download restores edits, but not the old text of cells that were republished", () => {
  const original = createNotebook({ sum: "a = ...", guess: "ask()", plot: "old()" });
  const text = exportText(original, new LessonStore(PATH));
  installStorage();
  const store = new LessonStore(PATH);
  importText(text, createNotebook({ plot: "new()", guess: "ask()", sum: "a = ..." }), store);
  assert.deepEqual([...store.getAll().keys()], ["sum", "guess"]);
  assert.deepEqual([store.get("sum").fields, store.get("sum").status], [{ a: "1/2" }, "right"]);
});

test("opening a file keeps the newer version of a cell, and archives the older once", () => {
  const published = createNotebook({ sum: "a = ..." });
  const store = new LessonStore(PATH);
  const text = exportText(published, store);
  store.update("sum", { source: "a = 2" });
  importText(text, published, store, Date.now() + 1000);
  assert.equal(importText(text, published, store).outdated, 1);
  assert.equal(store.get("sum").source, "a = 2");
  const editedText = text.replace("a = 1/2", "a = 3");
  assert.equal(importText(editedText, published, store, Date.now() + 1000).replaced, 1);
  assert.deepEqual([store.get("sum").source, store.get("sum").status], ["a = 3", undefined]);
  assert.deepEqual(listSources(store), ["a = 1/2", "a = 2", "a = 3", undefined]);
});

test("code whose cell is gone survives a download and an import", () => {
  const published = createNotebook({ guess: "ask()" });
  const text = exportText(published, new LessonStore(PATH));
  importText(text, published, new LessonStore(PATH));
  assert.deepEqual(listSources(new LessonStore(PATH)), ["a = 1/2", undefined]);
  installStorage();
  importText(text, published, new LessonStore(PATH));
  assert.deepEqual(listSources(new LessonStore(PATH)), ["a = 1/2", undefined]);
});

test("any other file is refused", () => {
  const published = createNotebook({ setup: "import numpy", sum: "a = ..." });
  const other = createNotebook({ setup: "import numpy", sum: "b = ..." });
  const addOrigin = (plumbfit) => JSON.stringify({ ...other, metadata: { plumbfit } });
  for (const [text, message] of [
    ["x,y\n1,2", /not a Jupyter notebook/],
    ["null", /not a Jupyter notebook/],
    ['{"cells":[null]}', /not a Jupyter notebook/],
    [JSON.stringify(other), /not this lesson's notebook\.$/],
    [addOrigin({ version: 1, lesson: "lab.ipynb" }), /but lab\.ipynb/],
    [addOrigin({ version: 2, lesson: LESSON }), /newer version/],
  ]) {
    assert.throws(() => notebookFile.parseNotebook(text, published, LESSON), message);
  }
});
