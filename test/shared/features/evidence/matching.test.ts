import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { SessionState } from "../../../../shared/decide/state.ts";
import { Attribution } from "../../../../shared/features/evidence/attribute.ts";
import { EvidenceBook } from "../../../../shared/features/evidence/book.ts";
import { citationsIn } from "../../../../shared/features/evidence/citations.ts";
import { withoutEvidence } from "../../../../shared/features/evidence/judge-case.ts";
import { matchOf } from "../../../../shared/features/evidence/match.ts";
import { segmentsOf } from "../../../../shared/features/evidence/piece.ts";
import { readingOf } from "../../../../shared/features/evidence/readings.ts";
import { pairsIn, QuotationSpotter } from "../../../../shared/features/evidence/reasoning.ts";
import { recordsIn } from "../../../../shared/features/evidence/records.ts";
import { newPieces } from "../../../../shared/features/evidence/register.ts";
import { trace } from "../../../../shared/features/evidence/trace.ts";
import { hashesOf } from "../../../../shared/features/evidence/words.ts";
import { evidenceSettingsSchema } from "../../../../shared/policy/purpose-schema.ts";
import { INCOME, INJURY } from "../../../worker/features/evidence/records.ts";

const vault = {
  labels: new Set(["PERSON"]),
  valueBehind: (placeholder) => (placeholder === "[PERSON_k3f9x2ab]" ? "Mara Quill" : undefined),
};
const state = new SessionState();
const outlet = { kind: "model" } as const;
const around = (book, purpose = "ads") => ({ book, settings: evidenceSettingsSchema.parse({}), purpose, now: 0 });

/** Each piece is for `care` and has a subject of its own, unless it says otherwise. */
function bookOf(...given: (string | { content: string; purpose?: string; subject?: string; result?: string })[]) {
  const book = new EvidenceBook();
  const submissions: any[] = given.map((each, index) => {
    const { content, ...more } = typeof each === "string" ? { content: each } : each;
    const names = { id: `${index}`, ref: `${index}`, digest: `${index}`, recordName: `${index}` };
    const limits = { subject: `subject ${index}`, purpose: "care", secondaryPurposes: [], tags: [] };
    return { ...names, ...limits, ...more, segments: segmentsOf(content) };
  });
  for (const { piece } of newPieces(submissions, book, state, vault, 0))
    book.apply({ kind: "piece", subject: piece.subject, piece });
  return book;
}

function found(book, text: string, purpose?: string) {
  const segments = segmentsOf(text);
  const match = matchOf(segments, hashesOf(segments, vault), book, vault);
  const usages = match ? new Attribution(around(book, purpose), outlet).usagesIn(match, () => true) : [];
  return usages.map(({ piece }) => piece.id).sort();
}
const scrubbed = (book, text: string) => withoutEvidence(text, book, vault);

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

describe("shared wording", () => {
  const records = ["tennis", "rowing", "judo"].map((sport) => `Patient reports chronic lower back pain after ${sport}`);

  it("belongs to the record that is quoted, and to none once many subjects have it", () => {
    expect(found(bookOf(...records), records[1])).toEqual(["1"]);
    expect(found(bookOf(...records), "chronic lower back pain")).toEqual([]);
    expect(found(bookOf(records[0], records[1]), "chronic lower back pain")).toEqual(["0"]);
    expect(found(bookOf(INJURY, INJURY, INJURY), INJURY)).toEqual(["0"]);
  });

  it("is explained by a source's result, by earlier evidence, and by a subject's other record", () => {
    const padded = { content: `${INJURY} and some padding words`, purpose: "ads" };
    expect(found(bookOf(INJURY, { ...padded, result: "named" }), padded.content)).toEqual(["1"]);
    expect(found(bookOf(padded, INJURY), INJURY)).toEqual(["0"]);
    const order = "walnut standing desk order 88213";
    const billing = { content: `Charged twice, refund promised within five working days: ${order}`, subject: "a" };
    expect(found(bookOf(billing, { content: `Deliver ${order}`, subject: "a", purpose: "ads" }), order)).toEqual(["1"]);
  });

  it.each([
    ["a copy", [{ content: INJURY, subject: "subject 0" }]],
    ["an excerpt under another subject", [{ content: "Buy now: sciatica down the left leg since March, big sale" }]],
    ["copies under many subjects", ["one", "two", "three"].map((word) => ({ content: `${INJURY} padding ${word}` }))],
    ["an unrestricted copy", [{ content: INJURY, purpose: "*" }]],
  ])("is not explained by %s that an agent registers later", (_, later) => {
    const book = bookOf(INJURY, ...later.map((each) => ({ purpose: "ads", ...each })));
    expect(found(book, later[0].content)).toContain("0");
  });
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

it("matches history once, and again only after new evidence", async () => {
  const book = bookOf(INJURY);
  const lookUp = vi.spyOn(book.own.index.endings, "get");
  const remembered = { id: "first", origin: "user", rules: "" } as const;
  const usagesOf = async (passage) => {
    const reading: any = readingOf(passage, "openai", book);
    await trace([reading], outlet, around(book), { state, vault, brought: new Map(), keep() {}, async recall() {} });
    return reading.usages.length;
  };
  expect(readingOf(remembered, "openai", book)).toBeUndefined();
  expect(await usagesOf({ ...remembered, segments: segmentsOf(INCOME) })).toBe(0);
  lookUp.mockClear();
  expect(await usagesOf(remembered)).toBe(0);
  expect(lookUp).not.toHaveBeenCalled();
  const piece: any = { ...bookOf(INCOME).withId("0"), id: "later", key: "later" };
  book.apply({ kind: "piece", subject: piece.subject, piece });
  expect(await usagesOf(remembered)).toBe(1);
});

it.each([
  ["Evidence used: [E7, E9]"],
  ["**Evidence used:** E7 and E9."],
  ["**Evidence**: `E7`; `E9`"],
  ['{"evidence_used": ["E7", "E9"]}'],
  ["Evidence used:\n- E7 (the scan)\n- E9\nSo rest."],
  ["依据证据：[“E7”，“E9”]"],
  ["使用的证据：E7、E9。"],
])("finds the ids in %j", (text) => expect(citationsIn(text)).toEqual(expect.arrayContaining(["E7", "E9"])));

it("finds a quotation in reasoning however that is cut", () => {
  const pairs = pairsIn([INJURY, CHINESE, "HIV positive"].map((text) => hashesOf(segmentsOf(text), vault)));
  const text = `A lumbar disc, hm. It says "sciatica down the LEFT leg", 左腿放射性疼痛 and HIV-positive. Stay positive.`;
  for (const size of [1, 2, 5, 1000]) {
    const spotter = new QuotationSpotter(pairs);
    const steps = (text.match(new RegExp(`.{1,${size}}`, "g")) as string[]).map((piece) => spotter.push(piece));
    const quoted = [...steps, spotter.end()].flatMap(({ findings }) =>
      findings.map(({ start, end }) => text.slice(start, end)),
    );
    expect(quoted).toEqual(["sciatica down the LEFT leg", "左腿放射性疼痛", "HIV-positive"]);
  }
});

it.each([
  ["a list", '[{"note":"first","id":"a"},{"id":"b","note":"second"}]'],
  ["nested ids", '{"rows":[{"who":{"id":"a"},"note":"first"},{"who":{"id":"b"},"note":"second"}]}'],
  ["a record within another", '{"id":"a","note":"first","kin":[{"id":"b","note":"second"}]}'],
  ["JSON lines", '{"id":"a","note":"first"}\n{"id":"b","note":"second"}'],
  ["rows under columns", '{"columns":["note","id"],"rows":[["first","a"],["second","b"]]}'],
  ["rows under a header", '[["id","note"],["a","first"],["b","second"]]'],
  ["CSV", 'note,id\r\n"one, and\nthe first",a\r\nsecond,b\r\n'],
  ["a Markdown table", "| id | note |\n|---|---|\n| a | first |\n| b | second |"],
  ["a table aligned with spaces", "id    note\r\na     the first one\r\nb     second\r\n"],
  ["such a table with a wrapped cell", "id    note\na     this is the\n      first\nb     second"],
  ["such a table with an empty cell", "ward  id  note\n      a   first\n3     b   second"],
  ["sqlite3's columns", "note    id\n------  --\nfirst   a \nsecond  b "],
  ["a data frame", "  id    note\n0  a   first\n1  b  second"],
  ["CSV in JSON", JSON.stringify(["id;note\na;first\nb;second"])],
  ["JSON after some words", 'Found: [{"note":"first :)","who":{"id":"a"}}, {"note":"second","who":{"id":"b"}}]'],
  ["Python's notation", "[{'id': 'a', 'note': 'first'}, {'note': 'second', 'id': 'b'}]"],
  ["printed objects", "[Row(id='a', note='first'), Row(note='second', id='b')]"],
  ["YAML", "- id: a\n  note: 1) first\n- note: second\n  id: b\n"],
  ["paragraphs", "id: a\nnote: first\n\nnote: second\nid: b"],
  ["XML", "<all><row><id>a</id><note>first</note></row><row><note>second</note><id>b</id></row></all>"],
])("gives each record its own subject in %s", (_, source) => {
  const records = recordsIn(source, segmentsOf(source), "id");
  const notes = records.map(({ subject, segments }) => [
    subject,
    segments
      .map(({ text }) => text)
      .join()
      .match(/first|second/g),
  ]);
  expect(notes).toEqual([
    ["a", ["first"]],
    ["b", ["second"]],
  ]);
});

it.each([
  "Bring a towel, id, and some water for the class.\nThen rest, drink, and sleep.",
  "id: ask at the desk",
  "id     p-17\nnote   rest",
])("finds no subject in the prose %j", (text) =>
  expect(recordsIn(text, segmentsOf(text), "id")).toEqual([{ segments: segmentsOf(text) }]),
);
