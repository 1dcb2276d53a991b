import assert from "node:assert/strict";
import { test } from "node:test";
import { convertNumber } from "../../helpers/plumbfit/site/static/fields.js";

test("numbers and fractions become Python, with either decimal mark", () => {
  const cases = [
    ["1,5", "1.5"],
    [" −.5 ", "-0.5"],
    ["007", "7"],
    ["2 / 7", "2 / 7"],
    ["-1,5/3", "-1.5 / 3"],
    ["½", "1 / 2"],
    ["1e-3", "0.001"],
    ["", "..."],
  ];
  for (const [text, expected] of cases) assert.equal(convertNumber(text), expected);
});

test("anything else is refused", () => {
  for (const text of [
    "x",
    "1/0",
    "1/2/3",
    "1 1/2",
    "1½",
    "2²",
    "1,000.5",
    "0x10",
    "1e999",
    "1/",
    "-",
  ]) {
    assert.equal(convertNumber(text), undefined, text);
  }
});
