import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expandSample } from "../../shared/detect/samples.ts";
import { PICTURE, pdfOf } from "../support/files.ts";
import { workspace } from "./weir.ts";

const { dir, weir, json, write } = workspace();
const EMAIL = "lena@fastmail.com";
const KEY = expandSample("ghp_{{A-Za-z0-9:36}}").text;
const rowsOf = (text: string) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("--jsonl answers each row in UTF-16 offsets, however the rows were saved", async () => {
  const texts = [`😀\u2028${EMAIL}`, "", "Yesterday Barack Obama spoke.", `${"word ".repeat(40_000)}${EMAIL}`];
  const input = `\uFEFF${texts.map((text) => JSON.stringify({ id: 1, text })).join("\r\n\r\n")}`;
  const { code, stdout } = await weir("scan --jsonl", { input });
  expect(code).toBe(0);
  expect(rowsOf(stdout)).toEqual([
    { spans: [{ start: 3, end: 20, type: "email" }] },
    { spans: [] },
    { spans: [{ start: 10, end: 22, type: "person", public: true }] },
    { spans: [{ start: 200_000, end: 200_017, type: "email" }] },
  ]);
});

test.each([
  [`{"text": "${EMAIL}`, "line 2: this is not a JSON object"],
  [`{"body": "${EMAIL}"}`, "line 2: it has no text"],
])("a bad row is named by its line and not quoted: %#", async (row, message) => {
  const { code, stdout, stderr } = await weir("scan --jsonl", { input: `{"text":""}\n${row}\n` });
  expect([code, stdout, stderr]).toEqual([2, '{"spans":[]}\n', expect.stringContaining(message)]);
  expect(stderr).not.toContain(EMAIL);
});

test("secrets are printed only when asked for, also where encoded beside other data", async () => {
  const encoded = Buffer.from(`mail ${EMAIL} with ${KEY}`).toString("base64");
  write("notes.txt", `first\r\nto ${EMAIL}\rkey ${KEY}\n${encoded}`);
  const { findings } = await json("scan notes.txt");
  expect(findings.slice(0, 2)).toMatchObject([
    { file: "notes.txt", line: 2, column: 4, type: "email", value: EMAIL },
    { line: 3, column: 5, type: "secret" },
  ]);
  const { code, stdout } = await weir("scan notes.txt --explain --fail");
  expect([code, stdout]).toEqual([1, expect.stringContaining("rule email, confidence")]);
  for (const hidden of [KEY.slice(4, 12), encoded.slice(-20)])
    expect(stdout + JSON.stringify(findings)).not.toContain(hidden);
  expect((await weir("scan notes.txt --show-secrets")).stdout).toContain(KEY);
});

test("what is not UTF-8 is refused when named, and skipped aloud in a folder", async () => {
  mkdirSync(join(dir, "folder"));
  write("folder/wide.txt", Buffer.from(EMAIL, "utf16le"));
  write("folder/plain.txt", `log\0 ${EMAIL}`);
  expect(await weir("scan folder/wide.txt")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Save it as UTF-8"),
  });
  expect(await json("scan folder")).toMatchObject({
    files: 1,
    skipped: ["folder/wide.txt"],
    findings: [{ type: "email" }],
  });
  expect((await json("scan absent.txt")).error.message).toBe("absent.txt does not exist. Check the path.");
});

test("documents and UTF-16 are read, and --fail fails on a text that is not", async () => {
  mkdirSync(join(dir, "papers"));
  write("papers/letter.pdf", Buffer.from(await pdfOf([["Notice"], [`Write to ${EMAIL}`]])));
  write("papers/wide.csv", Buffer.from(`\ufeffto,${EMAIL}`, "utf16le"));
  expect((await json("scan papers")).findings).toMatchObject([
    { file: "papers/letter.pdf", part: "Page 2", value: EMAIL },
    { file: "papers/wide.csv", line: 1, column: 4, value: EMAIL },
  ]);
  mkdirSync(join(dir, "rest"));
  write("rest/logo.png", PICTURE);
  expect((await weir("scan rest --fail")).code).toBe(0);
  write("rest/old.csv", Buffer.from("Größe,1", "latin1"));
  expect(await weir("scan rest --fail")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("old.csv cannot be read"),
  });
});

test("--policy adds a tenant's rules and credentials", async () => {
  write("policy.json", { secrets: ["PLAIN"], rules: [{ id: "order", type: "order_id", pattern: "O_\\d{8}" }] });
  const { findings } = await json("scan --policy policy.json", {
    input: "O_20481234 opensesame",
    env: { PLAIN: "opensesame" },
  });
  expect(findings.map(({ type }: any) => type)).toEqual(["order_id", "secret"]);
});
