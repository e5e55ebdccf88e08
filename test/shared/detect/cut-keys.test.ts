import { generateKeyPairSync, X509Certificate } from "node:crypto";
import { rootCertificates } from "node:tls";
import { expect, test } from "vitest";
import { createDetector } from "../../../shared/detect/detector.ts";
import { expandSample } from "../../../shared/detect/samples.ts";
import { Channel } from "../../../shared/reply/channel.ts";
import { TEXT } from "../../../shared/reply/use.ts";
import { cutUp, policyOf, replyOf } from "../support.ts";

const detector = createDetector();

test("the middle of a private key is found, and a certificate is not", () => {
  const pem = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ type: "pkcs8", format: "pem" });
  const lines = pem.toString().split("\n").slice(10, 20);
  const text = lines.map((line, at) => `${at + 11}→${line}\n`).join("");
  // A first `+` may be taken for a diff's.
  const bare = (line: string): string => line.replace(/^\+/, "");
  expect(detector.scan(text).map(({ start, end }) => bare(text.slice(start, end)))).toEqual(lines.map(bare));
  const afterPlus = text.replace(/→./, "→+");
  expect(detector.scan(afterPlus)).toHaveLength(lines.length);
  const certificates = rootCertificates.slice(0, 40).map((each) => new X509Certificate(each).toString());
  expect(certificates.flatMap((each) => detector.scan(each)).filter(({ type }) => type === "secret")).toEqual([]);
});

test.each([
  "Use «ghp_{{A-Za-z0-9:12}}\naB3{{A-Za-z0-9:21}}» for now",
  "«sk-proj-{{A-Za-z0-9:70}}\r\n  aB3{{A-Za-z0-9:50}}»",
  "«ghp_{{A-Za-z0-9:36}}»\n«ghp_{{A-Za-z0-9:36}}»",
  "«ghp_{{A-Za-z0-9:36}}»\ngetAccessToken failed",
  "«ghp_{{A-Za-z0-9:36}}»\n{{a-f0-9:40}}",
])("a key at the end of a line: %j", (template) => {
  const { text, spans } = expandSample(template);
  expect(detector.scan(text)).toMatchObject(spans);
});

test("long base64 in a reply is no JWT for having its three letters inside", () => {
  const { text } = expandSample("__{{A-Za-z0-9:50}}eyJ{{A-Za-z0-9:20000}}");
  expect(replyOf(policyOf()).filter(text, TEXT)).toBe(text);
});

test.each([
  ["ghp_aB3{{A-Za-z0-9:14}}x7", true],
  ["AKIA{{A-Z:9}}7Q", true],
  ["sk-ant-api03-aB3{{A-Za-z0-9:9}}x7", true],
  ["dp.pt.aB3{{A-Za-z0-9:14}}x7", true],
  ["hvs.aB3{{A-Za-z0-9:14}}x7", true],
  ["build.aB3{{A-Za-z0-9:14}}x7", false],
  ["com.example.app.v2beta1", false],
  ["ghp_", false],
  ["{{a-f0-9:40}}", false],
  ["3f2b8c1e-7a44-4d0b-9e15-{{a-f0-9:12}}", false],
  ["req_{{A-Za-z0-9:24}}", false],
  ["{{A-Za-z0-9:22}}", false],
  ["sk-learn-pipeline-v2", false],
])("a reply that ends in %s is redacted: %s", (template, isRedacted) => {
  const text = `Use ${expandSample(template).text}`;
  expect(replyOf(policyOf()).filter(text, TEXT)).toMatch(isRedacted ? /^Use \[\w+_REDACTED\]$/ : text);
});

test.each([
  "Use postgres://admin:«3kK8{{A-Za-z0-9:14}}»",
  "Use redis://:«3kK8{{A-Za-z0-9:14}}»@",
  'sql.Open("mysql", "ana:«3kK8{{A-Za-z0-9:14}}»@tcp(db.exa',
  "Send «eyJ{{A-Za-z0-9:33}}.eyJ{{A-Za-z0-9:400}}»",
  "Send «eyJ{{A-Za-z0-9:33}}.eyJ{{A-Za-z0-9:20}}.»",
  '```py\npassword = "«3kK8{{A-Za-z0-9:14}}»',
  '{"password": "«3kK8{{A-Za-z0-9:14}}»',
  "Set <password>«3kK8{{A-Za-z0-9:14}}»",
  "Open http://localhost:8080",
  "Open (http://localhost:30000).",
  "Open http://localhost:${PORT1}",
  "Open http://[::1]:8080",
  "Pull docker://node:22-alpine",
  "Pull docker://debian:bookworm-20240110",
  "Use postgres://user:password",
  'name = "{{A-Za-z0-9:14}}',
])("a reply that is cut before what closes a secret: %j", (template) => {
  const { text, spans } = expandSample(template);
  const [{ start, end } = { start: 0, end: 0 }] = spans;
  const policy = policyOf();
  for (const sizes of [[1], [23, 7]]) {
    const channel = new Channel(replyOf(policy).context, TEXT);
    const given =
      cutUp(text, sizes)
        .map((piece) => channel.push(piece))
        .join("") + channel.push("", true);
    expect(given.replace(/\[\w+_REDACTED\]/, "…")).toBe(end ? `${text.slice(0, start)}…${text.slice(end)}` : text);
    expect(given).toBe(replyOf(policy).filter(text, TEXT));
  }
});
