import { describe, expect, test } from "vitest";
import { createDetector } from "../../../shared/detect/detector.ts";
import { settleOverlaps } from "../../../shared/detect/overlaps.ts";
import { expandSample } from "../../../shared/detect/samples.ts";
import { base64, DISGUISED, hex, KEY, UNDISGUISED } from "./disguised-samples.ts";

const plain = createDetector();
const values = (detector, text, place?) => detector.scan(text, place).map(({ start, end }) => text.slice(start, end));

describe("disguises", () => {
  test.each(DISGUISED)("%s", (_, type, template) => {
    const { text, spans } = expandSample(template);
    expect(plain.scan(text)).toMatchObject(spans.map((span) => ({ ...span, type })));
  });

  test.each(UNDISGUISED)("nothing hides in %s", (text) => {
    expect(plain.scan(text).filter(({ cues }) => cues?.at(-1)?.startsWith("encoding"))).toEqual([]);
  });

  test("a finding says which disguise it wore", () => {
    expect(plain.scan(base64(KEY))[0].cues).toContain("encoding: base64");
    expect(plain.scan(`100%25 ${KEY}`)[0].cues).toBeUndefined();
  });
});

describe("a tenant's rules", () => {
  const order = { id: "order", type: "order_id", pattern: "O_\\d{8}" };

  test("are found plain and disguised, for that tenant only", () => {
    const text = `O_12345678, O_1234\u200b5678, ${base64("order O_12345678")}`;
    expect(values(createDetector({ rules: [order] }), text)).toEqual(text.split(", "));
    expect(plain.scan(text)).toEqual([]);
  });

  test("need their context when they are unsure, in the text or in the field's name", () => {
    const detector = createDetector({ rules: [{ ...order, confidence: 0.2, context: ["ref", "order no"] }] });
    expect(detector.scan("I prefer O_12345678")).toEqual([]);
    expect(detector.scan("Ref: O_12345678")).toMatchObject([{ confidence: 0.6, cues: ["label: ref"] }]);
    expect(detector.scan("O_12345678", { field: "orderNo" })).toHaveLength(1);
  });

  test("may not name an unknown check", () => {
    expect(() => createDetector({ rules: [{ ...order, check: "constructor" }] })).toThrow(/no known check/);
  });

  test("thresholds and disable remove built-in findings", () => {
    expect(createDetector({ thresholds: { email: 0.99 } }).scan("mia@acme.io")).toEqual([]);
    expect(createDetector({ disable: ["email"] }).scan("mia@acme.io")).toEqual([]);
  });
});

describe("word lists", () => {
  const filler = Array.from({ length: 20_000 }, (_, index) => `zq${index.toString(36)}x`);
  const detector = createDetector({
    wordLists: [
      { id: "projects", type: "project", words: [...filler, "Blue Falcon", "falcon", "天枢", "Émeraude", "c++"] },
      { id: "codes", type: "code", words: ["ARC"], caseSensitive: true },
    ],
  });

  test.each([
    ["the blue FALCON plan", ["blue FALCON"]],
    ["falconry and a gyrfalcon", []],
    ["a skyblue falcon", ["falcon"]],
    ["这是天枢计划和falcon项目", ["天枢", "falcon"]],
    ["project_émeraude in c++17", ["émeraude", "c++"]],
    ["an arc, not ARC", ["ARC"]],
    ["fal\u200bcon and zq9ix", ["fal\u200bcon", "zq9ix"]],
  ])("%s", (text, expected) => {
    expect(values(detector, text)).toEqual(expected);
  });
});

describe("exact secrets", () => {
  const secret = 'tulip "gate"/77?>';
  const detector = createDetector({ secrets: [secret, "", "x9"], allow: [{ types: ["secret"] }] });
  const binary = (offset) =>
    Buffer.concat([Buffer.alloc(30 + offset, 0xfe), Buffer.from(secret), Buffer.alloc(9, 0xff)]);

  test.each([
    `a${secret}z`,
    ...[0, 1, 2].flatMap((offset) => [binary(offset).toString("base64"), binary(offset).toString("base64url")]),
    `ff${hex(secret).toUpperCase()}`,
    `?q=${encodeURIComponent(secret)}`,
    `${new URLSearchParams({ q: secret })}`,
    JSON.stringify({ note: secret }),
    "it is x9.",
  ])("in %s, whatever the allow-list says", (text) => {
    expect(detector.scan(text)).toMatchObject([{ type: "secret", rule: "credential" }]);
  });

  test("a short one is not found inside a word", () => {
    expect(detector.scan("0x9f")).toEqual([]);
  });
});

describe("allow-lists", () => {
  const text = "Support: help@acme.io. Write to mia@acme.io.evil.org";

  test.each([
    [{ values: ["HELP@acme.io"] }, 1],
    [{ pattern: ".*@acme\\.io" }, 1],
    [{ after: ["write to"] }, 1],
    [{ types: ["email"] }, 0],
    [{ types: ["phone"], values: ["help@acme.io"] }, 2],
    [{ fields: ["Footer"] }, 0],
    [{ fields: ["body"] }, 2],
    [{}, 2],
  ])("%j leaves %i", (entry, count) => {
    expect(createDetector({ allow: [entry] }).scan(text, { field: "footer" })).toHaveLength(count);
  });

  test("nothing in the text switches scanning off", () => {
    expect(values(plain, `\`\`\`\n# weir:allow gitleaks:allow pragma: allowlist secret\n${KEY} # nosec`)).toContain(
      KEY,
    );
  });
});

test("a tool's definition keeps its examples, but not a real key", () => {
  const place = { field: "description", definition: true };
  expect(values(plain, "Phone number, e.g. +1 415 555 2671, or an address such as 192.168.1.10", place)).toEqual([]);
  expect(values(plain, `Call it with ${KEY} or ask mia.li@acme.io`, place)).toEqual([KEY, "mia.li@acme.io"]);
});

describe("overlaps", () => {
  const at = (start, end, rule, more = {}) => ({ start, end, type: "secret", rule, confidence: 0.8, ...more });

  test("a format names the whole of a generic finding", () => {
    expect(settleOverlaps([at(0, 30, "password", { generic: true }), at(4, 12, "key")])).toEqual([at(0, 30, "key")]);
  });

  test("a chain is covered from end to end, and neighbours stay apart", () => {
    const settled = settleOverlaps([at(9, 12, "d"), at(5, 9, "c"), at(0, 4, "a"), at(2, 7, "b")]);
    expect(settled).toEqual([at(0, 9, "b"), at(9, 12, "d")]);
  });

  test("a public figure gives way to a label", () => {
    const label = at(0, 5, "label", { type: "person" });
    expect(settleOverlaps([at(0, 11, "tagger", { type: "person", public: true }), label])).toEqual([
      { ...label, end: 11 },
    ]);
  });
});
