import type { Span } from "../../base/text.ts";

/** `getJulianDay`, `julian_day` and `JULIAN_DAY` all hold Julian and day. */
const IDENTIFIER_PART = /[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])/g;
/** Up to this many words are searched for directly, which is quicker than reading every identifier. */
const FEW_WORDS = 24;
/** A person's name is in small letters too in their handle, home folder and email address. */
const OWNER_BEFORE = /(?:[@~]|\/home\/|\/Users\/)$/;
const OWNER_AFTER = /^[\w.+-]*@[a-z]/;

/** An expression made of the words would be compiled for each text, which takes longer than reading it. */
function holdsAny(text: string, lowerCaseWords: readonly string[]): boolean {
  const lower = text.toLowerCase();
  return lowerCaseWords.some((word) => lower.includes(word));
}

/** Those of the lower-case ASCII `words` that the code between the passages uses in its own identifiers. */
export function usedInCode(text: string, passages: readonly Span[], words: ReadonlySet<string>): Set<string> {
  const used = new Set<string>();
  if (words.size === 0) return used;
  const few = words.size <= FEW_WORDS ? [...words] : undefined;
  for (let at = 0; at <= passages.length; at++) {
    const code = text.slice(passages[at - 1]?.end ?? 0, passages[at]?.start);
    if (few && !holdsAny(code, few)) continue;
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
  const joined = (word: string): string[] => [`${word}-`, `${word}_`, `${word}::`];
  if (words.size === 0 || (words.size <= FEW_WORDS && !holdsAny(text, [...words].flatMap(joined)))) return new Set();
  const endings = new Map<string, Set<string>>();
  for (const [, stem, ending] of text.matchAll(/(?<![\w@.-])([A-Za-z]{3,24})(?:-|_|::)([A-Za-z]{2,24})/g)) {
    const word = stem.toLowerCase();
    if (words.has(word)) endings.set(word, (endings.get(word) ?? new Set<string>()).add(ending));
  }
  return new Set([...endings].flatMap(([word, { size }]) => (size >= STEM_OF_MANY ? [word] : [])));
}

const CAPITALISED_ALONE = /\b[A-Z][A-Za-z]+\b(?![@-])/g;

/** How often each of the `words` stands in the text between spaces or punctuation, spelled exactly so. */
export function countAlone(text: string, words: ReadonlySet<string>): Map<string, number> {
  const counts = new Map<string, number>();
  const add = (word: string): unknown => counts.set(word, (counts.get(word) ?? 0) + 1);
  if (words.size > FEW_WORDS) {
    for (const [word] of text.matchAll(CAPITALISED_ALONE)) if (words.has(word)) add(word);
    return counts;
  }
  for (const word of words) {
    for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length))
      if (!/\w/.test(text.charAt(at - 1)) && !/[\w@-]/.test(text.charAt(at + word.length))) add(word);
  }
  return counts;
}
