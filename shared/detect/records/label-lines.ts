import type { Span } from "../../base/text.ts";
import {
  endingOf,
  endsLabel,
  FIRST_UNSPACED,
  letterCode,
  SHORT_ENDING_MASK,
  SHORT_ENDINGS,
} from "../context/endings.ts";

const SPACE = 32;
/** These are written onto any word: `accesskey`, `dbpwd`. */
const [KEY, PWD] = [endingOf("key"), endingOf("pwd")];

const isLabelEnding = (ending: number): boolean =>
  endsLabel(ending) || (ending & SHORT_ENDING_MASK) === KEY || (ending & SHORT_ENDING_MASK) === PWD;

const isLetter = (unit: number): boolean => ((unit | 32) - 97) >>> 0 < 26 || (unit >= 0xc0 && unit < 0x2000);

/** A letter's code in the low five bits, then a bit for lower case and one for upper. 0 for all else. */
const kindOf = (unit: number): number => (isLetter(unit) ? letterCode(unit) | (unit < 97 ? 64 : 32) : 0);
const ASCII_KINDS = Uint8Array.from({ length: 128 }, (_, unit) => kindOf(unit));

/** The offset of the character that follows the next label's last word, or -1. */
function nextLabelEnd(text: string, from: number): number {
  // In a bundle, a module's constants would be loaded at every use.
  const kinds = ASCII_KINDS;
  const shortEndings = SHORT_ENDINGS;
  const firstUnspaced = FIRST_UNSPACED;
  let ending = 0;
  let previous = 0;
  for (let at = from, { length } = text; at < length; at++) {
    const unit = text.charCodeAt(at);
    if (unit >= firstUnspaced && endsLabel(unit)) return at;
    const kind = unit < 128 ? kinds[unit] : kindOf(unit);
    // Bits stand for conditions here, since a branch at every word's end would be mispredicted.
    const endsWord = (kind - 1) >>> 31;
    if ((shortEndings[(ending & 0x7fff) >> 5] >> ending) & endsWord && isLabelEnding(ending)) return at;
    const startsHump = (kind >> 6) & (previous >> 5) & 1;
    ending = (((ending & ((startsHump | endsWord) - 1)) << 5) | (kind & 31)) & 0xfffff;
    previous = kind;
  }
  return isLabelEnding(ending) ? text.length : -1;
}

const BEFORE_VALUE = /(?<=--[a-z-]{2,40}) | i?like '/iy;

/** `--last-name Varga`, `last_name LIKE 'Varga%'` */
function takesValue(text: string, labelEnd: number): boolean {
  BEFORE_VALUE.lastIndex = labelEnd;
  return BEFORE_VALUE.test(text);
}

/**
 * The lines that may hold a label, going by the last four letters of its words. This one cheap pass spares
 * most texts every layout, and the rest most of their lines.
 */
export function labelLines(text: string): Span[] {
  const lines: Span[] = [];
  let lineStart = 0;
  let lineEnd = -1;
  for (let at = nextLabelEnd(text, 0); at >= 0; at = nextLabelEnd(text, at + 1)) {
    if (at > lineEnd) {
      lineStart = at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1;
      lineEnd = (text.indexOf("\n", at) + 1 || text.length + 1) - 1;
    }
    // A label is not followed by another word, but for a data frame's header, which starts with a space.
    const goesOn = at + 1 < lineEnd && text.charCodeAt(at) === SPACE && isLetter(text.charCodeAt(at + 1));
    if (goesOn && text.charCodeAt(lineStart) !== SPACE && !takesValue(text, at)) continue;
    lines.push({ start: lineStart, end: lineEnd });
    at = lineEnd;
  }
  return lines;
}
