import type { Span } from "../../base/text.ts";
import { CHECKSUMS } from "../identifiers/checksums.ts";
import { digitsOf, hasDigits, isBirthDate, isCalendar, isDocumentNumber } from "../identifiers/numbers.ts";
import { fold } from "./fold.ts";
import { DATE, isDate } from "./months.ts";
import { LANGUAGES } from "./packs.ts";
import { EDGE, lazily, otherNumberWord, perLanguage } from "./phrases.ts";
import { cueWord, type Setting } from "./setting.ts";

/** Where a value lies, and the checksum that it passed. */
export type Value = Span & { checksum?: string };

interface Near extends Span {
  folded: string;
  /** What stands between the cue and the value. */
  gap: string;
}

/** No digit, and no end of a sentence. The dot of `Nr.` is none. */
export const gapOf = (most: number): string =>
  `(?:[^\\d.!?;。\\n]|\\.(?! )|(?<=\\b(?:nr|no|n|tel|ca|г))\\.){0,${most}}?`;
const following = (value: string, most: number): (() => RegExp) =>
  lazily(() => new RegExp(`^(${gapOf(most)})(${value})`));
const preceding = (value: string, most: number): (() => RegExp) =>
  lazily(() => new RegExp(`(${value})([^\\d.,!?;。、\\n]{0,${most}})$`));

export function after({ cue, after: text }: Setting, pattern: RegExp): Near[] {
  const [whole, gap, folded] = pattern.exec(text) ?? [];
  return whole !== undefined ? [{ start: cue.end + gap.length, end: cue.end + whole.length, folded, gap }] : [];
}

export function before({ cue, before: text }: Setting, pattern: RegExp): Near[] {
  const [whole, folded, gap] = pattern.exec(text) ?? [];
  return whole ? [{ start: cue.start - whole.length, end: cue.start - gap.length, folded, gap }] : [];
}

const SHORT_CUE = perLanguage((phrase) => `^${phrase("shortCue")}$`);

/** An abbreviation such as `cf` has other senses, so it counts only with its value right after it. */
export function isOutOfReach(setting: Setting, value: Span): boolean {
  const { text, cue } = setting;
  // A hash may hold the same letters.
  const isWord = !/[\w./-]/.test(text.charAt(cue.start - 1));
  const isNext = isWord && value.start >= cue.end && /^(?:[.:] ?| )$/.test(text.slice(cue.end, value.start));
  return !isNext && SHORT_CUE(cue.language).test(cueWord(setting));
}

const DATE_AFTER = following(DATE, 32);
const DATE_BEFORE = preceding(DATE, 24);
/** `생년월일 920315`. Six digits could be anything, so they must follow the cue closely. */
const SHORT_DATE_AFTER = following(
  "\\d\\d(?:0[1-9]|1[0-2])[0-3]\\d(?![\\d-])|[0-3]\\d(?:0[1-9]|1[0-2])\\d\\d(?![\\d-])",
  6,
);

const OTHER_DATE = perLanguage((phrase) => `${EDGE}${phrase("otherDate")}${EDGE}`);
const AROUND_CHARS = 14;
const OLD_YEAR = /(?<!\d)(?:19\d|200)\d/;

/** A present for a birthday has a date too: `Geschenk zum Geburtstag, bitte bis 14. März`. */
function isOtherDate({ text, cue }: Setting, date: Span): boolean {
  const start = Math.max(0, Math.min(cue.start, date.start) - AROUND_CHARS);
  return OTHER_DATE(cue.language).test(fold(text.slice(start, Math.max(cue.end, date.end) + 2)));
}

/** The nearer of the dates on either side, since languages differ in where the verb goes. */
export const birthDate = (setting: Setting): Value | undefined =>
  [...after(setting, DATE_AFTER()), ...after(setting, SHORT_DATE_AFTER()), ...before(setting, DATE_BEFORE())]
    .filter((date) => isDate(date.folded) && isBirthDate(date.folded))
    .filter((date) => OLD_YEAR.test(date.folded) || !isOtherDate(setting, date))
    .sort((a, b) => a.gap.length - b.gap.length)[0];

export const CURRENCY =
  "[€$£¥₽₩円원]|(?:euros?|eur|chf|franken|dollars?|dolares|pesos|reais|soles|zl|zlotych|pln|руб[а-я]*|р)(?![a-zа-я])";
const NUMBER_END = `(?![\\da-z]|[.,:/-]\\d| \\d{3}| ?(?:%|${CURRENCY}))`;
const PHONE = `(?<![\\w+#$€.,/-])(?:\\d ?)?(?:\\(\\d{2,5}\\) ?)?\\d{1,12}(?:(?:[ .ー-]| ?[/-] ?)\\d{2,8}){0,5}${NUMBER_END}`;
const PHONE_AFTER = following(PHONE, 32);
const PHONE_BEFORE = preceding(PHONE, 12);
const NATIONAL_NUMBER = perLanguage((phrase) => `^${phrase("phone")}$`);
/** `注文番号` and `Bestell-Nummer` end in a cue, and are something else's number. */
const QUALIFIER = /[^\s,.。、]{0,12} ?$/;
const ROUND = /[ .]000$/;

const isPhone = (folded: string, language: string): boolean =>
  NATIONAL_NUMBER(language).test(digitsOf(folded)) && !isCalendar(folded) && !ROUND.test(folded);

export function phone(setting: Setting): Value | undefined {
  const { language, start } = setting.cue;
  const found = [...after(setting, PHONE_AFTER()), ...before(setting, PHONE_BEFORE())];
  return found.find(({ folded, gap, start: at }) => {
    if (!isPhone(folded, language)) return false;
    const lead = at < start ? setting.before.slice(0, at - start) : setting.before;
    return !otherNumberWord().test(`${QUALIFIER.exec(lead)?.[0]} ${gap}`);
  });
}

const NEXT_PHONE = lazily(() => new RegExp(`^([^\\d.!?;。\\n]{1,20}?)(${PHONE})`));

/** The number that follows a phone in its sentence: `601 234 567, stacjonarny 22 123 45 67`. */
export function nextPhone(setting: Setting): Value | undefined {
  return after(setting, NEXT_PHONE()).find(
    ({ folded, gap }) => isPhone(folded, setting.cue.language) && !otherNumberWord().test(gap),
  );
}

const DOCUMENT = `(?<![a-z\\d])(?:[a-z]{1,6}|(?<= )[a-z]{3} (?=\\d{6}(?!\\d)))?\\d[a-z\\d]*(?:(?:[ ./-]| ?№ ?| номер )\\d[a-z\\d]*){0,6}(?:-[a-z])?${NUMBER_END}`;
const DOCUMENT_AFTER = following(DOCUMENT, 56);
/** Further from its name than this, a number must pass a checksum. */
const NEAR_CHARS = 24;

export function nationalId(setting: Setting): Value | undefined {
  const [found] = after(setting, DOCUMENT_AFTER());
  if (!found || !isDocumentNumber(found.folded) || ROUND.test(found.folded)) return undefined;
  // A series is in capitals, and a word before the number is not.
  const word = /^[a-z]{3} /.exec(setting.text.slice(found.start, found.end))?.[0] ?? "";
  const value = found.folded.slice(word.length).toUpperCase();
  const checksum = LANGUAGES[setting.cue.language].idChecks?.find((check) => CHECKSUMS[check](value));
  const isNear =
    found.gap.length <= NEAR_CHARS && !found.gap.includes(",") && hasDigits(value, /[A-Z]/.test(value) ? 4 : 7, 24);
  if (!checksum && (!isNear || otherNumberWord().test(found.gap))) return undefined;
  return { start: found.start + word.length, end: found.end, checksum };
}
