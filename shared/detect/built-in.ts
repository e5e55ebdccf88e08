import type { CharSet } from "../patterns/char-set.ts";
import { type Pattern, parsePattern } from "../patterns/parse.ts";
import { BUILT_IN_RULES } from "./catalog.ts";
import { ENCODINGS } from "./disguises/encodings.ts";
import { EXTRACTION } from "./disguises/extraction.ts";
import { SPELLINGS } from "./disguises/spellings.ts";

/** The rules and disguises that every tenant has. */
export const ENTRIES = [...BUILT_IN_RULES, ...ENCODINGS, ...SPELLINGS, ...EXTRACTION];

/** A bundler writes the characters beyond ASCII as escapes, in the patterns that stand in code. */
const unescaped = (pattern: string): string =>
  pattern.replace(/\\u([\da-f]{4})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));

/** What each entry's pattern is known by in the tables that the build makes. */
export const patternNames = (): string[] =>
  ENTRIES.map(({ pattern, ignoreCase }) => `${ignoreCase ? "i" : " "}${unescaped(pattern)}`);

const classes = new Map<string, CharSet>();

export const parseEntry = (index: number): Pattern =>
  parsePattern(ENTRIES[index].pattern, ENTRIES[index].ignoreCase, classes);
