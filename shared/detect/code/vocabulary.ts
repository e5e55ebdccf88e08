import type { Span } from "../../base/text.ts";

/** `getJulianDay`, `julian_day` and `JULIAN_DAY` all hold Julian and day. */
const IDENTIFIER_PART = /[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])/g;
/** Up to this many words are searched for directly, which is quicker than reading every identifier. */
const FEW_WORDS = 24;
/** A person's name is in small letters too in their handle, home folder and email address. */
const OWNER_BEFORE = /(?:[@~]|\/home\/|\/Users\/)$/;
const OWNER_AFTER = /^[\w.+-]*@[a-z]/;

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

/** Those of the lower-case ASCII `words` that the text has in small letters, or joined into an identifier or a path. */
export function usedAsTerms(text: string, words: ReadonlySet<string>): Set<string> {
  const used = new Set<string>();
  if (words.size === 0) return used;
  const parts = words.size <= FEW_WORDS ? new RegExp(`(?:${[...words].join("|")})(?![a-z])`, "gi") : IDENTIFIER_PART;
  for (const { 0: part, index } of text.matchAll(parts)) {
    const word = part.toLowerCase();
    if (!words.has(word) || used.has(word)) continue;
    const [before, after] = [text.slice(Math.max(0, index - 8), index), text.slice(index + part.length, index + 40)];
    if (OWNER_BEFORE.test(before) || OWNER_AFTER.test(after) || (part === word && /[A-Za-z]$/.test(before))) continue;
    if (part === word || /(?:[\w/]|::)$/.test(before) || /^(?:\w|::)/.test(after)) used.add(word);
  }
  return used;
}

const STEM_OF_MANY = 5;

/** Those of the `words` that many different identifiers begin with, as they do with their project's name. */
export function usedAsPrefixes(text: string, words: ReadonlySet<string>): Set<string> {
  if (words.size === 0) return new Set();
  const endings = new Map<string, Set<string>>();
  for (const [, stem, ending] of text.matchAll(/(?<![\w@.-])([A-Za-z]{3,24})(?:-|_|::)([A-Za-z]{2,24})/g)) {
    const word = stem.toLowerCase();
    if (words.has(word)) endings.set(word, (endings.get(word) ?? new Set<string>()).add(ending));
  }
  return new Set([...endings].flatMap(([word, { size }]) => (size >= STEM_OF_MANY ? [word] : [])));
}

/** How often each of the `words` stands in the text between spaces or punctuation, spelled exactly so. */
export function countAlone(text: string, words: ReadonlySet<string>): Map<string, number> {
  const counts = new Map<string, number>();
  if (words.size === 0) return counts;
  const source = words.size <= FEW_WORDS ? [...words].join("|") : "[A-Z][A-Za-z]+";
  for (const [word] of text.matchAll(new RegExp(String.raw`\b(?:${source})\b(?![@-])`, "g")))
    if (words.has(word)) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}
