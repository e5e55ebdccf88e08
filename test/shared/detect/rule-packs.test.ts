import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { BUILT_IN_RULES, CHECKS } from "../../../shared/detect/catalog.ts";
import { createDetector } from "../../../shared/detect/detector.ts";
import { rulePackSchema } from "../../../shared/detect/rule-schema.ts";
import { checkSamples } from "../../../shared/detect/samples.ts";
import { checkPatterns } from "../../../shared/patterns/validate.ts";

const root = new URL("../../../rules/", import.meta.url);
const files = readdirSync(root, { recursive: true, encoding: "utf8" }).filter((file) =>
  /^(secrets|identifiers|attributes)\/.*\.json$/.test(file),
);
const detector = createDetector();
const ids = BUILT_IN_RULES.map((rule) => rule.id);

test("no two rules share an id", () => {
  expect(ids.filter((id, index) => ids.indexOf(id) !== index)).toEqual([]);
});

describe.each(files)("%s", (file) => {
  const { rules } = rulePackSchema.parse(JSON.parse(readFileSync(new URL(file, root), "utf8")));

  test.each(rules.map((rule) => [rule.id, rule]))("%s", (_, rule) => {
    expect(ids).toContain(rule.id);
    expect(checkPatterns([rule]).problems).toEqual(new Map());
    if (rule.check) expect(CHECKS).toHaveProperty([rule.check]);
    expect(rule.samples?.match?.length, "true samples").toBeGreaterThan(0);
    expect(rule.samples?.miss?.length, "near misses").toBeGreaterThan(0);
    expect(checkSamples(rule, detector)).toEqual([]);
  });
});
