import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { BUILT_IN_RULES } from "../../../shared/detect/catalog.ts";
import { DATA_TYPES } from "../../../shared/detect/data-types.ts";
import { createDetector } from "../../../shared/detect/detector.ts";
import { expandSample, wholeValues } from "../../../shared/detect/samples.ts";
import { MAX_HELD_CHARS } from "../../../shared/patterns/search.ts";
import { cut, cuttings } from "../patterns/naive-matcher.ts";
import { base64, DISGUISED, KEY } from "./disguised-samples.ts";

const SECRETS = new Set(["secret", "internal_host"]);
const EVERYTHING = new Set([...DATA_TYPES.keys(), "project"]);
const detector = createDetector({
  rules: [{ id: "ticket", type: "secret", pattern: "T<(?<value>[^>]+)>" }],
  wordLists: [{ id: "projects", type: "project", words: ["falcon", "哈哈"] }],
  secrets: ["tulip-gate-77"],
});

/** Also checks what a stream promises of each step. */
function read(pieces, types = SECRETS) {
  const stream = detector.stream(types);
  const text = pieces.join("");
  const findings = [];
  let settled = 0;
  let arrived = 0;
  let mostHeld = 0;
  for (const piece of [...pieces, undefined]) {
    const progress = piece === undefined ? stream.end() : stream.push(piece);
    arrived += piece?.length ?? 0;
    for (const finding of progress.findings) {
      if (finding.start < settled) throw new Error("a finding starts in settled text");
      settled = finding.end;
      findings.push(finding);
    }
    if (progress.settled < settled || progress.settled > arrived) throw new Error("settled is out of range");
    settled = progress.settled;
    mostHeld = Math.max(mostHeld, arrived - settled);
  }
  expect(settled).toBe(text.length);
  return { findings, mostHeld, values: findings.map(({ start, end }) => text.slice(start, end)) };
}

describe("cuts don't matter", () => {
  const samples = [...BUILT_IN_RULES.flatMap((rule) => rule.samples.match), ...DISGUISED.map((row) => row[2])];
  const scraps = [
    "\n",
    " ",
    "\n```\n",
    "10.0.0.7",
    "😀",
    "\ud835",
    "%",
    "%4",
    "%E5%BC",
    "\\",
    "\\u00",
    "&#6",
    "\u200b",
    "T<",
    ">",
    "哈哈哈",
    "falcon",
    "tulip-gate-77",
    "Name,Phone\n",
    "Hello. ",
  ];
  const part = fc.oneof(
    fc.nat(samples.length - 1).map((index) => `${expandSample(samples[index]).text} `),
    fc.constantFrom(...DISGUISED).map((row) => expandSample(row[2]).text),
    fc.constantFrom(...scraps),
  );

  test.each([
    ["secrets", SECRETS],
    ["every type", EVERYTHING],
  ])("for %s", (_, types) => {
    const property = fc.property(fc.array(part, { maxLength: 30, size: "max" }), cuttings, (parts, lengths) => {
      const text = parts.join("");
      const { findings } = read([text], types);
      expect(read(cut(text, lengths), types).findings).toEqual(findings);
      expect(read(cut(text, [1]), types).findings).toEqual(findings);
    });
    fc.assert(property, { seed: 11, numRuns: 60 * Number(process.env.WEIR_FUZZ ?? 1) });
  });

  test("a stream finds the secrets that a whole scan does", () => {
    for (const rule of BUILT_IN_RULES.filter(({ type }) => type === "secret")) {
      for (const { text, spans } of rule.samples.match.map((template) => expandSample(template))) {
        const own = read(cut(text, [4])).findings.filter((finding) => finding.rule === rule.id);
        expect(wholeValues(own), rule.id).toMatchObject(spans);
      }
    }
  });

  test.each(DISGUISED)("%s", (_, type, template) => {
    const { text, spans } = expandSample(template);
    expect(read(cut(text, [1]), new Set([type])).findings).toMatchObject(spans);
  });
});

describe("holding back", () => {
  test("a label is released and its value is not", () => {
    const stream = detector.stream(new Set(["secret"]));
    expect(stream.push('{"password": "').settled).toBe(14);
    expect(stream.push("k9Zt4q").settled).toBe(14);
    expect(stream.push('w2"}\n')).toMatchObject({ findings: [{ start: 14, end: 22 }] });
  });

  test.each([
    "I have looked at the reservation, and the change is possible. Would you like me to go ahead with it?\n",
    "我已经查看了您的订单，可以为您更改航班。请问您需要我现在处理吗？\n",
    "function total(items) {\n  return items.reduce((sum, item) => sum + item.price, 0);\n}\n",
  ])("little is held in %s", (line) => {
    expect(read(cut(line.repeat(5), [4])).mostHeld).toBeLessThanOrEqual(16);
  });

  test("a surrogate pair is never released in halves", () => {
    expect(detector.stream(SECRETS).push("ok \ud83d").settled).toBe(3);
  });

  test.each([
    ["a value that never closes", "T<", "x y ".repeat(10_000)],
    ["endless encoded text", "see ", base64("words and ".repeat(3000))],
    ["an endless key", "see ", KEY + "aB3".repeat(14_000)],
  ])("%s is redacted on past the limit", (_, lead, value) => {
    const { values, findings, mostHeld } = read(cut(lead + value, [37]));
    expect(values.join("")).toBe(value);
    expect(mostHeld).toBeLessThan(2 * MAX_HELD_CHARS + 1024);
    expect(read([lead + value]).findings).toEqual(findings);
  });

  test.each(["base64", "base64url"])("a long image in %s passes", (encoding) => {
    const bytes = Buffer.from(expandSample("{{\0-\xff:9000}}", 3).text.repeat(4), "latin1");
    const text = `![chart](data:image/png;base64,iVBORw0K${bytes.toString(encoding)})`;
    expect(read(cut(text, [50])).findings.filter(({ rule }) => rule === "encoded-text")).toEqual([]);
  });

  test("an endless chain of overlaps is covered in parts", () => {
    const text = "哈".repeat(40_000);
    const { values, mostHeld } = read(cut(text, [501]), new Set(["project"]));
    expect(values.join("")).toBe(text);
    expect(mostHeld).toBeLessThan(MAX_HELD_CHARS + 1024);
  });
});

test("a private address passes in a code block, and nothing else does", () => {
  const text = `At 10.2.3.4:\n\`\`\`sh\ncurl 192.168.7.20 93.184.216.34 db1.corp.internal ${KEY}\n\`\`\`\nthen 10.2.3.5`;
  expect(read(cut(text, [2]), new Set(["ip", ...SECRETS])).values).toEqual([
    "10.2.3.4",
    "93.184.216.34",
    "db1.corp.internal",
    KEY,
    "10.2.3.5",
  ]);
});

test("a table's header counts for rows that arrive later", () => {
  const text = "| Passport | Seats |\n|---|---|\n| 48213977 | 2 |\n| 90817264 | 1 |\n";
  expect(read(cut(text, [3]), new Set(["national_id"])).values).toEqual(["48213977", "90817264"]);
});

test.each([
  "+----------+\n| passport |\n+----------+\n| 48213977 |\n+----------+\n",
  "id  passport\n--  --------\n1   48213977\n",
  "- name: PASSPORT\n  value: 48213977\n",
])("so does a label in the lines before: %j", (text) => {
  expect(read(cut(text, [3]), new Set(["national_id"])).values).toEqual(["48213977"]);
});
