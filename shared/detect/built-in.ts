import { createHash } from "node:crypto";
import type { CharSet } from "../patterns/char-set.ts";
import { type Prepared, prepare } from "../patterns/packed.ts";
import { parsePattern } from "../patterns/parse.ts";
import { BUILT_IN_RULES } from "./catalog.ts";
import { ENCODINGS } from "./disguises/encodings.ts";
import { EXTRACTION } from "./disguises/extraction.ts";
import { SPELLINGS } from "./disguises/spellings.ts";

/** The rules and disguises that every tenant has. */
export const ENTRIES = [...BUILT_IN_RULES, ...ENCODINGS, ...SPELLINGS, ...EXTRACTION];

/** A bundler writes what is beyond ASCII as escapes, so both are left out of the patterns that stand in code. */
const IN_CODE = ENTRIES.slice(BUILT_IN_RULES.length).map(({ pattern }) =>
  pattern.replace(/\\u[\da-f]{4}|[^ -~]/gi, ""),
);

/** Tells whether what the build has prepared is still of these patterns. */
export const FINGERPRINT = createHash("sha256")
  .update(JSON.stringify([BUILT_IN_RULES.map(({ pattern, ignoreCase }) => [pattern, ignoreCase]), IN_CODE]))
  .digest("hex");

export function prepareEntries(): Prepared {
  const classes = new Map<string, CharSet>();
  return prepare(ENTRIES.map(({ pattern, ignoreCase }) => parsePattern(pattern, ignoreCase, classes)));
}
