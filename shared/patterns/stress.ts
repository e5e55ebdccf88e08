import type { CharSet } from "./char-set.ts";
import { TooMuchWork } from "./meter.ts";
import { compileOwn, type OwnOptions } from "./own-patterns.ts";
import type { Pattern } from "./parse.ts";
import { scramble } from "./spelling.ts";
import type { PatternSource } from "./validate.ts";

/** More than a call may take for each character, since these texts are far worse than a call's. */
export const STRESS_STEPS_PER_CHAR = 200;
const SPARE_STEPS = 2_000_000;
/** Shared among the patterns. It is enough to tell a prefilter that is learning from one that never stops. */
const STRESS_CHARS = 48_000;
const MAX_STRESS_CHARS = 300_000;

type Choose = (count: number) => number;

/** One of a class's ASCII characters if it has any, and a printable one if it can be. */
function charOf(set: CharSet, choose: Choose): string {
  if (set.length === 0) return "";
  let ranges = 1;
  while (set[2 * ranges] < 128) ranges++;
  const at = 2 * (ranges - 1 - choose(ranges));
  const from = set[at] < 48 && set[at + 1] > 48 ? 48 : set[at];
  return String.fromCharCode(from + choose(Math.min(set[at + 1] - from, 64)));
}

/** A short text that matches, if the pattern's lookarounds let it. */
function example(pattern: Pattern, choose: Choose): string {
  switch (pattern.kind) {
    case "char":
      return charOf(pattern.set, choose);
    case "look":
      return "";
    case "sequence":
      return pattern.items.map((item) => example(item, choose)).join("");
    case "choice":
      return example(pattern.items[choose(pattern.items.length)], choose);
    case "value":
      return example(pattern.item, choose);
    case "repeat": {
      const rounds = Math.min(Math.max(pattern.min, 1), pattern.max, 5000);
      let text = "";
      for (let round = 0, added = "?"; round < rounds && added !== ""; round++) {
        added = example(pattern.item, choose);
        text += added;
      }
      return text;
    }
  }
}

/** Starts of matches, one after another and none finished, and then a whole match: `aaaaaa#` for `[a-z]\w{1,99}#`. */
function nearMisses(pattern: Pattern, length: number, choose: Choose, keep: (length: number) => number): string {
  let text = "";
  while (text.length < length) {
    const match = example(pattern, choose);
    text += match.slice(0, Math.max(1, keep(match.length))) || " ";
  }
  return text + example(pattern, choose);
}

/**
 * Runs patterns together on texts made to be the worst for each, and returns the first whose text takes too much work.
 * That tells the author at deploy. A costly text that this does not think of is stopped by the meter, in the call.
 */
export function costlyPattern(sources: readonly PatternSource[], options: OwnOptions): number | undefined {
  const allowance = { stepsPerChar: STRESS_STEPS_PER_CHAR, spareSteps: SPARE_STEPS };
  const { set, patterns, steps } = compileOwn(sources, { ...options, allowance });
  const all = set.select(() => true);
  let seed = 0;
  const random: Choose = (count) => (scramble(++seed) >>> 0) % count;
  const kinds: [Choose, (length: number) => number][] = [
    [() => 0, (length) => length - 1],
    [() => 0, (length) => length >> 1],
    [random, (length) => length - 1],
  ];
  let chars = 0;
  for (const index of [...patterns.keys()].sort((a, b) => steps[b] - steps[a])) {
    if (chars > MAX_STRESS_CHARS) break;
    for (const [choose, keep] of kinds) {
      const text = nearMisses(patterns[index], Math.max(steps[index], STRESS_CHARS / patterns.length), choose, keep);
      chars += text.length;
      try {
        set.find(text, all);
      } catch (error) {
        if (error instanceof TooMuchWork) return index;
        throw error;
      }
    }
  }
  return undefined;
}
