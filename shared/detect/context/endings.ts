import { unitAt } from "../../base/text.ts";
import { LAST_WORDS } from "./keys.ts";

/*
 * An ending is the last four letters of a word, five bits each, or a Chinese character. Few words end as a label does,
 * and one look-up tells, with no string made.
 */

/** How the names of secrets end, and the keys of a value whose label stands beside it. */
const OTHER_LAST_WORDS =
  `password passwd passphrase passcode pass pwd pw psk secret token key apikey authorization credential
  bearer jwt cookie pin value val default answer 码 碼 令 钥 牌`.split(/\s+/);

const LETTER_BITS = 5;
const ENDING_MASK = 2 ** (4 * LETTER_BITS) - 1;
export const SHORT_ENDING_MASK = 2 ** (3 * LETTER_BITS) - 1;
/** From here on, scripts have no spaces between their words, and a label is known by its last character. */
export const FIRST_UNSPACED = 0x2e80;

/** The same for both cases of a letter. Letters beyond ASCII share one. */
export const letterCode = (unit: number): number => (unit < 128 ? unit & 31 : 27);

export function endingOf(text: string, start = 0, end = text.length): number {
  if (end > 0 && unitAt(text, end - 1) >= FIRST_UNSPACED) return unitAt(text, end - 1);
  let ending = 0;
  for (let at = Math.max(start, end - 4); at < end; at++)
    ending = (ending << LETTER_BITS) | letterCode(unitAt(text, at));
  return ending;
}

/** One bit for each way in which a word can end. */
const ENDINGS = new Int32Array((ENDING_MASK + 1) / 32);
/** The same by the last three letters, which is small enough to ask at every character. */
export const SHORT_ENDINGS = new Int32Array((SHORT_ENDING_MASK + 1) / 32);

/** A long loop outside a function would have V8 compile the bundle's whole top level, and keep 2 MB of code. */
function markEndings(): void {
  for (const word of [...LAST_WORDS, ...OTHER_LAST_WORDS]) {
    for (const form of [word, `${word}s`, `${word}es`]) {
      const ending = endingOf(form);
      ENDINGS[ending >> 5] |= 1 << ending;
      SHORT_ENDINGS[(ending & SHORT_ENDING_MASK) >> 5] |= 1 << ending;
    }
  }
}
markEndings();

export const endsLabel = (ending: number): boolean => (ENDINGS[ending >> 5] & (1 << ending)) !== 0;
