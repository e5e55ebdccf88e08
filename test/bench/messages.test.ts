import { expect, test } from "vitest";
import { errorsOf, parseMessages } from "../../bench/messages/marks.ts";

const [row, plain] = parseMessages("hi, {? Mrs} {name Ann Lee} here\n\nthanks\n");

test("marks leave the text, and a malformed one is refused", () => {
  expect([row.text, plain.text]).toEqual(["hi, Mrs Ann Lee here", "thanks"]);
  expect(() => parseMessages("{nmae Ann}")).toThrow("malformed");
});

test.each([
  [["Ann Lee"], 0, 0],
  [["Ann", "Lee"], 0, 0],
  [[", Mrs Ann Lee "], 0, 0],
  [["Ann Le"], 1, 0],
  [["Ann Lee h"], 0, 1],
  [["hi"], 1, 1],
])("hiding %j leaks %i values and takes too much %i times", (values, leaks, excesses) => {
  const hidden = values.map((value) => ({
    start: row.text.indexOf(value),
    end: row.text.indexOf(value) + value.length,
  }));
  const { leaked, excess } = errorsOf(row, hidden);
  expect([leaked.length, excess.length]).toEqual([leaks, excesses]);
});
