import type { Span } from "../../base/text.ts";
import { FIRST_UNSPACED } from "../context/endings.ts";
import { fold, foldUnit } from "./fold.ts";
import { type CueType, LANGUAGES } from "./packs.ts";

export interface Cue extends Span {
  language: string;
  type: CueType;
}

interface Entry {
  language: string;
  type: CueType;
  stem: string;
  takesEnding: boolean;
}

const KEY_LETTERS = 4;
const KEY_MASK = 0xffff;
const LONGEST_ENDING = 12;
const FEWEST_DIGITS = 8;
/** As in `089 / 123`. */
const LONGEST_JOINT = 3;

const isLetter = (unit: number): boolean =>
  unit < 0x80 ? ((unit | 32) - 0x61) >>> 0 < 26 : unit >= 0xc0 && unit < 0x530;
const isDigit = (unit: number): boolean => (unit - 0x30) >>> 0 < 10 || (unit - 0xff10) >>> 0 < 10;
const joinsDigits = (unit: number): boolean => unit === 0x20 || (unit >= 0x28 && unit <= 0x2f && unit !== 0x2c);

/** A hash of a word's first four letters, or of two characters of an unspaced script. */
function keyAt(text: string, start: number): number {
  const first = text.charCodeAt(start);
  if (first >= FIRST_UNSPACED)
    return (first * 31 + (start + 1 < text.length ? text.charCodeAt(start + 1) : 0)) & KEY_MASK;
  let key = 0;
  for (let at = start, end = Math.min(text.length, start + KEY_LETTERS); at < end; at++) {
    const unit = text.charCodeAt(at);
    if (!isLetter(unit)) break;
    key = key * 41 + (unit < 0x80 ? unit | 32 : foldUnit(unit));
  }
  return key & KEY_MASK;
}

/** One bit for each key that a cue has, so that nearly every word is ruled out by one look-up. */
const keys = new Int32Array((KEY_MASK + 1) / 32);
const isKey = (key: number): boolean => (keys[key >> 5] & (1 << key)) !== 0;
/** The longest first. */
const entries = new Map<number, Entry[]>();

function index(): void {
  for (const [language, { cues = {} }] of Object.entries(LANGUAGES)) {
    for (const [type, words] of Object.entries(cues) as [CueType, string[]][]) {
      for (const word of words) {
        const takesEnding = word.endsWith("*");
        const key = keyAt(word, 0);
        const list = entries.get(key) ?? [];
        const after = list.findIndex(({ stem }) => stem.length < word.length);
        const stem = fold(takesEnding ? word.slice(0, -1) : word);
        list.splice(after < 0 ? list.length : after, 0, { language, type, stem, takesEnding });
        entries.set(key, list);
        keys[key >> 5] |= 1 << key;
      }
    }
  }
}

function endOf({ stem, takesEnding }: Entry, text: string, start: number): number | undefined {
  let end = start + stem.length;
  if (end > text.length) return undefined;
  for (let at = stem.length - 1; at >= 0; at--)
    if (foldUnit(text.charCodeAt(start + at)) !== stem.charCodeAt(at)) return undefined;
  if (!isLetter(text.charCodeAt(end - 1))) return end;
  const limit = end + (takesEnding ? LONGEST_ENDING : 0);
  while (end < text.length && isLetter(text.charCodeAt(end))) if (end++ === limit) return undefined;
  return end;
}

/** The hot loop: passes over ASCII until a word that may be a cue, a long number, or any other character. */
function skim(text: string, from: number): number {
  let start = from;
  let key = 0;
  let digits = 0;
  let number = 0;
  for (let at = from, { length } = text; at < length; at++) {
    const unit = text.charCodeAt(at);
    if (((unit | 32) - 0x61) >>> 0 < 26) {
      if (at - start < KEY_LETTERS) key = key * 41 + (unit | 32);
      digits = 0;
      continue;
    }
    if (key !== 0 && isKey(key & KEY_MASK)) return start;
    if (unit >= 0x80) return digits > 0 ? number : start;
    if ((unit - 0x30) >>> 0 < 10) {
      if (digits++ === 0) number = at;
      if (digits === FEWEST_DIGITS) return number;
    } else if (!joinsDigits(unit)) digits = 0;
    key = 0;
    start = at + 1;
  }
  return start;
}

/** Where the groups of digits from `start` end. They are reported if they are long enough. */
function readNumber(text: string, start: number, onNumber: (span: Span) => void): number {
  let digits = 0;
  let end = start;
  for (let at = start; at < text.length && at - end <= LONGEST_JOINT; at++) {
    const unit = text.charCodeAt(at);
    if (isDigit(unit)) {
      digits++;
      end = at + 1;
    } else if (!joinsDigits(foldUnit(unit))) break;
  }
  if (digits >= FEWEST_DIGITS) onNumber({ start, end });
  return end;
}

/** Reads a text once, for the cues of every language and for runs of eight digits or more. */
export function visitCues(text: string, onCue: (cue: Cue) => void, onNumber: (span: Span) => void): void {
  if (entries.size === 0) index();
  const { length } = text;
  for (let at = skim(text, 0); at < length; at = skim(text, at)) {
    const start = at;
    const unit = text.charCodeAt(at++);
    if (isDigit(unit)) {
      at = readNumber(text, start, onNumber);
      continue;
    }
    if (isLetter(unit)) while (at < length && isLetter(text.charCodeAt(at))) at++;
    else if (unit < FIRST_UNSPACED) continue;
    const key = keyAt(text, start);
    if (!isKey(key)) continue;
    for (const entry of entries.get(key) ?? []) {
      const end = endOf(entry, text, start);
      if (end !== undefined) onCue({ start, end, language: entry.language, type: entry.type });
    }
  }
}
