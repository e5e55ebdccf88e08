import { type CharSet, has, union } from "./char-set.ts";
import { symbolsOf } from "./key-symbols.ts";
import type { Pattern } from "./parse.ts";

const MAX_KEY_CHARS = 10;
/** What one more key costs in table space, as a chance of a false hit at a character. */
const KEY_COST = 4e-7;
/** A pattern whose best keys cost more than this is left to the prefilter. */
const MAX_COST = 1.5e-2;
/** A key far into a pattern costs more, since checking it means going back. */
const COST_PER_CHAR_BEFORE = 0.02;
const FAR_CHARS = 100;
const PROSE = Array.from("t .\n", (char) => char.charCodeAt(0));
const OPTIONAL_ROUNDS = 2;
/** Digits come in runs, so they alone make no key. */
const DIGIT_AFTER_DIGIT = 0.9;
const DIGIT_AFTER_OTHER = 0.2;

/** Short strings of which every match holds one, and what can stand between the match's start and that key. */
export interface Keys {
  keys: number[][];
  before: CharSet;
  reach: number;
  longest: number;
}

/** The ways in which a match can go on from some point: one of `symbols` and then `next[0]`, or else any of `next`. */
interface Onward {
  symbols: number[] | undefined;
  next: Onward[];
  /** By length: the chance that text fits the keys that start here, after a digit or not, and how many they are. */
  afterDigit: number[];
  afterOther: number[];
  count: number[];
}

/** Points of which every path through a part of a pattern passes one. */
interface Cut {
  cost: number;
  points: { onward: Onward; length: number }[];
  before: Pattern[];
  reach: number;
}

const ONES: number[] = new Array(MAX_KEY_CHARS + 1).fill(1);
const ANYTHING: Onward = { symbols: undefined, next: [], afterDigit: ONES, afterOther: ONES, count: ONES };
const NO_CUT: Cut = { cost: Number.POSITIVE_INFINITY, points: [], before: [], reach: 0 };

const blank = (symbols: number[] | undefined, next: Onward[]): Onward => ({
  symbols,
  next,
  afterDigit: ONES.slice(),
  afterOther: ONES.slice(),
  count: ONES.slice(),
});

function either(next: Onward[]): Onward {
  if (next.includes(ANYTHING)) return ANYTHING;
  const onward = blank(undefined, next);
  for (let length = 1; length <= MAX_KEY_CHARS; length++) {
    let afterDigit = 0;
    let afterOther = 0;
    let count = 0;
    for (const each of next) {
      afterDigit += each.afterDigit[length];
      afterOther += each.afterOther[length];
      count += each.count[length];
    }
    onward.afterDigit[length] = Math.min(afterDigit, 1);
    onward.afterOther[length] = Math.min(afterOther, 1);
    onward.count[length] = count;
  }
  return onward;
}

function character(set: CharSet, then: Onward): [Onward, Cut] {
  const symbols = symbolsOf(set);
  if (!symbols.list) return [ANYTHING, NO_CUT];
  const onward = blank(symbols.list, [then]);
  let cost = Number.POSITIVE_INFINITY;
  let best = 0;
  for (let length = 1; length <= MAX_KEY_CHARS; length++) {
    const viaOther = symbols.chance * then.afterOther[length - 1];
    const viaDigit = symbols.hasDigit ? then.afterDigit[length - 1] : 0;
    onward.afterDigit[length] = Math.min(viaOther + DIGIT_AFTER_DIGIT * viaDigit, 1);
    onward.afterOther[length] = Math.min(viaOther + DIGIT_AFTER_OTHER * viaDigit, 1);
    onward.count[length] = symbols.list.length * then.count[length - 1];
    const costHere = onward.afterDigit[length] + KEY_COST * onward.count[length] * length;
    if (costHere < cost) {
      cost = costHere;
      best = length;
    }
  }
  return [onward, { cost, points: [{ onward, length: best }], before: [], reach: 0 }];
}

function maxLength(pattern: Pattern): number {
  if (pattern.kind === "char" || pattern.kind === "look") return Number(pattern.kind === "char");
  if (pattern.kind === "choice") return Math.max(...pattern.items.map(maxLength));
  if (pattern.kind === "sequence") return pattern.items.reduce((sum, item) => sum + maxLength(item), 0);
  return maxLength(pattern.item) * (pattern.kind === "repeat" ? pattern.max : 1) || 0;
}

function sequence(items: Pattern[], then: Onward): [Onward, Cut] {
  let onward = then;
  const cuts: Cut[] = [];
  for (let at = items.length - 1; at >= 0; at--) [onward, cuts[items.length - 1 - at]] = survey(items[at], onward);
  let best = { at: -1, cut: NO_CUT, reach: 0, score: Number.POSITIVE_INFINITY };
  let passed = 0;
  cuts.reverse().forEach((cut, at) => {
    const reach = passed + cut.reach;
    const score = cut.cost * (1 + COST_PER_CHAR_BEFORE * Math.min(reach, FAR_CHARS));
    if (score < best.score) best = { at, cut, reach, score };
    passed += maxLength(items[at]);
  });
  if (best.at <= 0) return [onward, best.cut];
  return [onward, { ...best.cut, before: [...items.slice(0, best.at), ...best.cut.before], reach: best.reach }];
}

/** Unrolls a repeat as far as a key can see. Only its first round can be cut. */
function repeat({ item, min, max }: Pattern & { kind: "repeat" }, then: Onward): [Onward, Cut] {
  const rounds = Math.min(max, min + OPTIONAL_ROUNDS, item.kind === "char" ? MAX_KEY_CHARS : OPTIONAL_ROUNDS);
  let onward = rounds === max ? then : ANYTHING;
  let cut = NO_CUT;
  for (let round = rounds; round > 0; round--) {
    [onward, cut] = survey(item, onward);
    if (round > min) onward = either([onward, then]);
  }
  return [onward, min > 0 ? cut : NO_CUT];
}

function survey(pattern: Pattern, then: Onward): [Onward, Cut] {
  switch (pattern.kind) {
    case "char":
      return character(pattern.set, then);
    case "look":
      return [then, NO_CUT];
    case "sequence":
      return sequence(pattern.items, then);
    case "repeat":
      return repeat(pattern, then);
    case "value":
      return survey(pattern.item, then);
    case "choice": {
      const surveys = pattern.items.map((item) => survey(item, then));
      const cut: Cut = { cost: 0, points: [], before: [], reach: 0 };
      for (const [, each] of surveys) {
        cut.cost += each.cost;
        cut.points.push(...each.points);
        cut.before.push(...each.before);
        cut.reach = Math.max(cut.reach, each.reach);
      }
      return [either(surveys.map(([onward]) => onward)), cut];
    }
  }
}

function listKeys({ symbols, next }: Onward, length: number, key: number[], keys: number[][]): void {
  if (key.length === length || next.length === 0) keys.push(key);
  else if (symbols) for (const symbol of symbols) listKeys(next[0], length, [...key, symbol], keys);
  else for (const each of next) listKeys(each, length, key, keys);
}

function setsIn(pattern: Pattern): CharSet[] {
  if (pattern.kind === "char" || pattern.kind === "look") return pattern.kind === "char" ? [pattern.set] : [];
  return "items" in pattern ? pattern.items.flatMap(setsIn) : setsIn(pattern.item);
}

/** The rarest keys of a pattern, if it has rare ones: `ghp_` for a token, `@` and a letter for an email address. */
export function keysOf(pattern: Pattern): Keys | undefined {
  const [, { cost, points, before, reach }] = survey(pattern, ANYTHING);
  const passed = union(before.flatMap(setsIn));
  const goesBackOverAnything = reach > FAR_CHARS && PROSE.every((unit) => has(passed, unit));
  if (cost > MAX_COST || goesBackOverAnything) return undefined;
  const keys: number[][] = [];
  for (const { onward, length } of points) listKeys(onward, length, [], keys);
  return { keys, before: passed, reach, longest: keys.reduce((most, key) => Math.max(most, key.length), 0) };
}
