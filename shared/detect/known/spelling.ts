import { HASH_SEED, hashStep } from "../../base/hash-table.ts";
import type { Alias, Strictness } from "./alias.ts";
import { VISIBLE } from "./parts.ts";
import { plainOf, UnitReader } from "./units.ts";

/** What is kept of an alias beside its hashes. Many aliases share one. */
export interface AliasTraits extends Omit<Alias, "text"> {
  /** The punctuation before its first letter or digit, and after its last. */
  lead: string;
  trail: string;
  /** Whether it has these inside. Without them, a text that has them is another thing. */
  hasSpace: boolean;
  hasComma: boolean;
}

export const STRICTNESSES: readonly Strictness[] = ["letters", "caseless", "exact"];

const IS_VISIBLE = new Set([...VISIBLE].map((char) => char.charCodeAt(0)));
const SPACE = /\s/;
const COMMA = /[,，]/;
const reader = new UnitReader();

/**
 * The hash of a stretch that starts and ends with a letter or digit. Quotes and backslashes never count, so that a value
 * is the same however a program has escaped it.
 */
export function hashSpelling(text: string, start: number, end: number, strictness: Strictness): number {
  let hash = hashStep(HASH_SEED, strictness.length);
  for (reader.at = start; reader.at < end; ) {
    const code = reader.read(text);
    const plain = plainOf(code);
    if (plain !== 0) hash = hashStep(hash, strictness === "exact" ? code : plain);
    else if (strictness !== "letters" && !IS_VISIBLE.has(code)) hash = hashStep(hash, code);
  }
  return hash;
}

/** The alias's letters and digits reach from `start` to `end`. */
export function shapeOf(
  { text, type, rule, strictness, reach, startsHandle }: Alias,
  start: number,
  end: number,
): AliasTraits {
  const inside = strictness === "letters" ? text.slice(start, end) : "";
  const hasSpace = SPACE.test(inside);
  const hasComma = COMMA.test(inside);
  return {
    type,
    rule,
    strictness,
    reach,
    startsHandle,
    lead: text.slice(0, start),
    trail: text.slice(end),
    hasSpace,
    hasComma,
  };
}

export const groupOfShape = ({ lead, rule, trail }: AliasTraits): string => lead + rule + trail;

/** For shapes of one group. */
export const areSameShape = (a: AliasTraits, b: AliasTraits): boolean =>
  a.type === b.type &&
  a.strictness === b.strictness &&
  a.reach === b.reach &&
  a.startsHandle === b.startsHandle &&
  a.hasSpace === b.hasSpace &&
  a.hasComma === b.hasComma;
