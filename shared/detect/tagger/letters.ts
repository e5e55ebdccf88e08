import { HASH_SEED, hashStep } from "./hash.ts";

export const LOWER = 1;
export const UPPER = 2;
export const DIGIT = 4;
export const HAN_FIRST = 0x4e00;
const HAN_COUNT = 0x5200;
const LETTERS_END = 0x1f00;

/** For each unit that can be part of a word: its plain lower-case form, shifted left by 3, and its kind. Otherwise 0. */
export const LETTERS = new Uint16Array(LETTERS_END);

// Latin, Greek and Cyrillic, in ranges that every Unicode version since 5.1 treats alike.
for (const [first, last] of [
  [0x41, 0x24f],
  [0x386, 0x3ce],
  [0x400, 0x4ff],
  [0x1e00, 0x1eff],
]) {
  for (let unit = first; unit <= last; unit++) {
    const letter = String.fromCharCode(unit);
    const lower = letter.toLowerCase();
    if (lower === letter.toUpperCase()) continue;
    LETTERS[unit] = (lower.normalize("NFD").charCodeAt(0) << 3) | (lower === letter ? LOWER : UPPER);
  }
}
for (let unit = 0x30; unit <= 0x39; unit++) LETTERS[unit] = (unit << 3) | DIGIT;
/** A combining accent continues its word and leaves the hash alone. */
export const ACCENT = 7;
LETTERS.fill(ACCENT, 0x300, 0x370);

export const letterOf = (unit: number): number => (unit < LETTERS_END ? LETTERS[unit] : 0);
export const isHan = (unit: number): boolean => unit >= HAN_FIRST && unit < HAN_FIRST + HAN_COUNT;
export const isKana = (unit: number): boolean => unit >= 0x3041 && unit <= 0x30fe && unit !== 0x30fb;
export const isHangul = (unit: number): boolean => unit >= 0xac00 && unit <= 0xd7a3;
/** Of a script that is read a character at a time, since its words have no spaces or carry their particles. */
export const isUnspaced = (unit: number): boolean => isHan(unit) || isKana(unit) || isHangul(unit) || unit === 0x3005;

/** The unit at an offset, with a line break beyond either end. */
export const unitAt = (text: string, at: number): number => (at >= 0 && at < text.length ? text.charCodeAt(at) : 10);

/** The hash of a word or phrase, whatever its case, accents, spaces and punctuation. */
export function hashLetters(text: string, start = 0, end = text.length, hashSoFar = HASH_SEED): number {
  let hash = hashSoFar;
  const letters = LETTERS;
  for (let at = start; at < end; at++) {
    const unit = text.charCodeAt(at);
    const plain = unit < 0x80 ? letters[unit] >> 3 : isUnspaced(unit) ? unit : letterOf(unit) >> 3;
    if (plain !== 0) hash = hashStep(hash, plain);
  }
  return hash;
}

/** A few words, tested by hash. */
export class WordSet {
  readonly #slots: Int32Array;

  constructor(spaced: string) {
    const words = spaced.trim().split(/\s+/);
    this.#slots = new Int32Array(4 << (32 - Math.clz32(words.length)));
    for (const word of words) this.#slots[this.#find(hashLetters(word))] = hashLetters(word);
  }

  has(hash: number): boolean {
    return this.#slots[this.#find(hash)] !== 0;
  }

  #find(hash: number): number {
    const slots = this.#slots;
    let slot = (hash >>> 12) & (slots.length - 1);
    while (slots[slot] !== 0 && slots[slot] !== hash) slot = (slot + 1) & (slots.length - 1);
    return slot;
  }
}
