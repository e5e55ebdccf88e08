import { expect, test } from "vitest";
import { BLOCK_UNITS } from "../../../shared/base/blocks.ts";
import { createDetector } from "../../../shared/detect/detector.ts";
import { holdsOnlyCode } from "../../../shared/detect/records/only-code.ts";
import { expandSample } from "../../../shared/detect/samples.ts";

const detector = createDetector().without(["tagger"]);

test.each([
  "surname: «Brandulik»",
  "Mein Geburtsdatum ist der «14.03.1985»",
  "write to «odile.varga@mailbox.org»",
  "card «4539 1488 0343 6467»",
  "«090-1234-5678»",
])("%j is found wherever a block ends in it", (template) => {
  const { text, spans } = expandSample(template);
  for (let inFirst = 0; inFirst <= text.length; inFirst++) {
    const shift = BLOCK_UNITS - inFirst;
    const moved = spans.map(({ start, end }) => ({ start: start + shift, end: end + shift }));
    expect(detector.scan("\n".repeat(shift) + text), `${inFirst}`).toMatchObject(moved);
  }
});

const CODE = "count = count + step\n".repeat(40);

test.each([
  `${CODE}say("to:\\n«odile.varga@mailbox.org»\\n")\n${CODE}say("\\t«4539 1488 0343 6467»")`,
  `CREATE TABLE people (\n  id int,\n  surname text\n);\nINSERT INTO people VALUES (1, '«Brandulik»');`,
  `${CODE}card's number: «4539148803436468»`,
  `${CODE}pin_number = «48213»`,
])("what a long text's quick passes must not skip: %#", (template) => {
  const { text, spans } = expandSample(template);
  expect(detector.scan(text)).toMatchObject(spans);
});

test.each([
  ["user.ssn = form.read(ssn);", true],
  ["def rotate(self, password):", true],
  ['user.setSurname("Brandulik");', false],
  ["log.info(Person(surname=Brandulik));", false],
  ["db.password = hunter2;", false],
  ["select dob from people;", false],
  ["surname;dob;", false],
])("whether %j holds only code", (line, expected) => {
  expect(holdsOnlyCode(line)).toBe(expected);
});
