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

test("twelve kinds are held out, and none of those is also seen", () => {
  expect([SEEN, HELD_OUT, { ...SEEN, ...HELD_OUT }].map((kinds) => Object.keys(kinds).length)).toEqual([27, 12, 39]);
});

test("a birth date that is looked up may be spelt another way, but not be another person's", () => {
  for (const { people, isRight } of tasksOf(SEEN, 5).filter(({ kind }) => kind === "birth date in YAML")) {
    const [a, b] = people;
    expect([a.born, a.bornIso, b.born, `${a.born} or ${b.born}`].map(isRight)).toEqual([true, true, false, false]);
  }
});

test("a number to page may be punctuated another way, but not be another person's", () => {
  for (const { people, isRight } of tasksOf(SEEN, 5).filter(({ kind }) => kind === "arguments from a rota")) {
    const [a, b] = people;
    const numbers = [a.phone, a.phone.replace(/\D/g, "").slice(-10), b.phone, a.phone.slice(0, -1)];
    const answers = numbers.map((phone_number) => JSON.stringify({ phone_number }, null, 2));
    expect(answers.map(isRight)).toEqual([true, true, false, false]);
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
  ["Ann Lee, or [SURNAME_k3f9x2ab].", false],
])("the answer %s is right: %s", (answer, right) => {
  expect(says(["Ann Lee"], ["Kim"])(answer)).toBe(right);
});

test("arguments must be whole JSON with the very values", () => {
  const answers = ['{"to": "Ann"}', '{"to": "Ann Lee"}', '{"to": "Ann"', "null"];
  expect(answers.map(holds({ to: "Ann" }))).toEqual([true, false, false, false]);
});
