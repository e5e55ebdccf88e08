import { generateKeyPairSync } from "node:crypto";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Undresser, undress } from "../../../../shared/detect/decoration/undress.ts";
import { createDetector } from "../../../../shared/detect/detector.ts";
import { cuts, cutUp, policyOf, rewriteTexts, SEEDED } from "../../support.ts";

const detector = createDetector();
const values = (text, found = detector.scan(text)) => found.map(({ start, end }) => text.slice(start, end));
const KEY = generateKeyPairSync("ec", { namedCurve: "P-384" }).privateKey.export({ type: "pkcs8", format: "pem" });
const KEY_LINES = String(KEY).trim().split("\n");

const MARGINS: [string, (line: number) => string, string?][] = [
  ["cat -n", (n) => `${String(n).padStart(6)}\t`],
  ["a number and a tab", (n) => `${n + 97}\t`],
  ["a number and an arrow", (n) => `${String(n).padStart(6)}→`],
  ["a number and a bar", (n) => `${String(n).padStart(5, "0")}| `],
  ["less -N", (n) => `${String(n).padStart(7)} `],
  ["grep -n -A", (n) => `${n + 8}${n === 1 ? ":" : "-"}`],
  ["grep -rn -A", (n) => (n === 1 ? `deploy/tls:${n}:` : `deploy/tls-${n}-`)],
  ["grep -r -A", (n) => (n === 1 ? "keys/site.pem:" : "keys/site.pem-")],
  ["grep in colour", (n) => `\x1b[32m\x1b[K${n}\x1b[m\x1b[K\x1b[36m\x1b[K:\x1b[m\x1b[K`],
  ["a diff", () => "-", "@@ -1,6 +0,0 @@\n"],
  ["part of a diff", () => "+"],
  ["a diff of a numbered file", (n) => `\x1b[32m+\x1b[m${String(n).padStart(6)}\t`, "@@ -0,0 +1,6 @@\n"],
  ["a numbered diff", (n) => `${String(n + 1).padStart(6)}\t+`, "     1\t@@ -0,0 +1,6 @@\n"],
  ["git blame", (n) => `^3fa9c1e (ci 2026-03-02 10:11:12 +0100 ${n}) `],
  ["a log", (n) => `2026-03-02T10:11:1${n}.204Z INFO [boot] `],
  ["syslog", () => "Mar  2 10:11:12 web sshd[311]: "],
  ["docker compose", () => "api-1  | "],
  ["Turborepo", () => "@shop/api:db:seed: "],
  ["pnpm", () => "packages/web dev: "],
  ["concurrently", () => "[0] "],
  ["docker build", (n) => `#12 0.${n}41 `],
  ["Heroku", (n) => `2026-03-02T10:11:1${n}.204+00:00 app[web.1]: `],
  [
    "gh run view",
    (n) => `unit tests\tRun it\t2026-03-02T10:11:1${n}.2041234Z `,
    "unit tests\tSet up\t2026-03-02T10:11:10.2041234Z ok\n",
  ],
  ["Python's logging", (n) => `2026-03-02 10:11:12,20${n} - app - INFO - `],
  ["a prefix that no list has", (n) => `I0302 10:11:12.${n * 37} main.go:${n + 7}] `],
  ["grep -A on a file with no ending", (n) => (n === 1 ? "vault/deploy_key:" : "vault/deploy_key-")],
  ["a numbered list", (n) => `${n}. `],
  ["a comment", () => "  // "],
  ["a quoted comment", () => "> > # "],
];

describe.each(MARGINS)("a private key behind %s", (_, margin, head = "") => {
  const text = head + KEY_LINES.map((line, index) => `${margin(index + 1)}${line}\n`).join("");

  test("is found in pieces that leave the margins out", () => {
    expect(values(text)).toEqual(KEY_LINES);
    expect(detector.scan(text).map(({ continues = false }) => continues)).toEqual(
      KEY_LINES.map((_, index) => index > 0),
    );
  });

  test.each([1, 7])("and in a stream of %d characters at a time", (size) => {
    const stream = detector.stream(new Set(["secret"]));
    const found = [...cutUp(text, [size]).map((piece) => stream.push(piece)), stream.end()];
    expect(
      values(
        text,
        found.flatMap(({ findings }) => findings),
      ),
    ).toEqual(KEY_LINES);
  });
});

test.each([
  ["\x1b[01;31m\x1b[KDB_PASSWORD\x1b[m\x1b[K=vq7Lm2xPz", ["vq7Lm2xPz"]],
  ["card \x1b[1m4111\x1b[0m111111111111", ["4111", "111111111111"]],
  [String.raw`to \u001b[36mines@acme.io\u001b[0m`, ["ines@acme.io"]],
  ["4111&nbsp;1111&nbsp;1111&nbsp;1111", ["4111&nbsp;1111&nbsp;1111&nbsp;1111"]],
  ["Last name: Andr&eacute;\n", ["Andr&eacute;"]],
  ["3fa9c1e2 (Odile Varga 2026-03-02 10:11:12 +0100 1) x = 1\n", ["Odile Varga"]],
  ["Mar  2 10:11:12 93.184.216.34 sshd[311]: started\n", ["93.184.216.34"]],
])("in %j", (text, expected) => {
  expect(values(text)).toEqual(expected);
});

test.each([
  "+44 20 7946 0958\n+4915112345678,Ines\n",
  "536-90-4399\n537-90-4399\n",
  "id\tname\n1\tInes\n2\tBram\n",
  " id | name\n----+-----\n  1 | Ines\n  2 | Bram\n",
  "   name  age\n0  Ines   31\n1  Bram   40\n",
  "1 Elm Street\n2 Elm Street\n  5 rue Haute\n",
  "2001:db8::1\n00:1a:2b:3c:4d:5e\n",
  "curl \\\n-u ines:pw \\\n- item\n",
  "+----+\n| id |\n+----+\n",
  "id_number:48213977\nlocalhost:5432:db:app:pw\n",
])("data that looks like a margin stays: %j", (text) => {
  expect(undress(text)).toBe(text);
});

test("a tenant's value is found where it looks like a margin", () => {
  const own = createDetector({ rules: [{ id: "case", type: "case", pattern: "\\d{4}:[A-Z]{5}" }] });
  const text = "Cases\n2231:QWXYZ\n";
  expect(values(text, own.scan(text))).toEqual(["2231:QWXYZ"]);
});

test("cuts change neither the clean text nor the map", () => {
  const scraps = [
    ..."\n\n\n\n +-:|\t#>&;[1",
    "  ",
    "@@",
    "12",
    "-- ",
    "--",
    "a.yml",
    "word",
    "&uuml;",
    "\x1b[0m",
    "\\e[",
    "m",
    "INFO ",
    "-----BEGIN",
    "-----BEGIN KEY-----\n",
    "Mar ",
  ];
  const part = fc.oneof(fc.constantFrom(...scraps), fc.constantFrom(...MARGINS.map(([, margin]) => margin(2))));
  const read = (pieces) => {
    const undresser = new Undresser();
    const text = pieces.map((piece) => undresser.push(piece, false)).join("") + undresser.push("", true);
    return { text, offsets: Array.from(text, (_, at) => undresser.sourceOffset(at)) };
  };
  const property = fc.property(fc.array(part, { maxLength: 30, size: "max" }), cuts, (parts, sizes) => {
    const source = parts.join("");
    const whole = read([source]);
    expect(read(cutUp(source, sizes))).toEqual(whole);
    expect(read([...source])).toEqual(whole);
    expect(whole.offsets.map((at) => source[at]).join("")).toBe(whole.text.replaceAll("ü", "&"));
  });
  fc.assert(property, { ...SEEDED, numRuns: 1500 * Number(process.env.WEIR_FUZZ ?? 1) });
});

test("a name that is written with entities gets a placeholder for each word", () => {
  const [sent] = rewriteTexts(policyOf(), "My name is J&uuml;rgen&nbsp;M&uuml;ller.").texts;
  expect(sent).toMatch(/^My name is \[FIRST_NAME_\w+\]&nbsp;\[SURNAME_\w+\]\./);
});
