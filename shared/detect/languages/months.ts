import { fold } from "./fold.ts";
import { PACKS } from "./packs.ts";
import { lazily } from "./phrases.ts";

const SHORTEST_NAME = 3;

const months = lazily(() => {
  const numbers = new Map<string, number>();
  for (const pack of PACKS) {
    for (const [index, spellings] of (pack.months ?? []).entries()) {
      for (const name of fold(spellings).split(" "))
        for (const length of [SHORTEST_NAME, SHORTEST_NAME + 1, name.length])
          numbers.set(name.slice(0, length), index + 1);
    }
  }
  return numbers;
});

/** The number of the last month that a text names in any language, in full or by its first three or four letters. */
export const monthIn = (text: string): number | undefined =>
  (fold(text).match(/[a-zа-я]{3,}/g) ?? []).map((word) => months().get(word)).findLast(Boolean);

const YEAR = "(?:1[89]|20)\\d\\d";
/** `3 mai 88`. Lower numbers are more often hours, and with more digits after it the number is a phone's. */
const SHORT_YEAR = "(?:'\\d\\d|[3-9]\\d|0\\d)(?![.:h -]?\\d| (?:ans|anos|anni|jahre|jaar|lat|лет))";
const DAY = "[0-3]?\\d";
const NAME = "[a-zа-я]{3,12}\\.?";

/** A date in folded text. Any word may stand for the month, so `isDate` has the last word. */
export const DATE = `(?<![\\d.-])(?:${[
  `${YEAR}(?:[-/]|\\. ?)[01]?\\d(?:[-/]|\\. ?)${DAY}`,
  `${DAY}(?:[-/]|\\. ?)${DAY}(?:[-/]|\\. ?)(?:${YEAR}|\\d\\d)`,
  `${DAY}(?:\\.|er|º|°|-?го)? ?(?:de )?${NAME},? (?:del? )?${YEAR}`,
  `${DAY}(?:\\.|er|º|°|-?го)? (?:de )?${NAME} (?:del? )?${SHORT_YEAR}`,
  `${DAY}(?:\\.|er|º|°|-?го)? (?:de )?[a-zа-я]{3,12}`,
  `(?:(?:два|три)дцать )?(?<![а-я])(?:перв|втор|треть|четверт|пят|шест|седьм|восьм|девят|десят|[а-я]{2,8}дцат)[ое]го ${NAME}(?: ${YEAR})?(?<!\\.)`,
  `(?<![a-z])[shr]\\d\\d?[./][01]?\\d[./]${DAY}`,
  `[4-9]\\d[./-][01]?\\d[./-]${DAY}`,
  `(?:(?:${YEAR}|(?:昭和|平成|令和|大正)?(?:\\d\\d?|元)) ?[年년] ?)?[01]?\\d ?[月월] ?${DAY} ?[日일号]`,
  `${YEAR}[01]\\d[0-3]\\d`,
].join("|")})(?!\\d)`;

export const isDate = (folded: string): boolean => !/[a-zа-я]{3}/.test(folded) || monthIn(folded) !== undefined;
