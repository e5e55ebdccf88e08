import { expect, test } from "vitest";
import { HELD_OUT } from "../../../bench/utility/held-out.ts";
import { plantedIn } from "../../../bench/utility/leaks.ts";
import { SEEN } from "../../../bench/utility/seen.ts";
import { holds, requestOf, says, tasksOf } from "../../../bench/utility/task.ts";

test("every task plants a value, and an empty answer is wrong", () => {
  for (const task of tasksOf({ ...SEEN, ...HELD_OUT }, 5)) {
    expect(plantedIn(JSON.stringify(requestOf(task)), task.people), task.kind).not.toEqual([]);
    expect(task.isRight(""), task.kind).toBe(false);
  }
});

test("a value at the start of a line is found in raw JSON", () => {
  const [{ people }] = tasksOf(SEEN, 1);
  expect(plantedIn(JSON.stringify(`Regards,\n${people[0].last}`), people)).toEqual([people[0].last]);
});

test.each([
  ["It was Ann Lee.", true],
  ["It was Ann.", false],
  ["It was Ann Leeson.", false],
  ["Ann Lee or Bo Kim.", false],
  ["Ann Lee, or [LAST_NAME_k3f9x2ab].", false],
])("the answer %s is right: %s", (answer, right) => {
  expect(says(["Ann Lee"], ["Kim"])(answer)).toBe(right);
});

test("arguments must be whole JSON with the very values", () => {
  const answers = ['{"to": "Ann"}', '{"to": "Ann Lee"}', '{"to": "Ann"', "null"];
  expect(answers.map(holds({ to: "Ann" }))).toEqual([true, false, false, false]);
});
