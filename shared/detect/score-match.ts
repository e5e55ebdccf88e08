import type { Span } from "../base/text.ts";
import { CHECKS, PARTS } from "./catalog.ts";
import { CHECKSUMS } from "./identifiers/checksums.ts";
import type { Rule } from "./rule-schema.ts";
import type { Finding, Place } from "./types.ts";

/** How far before a value its context words are looked for. */
export const CONTEXT_CHARS = 48;
const DEFAULT_CONFIDENCE = 0.9;
const CONTEXT_BONUS = 0.4;

function entropyBits(value: string): number {
  const counts = new Map<string, number>();
  for (const char of value) counts.set(char, (counts.get(char) ?? 0) + 1);
  let bits = 0;
  for (const count of counts.values()) bits -= (count / value.length) * Math.log2(count / value.length);
  return bits;
}

/** `passportNo`, `passport_no` and `Passport-No` all read `passport no`. */
const asWords = (text: string): string =>
  text
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[_-]/g, " ")
    .toLowerCase();

const isLetter = (unit: number): boolean => unit >= 0x61 && unit <= 0x7a;
const SHORT_WORD_CHARS = 4;

/** A word must begin at a word's start, and a short one must end at its end: `tel` is in neither `hotel` nor `tell`. */
function holdsWord(text: string, word: string): boolean {
  const needsEnd = word.length <= SHORT_WORD_CHARS && isLetter(word.charCodeAt(word.length - 1));
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    if (isLetter(word.charCodeAt(0)) && isLetter(text.charCodeAt(at - 1))) continue;
    if (!needsEnd || !isLetter(text.charCodeAt(at + word.length))) return true;
  }
  return false;
}

const plainWords = new WeakMap<readonly string[], string[]>();

/** The first of the words that stands just before `start`, or in the name of the field. */
export function wordBefore(words: readonly string[], text: string, start: number, field = ""): string | undefined {
  const plain = plainWords.get(words) ?? words.map((word) => asWords(word.toLowerCase()));
  plainWords.set(words, plain);
  const before = `${field}\n${text.slice(Math.max(0, start - CONTEXT_CHARS), start)}`;
  const readings = `${asWords(before)}\n${before.toLowerCase()}`;
  return words[plain.findIndex((word) => holdsWord(readings, word))];
}

/** Turns a rule's match into a finding, unless it fails the rule's checks or stays under `threshold`. */
export function scoreMatch(
  rule: Rule,
  text: string,
  span: Span,
  threshold: number,
  place?: Place,
): Finding | undefined {
  const { start, end } = span;
  const label = rule.context && wordBefore(rule.context, text, start, place?.field);
  const sum = (rule.confidence ?? DEFAULT_CONFIDENCE) + (label ? CONTEXT_BONUS : 0);
  const confidence = Math.min(1, Math.round(sum * 100) / 100);
  if (confidence < threshold) return undefined;
  const value = text.slice(start, end);
  if (rule.minEntropy && entropyBits(value) < rule.minEntropy) return undefined;
  if (rule.check && !CHECKS[rule.check](value)) return undefined;
  const finding: Finding = { start, end, type: rule.type, rule: rule.id, confidence };
  const part = rule.check && PARTS[rule.check]?.(value);
  if (part) Object.assign(finding, { start: start + part.start, end: start + part.end });
  if (rule.generic) finding.generic = true;
  if (rule.check && Object.hasOwn(CHECKSUMS, rule.check)) finding.checksum = rule.check;
  if (label) finding.cues = [`label: ${label}`];
  return finding;
}
