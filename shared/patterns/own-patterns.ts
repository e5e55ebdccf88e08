import { Refusal } from "../base/refusal.ts";
import type { CharSet } from "./char-set.ts";
import { Meter, type StepAllowance } from "./meter.ts";
import type { Pattern } from "./parse.ts";
import { PatternSet } from "./pattern-set.ts";
import { NODE_BYTES } from "./program.ts";
import { checkPatterns, type PatternSource } from "./validate.ts";

const CACHE_BYTES = 1_000_000;
/** What V8 takes for a part of a parsed pattern, for an array besides its items, and for a program's empty tables. */
const PART_BYTES = 64;
const ARRAY_BYTES = 48;
const PROGRAM_BYTES = 2400;

export const CHEAPER_PATTERNS =
  "begin each pattern with fixed text or \\b, use + for a large count, and merge patterns that match the same text";

/** Characters of ASCII are shared by all patterns, and a class by all its uses in one. */
function bytesOf(pattern: Pattern, counted: Set<CharSet>): number {
  if ("items" in pattern) {
    return pattern.items.reduce((sum, item) => sum + 8 + bytesOf(item, counted), PART_BYTES + ARRAY_BYTES);
  }
  if ("item" in pattern) return PART_BYTES + 16 + bytesOf(pattern.item, counted);
  if (pattern.kind === "char" && pattern.letter !== undefined) return 0;
  if (counted.has(pattern.set)) return PART_BYTES;
  counted.add(pattern.set);
  // An array that was grown has up to half as much room again, and sixteen places more.
  return PART_BYTES + ARRAY_BYTES + 128 + 12 * pattern.set.length;
}

export interface OwnPatterns {
  set: PatternSet;
  /** As they are searched for, each with its unrolled size. */
  patterns: readonly Pattern[];
  steps: readonly number[];
  /** The most that the set ever keeps alive. */
  bytes: number;
}

export interface OwnOptions {
  /** What a refusal calls them: `rules`. */
  subject: string;
  adapt?(pattern: Pattern): Pattern;
  matchSteps?(index: number): number;
  allowance?: StepAllowance;
}

/** Compiles what a tenant wrote, with its work and memory bounded. */
export function compileOwn(sources: readonly PatternSource[], options: OwnOptions): OwnPatterns {
  const { subject, adapt, matchSteps, allowance } = options;
  const { patterns: parsed, steps, problems, excess } = checkPatterns(sources);
  const [problem] = problems.values();
  if (excess ?? problem) {
    const cause = excess ?? `have a pattern that is refused: ${problem}`;
    throw new Refusal("misconfigured", `The policy's ${subject} ${cause}. Deploy it again with that change.`);
  }
  const patterns = adapt ? parsed.map(adapt) : parsed;
  const meter = new Meter(subject, `make them cheaper: ${CHEAPER_PATTERNS}`, allowance);
  const set = new PatternSet(patterns, { cacheBytes: CACHE_BYTES, meter, matchSteps });
  const counted = new Set<CharSet>();
  const bytes = patterns.reduce(
    (sum, pattern, index) => sum + bytesOf(pattern, counted) + PROGRAM_BYTES + steps[index] * (NODE_BYTES + 4),
    set.prefilterBytes,
  );
  return { set, patterns, steps, bytes };
}
