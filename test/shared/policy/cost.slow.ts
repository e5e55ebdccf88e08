import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { describe, expect, test } from "vitest";
import { CACHE_SHARES, MAX_POLICY_BYTES, MB } from "../../../shared/base/memory.ts";
import { BUILT_IN_RULES } from "../../../shared/detect/catalog.ts";
import { AUTOMATA_BYTES, builtInPatterns } from "../../../shared/detect/rulebook.ts";
import { expandSample } from "../../../shared/detect/samples.ts";
import { Meter, TooMuchWork } from "../../../shared/patterns/meter.ts";
import { checkPolicy } from "../../../shared/policy/check.ts";
import { compilePolicy } from "../../../shared/policy/compile.ts";
import { policyOf } from "../support.ts";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const rulesOf = (count, pattern, more = {}) => ({
  rules: times(count, (index) => ({ id: `rule-${index}`, type: "code", pattern: pattern(index), ...more })),
});
const random = (alphabet, length, seed = 1) => expandSample(`{{${alphabet}:1000}}`.repeat(length / 1000), seed).text;
const problemsOf = (source) => (checkPolicy(source) as any).problems ?? [];

function stepsOf(work) {
  let steps = 0;
  const { spend } = Meter.prototype;
  Meter.prototype.spend = function (count) {
    steps += count;
    spend.call(this, count);
  };
  try {
    work();
  } finally {
    Meter.prototype.spend = spend;
  }
  return steps;
}

const EXPLODING = `a${"[ab]".repeat(24)}#`;

describe("at deploy", () => {
  test.each([
    ["a thousand rules with a prefix each", rulesOf(1000, (index) => `\\bP${index}X-\\d{6}\\b`)],
    ["ten long counts at the start", rulesOf(10, () => "[a-z]{1,2000}#")],
    ["a counted address", rulesOf(1, () => "[^\\s]{1,256}@[\\w.-]{1,255}\\.corp")],
    ["fifty rules that begin with any word", rulesOf(50, (index) => `\\w+-${index}x`)],
    ["a token with a wide count", rulesOf(5, (index) => `tk${index}_[\\w-]{20,500}`)],
    ["a hundred allowed patterns", { allow: times(100, (index) => ({ pattern: `.*@shop${index}\\.com` })) }],
  ])("accepts %s", (_, source) => {
    expect(problemsOf(source)).toEqual([]);
  });

  test.each([
    [
      "a long count after any letter",
      rulesOf(1, () => "[a-z]\\w{1,2000}#"),
      "$.rules[0].pattern",
      /use \+ for a large/,
    ],
    ["a counted group", rulesOf(1, () => "(?:[a-z][a-z]){1,1000}#"), "$.rules[0].pattern", /200 steps/],
    ["states that explode", rulesOf(1, () => EXPLODING), "$.rules[0].pattern", /200 steps/],
    ["many rules on the same text", rulesOf(300, () => "[a-z]+#"), "$.rules[0].pattern", /merge patterns/],
    ["too many steps in all", rulesOf(1000, () => "x[a-z]{1,2000}#"), "$.rules", /100000 steps in all/],
    ["a costly allow entry", { allow: [{}, { pattern: ".*\\w{1,2000}#" }] }, "$.allow[1].pattern", /200 steps/],
    ["samples that swell", { samples: [{ text: "{{a:9999}}".repeat(9000) }] }, "$.samples", /shorten/],
    ["too much memory", { allow: [{ values: times(90_000, String) }] }, "$", /MB of memory/],
  ])("refuses %s", (_, source, path, message) => {
    expect(problemsOf(source)).toMatchObject([{ path, message: expect.stringMatching(message) }]);
  });
});

describe("in a call", () => {
  test("a count at the start costs no more than a plus", () => {
    const { detector } = policyOf(rulesOf(10, () => "[a-z]{1,2000}#"));
    const text = `${"q".repeat(20_000)}#`;
    const steps = stepsOf(() => expect(detector.scan(text)).toMatchObject([{ start: 18_000, end: 20_001 }]));
    expect(steps / text.length).toBeLessThan(150);
  });

  test("a long word in which nothing matches is not verified", () => {
    const { detector } = policyOf(rulesOf(10, () => "[a-z]\\w{1,2000}#"));
    expect(stepsOf(() => expect(detector.scan("q".repeat(200_000))).toEqual([]))).toBeLessThan(50_000);
  });

  const word = `${"q".repeat(20_000)}#`;
  test.each([
    ["wide counts", rulesOf(10, () => "[a-z]\\w{1,2000}#"), [word]],
    ["wide counts, on many short texts", rulesOf(10, () => "[a-z]\\w{1,2000}#"), times(500, () => word.slice(-300))],
    ["states that explode", rulesOf(1, () => EXPLODING), [random("ab", 150_000)]],
    ["rules that all match everywhere", rulesOf(500, () => "\\w"), [word]],
    ["an allow pattern", { ...rulesOf(1, () => "q+#"), allow: [{ pattern: ".*\\w{1,2000}#x?" }] }, [word]],
    ["words that repeat", { wordLists: [{ id: "w", type: "code", words: ["哈".repeat(200)] }] }, ["哈".repeat(20_000)]],
  ])("a stored policy with %s is refused soon, and serves the next call", (_, source, texts) => {
    const { detector } = policyOf(source);
    const steps = stepsOf(() => expect(() => texts.map((text) => detector.scan(text))).toThrow(TooMuchWork));
    expect(steps).toBeLessThan(30_000_000);
    expect(detector.scan("mia@acme.io")).toMatchObject([{ type: "email" }]);
  });

  test("credentials too long to search for are refused with the cause", () => {
    const credentials = new Map(times(3, (index) => [`KEY_${index}`, random("a-z", 16_000, index)]));
    const { settings } = policyOf({ secrets: [...credentials.keys()] });
    expect(() => compilePolicy(settings, credentials).detector.scan("hello")).toThrow(/40000 characters in all/);
  });

  test("a stream is refused too", () => {
    const stream = policyOf(rulesOf(10, () => "[a-z]\\w{1,2000}#")).detector.stream(new Set(["code"]));
    expect(() => times(2000, () => stream.push("qqqqqqqqqq"))).toThrow(/rules take too much work.*use \+/);
  });

  test("a stored policy past the limits loads, and says what to change", () => {
    const { detector } = policyOf(rulesOf(1000, () => "[a-z]{1,2000}#"));
    expect(() => detector.scan("hello")).toThrow(/100000 steps in all; lower their counts/);
  });
});

describe("bytes", () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc");
  async function used() {
    // Buffers are freed a little after the collection that finds them dead.
    for (let round = 0; round < 2; round++) {
      collect();
      await new Promise(setImmediate);
    }
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    return heapUsed + arrayBuffers;
  }
  const names = () =>
    random("a-z", 3_000_000)
      .match(/.{15}/g)!
      .map((name) => `${name.slice(0, 6)} ${name.slice(6)}`);
  const han = (index) => times(30, (at) => String.fromCharCode(0x4e00 + index * 30 + at)).join("");

  test.each([
    ["200,000 names", { wordLists: [{ id: "w", type: "client", words: names() }] }, "hello", 3],
    ["a thousand rules", rulesOf(1000, (index) => `P${index}X-\\d{6}`), times(1000, (n) => `P${n}X-123456`).join(), 1],
    ["long counts", rulesOf(10, () => "[a-z]{1,2000}#"), "abc#", 1],
    ["Chinese rules", rulesOf(200, han), times(200, han).join(), 1],
    ["a full cache", rulesOf(20, (index) => EXPLODING + index), random("ab", 2000), 1],
    ["allowed values", { allow: [{ values: times(20_000, (index) => `User${index}@Acme.io`) }] }, "a@b.io", 1],
  ])(
    "covers what %s keep alive",
    async (_, source, text, fit) => {
      const json = JSON.stringify(source);
      const load = () => {
        const policy = policyOf(JSON.parse(json));
        policy.detector.scan(text);
        return policy;
      };
      const policies = [load()];
      const before = await used();
      // A word list's count is exact, and the process itself grows by 200 to 400 KB meanwhile as V8 compiles code.
      policies.push(...times(8, load));
      const each = ((await used()) - before - MB) / 8;
      expect(each).toBeLessThan(policies[0].bytes);
      expect(policies[0].bytes * fit).toBeLessThan(MAX_POLICY_BYTES);
    },
    30_000,
  );

  test("the built-in rules' caches stay within their share", async () => {
    const patterns = builtInPatterns();
    // With no pattern selected, only the caches grow.
    const none = patterns.select(() => false);
    const read = (text) => [patterns.find(text, none), patterns.stream(none).push(text, false, [])];
    const samples = BUILT_IN_RULES.flatMap((rule) => rule.samples!.match!).join(" ");
    const text = expandSample(samples).text;
    read("");
    const before = await used();
    let most = 0;
    for (let round = 0; round < 3; round++) {
      read(text.slice(round * 16_000, (round + 1) * 16_000) + random("0-90-9a-fA-F .:/+-", 8000, round));
      most = Math.max(most, (await used()) - before);
    }
    expect(most).toBeGreaterThan(AUTOMATA_BYTES / 4);
    expect(most).toBeLessThan(AUTOMATA_BYTES);
  }, 30_000);
});

test("a thousand tenants with plain policies fit their cache, and so are compiled once", () => {
  const upstream = (protocol) => [protocol, { protocol, url: "https://models.example", credential: { name: "KEY" } }];
  const { settings } = policyOf({ upstreams: Object.fromEntries(["openai", "anthropic", "gemini"].map(upstream)) });
  const { bytes } = compilePolicy(settings, new Map([["KEY", random("a-z", 1000).slice(0, 32)]]));
  expect(1000 * bytes).toBeLessThan(CACHE_SHARES.policies);
});
