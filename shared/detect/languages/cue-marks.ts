import { BLOCK_UNITS, block, loadBlock } from "../../base/blocks.ts";

export const isAsciiLetter = (unit: number): boolean => ((unit | 32) - 0x61) >>> 0 < 26;
export const isDigit = (unit: number): boolean => (unit - 0x30) >>> 0 < 10 || (unit - 0xff10) >>> 0 < 10;
export const joinsDigits = (unit: number): boolean => unit === 0x20 || (unit >= 0x28 && unit <= 0x2f && unit !== 0x2c);

/** A letter's code in the low five bits, then a bit for a digit, and one for what a number goes on after. */
const KINDS = Uint8Array.from({ length: 128 }, (_, unit) =>
  isAsciiLetter(unit) ? unit & 31 : isDigit(unit) ? 32 | 64 : joinsDigits(unit) ? 64 : 0,
);

/** One bit for each key that a cue has, so that nearly every word is ruled out by one look-up. */
const keys = new Int32Array(2 ** 16 / 32);
const slotOf = (key: number): number => Math.imul(key, 0x9e3779b1) >>> 16;

export function addKey(key: number): void {
  keys[slotOf(key) >> 5] |= 1 << slotOf(key);
}

export const isKey = (key: number): boolean => (keys[slotOf(key) >> 5] & (1 << slotOf(key))) !== 0;

const marks = new Uint16Array(BLOCK_UNITS + 2);
/** What one block hands to the next: the key of the word so far, and the digits of the number. */
const carried = new Int32Array(2);

/** The hot loop. Bits stand for conditions here, since a branch at every word's end would be mispredicted. */
const gatherer =
  (units: Uint16Array, kinds: Uint8Array, known: Int32Array) =>
  (length: number): number => {
    let key = carried[0];
    let digits = carried[1];
    let count = 0;
    for (let at = 0; at < length; at++) {
      const unit = units[at];
      const ifAscii = (unit - 128) >> 31;
      const kind = kinds[unit & ifAscii];
      const ifLetter = ~(((kind & 31) - 1) >> 31);
      const slot = Math.imul(key, 0x9e3779b1) >>> 16;
      digits = (digits + ((kind >> 5) & 1)) & ((kind << 25) >> 31);
      if ((((known[slot >> 5] >> slot) & ~ifLetter) | (digits >> 3) | ~ifAscii) & 1) marks[count++] = at;
      // A key takes four letters, of five bits each.
      const ifShort = (key - 0x8000) >> 31;
      key = ((key << (5 & ifShort)) | (kind & ifShort)) & ifLetter;
    }
    carried[0] = key;
    carried[1] = digits;
    return count;
  };
const gather = gatherer(block, KINDS, keys);

/**
 * Tells the few offsets that need a closer look: the one after a word whose key is a cue's, that of a number's eighth
 * digit, and that of any character beyond ASCII.
 */
export function visitMarks(text: string, onMark: (at: number) => void): void {
  carried[0] = carried[1] = 0;
  for (let base = 0, { length } = text; base < length; base += BLOCK_UNITS) {
    // The 0 after the last block ends its last word.
    const count = gather(loadBlock(text, base) + Number(base + BLOCK_UNITS >= length));
    for (let at = 0; at < count; at++) onMark(base + marks[at]);
  }
}
