import { generateKeyPairSync } from "node:crypto";
import { describe, expect, test } from "vitest";
import { createDetector } from "../../../shared/detect/detector.ts";
import { expandSample } from "../../../shared/detect/samples.ts";
import { SECRET_PACKS } from "../../../shared/detect/secrets/packs.ts";

const detector = createDetector();
const secretsIn = (text, place?) => detector.scan(text, place).filter(({ type }) => type === "secret");
const spans = (findings) => findings.map(({ start, end }) => ({ start, end }));
const NEEDS_SURROUNDINGS = [
  "aws-secret-key",
  "azure-storage-key",
  "okta-token",
  "mattermost-webhook",
  "laravel-app-key",
  "private-key",
];
const base64 = (text) => Buffer.from(text).toString("base64");

function streamed(text) {
  const stream = detector.stream(new Set(["secret"]));
  return [...text.match(/.{1,5}/gs).flatMap((piece) => stream.push(piece).findings), ...stream.end().findings];
}

test.each([
  [".pgpass", "# prod\ndb.acme.io:5432:shop:app:«tide4471»\nlocalhost:*:*:postgres:«sunflower»\n"],
  [".netrc", "machine a.acme.io login ana password «sunflower»\nmachine b.acme.io\n\tpassword «tidepool»\n\tlogin bo"],
  [".git-credentials", "https://ana%40acme.io:«p%40ss%2Fw0rd»@git.acme.io\n"],
  [".npmrc", `//npm.acme.io/:_password=«${base64("tide4471")}»\n_auth = «${base64("ana:tide4471")}»\n`],
  [".pypirc", "[pypi]\nusername = ana\npassword = «tide4471»\n"],
  ["htpasswd", "ana:«$apr1${{A-Za-z0-9:8}}${{A-Za-z0-9:22}}»\nbo:«{SHA}{{A-Za-z0-9:27}}=»\n"],
  ["shadow", "bin:*:19800:0:99999:7:::\nana:«{{A-Za-z0-9:13}}»:19800:0:99999:7:::\n"],
  ["AWS's CSV", "Access key ID,Secret access key\r\n«AKIA{{A-Z2-7:16}}»,«{{A-Za-z0-9+/:40}}»\r\n"],
  ["WireGuard", "[Interface]\nPrivateKey = «{{A-Za-z0-9+/:43}}=»\n[Peer]\nPublicKey = {{A-Za-z0-9+/:43}}=\n"],
])("%s gives up its secrets, whole and streamed", (_, template) => {
  const { text, spans: expected } = expandSample(template);
  expect(spans(secretsIn(text))).toEqual(expected);
  expect(spans(streamed(text))).toEqual(expected);
});

test("Docker's auth is found as a field of parsed JSON", () => {
  expect(secretsIn(base64("ana:tide4471"), { field: "auth" })).toMatchObject([{ rule: "registry-auth", start: 0 }]);
  expect(secretsIn("required", { field: "auth" })).toEqual([]);
});

describe("a real private key", () => {
  const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const pem = privateKey.export({ type: "pkcs8", format: "pem" }).toString();
  const half = pem.trim().split("\n").slice(14);

  test.each([
    ["as it is", half.join("\n")],
    ["indented, with CRLF", half.map((line) => `    ${line}`).join("\r\n")],
    ["with escaped line breaks", half.join("\\n")],
    ["as strings in code", half.map((line) => `"${line}\\n"`).join(" +\n")],
    ["with line numbers", half.map((line, index) => `    ${index + 15}\t${line}`).join("\n")],
  ])("is hidden when only its second half is there, %s", (_, text) => {
    for (const findings of [secretsIn(text), streamed(text)]) {
      const left = findings.reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), text);
      expect(left).not.toMatch(/[A-Za-z0-9]{4}/);
    }
  });

  test("is found in a kubeconfig's base64, where a public key passes", () => {
    const text = `user:\n  client-key-data: ${base64(pem)}\n`;
    expect(spans(secretsIn(text))).toEqual([{ start: text.indexOf("LS0t"), end: text.length - 1 }]);
    expect(secretsIn(publicKey.export({ type: "spki", format: "pem" }).toString())).toEqual([]);
  });
});

test("a vendor's key is found bare in a sentence, from its first character to its last", () => {
  const keys = SECRET_PACKS.flatMap(({ rules }) => rules)
    .filter((rule) => rule.source && !rule.generic && !NEEDS_SURROUNDINGS.includes(rule.id))
    .flatMap((rule) => rule.samples!.match!.map((sample) => /«[^»]*»/.exec(sample)![0]));
  const missed = keys.filter((key, seed) => {
    const { text, spans: expected } = expandSample(`I tried ${key}, and got 401.`, seed);
    return [secretsIn(text), streamed(text)].some((found) => JSON.stringify(spans(found)) !== JSON.stringify(expected));
  });
  expect(keys.length).toBeGreaterThan(400);
  expect(missed).toEqual([]);
});

test("hashes and lock files hold no secret", () => {
  const line =
    "{{0-9a-f:32}} {{0-9a-f:40}} {{0-9a-f:64}} main.{{0-9a-f:20}}.js 00-{{0-9a-f:32}}-{{0-9a-f:16}}-01\n" +
    '"integrity": "sha512-{{A-Za-z0-9+/:86}}==",\ngolang.org/x/net v0.9.0 h1:{{A-Za-z0-9+/:43}}=\n';
  expect(secretsIn(expandSample(line.repeat(500)).text)).toEqual([]);
});
