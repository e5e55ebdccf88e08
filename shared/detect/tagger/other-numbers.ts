import { monthIn } from "../languages/months.ts";
import { isPlaceWord } from "./listed-names.ts";

/** `\p{L}` would take milliseconds to compile, on every isolate's first call. */
const LETTER = "[A-Za-z\\u00c0-\\u1fff\\u3041-\\ud7a3]";
const DAY = "[0-3]?\\d";
const YEAR = "(?:19|20)\\d\\d";
const DATE = [
  `${DAY}[./-]${DAY}[./-]${YEAR}`,
  `${YEAR}[./-]${DAY}[./-]${DAY}`,
  "[0-3]\\d[./][0-3]\\d(?:[./]\\d\\d|\\.)",
  "[0-3]\\d/0\\d|0\\d/[0-3]\\d",
  `${DAY}\\.? (?:de )?(${LETTER}{3,12})\\.? (?:de )?${YEAR}`,
].join("|");
const TIME = "[0-2]?\\d[:h][0-5]\\d(?::[0-5]\\d)?";
/** One digit and a point is a product's version, which says that the word before it is no name. */
const SUM = "\\d{1,3}(?:[.,]\\d{3}){0,3},\\d\\d|\\d[\\d,]{1,10}\\.\\d\\d|\\d[\\d.,]{0,12} ?(?:[€$£%]|zł)";
const PHONE = "\\d{3}(?: \\d{3}){2}|0\\d{1,4}(?:[ .-]\\d{2,4}){2,4}";
const REFERENCE = "\\d{5,12}";
const AFTER_WORD = new RegExp(
  ` (?=\\d)(?<=${LETTER} )(?:${PHONE}|${DATE}|${TIME}|${SUM}|(${REFERENCE}))(?![.,:/-]?\\w)`,
  "g",
);

const ADDRESS_CHARS = 64;
const TWO_WORDS = /\p{L}{2}(?<!\b(?:Sant?[ao]?|Saint|St|Fort)) (\p{L}\p{Ll}{2,24})(?<!ox|fach|bus|ado|stal|code|zip)$/u;
const HOUSE_NUMBER = /\b\d{1,4}\b|\d \p{L}/u;

/** A postcode has a house number before it or a town beside it, and so long a house number has its street after it. */
function isReference(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(0, start - ADDRESS_CHARS), start);
  const word = TWO_WORDS.exec(before)?.[1];
  if (!word || isPlaceWord(word) || HOUSE_NUMBER.test(before)) return false;
  const nextWord = word === word.toLowerCase() ? /^,? \p{Lu}|^ \p{L}/u : /^,? \p{Lu}/u;
  return !nextWord.test(text.slice(end, end + 3));
}

/**
 * Words before a number look like a street, so the networks miss the name in `Anna Kowalska 17.09.1992`. This blanks the
 * numbers that no house has, and keeps every offset.
 */
export const withoutOtherNumbers = (text: string): string =>
  text.replace(AFTER_WORD, (number, month: string | undefined, reference: string | undefined, at: number) => {
    const isOther = reference ? isReference(text, at, at + number.length) : !month || monthIn(month);
    return isOther ? ",".padEnd(number.length) : number;
  });
