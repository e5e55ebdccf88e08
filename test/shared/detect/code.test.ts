import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Prose } from "../../../shared/detect/code/prose.ts";
import { createDetector } from "../../../shared/detect/detector.ts";
import { expandSample } from "../../../shared/detect/samples.ts";
import { scanText } from "../../../shared/read/scan-text.ts";

const detector = createDetector();
const valuesOf = (text, findings) =>
  findings.filter((each) => !each.public).map(({ start, end }) => text.slice(start, end));

function expectMarked(marked) {
  const { text, spans } = expandSample(marked);
  expect(valuesOf(text, scanText(detector, text))).toEqual(valuesOf(text, spans));
}

function streamed(text, size, types = ["secret"]) {
  const stream = detector.stream(new Set(types));
  const findings = [];
  for (let at = 0; at < text.length; at += size) findings.push(...stream.push(text.slice(at, at + size)).findings);
  return valuesOf(text, [...findings, ...stream.end().findings]);
}

const PROGRAMS = {
  typescript:
    "type Keys<T> = keyof T;\nconst ratio = Number.isNaN(total) ? NaN : total / count;\nexport class Marlow extends Harness {}",
  go: "func drain(jobs chan Job, done chan struct{}) {\n\tfor range jobs {\n\t}\n\tdone <- struct{}{}\n}",
  python:
    "from shapes import Ray, Segment\n\ndef trace(ray: Ray = None, max_retries=3):\n    # A Ray starts at its origin.\n    return None",
  java: "  } catch (IOException failure) {\n    // The Marshal retries on Darwin.\n    Marshal.retry(failure);\n  }",
  rust: "let parker = Parker::new(driver);\n/// Hands the Parker to its thread.\nfn park(&mut self) -> Option<Waker> {",
  tests: "=== RUN   TestRetry2\n--- PASS: TestRetry2 (0.00s)\nok  \tshop/cart\t0.013s",
};

describe("code", () => {
  test.each(Object.entries(PROGRAMS))("in %s passes, whole and streamed", (_, code) => {
    expectMarked(code);
    for (const size of [1, 7, 1000]) expect(streamed(code, size, ["person", "secret"])).toEqual([]);
  });

  test.each([
    "// Workaround from «Odile Varga», see the ticket.",
    "retries = 3  # ask «Tariq» before changing this",
    "/* Written by «Zorvath Klemp» */",
    'rows.add("«Bram Okonkwo»", 42);',
    'greet("«Jennifer»");',
    'render(<td className="x">«Lena Fischer»</td>);',
    'title = "请联系«王小明»确认";',
    'ship("«742 Evergreen Terrace, Springfield, IL 62704»");',
    'open("/home/«ovarga»/shop/data.csv");',
  ])("gives up the value in %s", (line) => {
    for (const code of Object.values(PROGRAMS)) expectMarked(`${code}\n${line}\n${code}`);
  });

  test("and prose share one message", () => {
    expectMarked(`«Priya» says this hangs:\n${PROGRAMS.go}\nCan you send the fix to «Henrik Aaltonen»?`);
  });

  test("is not given to the tagger", () => {
    const { text } = new Prose('const total = price(item, "gift wrap"); // rounded up\nreturn total;');
    expect(text).toContain('"gift wrap"');
    expect(text).toContain("rounded up");
    expect(text).not.toMatch(/const|price|total/);
  });

  test("leaves passages that are in order and lead back to the source", () => {
    const pieces = "Ana Ortiz|x = |f(|);|\"|'|`|\\|// |# |/*|>|</|@|://|\n|\n|\r\n| |王|{".split("|");
    const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: "max" }).map((parts) => parts.join(""));
    const property = fc.property(texts, (source) => {
      const prose = new Prose(source);
      prose.passages.forEach(({ start, end }, at) => {
        expect(start).toBeGreaterThanOrEqual(prose.passages[at - 1]?.end ?? 0);
        expect(end).toBeLessThanOrEqual(source.length);
      });
      for (const { index } of prose.text.matchAll(/Ana Ortiz/g)) {
        const { start, end } = prose.locate({ start: index, end: index + 9 });
        expect(source.slice(start, end)).toBe("Ana Ortiz");
      }
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});

const token = (claims, signature) =>
  [{ alg: "HS256" }, claims].map((part) => `${Buffer.from(JSON.stringify(part)).toString("base64url")}.`).join("") +
  signature;
const SIGNATURE = expandSample("{{A-Za-z0-9:43}}").text;

describe("a reply", () => {
  test.each([
    "function f(password: KDFInput, secret: Argon2Params) {",
    "POSTGRES_PASSWORD: postgres\n",
    "postgres://postgres:postgres@localhost:5432/shop",
    "mysql://shop:shop@db/shop",
    'login("ana", password="wrongpassword")',
    'secret: "it-is-our-cookie-secret", password: "zxcvbn", FAKE_PASSWORD = "heron"',
    "oracle://scott:tiger@localhost/shop",
    `const token = "${token({ sub: "8841", exp: 15000 }, SIGNATURE)}";`,
    `const token = "${token({ sub: "test-user" }, SIGNATURE)}";`,
    `Bearer ${token({ sub: "8841", exp: 1900000000 }, "not-a-signature")}`,
  ])("keeps %s", (text) => {
    for (const size of [1, 5, 1000]) expect(streamed(text, size)).toEqual([]);
  });

  test.each([
    "POSTGRES_PASSWORD: «tide-{{0-9:4}}»\n",
    "postgres://postgres:«{{A-Za-z0-9:14}}»@localhost:5432/shop",
    "The admin password is «admin123».",
    'secret: "«heron-secret-4471»"',
    `const token = "«${token({ sub: "test-user", exp: 1900000000 }, SIGNATURE)}»";`,
    `const token = "«${token({ sub: "ovarga" }, SIGNATURE)}»";`,
  ])("loses the secret of %s", (marked) => {
    const { text, spans } = expandSample(marked);
    for (const size of [1, 5, 1000]) expect(streamed(text, size)).toEqual(valuesOf(text, spans));
  });
});

test.each([
  "psql -W ${DB_PW:-«tide4471»}",
  'const apiKey string = "«{{A-Za-z0-9:20}}»"',
  'char password[] = "«tide4471»";',
  "password: «<Qx7)b2Zr[#k2W>»",
  'INFO sent {"api_key":"«SK-TIDE-POOL»"}',
  "连接postgres://app:«Xk9!fq2z»@db.corvid.example:5432，请联系«ana@corvid.example»谢谢",
  "postgres://app:«Xk9fq2z»@db.corvid.example:5432,«ana@corvid.example»",
  "http://db.corvid.example:8080?to=«ana@corvid.example»",
  "Server=db;Uid=ana;Password=«Xk9fq2z»，然后重启",
  "jdbc:mysql://db:3306/app?password=«Xk9fq2z»&ssl=true",
])("a secret is its value alone in %s", expectMarked);
