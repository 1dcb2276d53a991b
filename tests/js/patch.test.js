import assert from "node:assert/strict";
import { test } from "node:test";
import { patched } from "../../helpers/plumbfit/frontend/static/patch.js";

const SAME = 0;
const BASE = ["svg", { width: 10 }, ["path", { d: "M0 0", fill: "red" }], ["text", {}, "slope"]];

test("an unchanged subtree keeps its identity, so that the DOM update skips it", () => {
  assert.equal(patched(SAME, BASE), BASE);
  const tree = patched(["svg", SAME, SAME, ["text", SAME, "intercept"]], BASE);
  assert.equal(tree[1], BASE[1]);
  assert.equal(tree[2], BASE[2]);
  assert.deepEqual(tree[3], ["text", {}, "intercept"]);
});

test("changed attributes are merged over the base, which is not modified", () => {
  const original = structuredClone(BASE);
  const tree = patched(["svg", SAME, ["path", { d: "M1 1", stroke: "blue" }], SAME], BASE);
  assert.deepEqual(tree[2], ["path", { d: "M1 1", fill: "red", stroke: "blue" }]);
  assert.deepEqual(BASE, original);
});

test("a null attribute overrides the base value", () => {
  const tree = patched(["svg", SAME, ["path", { fill: null }], SAME], BASE);
  assert.deepEqual(tree[2][1], { d: "M0 0", fill: null });
});

test("the patch determines the number of children", () => {
  assert.deepEqual(patched(["svg", SAME, SAME], BASE), BASE.slice(0, 3));
  const circle = ["circle", { r: 2 }];
  assert.deepEqual(patched(["svg", SAME, SAME, SAME, circle], BASE), [...BASE, circle]);
});

test('the text "0" is not the SAME marker', () => {
  assert.deepEqual(patched(["text", SAME, "0"], BASE[3]), ["text", {}, "0"]);
});
