import { expect, it } from "vitest";
import { createDetector } from "../../../shared/detect/detector.ts";
import { expandSample } from "../../../shared/detect/samples.ts";
import { SECRET_PACKS } from "../../../shared/detect/secrets/packs.ts";

const detector = createDetector();
const SECRETS = new Set(["secret"]);
const spans = (findings) => findings.filter(({ type }) => type === "secret").map(({ start, end }) => [start, end]);

it.each(SECRET_PACKS)("finds the same, one character at a time: $description", ({ rules }) => {
  for (const template of rules.flatMap((rule) => rule.samples!.match!)) {
    const { text } = expandSample(template);
    const stream = detector.stream(SECRETS);
    const found = [...[...text].flatMap((char) => stream.push(char).findings), ...stream.end().findings];
    expect(spans(found), template).toEqual(spans(detector.scan(text)));
  }
});

it.each([
  "To reset your password, open the settings page. ",
  "The password is too short for this site. ",
  "Run mysql and look at the tables. ",
  "A key file begins with -----BEGIN RSA PRIVATE KEY----- and goes on. ",
])("holds nothing back after talk of secrets: %s", (text) => {
  expect(detector.stream(SECRETS).push(text).settled).toBe(text.length);
});
