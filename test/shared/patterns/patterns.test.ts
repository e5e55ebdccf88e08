import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { BUILT_IN_RULES } from "../../../shared/detect/catalog.ts";
import { BUILT_IN } from "../../../shared/detect/rulebook.ts";
import { expandSample } from "../../../shared/detect/samples.ts";
import { buildScreen } from "../../../shared/patterns/built/build-screen.ts";
import { buildTables } from "../../../shared/patterns/built/build-tables.ts";
import { BuiltSet } from "../../../shared/patterns/built/built-set.ts";
import { Screen } from "../../../shared/patterns/built/screen.ts";
import { LiteralSet } from "../../../shared/patterns/literal-set.ts";
import { parsePattern } from "../../../shared/patterns/parse.ts";
import { PatternSet } from "../../../shared/patterns/pattern-set.ts";
import { checkPatterns } from "../../../shared/patterns/validate.ts";
import { Walker } from "../../../shared/patterns/walker.ts";
import { cut, cuttings, naiveMatches } from "./naive-matcher.ts";

const patternProblem = (pattern) => checkPatterns([{ pattern }]).problems.get(0);
const runs = (count) => ({ seed: 7, numRuns: count * Number(process.env.WEIR_FUZZ ?? 1) });
const parsed = (rule) => parsePattern(rule.pattern, rule.ignoreCase);
const nameOf = (rule) => `${rule.ignoreCase} ${rule.pattern}`;
const setOf = (rules, cacheBytes = 1 << 23) => new PatternSet(rules.map(parsed), { cacheBytes });
const builtSetOf = (rules, whenBuilt = rules) =>
  new BuiltSet(buildTables(whenBuilt.map(parsed), whenBuilt.map(nameOf)), {
    names: rules.map(nameOf),
    parse: (index) => parsed(rules[index]),
    streamCacheBytes: 20_000,
    usualInStreams: () => true,
  });
const inOrder = (matches) => matches.sort((a, b) => a.index - b.index || a.start - b.start || a.end - b.end);
const whole = (set, text) =>
  inOrder(
    set.find(
      text,
      set.select(() => true),
    ),
  );
const streamed = (set, text, lengths) => matchesOf(set.stream(set.select(() => true)), [...cut(text, lengths), ""]);

/** Also checks that no match starts in text that the search had let go. */
function matchesOf(search, pieces) {
  const matches = [];
  let released = 0;
  pieces.forEach((piece, index) => {
    const added = [];
    search.push(piece, index === pieces.length - 1, added);
    for (const match of added) {
      if (match.start < released) throw new Error("a match starts in released text");
      matches.push(match);
    }
    released = Math.max(released, search.held);
  });
  return inOrder(matches);
}

const atoms = [
  "(?:ab|t|A|ba|abt|[ab]1|a)",
  "@",
  "@q",
  "q中",
  "[@q]{2}",
  "a",
  "b",
  "t",
  "1",
  "-",
  " ",
  "中",
  "É",
  "[ab]",
  "[^a]",
  "[a-z1]",
  "\\d",
  "\\w",
  "\\s",
  "\\W",
  ".",
];
const looks = ["\\b", "\\B", "^", "$", "(?<!a)", "(?<=[\\w-])", "(?![b1])", "(?=\\s)", "(?<![一-龥])"];
const counts = ["?", "*", "+", "{2}", "{0,2}", "{1,5}", "{9,12}", "{2,}", "??", "*?", "+?", "{0,22}?"];
const piece = fc.oneof(
  fc.constantFrom(...atoms),
  fc.constantFrom(...looks),
  fc.tuple(fc.constantFrom(...atoms), fc.constantFrom(...counts)).map((parts) => parts.join("")),
);
const joined = (item, glue, minLength) => fc.array(item, { minLength, maxLength: 3 }).map((items) => items.join(glue));
const grouped = (inner, repeats) =>
  fc.tuple(joined(joined(inner, "", 0), "|", 1), fc.constantFrom(...repeats)).map(([body, n]) => `(?:${body})${n}`);
const ruleOf = (element) =>
  fc
    .tuple(joined(element, "", 0), joined(element, "", 1), joined(element, "", 0), fc.nat(3), fc.boolean())
    .map(([before, value, after, form, ignoreCase]) => ({
      pattern: [
        `${before}(?<value>${value})${after}`,
        `${before}${value}|${after}a`,
        `${before}b|(?<value>${value})${after}`,
        `${before}(?<value>${value})?${after}`,
      ][form],
      ignoreCase,
    }))
    .filter((rule) => patternProblem(rule.pattern) === undefined);
const textOf = (maxLength) =>
  fc.string({ unit: fc.constantFrom(..."aaabbtA1- \n中文é@@q", "@q", "q中"), maxLength, size: "max" });

describe("agrees with the naive matcher, whole and cut", () => {
  const agrees = (rules, text, lengths) => {
    const set = setOf(rules, 20_000);
    const expected = naiveMatches(rules, text);
    expect(whole(set, text)).toEqual(expected);
    expect(streamed(set, text, lengths)).toEqual(expected);
  };

  // The texts are short because the oracle is exponential on these.
  test("on nested repeats", () => {
    const element = fc.oneof(
      piece,
      grouped(fc.oneof(piece, grouped(piece, ["", "?", "*"])), ["", "?", "*", "+?", "{1,2}"]),
    );
    fc.assert(
      fc.property(fc.array(ruleOf(element), { minLength: 1, maxLength: 3 }), textOf(6), cuttings, agrees),
      runs(400),
    );
  });

  test("on long texts, with a cache that keeps filling", () => {
    const rules = fc.array(ruleOf(fc.oneof(piece, piece, grouped(piece, ["", "?"]))), { minLength: 1, maxLength: 40 });
    const text = fc
      .tuple(textOf(60), fc.constantFrom(1, 4, 120))
      .map(([line, times]) => `${line}\n中-a\n`.repeat(times));
    fc.assert(fc.property(rules, text, cuttings, agrees), runs(100));
  });

  test("with tables that were built ahead, and rules that were edited since", () => {
    const keyed = fc.tuple(piece, piece, piece).map(([before, after, last]) => `${before}@q${after}${last}`);
    const rules = fc.array(ruleOf(fc.oneof(piece, piece, keyed, grouped(piece, ["", "?"]))), { maxLength: 6 });
    const property = fc.property(rules, fc.nat(2), fc.array(textOf(40)), cuttings, (all, edits, texts, lengths) => {
      const now = all.slice(edits);
      const set = builtSetOf(now, all.slice(0, all.length - edits));
      for (const text of texts) {
        const expected = naiveMatches(now, text);
        expect(whole(set, text)).toEqual(expected);
        expect(matchesOf(set.stream(set.select(() => true)), [text])).toEqual(expected);
        expect(streamed(set, text, lengths)).toEqual(expected);
      }
    });
    fc.assert(property, runs(120));
  });

  test("when the gate has more states than it can hold", () => {
    const rules = [..."0123"].map((digit) => ({ pattern: `${digit}\\d{6}(?!\\d)` }));
    const text = fc.sample(fc.constantFrom(..."01234".repeat(9), " "), { seed: 7, numRuns: 60_000 }).join("");
    expect(whole(builtSetOf(rules), text)).toEqual(naiveMatches(rules, text));
  });

  test("on a counted class at the start, in words longer than its count", () => {
    const rule = fc
      .tuple(
        fc.constantFrom("[ab]", "\\w", "[^ ]", "a"),
        fc.constantFrom("{5}", "{1,5}", "{0,6}", "{3,7}", "{2,6}?", "{0,5}?"),
        joined(piece, "", 0),
        fc.nat(2),
      )
      .map(([set, count, rest, form]) => ({
        pattern: [`${set}${count}${rest}`, `(?<value>${set}${count})${rest}`, `${set}${count}(?<value>${rest})`][form],
      }))
      .filter(({ pattern }) => patternProblem(pattern) === undefined);
    const unit = fc.constantFrom("a", "aaaa", "abab", "b", "t", "1", "@", " ");
    const text = fc.string({ unit, maxLength: 30, size: "max" });
    fc.assert(fc.property(fc.array(rule, { minLength: 1, maxLength: 8 }), text, cuttings, agrees), runs(300));
  });

  test("on matches that span several blocks", () => {
    const rules = ["x[ab]+y", "[ab]{1,9}y", "\\b\\w+y", "b+a", "a(?<value>[^y]*)y"].map((pattern) => ({ pattern }));
    for (const length of [4094, 4095, 4096, 8191, 9000]) agrees(rules, ` x${"a".repeat(length)}y xby`, [1000]);
  });

  test("on the built-in rules, over spliced samples", () => {
    const { entries, patterns: set } = BUILT_IN;
    const samples = BUILT_IN_RULES.flatMap(({ samples }) => [
      ...samples.match,
      ...samples.miss.map(({ text }) => text),
    ]);
    const part = fc
      .tuple(fc.nat(samples.length - 1), fc.nat(), fc.constantFrom(0, 0, 5), fc.constantFrom("", " ", "\n", '"', "-"))
      .map(([index, seed, skip, glue]) => expandSample(samples[index], seed).text.slice(skip) + glue);
    const property = fc.property(fc.array(part, { maxLength: 200, size: "max" }), cuttings, (parts, lengths) => {
      const text = parts.join("");
      const expected = naiveMatches(entries, text);
      expect(whole(set, text)).toEqual(expected);
      expect(streamed(set, text, lengths)).toEqual(expected);
    });
    fc.assert(property, runs(20));
  });

  test("on literals", () => {
    const word = fc.string({ unit: fc.constantFrom(..."ab中"), minLength: 1, maxLength: 4 });
    const property = fc.property(
      fc.uniqueArray(word, { minLength: 1 }),
      textOf(60),
      cuttings,
      (words, text, lengths) => {
        const set = new LiteralSet(words.map((text, index) => ({ text, index, wholeWord: false })));
        const expected = [];
        for (let end = 1; end <= text.length; end++) {
          const ending = words.filter((each) => text.slice(0, end).endsWith(each));
          const [longest] = ending.sort((a, b) => b.length - a.length);
          if (longest) expected.push({ index: words.indexOf(longest), start: end - longest.length, end });
        }
        expect(matchesOf(set.stream(), [...cut(text, lengths), ""]).sort((a, b) => a.end - b.end)).toEqual(expected);
        expect(set.find(text)).toEqual(expected);
      },
    );
    fc.assert(property, runs(200));
  });
});

test.each([
  ["(\\d+)+#", "7"],
  ["a+b|a", "a"],
  ["(?:aa)+b|a", "a"],
  ["\\d[\\w.-]*@x|\\d", "7-x."],
  ["(?:a|a)*b{30}", "aaaaaaaaaaaabbbbbbbbbbbbbbbbbbbbbbbbb"],
  ["x.*y.*z", "xy"],
])("%s takes steps in proportion to the text", (pattern, unit) => {
  const steps = (set, length) => {
    const step = vi.spyOn(Walker.prototype, "step");
    whole(set, unit.repeat(length / unit.length));
    const count = step.mock.calls.length;
    step.mockRestore();
    return count;
  };
  for (const make of [setOf, builtSetOf])
    expect(steps(make([{ pattern }]), 20_000)).toBeLessThanOrEqual(steps(make([{ pattern }]), 5000) * 4.4);
});

test("a screen clears a false start, unless its states were cut short", () => {
  const text = "a token: none, token=9f";
  const cleared = (maxMoves) => new Screen(buildScreen(parsePattern("token[=:] ?\\d"), maxMoves)).read(text, 0, 20);
  expect(cleared(1000)).toBe(text.lastIndexOf("token"));
  expect(cleared(40)).toBe(text.indexOf("token"));
});

describe("refusals", () => {
  test.each([
    ["(a)\\1", /back-references/],
    ["a(?!bc)", /one character or class/],
    ["\\p{L}+", /not supported/],
    ["\\d*", /empty text/],
    ["(?<value>a)+", /repeated/],
    ["(?:a{100}){100}", /unrolls/],
    ["a{99999999999}", /unrolls/],
    ["(a", /unterminated group at character 2/],
    ["(?i)abc", /without slashes or flags/],
    [`${"(".repeat(1900)}a${")".repeat(1900)}`, /nest/],
  ])("%#", (pattern, reason) => {
    expect(patternProblem(pattern)).toMatch(reason);
  });

  test("words with a long common start are accepted", () => {
    expect(patternProblem(`${"a".repeat(1990)}b|${"a".repeat(1990)}c`)).toBeUndefined();
  });

  test("any string is refused with a reason, or matches as JavaScript does", () => {
    const unit = fc.constantFrom(..."ab1-^$.*+?|()[]{},\\dbwSck0", "(?:", "(?<value>", "(?!", "(?<=", "{2}", "{0}");
    const property = fc.property(fc.string({ unit, maxLength: 9 }), textOf(12), (pattern, text) => {
      if (patternProblem(pattern) !== undefined) return;
      expect(whole(setOf([{ pattern }]), text)).toEqual(naiveMatches([{ pattern }], text));
    });
    fc.assert(property, runs(3000));
  });
});
