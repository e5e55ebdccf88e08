import type { Span } from "../../base/text.ts";

/** `getJulianDay`, `julian_day` and `JULIAN_DAY` all hold Julian and day. */
const IDENTIFIER_PART = /[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])/g;
/** Up to this many words are searched for directly, which is quicker than reading every identifier. */
const FEW_WORDS = 24;

/** Those of the lower-case ASCII `words` that the code between the passages uses in its own identifiers. */
export function usedInCode(text: string, passages: readonly Span[], words: ReadonlySet<string>): Set<string> {
  const used = new Set<string>();
  if (words.size === 0) return used;
  const mayHold = words.size <= FEW_WORDS ? new RegExp([...words].join("|"), "i") : /./;
  for (let at = 0; at <= passages.length; at++) {
    const code = text.slice(passages[at - 1]?.end ?? 0, passages[at]?.start);
    if (!mayHold.test(code)) continue;
    for (const part of code.match(IDENTIFIER_PART) ?? [])
      if (words.has(part.toLowerCase())) used.add(part.toLowerCase());
  }
  return used;
}
