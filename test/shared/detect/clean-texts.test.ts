import { expect, test } from "vitest";
import { CleanTexts } from "../../../shared/detect/clean-texts.ts";
import { createDetector } from "../../../shared/detect/detector.ts";

const PLACES = [undefined, { field: "command" }, { field: "first_name" }, { field: "note", definition: true }];

test.each(["Maria", "Maria Garcia", "Brook", "pin: 4821", "economy"])(
  "what is found in %j does not depend on where it was met before",
  (text) => {
    for (const before of PLACES) {
      for (const place of PLACES) {
        const detector = createDetector();
        detector.scan(text, before);
        expect(detector.scan(text, place)).toEqual(createDetector().scan(text, place));
      }
    }
  },
);

test("what is clean for a detector without the tagger is still read by one with it", () => {
  const detector = createDetector();
  expect(detector.without(["tagger"]).scan("Ask Maria Garcia")).toEqual([]);
  expect(detector.scan("Ask Maria Garcia")).toHaveLength(1);
});

test("it forgets all once it is full, and keeps no long text", () => {
  const [clean, reader] = [new CleanTexts(), {}];
  for (const text of ["first", "long".repeat(20)]) clean.add(reader, text);
  expect([clean.has(reader, "first"), clean.has({}, "first"), clean.has(reader, "long".repeat(20))]).toEqual([
    true,
    false,
    false,
  ]);
  for (let count = 0; count < 10_000; count++) clean.add(reader, `text ${count}`);
  expect(clean.has(reader, "first")).toBe(false);
});
