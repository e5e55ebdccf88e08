import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { parseJson } from "../../../shared/base/json/parse.ts";
import { MAX_ENCODING_LAYERS, MAX_JSON_DEPTH, MAX_PASSAGES_PER_BODY } from "../../../shared/base/limits.ts";
import { createDetector } from "../../../shared/detect/detector.ts";
import { bodyDocument } from "../../../shared/protocols/http/body.ts";
import { Collector } from "../../../shared/read/collector.ts";
import { Digest } from "../../../shared/read/digest.ts";
import { checkMessageCount, textDocument } from "../../../shared/read/document.ts";
import { fakeKey } from "../../support/fakes.ts";
import { policyOf, rewriteRequest, rewriteTexts } from "../support.ts";

const policy = policyOf();
const detector = createDetector();
const RECORD = JSON.stringify({ passport_number: "533401372", note: 'say "hi"' });
const wrap = (text: string, layers: number): string => (layers === 0 ? text : wrap(JSON.stringify([text]), layers - 1));
const unwrap = (text: string, layers: number): string =>
  layers === 0 ? text : unwrap(JSON.parse(text)[0], layers - 1);

describe("JSON inside strings", () => {
  test.each([1, 8, 12, MAX_ENCODING_LAYERS - 1])("is read by its fields %i layers down, and stays valid", (layers) => {
    const [sent] = rewriteTexts(policy, wrap(RECORD, layers)).texts;
    expect(JSON.parse(unwrap(sent, layers))).toEqual({
      passport_number: expect.stringMatching(/^\[/),
      note: 'say "hi"',
    });
  });

  test("is refused where it is too deep to read", () => {
    const inArrays = (text: string, levels: number): string => "[".repeat(levels) + text + "]".repeat(levels);
    expect(() => rewriteTexts(policy, wrap(RECORD, MAX_ENCODING_LAYERS))).toThrow(/16 layers deep/);
    expect(() => rewriteTexts(policy, inArrays(RECORD, MAX_JSON_DEPTH))).toThrow(/256 levels deep/);
    let text = RECORD;
    for (let layer = 0; layer < 6; layer++) text = inArrays(JSON.stringify(text), 250);
    expect(() => rewriteTexts(policy, text)).toThrow(/1024 levels deep/);
  });

  test("counts the copies that deep layers make towards the limit on text", () => {
    expect(() => rewriteTexts(policy, wrap("a ".repeat(500_000), 10))).toThrow(/characters of text/);
  });
});

describe("a long table", () => {
  const rows = Array.from({ length: 4000 }, (_, id) => ({
    id,
    email: `g${id}@fern.example`,
    login: { password: "x", on: true },
  }));
  const source = JSON.stringify(rows);

  test("has fields dropped and values replaced in every row", () => {
    const document = textDocument(source, "tool", { payload: { of: "result" } });
    const [passage] = document.passages;
    const edits = passage
      .scan(detector)
      .flatMap(({ findings }, at) => findings.map(({ start, end }) => [at, start, end, "*"]));
    const written = document.write([JSON.stringify([passage.rules, edits])]);
    expect(written).toBe(JSON.stringify(rows.map(({ id }) => ({ id, email: "*", login: { on: true } }))));
  });

  test("is refused for a fault in its last row", () => {
    expect(() => bodyDocument("json", source.replace(/true}}]$/, "tru}}]"), "tool", {})).toThrow(/not valid JSON/);
  });
});

test("a list so long that its nodes are let go is rewritten to its end", () => {
  const listOf = (email: string) => JSON.stringify([email, ...Array(12_000).fill(1), { email }]);
  const [sent] = rewriteTexts(policy, listOf("odile@fern.example")).texts;
  expect(sent).not.toContain("odile");
  expect(sent).toBe(listOf(JSON.parse(sent)[0]));
});

test("too many messages are refused before they are read, and a list of anything else is not", () => {
  const check = (item: unknown, count: number) => () =>
    checkMessageCount(parseJson(JSON.stringify({ list: Array(count).fill(item) })));
  expect(check({}, MAX_PASSAGES_PER_BODY + 1)).toThrow(/messages or blocks/);
  expect(check({}, MAX_PASSAGES_PER_BODY)).not.toThrow();
  expect(check(7, MAX_PASSAGES_PER_BODY + 1)).not.toThrow();
});

test("a long form field is decoded whole", () => {
  const [passage] = bodyDocument("form", `note=${"a+%E2%80%99".repeat(20_000)}`, "tool", {}).passages;
  expect(passage.scan(detector)[1].text).toBe("a ’".repeat(20_000));
});

test("a form field over the limit on text is refused, though not for its escapes", () => {
  const read = (value: string) => () => bodyDocument("form", `note=${value}`, "tool", {});
  expect(read(`${"a+".repeat(3_100_000)}%ff`)).toThrow(/characters of text/);
  expect(read("%E2%80%99".repeat(700_000))).not.toThrow();
});

test("what is too plain to scan is noted alike however much of it there is", () => {
  const collector = new Collector(100);
  const words = Array.from({ length: 4001 }, (_, index) => `${index % 100}`);
  for (const word of words) collector.passOver(word);
  expect(collector.passedOver).toBe(words.map((word) => `0 ${word}`).join(" "));
});

test("a digest is the same wherever its chunks end", () => {
  for (const texts of [
    ["user:", "é🎈\ud83c"],
    ["a".repeat(2500)],
    ["a".repeat(2500), "b"],
    [],
    ["a", "🎈".repeat(70_000), "b"],
    ["a".repeat(65_535), `b${"🎈".repeat(70_000)}\ud83c`, "3:"],
  ]) {
    const digest = texts.reduce((all, text) => all.add(text), new Digest());
    expect(digest.end()).toBe(createHash("sha256").update(texts.join("")).digest("base64url").slice(0, 22));
  }
});

test("scans a model's name only if it does not look like one", () => {
  const sent = (model: string) => JSON.parse(rewriteRequest(policy, JSON.stringify({ model })).sent).model;
  const names = [
    "claude-sonnet-4@20250514",
    "claude-opus-4-6[1m]",
    "ft:gpt-4o-2024-08-06:odile-varga::9AbCdEf1",
    "arn:aws:bedrock:us-east-1:536904399123:application-inference-profile/k3f9x2ab1c2d",
    "@cf/meta/llama-3.1-8b-instruct",
    "/home/ovarga/models/Qwen2.5-7B-Instruct-Q4_K_M.gguf",
    "4539217803465527119",
    "Claude Sonnet",
    "Claude Opus 4.5",
    "Claude Haiku",
    "Nous Hermes 2",
    "Kimi K2",
  ];
  expect(names.map(sent)).toEqual(names);
  for (const text of ["odile.varga@fastmail.com 536-90-4399", "odile@fastmail.com", "4539217803465527", fakeKey()])
    expect(sent(text)).not.toMatch(/odile|4399|5527|ghp_/);
});
