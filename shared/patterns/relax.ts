import { has } from "./char-set.ts";
import type { Pattern } from "./parse.ts";

/** Counting digits and capitals is cheap, since ordinary text has few; counting ordinary letters is not. */
const EXACT_RARE_COUNT = 20;
const EXACT_COMMON_COUNT = 3;
const KEPT_COMMON_MINIMUM = 8;
const KEPT_RARE_MINIMUM = 4;
const COMMON_LETTER = "t".charCodeAt(0);
const COMMON_HANZI = "的".charCodeAt(0);

function takesProse(pattern: Pattern): boolean {
  if (pattern.kind === "char") return has(pattern.set, COMMON_LETTER) || has(pattern.set, COMMON_HANZI);
  if (pattern.kind === "look") return false;
  return "items" in pattern ? pattern.items.some(takesProse) : takesProse(pattern.item);
}

/**
 * A pattern that matches all that the given one does, and more: `\w{20,64}` becomes `\w{8,}`.
 * Every count that the prefilter keeps multiplies its states.
 */
export function relax(pattern: Pattern): Pattern {
  if (pattern.kind === "char" || pattern.kind === "look") return pattern;
  if ("items" in pattern) return { kind: pattern.kind, items: pattern.items.map(relax) };
  const item = relax(pattern.item);
  if (pattern.kind === "value") return { ...pattern, item };
  const common = takesProse(item);
  if (pattern.max <= (common ? EXACT_COMMON_COUNT : EXACT_RARE_COUNT)) return { ...pattern, item };
  const min = Math.min(pattern.min, common ? KEPT_COMMON_MINIMUM : KEPT_RARE_MINIMUM);
  return { ...pattern, item, min, max: Number.POSITIVE_INFINITY };
}
