import { monthIn } from "../languages/months.ts";

const DAY = "[0-3]?\\d";
const YEAR = "(?:19|20)\\d\\d";
const DATE = [
  `${DAY}[./-]${DAY}[./-]${YEAR}`,
  `${YEAR}[./-]${DAY}[./-]${DAY}`,
  "[0-3]\\d[./][0-3]\\d(?:[./]\\d\\d|\\.)",
  "[0-3]\\d/0\\d|0\\d/[0-3]\\d",
  `${DAY}\\.? (?:de )?(\\p{L}{3,12})\\.? (?:de )?${YEAR}`,
].join("|");
const TIME = "[0-2]?\\d[:h][0-5]\\d(?::[0-5]\\d)?";
/** One digit and a point is a product's version, which says that the word before it is no name. */
const SUM = "\\d{1,3}(?:[.,]\\d{3}){0,3},\\d\\d|\\d[\\d,]{1,10}\\.\\d\\d|\\d[\\d.,]{0,12} ?(?:[€$£%]|zł)";
const PHONE = "\\d{3}(?: \\d{3}){2}|0\\d{1,4}(?:[ .-]\\d{2,4}){2,4}";
/** Too long for a house, with no house number before it as a postcode has, and no street or town after it. */
const REFERENCE = `(?<=\\p{L}{2} \\p{L}\\p{Ll}{2,24} )(?<!(?:ox|fach|bus|ado|stal|code|zip) |\\b\\d{1,4}\\b[^]{0,60}|\\d \\p{L}[^]{0,60})\\d{5,12}(?!,? \\p{Lu})(?:(?<=\\p{Lu}\\p{Ll}+ \\d+)|(?! \\p{L}))`;
const AFTER_WORD = new RegExp(
  ` (?=\\d)(?<=\\p{L} )(?:${PHONE}|${DATE}|${TIME}|${SUM}|${REFERENCE})(?![.,:/-]?\\w)`,
  "gu",
);

/**
 * Words before a number look like a street, so the networks miss the name in `Anna Kowalska 17.09.1992`. This blanks the
 * numbers that no house has, and keeps every offset.
 */
export const withoutOtherNumbers = (text: string): string =>
  text.replace(AFTER_WORD, (number, month?: string) => (month && !monthIn(month) ? number : ",".padEnd(number.length)));
