import { BLOCK_UNITS, block, loadBlock } from "../../base/blocks.ts";
import { NumberFilter } from "../../base/number-filter.ts";

export const isAsciiLetter = (unit: number): boolean => ((unit | 32) - 0x61) >>> 0 < 26;
export const isDigit = (unit: number): boolean => (unit - 0x30) >>> 0 < 10 || (unit - 0xff10) >>> 0 < 10;
export const joinsDigits = (unit: number): boolean => unit === 0x20 || (unit >= 0x28 && unit <= 0x2f && unit !== 0x2c);

/** A letter's code in the low five bits, then a bit for a digit, and one for what a number goes on after. */
const KINDS = Uint8Array.from({ length: 128 }, (_, unit) =>
  isAsciiLetter(unit) ? unit & 31 : isDigit(unit) ? 32 | 64 : joinsDigits(unit) ? 64 : 0,
);

const START_LETTERS = 5;
/** The first five letters of each cue, at five bits a letter, so that nearly every word is ruled out by one look-up. */
const starts = new NumberFilter(17);

/** Has words of ASCII letters marked if they may be this cue's first. It is given in lower case and without accents. */
export function markStarts(stem: string, takesEnding: boolean): void {
  let start = 0;
  let letters = 0;
  while (letters < START_LETTERS && isAsciiLetter(stem.charCodeAt(letters)))
    start = (start << 5) | (stem.charCodeAt(letters++) & 31);
  if (letters === 0) return;
  starts.add(start);
  if (takesEnding && letters === START_LETTERS - 1)
    for (let code = 1; code <= 26; code++) starts.add((start << 5) | code);
}

const marks = new Uint16Array(BLOCK_UNITS + 2);
/** What one block hands to the next: the start of the word so far, and the digits of the number. */
const carried = new Int32Array(2);

/** Makes the hot loop. Bits stand for conditions here, since a branch at every word's end would be mispredicted. */
const gatherer =
  (units: Uint16Array, kinds: Uint8Array, known: NumberFilter) =>
  (length: number): number => {
    let start = carried[0];
    let digits = carried[1];
    let count = 0;
    for (let at = 0; at < length; at++) {
      const unit = units[at];
      const ifAscii = (unit - 128) >> 31;
      const kind = kinds[unit & ifAscii];
      const ifLetter = ~(((kind & 31) - 1) >> 31);
      digits = (digits + ((kind >> 5) & 1)) & ((kind << 25) >> 31);
      if (((known.bitOf(start) & ~ifLetter) | ((7 - digits) >> 31) | ~ifAscii) & 1) marks[count++] = at;
      const ifShort = (start - 0x100000) >> 31;
      start = ((start << (5 & ifShort)) | (kind & ifShort)) & ifLetter;
    }
    carried[0] = start;
    carried[1] = digits;
    return count;
  };
const gather = gatherer(block, KINDS, starts);

/**
 * Tells the few offsets that need a closer look: the one after a word that starts as a cue does, those from a number's eighth
 * digit on, and that of any character beyond ASCII.
 */
export function visitMarks(text: string, onMark: (at: number) => void): void {
  carried[0] = carried[1] = 0;
  for (let base = 0, { length } = text; base < length; base += BLOCK_UNITS) {
    // The 0 after the last block ends its last word.
    const count = gather(loadBlock(text, base) + Number(base + BLOCK_UNITS >= length));
    for (let at = 0; at < count; at++) onMark(base + marks[at]);
  }
}
