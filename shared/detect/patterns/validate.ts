import { minLength, PatternError, parsePattern } from "./parse.ts";

/** Why a pattern is refused, with the fix. */
export function patternProblem(pattern: string): string | undefined {
  try {
    if (minLength(parsePattern(pattern)) === 0) return "it matches empty text; require a character, with + for *";
    return undefined;
  } catch (error) {
    if (error instanceof PatternError) return error.message;
    throw error;
  }
}
