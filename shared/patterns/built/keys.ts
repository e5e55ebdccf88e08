import { type CharSet, has, union } from "../char-set.ts";
import type { Pattern } from "../parse.ts";
import { symbolsOf } from "./key-symbols.ts";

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
/** A pattern whose best keys cost more than this is left to the gate. */
const MAX_COST = 2.8e-2;
/** A key far into a pattern costs more, since checking it means going back. */
const COST_PER_CHAR_BEFORE = 0.02;
const FAR_CHARS = 100;
const PROSE = Array.from("t .\n", (char) => char.charCodeAt(0));
const OPTIONAL_ROUNDS = 2;
/** Digits come in runs, so they alone make no key. */
const DIGIT_AFTER_DIGIT = 0.9;
const DIGIT_AFTER_OTHER = 0.2;

/** How far a match can start before a hit's end: `longest` characters of any kind, after `reach` of those in `before`. */
export interface WayBack {
  before: CharSet;
  reach: number;
  longest: number;
}

/** Short strings of which every match holds one. */
export interface Keys extends WayBack {
  keys: number[][];
}

/** The ways in which a match can go on from some place: one of `symbols` and then `next[0]`, or else any of `next`. */
interface Continuation {
  symbols: number[] | undefined;
  next: Continuation[];
  estimates: number[];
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

const NO_PATTERNS: Pattern[] = [];
const ANYTHING: Continuation = { symbols: undefined, next: [], estimates: new Array(ESTIMATES_PER_PLACE).fill(1) };
const NO_KEYS: KeyChoice = { cost: Number.POSITIVE_INFINITY, places: [], before: NO_PATTERNS, reach: 0 };

function either(next: Continuation[]): Continuation {
  if (next.includes(ANYTHING)) return ANYTHING;
  const estimates = ANYTHING.estimates.map((_, at) => {
    const sum = next.reduce((total, each) => total + each.estimates[at], 0);
    return at <= COUNT ? Math.min(sum, 1) : sum;
  });
  return { symbols: undefined, next, estimates };
}

function character(set: CharSet, then: Continuation): Analysis {
  const { list, chance, hasDigit } = symbolsOf(set);
  if (!list) return { continuation: ANYTHING, chosen: NO_KEYS };
  const estimates = [...ANYTHING.estimates];
  const continuation = { symbols: list, next: [then], estimates };
  let cost = Number.POSITIVE_INFINITY;
  let best = 0;
  for (let length = 1; length <= MAX_KEY_CHARS; length++) {
    const viaOther = chance * then.estimates[AFTER_OTHER + length - 1];
    const viaDigit = hasDigit ? then.estimates[AFTER_DIGIT + length - 1] : 0;
    estimates[AFTER_DIGIT + length] = Math.min(viaOther + DIGIT_AFTER_DIGIT * viaDigit, 1);
    estimates[AFTER_OTHER + length] = Math.min(viaOther + DIGIT_AFTER_OTHER * viaDigit, 1);
    estimates[COUNT + length] = list.length * then.estimates[COUNT + length - 1];
    const costHere = estimates[AFTER_DIGIT + length] + KEY_COST * estimates[COUNT + length] * length;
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
  const passed = union([...new Set(before.flatMap(setsIn))]);
  const goesBackOverAnything = reach > FAR_CHARS && PROSE.every((unit) => has(passed, unit));
  if (cost > MAX_COST || goesBackOverAnything) return undefined;
  const keys: number[][] = [];
  for (const { continuation, length } of places) listKeys(continuation, length, [], keys);
  return { keys, before: passed, reach, longest: keys.reduce((most, key) => Math.max(most, key.length), 0) };
}

/** The way back from anywhere in a match, or from the character after it. */
export const wholeWayBack = (pattern: Pattern): WayBack => ({
  before: union([...new Set(setsIn(pattern))]),
  reach: maxLength(pattern),
  longest: 1,
});
