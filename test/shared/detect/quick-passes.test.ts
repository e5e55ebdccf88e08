import { createHash } from "node:crypto";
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
  "123456789012345    «090-1234-5678»",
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

test("a masked character in a key's last line has the whole key read again", () => {
  const body = Array.from({ length: 24 }, (_, line) => createHash("sha384").update(`${line}`).digest("base64"));
  const key = ["-----BEGIN", "PRIVATE KEY-----\n"].join(" ") + body.join("\n");
  const text = `${CODE}${key.slice(0, -9)}\u200b${key.slice(-9)}\n-----END PRIVATE KEY-----\n`;
  const found = detector.scan(text);
  for (const line of [body[0], key.slice(-9)]) {
    const at = text.indexOf(line);
    expect(found.some(({ start, end }) => start <= at && at + line.length <= end)).toBe(true);
  }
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
