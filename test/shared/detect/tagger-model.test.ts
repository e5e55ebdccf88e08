import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fingerprintOf } from "../../../bench/train/fingerprint.ts";
import { TASKS } from "../../../bench/train/tasks.ts";
import { readModel } from "../../../shared/detect/tagger/model-file.ts";
import { tag } from "../../../shared/detect/tagger/tagger.ts";

test.each(Object.entries(TASKS))("%s was trained on today's features; if not, run `npm run train`", (name, task) => {
  expect(readModel<{ fingerprint: number }>(name).fingerprint).toBe(fingerprintOf(task));
});

// Model-labelled messages that are never trained on, under a heading for each language.
const sections = readFileSync(new URL("tagger-messages.txt", import.meta.url), "utf8")
  .split(/^\[/m)
  .slice(1)
  .map((section) => section.trim().split("\n"))
  .map(([heading, ...lines]) => [heading.slice(0, -1), lines.map((line) => line.replaceAll("\\n", "\n"))] as const);

function isRight(marked: string): boolean {
  const text = marked.replace(/[«»]/g, "");
  const found = tag(text).filter(({ confidence }) => confidence >= 0.5);
  return (
    found.map(({ start, end }) => text.slice(start, end)).join("|") === (marked.match(/(?<=«)[^»]+/g) ?? []).join("|")
  );
}

test.each(sections)("at least 3 in 4 messages come out exactly right in %s", (_, messages) => {
  const wrong = messages.filter((marked) => !isRight(marked));
  expect(wrong.length, wrong.join("\n")).toBeLessThanOrEqual(messages.length / 4);
});

test("at least 9 in 10 of all the messages come out exactly right", () => {
  const messages = sections.flatMap(([, lines]) => lines);
  expect(messages.filter(isRight).length / messages.length).toBeGreaterThanOrEqual(0.9);
});
