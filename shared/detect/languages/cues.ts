import { NumberFilter } from "../../base/number-filter.ts";
import { type Span, unitAt } from "../../base/text.ts";
import { FIRST_UNSPACED } from "../context/endings.ts";
import { isAsciiLetter, isDigit, joinsDigits, markStarts, visitMarks } from "./cue-marks.ts";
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
  /** How much of the stem must be there, yet is no part of the cue. */
  tail: number;
}

const KEY_LETTERS = 4;
const LETTER_BITS = 5;
const LONGEST_ENDING = 12;
const FEWEST_DIGITS = 8;
/** As in `089 / 123`. */
const LONGEST_JOINT = 3;

const isLetter = (unit: number): boolean => (unit < 0x80 ? isAsciiLetter(unit) : unit >= 0xc0 && unit < 0x530);

/** A number for a word's first four letters, or for two characters of an unspaced script. */
function keyAt(text: string, start: number): number {
  const { length } = text;
  const first = unitAt(text, start);
  if (first >= FIRST_UNSPACED) return first * 31 + (start + 1 < length ? unitAt(text, start + 1) : 0);
  let key = 0;
  for (let at = start, end = Math.min(length, start + KEY_LETTERS); at < end; at++) {
    const unit = unitAt(text, at);
    if (!isLetter(unit)) break;
    const plain = foldUnit(unit);
    key = (key << LETTER_BITS) ^ (plain < 0x80 ? plain & 31 : plain);
  }
  return key;
}

const keys = new NumberFilter(16);
/** The longest first. */
const entries = new Map<number, Entry[]>();

/** Cyrillic starts here. Cues in it and in the unspaced scripts are indexed when the first such letter is met. */
const LATIN_END = 0x400;
let hasOtherScripts = false;

function index(isLatin: boolean): void {
  for (const [language, { cues = {} }] of Object.entries(LANGUAGES)) {
    for (const [type, words] of Object.entries(cues) as [CueType, string[]][]) {
      for (const written of words) {
        if (written.charCodeAt(0) < LATIN_END !== isLatin) continue;
        const mark = written.indexOf("~");
        const [word, tail] = mark < 0 ? [written, 0] : [written.replace("~", ""), written.length - mark - 1];
        const takesEnding = word.endsWith("*");
        const key = keyAt(word, 0);
        const list = entries.get(key) ?? [];
        const after = list.findIndex(({ stem }) => stem.length < word.length);
        const stem = fold(takesEnding ? word.slice(0, -1) : word);
        list.splice(after < 0 ? list.length : after, 0, { language, type, stem, takesEnding, tail });
        entries.set(key, list);
        keys.add(key);
        markStarts(stem, takesEnding);
      }
    }
  }
}

function endOf({ stem, takesEnding }: Entry, text: string, start: number): number | undefined {
  let end = start + stem.length;
  if (end > text.length) return undefined;
  for (let at = stem.length - 1; at >= 0; at--)
    if (foldUnit(unitAt(text, start + at)) !== stem.charCodeAt(at)) return undefined;
  if (!isLetter(text.charCodeAt(end - 1))) return end;
  const limit = end + (takesEnding ? LONGEST_ENDING : 0);
  while (end < text.length && isLetter(text.charCodeAt(end))) if (end++ === limit) return undefined;
  return end;
}

/** Where the word or the number starts that reaches up to a mark, but not before `floor`. */
function startBefore(text: string, mark: number, floor: number): number {
  let start = mark;
  while (start > floor && isAsciiLetter(unitAt(text, start - 1))) start--;
  if (start < mark) return start;
  while (start > floor && (isDigit(unitAt(text, start - 1)) || joinsDigits(unitAt(text, start - 1)))) start--;
  return start;
}

/** Where the groups of digits from `start` end. They are reported if they are long enough. */
function readNumber(text: string, start: number, onNumber: (span: Span) => void): number {
  let digits = 0;
  let end = start;
  for (let at = start; at < text.length && at - end <= LONGEST_JOINT; at++) {
    const unit = unitAt(text, at);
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
  if (entries.size === 0) index(true);
  const { length } = text;
  /** Reads the number, word or character at an offset, and returns where it ends. */
  const read = (start: number): number => {
    const unit = unitAt(text, start);
    if (isDigit(unit)) return readNumber(text, start, onNumber);
    let after = start + 1;
    if (isLetter(unit)) while (after < length && isLetter(unitAt(text, after))) after++;
    else if (unit < FIRST_UNSPACED) return after;
    if (unit >= LATIN_END && !hasOtherScripts) {
      hasOtherScripts = true;
      index(false);
    }
    const key = keyAt(text, start);
    if (!keys.bitOf(key)) return after;
    for (const entry of entries.get(key) ?? []) {
      const end = endOf(entry, text, start);
      if (end !== undefined) onCue({ start, end: end - entry.tail, language: entry.language, type: entry.type });
    }
    return after;
  };
  let done = 0;
  visitMarks(text, (mark) => {
    if (mark < done) return;
    for (done = startBefore(text, mark, done); done <= mark && done < length; ) done = read(done);
  });
}
