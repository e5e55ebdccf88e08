import { type Pattern, PatternError, parsePattern } from "./parse.ts";
import { compile } from "./program.ts";

/** The work for one character of text is at most the size of the unrolled pattern. */
const MAX_PATTERN_STEPS = 5000;

/** Of all a policy's rules together, and again of its allow entries. They bound the time to load it. */
const MAX_TOTAL_STEPS = 100_000;
const MAX_TOTAL_CHARS = 200_000;

export interface PatternSource {
  pattern: string;
  ignoreCase?: boolean;
}

export interface CheckedPatterns {
  patterns: Pattern[];
  /** Each pattern's size with its counts unrolled. */
  steps: number[];
  /** By index, why a pattern is refused, with the fix. */
  problems: Map<number, string>;
  /** Why they are refused as a whole. The check stops there. */
  excess?: string;
}

export function checkPatterns(sources: readonly PatternSource[]): CheckedPatterns {
  const checked: CheckedPatterns = { patterns: [], steps: [], problems: new Map() };
  if (sources.reduce((sum, { pattern }) => sum + pattern.length, 0) > MAX_TOTAL_CHARS) {
    return { ...checked, excess: `have over ${MAX_TOTAL_CHARS} characters in all; move fixed words to a word list` };
  }
  let total = 0;
  for (const [index, source] of sources.entries()) {
    try {
      checked.patterns[index] = parsePattern(source.pattern, source.ignoreCase);
      checked.steps[index] = compile([checked.patterns[index]], MAX_PATTERN_STEPS).op.length;
      total += checked.steps[index];
    } catch (error) {
      if (!(error instanceof PatternError)) throw error;
      checked.problems.set(index, error.message);
      if (checked.patterns[index]) total += MAX_PATTERN_STEPS;
    }
    if (total > MAX_TOTAL_STEPS) {
      const fix = "lower their counts, use + for a large one, or move fixed words to a word list";
      return { ...checked, excess: `unroll to over ${MAX_TOTAL_STEPS} steps in all; ${fix}` };
    }
  }
  return checked;
}
