import { fold } from "../languages/fold.ts";
import { monthIn } from "../languages/months.ts";
import { LANGUAGES, type LanguagePack, PACKS } from "../languages/packs.ts";

export interface CalendarDate {
  year: number;
  month: number;
  day: number;
}

/** The year before the first of each Japanese era. */
const ERAS: Record<string, number> = { 大正: 1911, 昭和: 1925, 平成: 1988, 令和: 2018 };
const ERA_YEAR = /(大正|昭和|平成|令和)(\d\d?|元)/;

const LONGEST_DATE_CHARS = 48;

const checked = (year: number, month: number, day: number): CalendarDate[] =>
  year >= 1000 && year <= 2999 && month >= 1 && month <= 12 && day >= 1 && day <= 31 ? [{ year, month, day }] : [];

/** The dates that a text can mean: two for `03/04/1985`, and none without a year of four digits. */
export function readingsOf(text: string): CalendarDate[] {
  if (text.length > LONGEST_DATE_CHARS) return [];
  const plain = fold(text)
    .replace(ERA_YEAR, (_, era: string, year: string) => `${ERAS[era] + (Number(year) || 1)}`)
    .replace(/[t ]\d\d:\d\d.*/, "")
    .replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3");
  const numbers = (plain.match(/\d+/g) ?? []).map(Number);
  const [first, second, third] = numbers;
  if (numbers.length === 2) return checked(Math.max(first, second), monthIn(plain) ?? 0, Math.min(first, second));
  if (numbers.length !== 3) return [];
  if (first > 31) return checked(first, second, third);
  const dayFirst = checked(third, second, first);
  const isSettled = first === second || (plain.includes(".") && dayFirst.length > 0);
  return isSettled ? dayFirst : [...dayFirst, ...checked(third, first, second)];
}

/** The date that a text means, unless that is in doubt. */
export function parseDate(text: string): CalendarDate | undefined {
  const readings = readingsOf(text);
  return readings.length === 1 ? readings[0] : undefined;
}

export const twoDigits = (number: number): string => `${number}`.padStart(2, "0");

export const isoDate = ({ year, month, day }: CalendarDate): string => `${year}-${twoDigits(month)}-${twoDigits(day)}`;

export const monthName = (month: number, { months = [] }: LanguagePack = LANGUAGES.en): string =>
  months[month - 1]?.split(" ")[0] ?? "";

function inLanguage({ year, month, day }: CalendarDate, pack: LanguagePack): string[] {
  const parts: Record<string, string | number> = { D: day, M: monthName(month, pack), N: month, Y: year };
  return pack.dateLayout ? [pack.dateLayout.replace(/[DMNY]/g, (letter) => `${parts[letter]}`)] : [];
}

const ordinalSuffix = (day: number): string =>
  (day < 11 || day > 13 ? ["th", "st", "nd", "rd"][day % 10] : undefined) ?? "th";

/** The usual ways to write a date. */
export function spellingsOfDate(date: CalendarDate): string[] {
  const { year, month, day } = date;
  const [mm, dd, name, nth] = [twoDigits(month), twoDigits(day), monthName(month), day + ordinalSuffix(day)];
  return [
    isoDate(date),
    `${mm}/${dd}/${year}`,
    `${month}/${day}/${year}`,
    `${dd}/${mm}/${year}`,
    `${dd}.${mm}.${year}`,
    `${day}.${month}.${year}`,
    `${year}年${month}月${day}日`,
    `${name} ${day}, ${year}`,
    `${name} ${nth}, ${year}`,
    `${name.slice(0, 3)} ${day}, ${year}`,
    `${day} ${name} ${year}`,
    `${nth} ${name} ${year}`,
    `${day} ${name.slice(0, 3)} ${year}`,
    ...PACKS.flatMap((pack) => inLanguage(date, pack)),
  ];
}
