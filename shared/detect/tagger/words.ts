import { BLOCK_UNITS, block, loadBlock } from "../../base/blocks.ts";
import { HASH_SEED, hashStep, mix } from "./hash.ts";
import { ACCENT, DIGIT, HAN_FIRST, isUnspaced, LETTERS, LOWER, UPPER } from "./letters.ts";
import { LATIN_WORDS, lexiconOf } from "./lexicon.ts";
import { guessTraits } from "./spelling.ts";

/** Longer texts are read a window at a time, so that memory is fixed. */
export const WINDOW_UNITS = BLOCK_UNITS;
/** Blank words before the first and after the last, so that neighbours can be read without a test. */
export const PADDING = 8;

export const SMALL = 1;
export const TITLE = 2;
export const CAPITALS = 3;
const INITIAL = 4;
/** McKenna, getUser, iPhone. */
export const MIXED = 5;
export const NUMBER = 6;
/** Letters and digits: 12B, 3rd, sha256. */
export const CODE = 7;

/** Gaps that `gapBefore` gives a number of their own. */
export const SPACE = 0;
const HYPHEN = 1;
export const APOSTROPHE = 2;
export const FULL_STOP = 3;
export const COMMA = 4;
/** A full stop with no space after it. */
export const DOT = 5;

/** Tokens in one language. */
export interface Stretch {
  language: string;
  from: number;
  to: number;
}

/** Where the text at an offset stands: 0 in prose, 1 beside code, 2 in a comment or a string. */
export type SettingAt = (offset: number) => number;

const BACKSLASH = 0x5c;
const isEscapeLetter = (unit: number): boolean => unit === 0x6e || unit === 0x74 || unit === 0x72;

function shapeOf(first: number, rest: number): number {
  const all = first | rest;
  if (all & DIGIT) return all === DIGIT ? NUMBER : CODE;
  if (all === LOWER) return SMALL;
  if (all === UPPER) return rest === 0 ? INITIAL : CAPITALS;
  return first === UPPER && rest === LOWER ? TITLE : MIXED;
}

const perWord = (): Int32Array => new Int32Array(WINDOW_UNITS / 2 + 2 * PADDING + 1);

/** The words of one window, in arrays that are reused from text to text. Words are numbered from PADDING to `end`. */
export class Words {
  text = "";
  end = PADDING;
  hasUnspaced = false;
  readonly starts = perWord();
  readonly ends = perWord();
  readonly hashes = perWord();
  readonly shapes = perWord();
  /** Each word's traits in English, which knows the names of many countries, and in the language in use. */
  readonly english = perWord();
  traits = this.english;
  readonly #foreign = perWord();

  #settingAt: SettingAt | undefined;
  #stretches: readonly Stretch[] = [];

  read(text: string, settingAt?: SettingAt): void {
    this.#settingAt = settingAt;
    const { starts, ends, hashes, shapes, english: traits } = this;
    const length = loadBlock(text, 0);
    const units = block;
    const letters = LETTERS;
    const lettersEnd = letters.length;
    let word = PADDING;
    let hasUnspaced = false;
    for (let at = 0; at < length; at++) {
      let unit = units[at];
      if (unit >= lettersEnd) {
        hasUnspaced ||= isUnspaced(unit);
        continue;
      }
      let letter = letters[unit];
      if (letter <= ACCENT) {
        if (unit === BACKSLASH && isEscapeLetter(units[at + 1])) at++;
        continue;
      }
      starts[word] = at;
      const first = letter & 7;
      let rest = 0;
      let hash = hashStep(HASH_SEED, letter >> 3);
      while (++at < length) {
        unit = units[at];
        letter = unit < lettersEnd ? letters[unit] : 0;
        if (letter > ACCENT) {
          rest |= letter;
          hash = hashStep(hash, letter >> 3);
        } else if (letter === 0) break;
      }
      const shape = shapeOf(first, rest & 7);
      ends[word] = at--;
      hashes[word] = hash;
      shapes[word] = shape;
      traits[word++] = shape < NUMBER ? LATIN_WORDS.get(hash) : 0;
    }
    for (let blank = word; blank < word + PADDING; blank++) {
      starts[blank] = ends[blank] = length;
      hashes[blank] = shapes[blank] = traits[blank] = 0;
    }
    this.text = text;
    this.traits = traits;
    this.end = word;
    this.hasUnspaced = hasUnspaced;
  }

  /** Looks each word up in the language of its stretch. */
  use(stretches: readonly Stretch[]): void {
    this.#stretches = stretches;
    if (stretches.length === 1 && stretches[0].language === "en") return;
    const { shapes, hashes } = this;
    const traits = this.#foreign.fill(0, this.end, this.end + PADDING);
    for (const { language, from, to } of stretches) {
      const lexicon = lexiconOf(language).words;
      for (let word = from; word < to; word++) traits[word] = shapes[word] < NUMBER ? lexicon.get(hashes[word]) : 0;
    }
    this.traits = traits;
  }

  /** What the word's letters say of it, in the language of its stretch. */
  guess(word: number): number {
    const stretches = this.#stretches;
    let at = stretches.length - 1;
    while (at > 0 && stretches[at].from > word) at--;
    return guessTraits(lexiconOf(stretches[at].language).spelling, this.text, this.starts[word], this.ends[word]);
  }

  settingOf(word: number): number {
    return this.#settingAt?.(this.starts[word]) ?? 0;
  }

  /** Numbers count as one word, since their digits say little. */
  identityOf(word: number): number {
    return this.shapes[word] >= NUMBER ? 1 : this.hashes[word];
  }

  lengthOf(word: number): number {
    return this.ends[word] - this.starts[word];
  }

  hasAccent(word: number): boolean {
    let units = 0;
    for (let at = this.starts[word]; at < this.ends[word]; at++) units |= this.text.charCodeAt(at);
    return units > 0x7f;
  }

  isCapitalised(word: number): boolean {
    return this.shapes[word] >= TITLE && this.shapes[word] <= MIXED;
  }

  /** What stands between a word and the one before it: one of the named gaps, or a hash of the marks at its ends. */
  gapBefore(word: number): number {
    const start = this.ends[word - 1];
    const end = this.starts[word];
    const isInner = word > PADDING && word < this.end;
    if (isInner && end - start <= 2) {
      const mark = this.text.charCodeAt(start);
      if (end - start === 1) {
        if (mark === 0x20 || mark === 0xa0) return SPACE;
        if (mark === 0x2d) return HYPHEN;
        if (mark === 0x2e) return DOT;
        if (mark === 0x27 || mark === 0x2019) return APOSTROPHE;
      } else if (this.text.charCodeAt(start + 1) === 0x20) {
        if (mark === 0x2e) return FULL_STOP;
        if (mark === 0x2c) return COMMA;
      }
    }
    let hash = isInner ? 1 : 2;
    for (let at = start, last = 0; at < end; at++) {
      if (at === start + 2 && end - at > 2) at = end - 2;
      const mark = markOf(this.text.charCodeAt(at));
      if (mark !== last) hash = mix(hash, mark);
      last = mark;
    }
    return (hash >>> 2) | 8;
  }
}

/** Marks that play the same part count as one. */
export function markOf(unit: number): number {
  if (unit < 0x80) return unit === 13 ? 10 : unit;
  if (unit === 0x201c || unit === 0x201d) return 0x22;
  if (unit === 0x2018 || unit === 0x2019) return 0x27;
  if (unit > 0xff00 && unit < 0xff5f) return unit - 0xfee0;
  if (isUnspaced(unit)) return HAN_FIRST;
  return Math.min(unit, 0xd800);
}
