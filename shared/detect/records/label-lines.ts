import { LAST_WORDS } from "../context/keys.ts";

/** How the names of secrets end, and the keys of a value whose label stands beside it. */
const OTHER_LAST_WORDS =
  `password passwd passphrase passcode pass pwd pw psk secret token key apikey authorization credential
  bearer jwt cookie pin value val default answer 码 碼 令 钥 牌`.split(/\s+/);

const LETTER_BITS = 5;
const ENDING_BITS = 4 * LETTER_BITS;
const ENDING_MASK = 2 ** ENDING_BITS - 1;
const SHORT_ENDING_MASK = 2 ** (3 * LETTER_BITS) - 1;
const LINE_FEED = 10;
const SPACE = 32;
/** From here on, scripts have no spaces between their words, and a label is known by its last character. */
const FIRST_UNSPACED = 0x2e80;

const isLetter = (unit: number): boolean => ((unit | 32) - 97) >>> 0 < 26 || (unit >= 0xc0 && unit < 0x2000);
/** The same for both cases of a letter. Letters beyond ASCII share one. */
const withLetter = (ending: number, unit: number): number =>
  ((ending << LETTER_BITS) | (unit < 128 ? unit & 31 : 27)) & ENDING_MASK;
const endingOf = (word: string): number =>
  word.charCodeAt(word.length - 1) >= FIRST_UNSPACED
    ? word.charCodeAt(word.length - 1)
    : [...word].reduce((ending, char) => withLetter(ending, char.charCodeAt(0)), 0);

/** One bit for each way in which a word can end. */
const ENDINGS = new Int32Array(2 ** ENDING_BITS / 32);
for (const word of [...LAST_WORDS, ...OTHER_LAST_WORDS]) {
  for (const ending of [word, `${word}s`, `${word}es`].map(endingOf)) ENDINGS[ending >> 5] |= 1 << (ending & 31);
}
const endsLabel = (ending: number): boolean => (ENDINGS[ending >> 5] & (1 << (ending & 31))) !== 0;
/** These are written onto any word: `accesskey`, `dbpwd`. */
const [KEY, PWD] = ["key", "pwd"].map(endingOf);

/**
 * Where each line starts that may hold a label, going by the last four letters of its words. This one cheap pass spares
 * most texts every layout, and the rest most of their lines.
 */
export function labelLines(text: string): number[] {
  const lines: number[] = [];
  let lineStart = 0;
  let ending = 0;
  let wasLower = false;
  for (let at = 0; at <= text.length; at++) {
    const unit = at < text.length ? text.charCodeAt(at) : LINE_FEED;
    if (isLetter(unit)) {
      const isUpper = unit < 97;
      ending = withLetter(isUpper && wasLower ? 0 : ending, unit);
      wasLower = !isUpper;
      continue;
    }
    if (unit >= FIRST_UNSPACED && endsLabel(unit)) ending = unit;
    const short = ending & SHORT_ENDING_MASK;
    const isLabel = ending !== 0 && (endsLabel(ending) || short === KEY || short === PWD);
    // A label is not followed by another word, but for a data frame's header, which starts with a space.
    if (isLabel && !(unit === SPACE && isLetter(text.charCodeAt(at + 1)) && text.charCodeAt(lineStart) !== SPACE)) {
      lines.push(lineStart);
      at = text.indexOf("\n", at);
      if (at < 0) break;
      lineStart = at + 1;
    } else if (unit === LINE_FEED) lineStart = at + 1;
    ending = 0;
    wasLower = false;
  }
  return lines;
}
