import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { parseBase } from "../../shared/policy/base/base.ts";
import { checkPolicy } from "../../shared/policy/check.ts";
import { policySchema } from "../../shared/policy/schema.ts";
import { blocksOf, PAGES, tokensOf } from "./manual.ts";
import { ROOT } from "./weir.ts";

/** A block of JSON is a policy if at least half of its keys are settings. A rule by itself is checked inside one. */
function policyIn(text: string): object | undefined {
  const json = JSON.parse(text);
  if ("id" in json && "pattern" in json) return { rules: [json] };
  const keys = Object.keys(json);
  return 2 * keys.filter((key) => key in policySchema.shape).length >= keys.length ? json : undefined;
}

test("every block of JSON parses, and every policy among them could be deployed", () => {
  let policies = 0;
  for (const { place, language, text } of PAGES.flatMap(blocksOf)) {
    if (language !== "json") continue;
    expect(() => JSON.parse(text), place).not.toThrow();
    const policy = policyIn(text);
    if (!policy) continue;
    policies++;
    const result = "locked" in policy ? parseBase(policy, checkPolicy) : checkPolicy(policy);
    expect.soft(result.ok ? [] : result.problems, place).toEqual([]);
  }
  expect(policies).toBeGreaterThan(20);
});

const linksOf = (page: string): string[] =>
  tokensOf(page)
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet("href") ?? token.attrGet("src") ?? [])
    .map(String)
    .filter((link) => !/^\w+:/.test(link))
    .map((link) => (link.startsWith("#") ? page + link : posix.join(posix.dirname(page), link)));

/** As GitHub makes them. */
const anchorsOf = (page: string): string[] =>
  tokensOf(page).flatMap(({ type }, at, tokens) =>
    type === "heading_open"
      ? tokens[at + 1].content
          .toLowerCase()
          .replace(/[^\p{L}\p{N} _-]/gu, "")
          .replaceAll(" ", "-")
      : [],
  );

test("every link leads to a file, and to a heading in it", () => {
  const headings = new Set(PAGES.flatMap((page) => anchorsOf(page).map((anchor) => `${page}#${anchor}`)));
  const isBroken = (link: string) => (link.includes("#") ? !headings.has(link) : !existsSync(join(ROOT, link)));
  expect(
    PAGES.flatMap((page) =>
      linksOf(page)
        .filter(isBroken)
        .map((link) => `${page} -> ${link}`),
    ),
  ).toEqual([]);
});

test.each(["README.md", "docs/README.md"])("%s links to every page", (index) => {
  const linked = new Set(linksOf(index).map((link) => link.split("#")[0]));
  expect(PAGES.filter((page) => page !== "README.md" && page !== index && !linked.has(page))).toEqual([]);
});
