import { PatternError, parsePattern } from "./parse.ts";
import { compile } from "./program.ts";

/** The work for one character of text is at most the size of the unrolled pattern. */
export const MAX_PATTERN_STEPS = 5000;

/** Why a tenant's pattern is refused, with the fix. */
export function patternProblem(pattern: string, maxSteps = MAX_PATTERN_STEPS): string | undefined {
  try {
    compile([parsePattern(pattern)], maxSteps);
    return undefined;
  } catch (error) {
    if (error instanceof PatternError) return error.message;
    throw error;
  }
}
