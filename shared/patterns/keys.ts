import { type CharSet, has, union } from "./char-set.ts";
import { doubled } from "./doubled.ts";
import { symbolsOf } from "./key-symbols.ts";
import type { Pattern } from "./parse.ts";

/*
 * Chooses a pattern's keys: short strings of which every match holds one.
 *
 * The naive way runs every pattern at every character. But each match of `\w{3}(?:_live|_test)_\d+` holds `_live_` or
 * `_test_`, and ordinary text holds neither, so the pattern need only run where one of them turns up.
 *
 * Any place in a pattern could give keys: `\w\w` would be a thousand keys that turn up everywhere, `_l` and `_t` two
 * that turn up often. So the pattern is read backwards, and for each place and key length two things are worked out:
 * how many keys start there, and how likely text is to hold one by chance. Together they are the place's cost. A
 * sequence takes its cheapest part. A choice needs keys from all its alternatives, and costs their sum.
 *
 * What comes before the keys is noted too, here up to three word characters. That is how far a search goes back.
 */

const MAX_KEY_CHARS = 10;
/** What one more key costs in table space, as a chance of a false hit at a character. */
const KEY_COST = 1.5e-6;
/** A pattern whose best keys cost more than this is left to the prefilter. */
const MAX_COST = 2.5e-2;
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

/** The ways in which a match can go on from some place: one of `symbols` and then `next[0]`, or else any of `next`. */
interface Continuation {
  symbols: number[] | undefined;
  next: Continuation[];
  /** Where its estimates are in `estimates`. */
  at: number;
}

/** Places of which every path through a part of a pattern passes one. */
interface KeyChoice {
  cost: number;
  places: { continuation: Continuation; length: number }[];
  before: Pattern[];
  reach: number;
}

interface Analysis {
  continuation: Continuation;
  chosen: KeyChoice;
}

/** By length: the chance that text fits the keys that start at a place, after a digit or not, and how many they are. */
const AFTER_DIGIT = 0;
const AFTER_OTHER = MAX_KEY_CHARS + 1;
const COUNT = 2 * AFTER_OTHER;
const ESTIMATES_PER_PLACE = 3 * AFTER_OTHER;
/** One table for all the places of a pattern: arrays of their own would make up much of a Worker's start. */
const USUAL_ESTIMATES = new Float64Array(512 * ESTIMATES_PER_PLACE).fill(1, 0, ESTIMATES_PER_PLACE);
let estimates = USUAL_ESTIMATES;
let estimateCount = ESTIMATES_PER_PLACE;

const NO_PATTERNS: Pattern[] = [];
const ANYTHING: Continuation = { symbols: undefined, next: [], at: 0 };
const NO_KEYS: KeyChoice = { cost: Number.POSITIVE_INFINITY, places: [], before: NO_PATTERNS, reach: 0 };

function newContinuation(symbols: number[] | undefined, next: Continuation[]): Continuation {
  if (estimateCount === estimates.length) estimates = doubled(estimates);
  const at = estimateCount;
  estimateCount += ESTIMATES_PER_PLACE;
  estimates[at + AFTER_DIGIT] = estimates[at + AFTER_OTHER] = estimates[at + COUNT] = 1;
  return { symbols, next, at };
}

function either(next: Continuation[]): Continuation {
  if (next.includes(ANYTHING)) return ANYTHING;
  const continuation = newContinuation(undefined, next);
  const table = estimates;
  for (let length = 1; length <= MAX_KEY_CHARS; length++) {
    let afterDigit = 0;
    let afterOther = 0;
    let count = 0;
    for (let each = 0; each < next.length; each++) {
      const from = next[each].at + length;
      afterDigit += table[from + AFTER_DIGIT];
      afterOther += table[from + AFTER_OTHER];
      count += table[from + COUNT];
    }
    const to = continuation.at + length;
    table[to + AFTER_DIGIT] = Math.min(afterDigit, 1);
    table[to + AFTER_OTHER] = Math.min(afterOther, 1);
    table[to + COUNT] = count;
  }
  return continuation;
}

function character(set: CharSet, then: Continuation): Analysis {
  const { list, chance, hasDigit } = symbolsOf(set);
  if (!list) return { continuation: ANYTHING, chosen: NO_KEYS };
  const continuation = newContinuation(list, [then]);
  const table = estimates;
  let cost = Number.POSITIVE_INFINITY;
  let best = 0;
  for (let length = 1; length <= MAX_KEY_CHARS; length++) {
    const from = then.at + length - 1;
    const to = continuation.at + length;
    const viaOther = chance * table[from + AFTER_OTHER];
    const viaDigit = hasDigit ? table[from + AFTER_DIGIT] : 0;
    table[to + AFTER_DIGIT] = Math.min(viaOther + DIGIT_AFTER_DIGIT * viaDigit, 1);
    table[to + AFTER_OTHER] = Math.min(viaOther + DIGIT_AFTER_OTHER * viaDigit, 1);
    table[to + COUNT] = list.length * table[from + COUNT];
    const costHere = table[to + AFTER_DIGIT] + KEY_COST * table[to + COUNT] * length;
    if (costHere < cost) {
      cost = costHere;
      best = length;
    }
  }
  return { continuation, chosen: { cost, places: [{ continuation, length: best }], before: NO_PATTERNS, reach: 0 } };
}

function maxLength(pattern: Pattern): number {
  if (pattern.kind === "char" || pattern.kind === "look") return Number(pattern.kind === "char");
  if (pattern.kind === "choice") return Math.max(...pattern.items.map(maxLength));
  if (pattern.kind === "sequence") return pattern.items.reduce((sum, item) => sum + maxLength(item), 0);
  return maxLength(pattern.item) * (pattern.kind === "repeat" ? pattern.max : 1) || 0;
}

function sequence(items: Pattern[], then: Continuation): Analysis {
  let continuation = then;
  const choices: KeyChoice[] = [];
  for (let at = items.length - 1; at >= 0; at--) {
    const found = analyze(items[at], continuation);
    continuation = found.continuation;
    choices.push(found.chosen);
  }
  let best = { at: -1, chosen: NO_KEYS, reach: 0, score: Number.POSITIVE_INFINITY };
  for (let at = 0, passed = 0; at < items.length; passed += maxLength(items[at++])) {
    const chosen = choices[items.length - 1 - at];
    const reach = passed + chosen.reach;
    const score = chosen.cost * (1 + COST_PER_CHAR_BEFORE * Math.min(reach, FAR_CHARS));
    if (score < best.score) best = { at, chosen, reach, score };
  }
  const { at, chosen, reach } = best;
  if (at <= 0) return { continuation, chosen };
  return {
    continuation,
    chosen: { cost: chosen.cost, places: chosen.places, before: items.slice(0, at).concat(chosen.before), reach },
  };
}

/** Unrolls a repeat as far as a key can see. Keys start only in its first round. */
function repeat({ item, min, max }: Pattern & { kind: "repeat" }, then: Continuation): Analysis {
  const rounds = Math.min(max, min + OPTIONAL_ROUNDS, item.kind === "char" ? MAX_KEY_CHARS : OPTIONAL_ROUNDS);
  let continuation = rounds === max ? then : ANYTHING;
  let chosen = NO_KEYS;
  for (let round = rounds; round > 0; round--) {
    ({ continuation, chosen } = analyze(item, continuation));
    if (round > min) continuation = either([continuation, then]);
  }
  return { continuation, chosen: min > 0 ? chosen : NO_KEYS };
}

function choice(items: Pattern[], then: Continuation): Analysis {
  const chosen: KeyChoice = { cost: 0, places: [], before: [], reach: 0 };
  const next = items.map((item) => {
    const { continuation, chosen: each } = analyze(item, then);
    chosen.cost += each.cost;
    chosen.places.push(...each.places);
    chosen.before.push(...each.before);
    chosen.reach = Math.max(chosen.reach, each.reach);
    return continuation;
  });
  return { continuation: either(next), chosen };
}

function analyze(pattern: Pattern, then: Continuation): Analysis {
  switch (pattern.kind) {
    case "char":
      return character(pattern.set, then);
    case "look":
      return { continuation: then, chosen: NO_KEYS };
    case "sequence":
      return sequence(pattern.items, then);
    case "repeat":
      return repeat(pattern, then);
    case "value":
      return analyze(pattern.item, then);
    case "choice":
      return choice(pattern.items, then);
  }
}

function listKeys({ symbols, next }: Continuation, length: number, key: number[], keys: number[][]): void {
  if (key.length === length || next.length === 0) keys.push(key.slice());
  else if (symbols) {
    for (const symbol of symbols) {
      key.push(symbol);
      listKeys(next[0], length, key, keys);
      key.pop();
    }
  } else for (const each of next) listKeys(each, length, key, keys);
}

function setsIn(pattern: Pattern): CharSet[] {
  if (pattern.kind === "char" || pattern.kind === "look") return pattern.kind === "char" ? [pattern.set] : [];
  return "items" in pattern ? pattern.items.flatMap(setsIn) : setsIn(pattern.item);
}

/** The rarest keys of a pattern, if it has rare ones: `ghp_` for a token, `@` and a letter for an email address. */
export function keysOf(pattern: Pattern): Keys | undefined {
  const { cost, places, before, reach } = analyze(pattern, ANYTHING).chosen;
  estimates = USUAL_ESTIMATES;
  estimateCount = ESTIMATES_PER_PLACE;
  const passed = union([...new Set(before.flatMap(setsIn))]);
  const goesBackOverAnything = reach > FAR_CHARS && PROSE.every((unit) => has(passed, unit));
  if (cost > MAX_COST || goesBackOverAnything) return undefined;
  const keys: number[][] = [];
  for (const { continuation, length } of places) listKeys(continuation, length, [], keys);
  return { keys, before: passed, reach, longest: keys.reduce((most, key) => Math.max(most, key.length), 0) };
}
