import { BLOCK_UNITS, block, loadBlock } from "../../base/blocks.ts";
import {
  endingOf,
  endsLabel,
  FIRST_UNSPACED,
  letterCode,
  SHORT_ENDING_MASK,
  SHORT_ENDINGS,
} from "../context/endings.ts";

/** These are written onto any word: `accesskey`, `dbpwd`. */
export const KEY = endingOf("key");
const PWD = endingOf("pwd");

const isLabelEnding = (ending: number): boolean =>
  endsLabel(ending) || (ending & SHORT_ENDING_MASK) === KEY || (ending & SHORT_ENDING_MASK) === PWD;

export const isLetter = (unit: number): boolean => ((unit | 32) - 97) >>> 0 < 26 || (unit >= 0xc0 && unit < 0x2000);

/** A letter's code in the low five bits, then a bit for lower case and one for upper. 0 for all else. */
const kindOf = (unit: number): number => (isLetter(unit) ? letterCode(unit) | (unit < 97 ? 64 : 32) : 0);
const KINDS = new Uint8Array(0x10000).fill(kindOf(0xc0), 0xc0, 0x2000);
for (let unit = 0; unit < 128; unit++) KINDS[unit] = kindOf(unit);

const offsets = new Uint16Array(BLOCK_UNITS + 2);
/** What one block hands to the next: the ending so far, and the kind of the last unit. */
const carried = new Int32Array(2);

/** Makes the hot loop. Bits stand for conditions here, since a branch at every word's end would be mispredicted. */
const gatherer =
  (units: Uint16Array, kinds: Uint8Array, shortEndings: Int32Array, firstUnspaced: number) =>
  (length: number): number => {
    let ending = carried[0];
    let previous = carried[1];
    let count = 0;
    for (let at = 0; at < length; at++) {
      const unit = units[at];
      const kind = kinds[unit];
      const endsWord = (kind - 1) >>> 31;
      if (unit >= firstUnspaced && endsLabel(unit)) offsets[count++] = at;
      else if ((shortEndings[(ending & 0x7fff) >> 5] >> ending) & endsWord && isLabelEnding(ending))
        offsets[count++] = at;
      const startsHump = (kind >> 6) & (previous >> 5) & 1;
      ending = (((ending & ((startsHump | endsWord) - 1)) << 5) | (kind & 31)) & 0xfffff;
      previous = kind;
    }
    carried[0] = ending;
    carried[1] = previous;
    return count;
  };
const gather = gatherer(block, KINDS, SHORT_ENDINGS, FIRST_UNSPACED);

/** Tells the offset after each word that ends as a label does, and that of each unspaced character which may end one. */
export function visitLabelEndings(text: string, onEnding: (at: number) => void): void {
  carried[0] = 0;
  for (let base = 0, { length } = text; base < length; base += BLOCK_UNITS) {
    // The 0 after the last block ends its last word.
    const count = gather(loadBlock(text, base) + Number(base + BLOCK_UNITS >= length));
    for (let at = 0; at < count; at++) onEnding(base + offsets[at]);
  }
}
