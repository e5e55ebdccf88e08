import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { EvidenceBook } from "../../../../shared/features/evidence/book.ts";
import { withoutEvidence } from "../../../../shared/features/evidence/check-reply.ts";
import { segmentsOf } from "../../../../shared/features/evidence/piece.ts";
import { readingOf } from "../../../../shared/features/evidence/readings.ts";
import { newPieces } from "../../../../shared/features/evidence/register.ts";
import { INCOME, INJURY } from "../../../worker/features/evidence/records.ts";

const vault = {
  labels: new Set(["PERSON"]),
  valueBehind: (placeholder) => (placeholder === "[PERSON_k3f9x2ab]" ? "Mara Quill" : undefined),
};

function bookOf(...contents: string[]) {
  const book = new EvidenceBook();
  const submissions: any[] = contents.map((content, index) => {
    return { id: `${index}`, recordName: `${index}`, subject: `subject ${index}`, segments: segmentsOf(content) };
  });
  for (const piece of newPieces(submissions, book, vault, 0))
    book.apply({ kind: "piece", subject: piece.subject, piece });
  return book;
}

const found = (book, text: string) => [...book.index.match(segmentsOf(text), vault).pieces.keys()].map(({ id }) => id);
const scrubbed = (book, text: string) => withoutEvidence(text, { book } as any, vault);

const CHINESE = "患者腰椎间盘突出，左腿放射性疼痛已有三个月，正在服用布洛芬。";
const RECORD = JSON.stringify({
  age: 41,
  annual_income: 85000,
  employer: "Harbour Freight Logistics",
  status: "active",
});
const escaped = (text: string) =>
  text.replace(/[^ -~]/g, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`);

describe("content is found", () => {
  it.each([
    ["whole", INJURY, `Notes: ${INJURY}.`],
    ["in an excerpt", INJURY, "she has sciatica down the left leg"],
    ["in another case and layout", INJURY, "HERNIATED\n  **lumbar** <b>disc</b> (L4/L5)"],
    ["escaped twice", INJURY, `sent ${JSON.stringify(JSON.stringify(INJURY.replaceAll(" ", "\n")))}`],
    ["in a URL", INJURY, `see /search?q=${encodeURIComponent(INJURY)}`],
    ["with invisible and wide letters", INJURY, "Herni\u200bated ｌｕｍｂａｒ disc at L4"],
    ["split over fields", INJURY, '{"first":"Herniated lumbar","second":["disc at","L4-L5"]}'],
    ["with a number written otherwise", INCOME, "a salary of $85000"],
    ["behind a placeholder", "Mara Quill has diabetes", "[PERSON_k3f9x2ab] has diabetes"],
    ["registered with a placeholder", "[PERSON_k3f9x2ab] has diabetes", "Mara Quill has diabetes"],
    ["in Chinese", CHINESE, "他有腰椎间盘突出的问题"],
    ["in escaped Chinese", CHINESE, `x ${escaped(CHINESE)}`],
    ["in percent-encoded Chinese", CHINESE, encodeURIComponent(CHINESE)],
    ["when short", "HIV positive", "She is HIV-positive."],
    ["when one word", "pregnant", "She is pregnant."],
    ["when short and Chinese", "糖尿病", "他有糖尿病。"],
    ["as one field of JSON", RECORD, '{"annualised":true,"annual_income":85000}'],
    ["as one value of JSON", RECORD, "She works at Harbour Freight Logistics."],
  ])("%s", (_, content, text) => expect(found(bookOf(content), text)).toEqual(["0"]));
});

describe("content is not found", () => {
  it.each([
    ["in talk of the same topic", INJURY, "Is a herniated disc visible on an MRI, and does sciatica affect one leg?"],
    ["in Chinese talk of the same topic", CHINESE, "腰椎不好的人可以服用什么药？"],
    ["inside another word", "HIV", "the archive"],
    ["by one word of a short content", "HIV positive", "Stay positive."],
    [
      "in another record of the same form",
      RECORD,
      '{"age":41,"annual_income":52000,"employer":"Kite Bakery","status":"active"}',
    ],
    [
      "by a date",
      "Seen on 2024-05-15 15:00:00 for a sprained ankle and bruised ribs",
      "The time is 2024-05-15 15:00:00.",
    ],
  ])("%s", (_, content, text) => expect(found(bookOf(content), text)).toEqual([]));
});

it("gives shared phrases to the record that is quoted, unless the other is there whole", () => {
  const records = ["tennis", "rowing", "judo"].map((sport) => `Patient reports chronic lower back pain after ${sport}`);
  expect(found(bookOf(...records), records[1])).toEqual(["1"]);
  expect(found(bookOf(...records), "chronic lower back pain")).toHaveLength(3);
  expect(found(bookOf(INJURY, `${INJURY} and some padding words`), `${INJURY} and some padding words`)).toHaveLength(2);
});

it("leaves no word of any excerpt that is long enough, and every word around it", () => {
  const words = fc.uniqueArray(fc.stringMatching(/^q[a-z]{2,11}$|^7\d{0,6}$/), { minLength: 12, maxLength: 40 });
  const excerpts = fc.property(words, fc.nat(), fc.constantFrom(" ", ",\n", "\\n", " - "), (all, from, gap) => {
    const excerpt = all.slice(from % (all.length - 11)).join(gap);
    expect(scrubbed(bookOf(all.join(" ")), `before ${excerpt} after`)).toMatch(
      /^before \[evidence 0\](?:[^q7]*)? after$/,
    );
  });
  fc.assert(excerpts, { seed: 6, numRuns: 200 });
});

it("matches history once, and again only after new evidence", () => {
  const book = bookOf(INJURY);
  const match = vi.spyOn(book.index, "match");
  const remembered = { id: "first", origin: "user", rules: "" } as const;
  expect(readingOf(remembered, "openai", book, vault)).toBeUndefined();
  readingOf({ ...remembered, segments: segmentsOf(INCOME) }, "openai", book, vault);
  expect(readingOf(remembered, "openai", book, vault)?.match.pieces.size).toBe(0);
  expect(match).toHaveBeenCalledTimes(1);
  const piece: any = { ...bookOf(INCOME).pieces.get("0"), id: "later" };
  book.apply({ kind: "piece", subject: piece.subject, piece });
  expect(readingOf(remembered, "openai", book, vault)?.match.pieces.size).toBe(1);
});
