import { monthName, readingsOf, twoDigits } from "../../detect/known/dates.ts";

const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*";
/** A sentence with a date in it is not a date. */
const TWO_WORDS = /\p{L}{3}\P{L}.*\p{L}{3}/u;

/** What a description may say of a date, and the layout that this asks for. */
const HINTS: [RegExp, (found: string[]) => string][] = [
  [/\b(?:YYYY[-/.]?MM[-/.]?DD|(?:MM[-/.]?DD|DD[-/.]?MM)[-/.]?YY(?:YY)?)\b/i, ([layout]) => layout.toUpperCase()],
  [/\b\d{4}-\d\d-\d\dT\d\d/, () => "YYYY-MM-DDT00:00:00Z"],
  [/\b\d{4}([-/.])\d\d\1\d\d\b/, ([, mark]) => ["YYYY", "MM", "DD"].join(mark)],
  [
    /\b(\d\d?)([-/.])\d\d?\2\d{4}\b/,
    ([, first, mark]) => [...(Number(first) > 12 || mark === "." ? ["DD", "MM"] : ["MM", "DD"]), "YYYY"].join(mark),
  ],
  [new RegExp(`\\b${MONTH} \\d\\d?, \\d{4}\\b`), () => "MMMM D, YYYY"],
  [new RegExp(`\\b\\d\\d? ${MONTH} \\d{4}\\b`), () => "D MMMM YYYY"],
  [/\bISO\b|\bRFC ?3339\b/, () => "YYYY-MM-DD"],
];

/** Tried in turn against a format or a pattern that no description explains. */
export const DATE_LAYOUTS = [
  ...["YYYY-MM-DD", "YYYY-MM-DDT00:00:00Z", "YYYY/MM/DD", "YYYY.MM.DD", "MM/DD/YYYY", "DD/MM/YYYY", "DD.MM.YYYY"],
  ...["MM-DD-YYYY", "DD-MM-YYYY", "YYYYMMDD", "MMMM D, YYYY", "D MMMM YYYY"],
];

export function dateLayoutIn(description: string): string | undefined {
  for (const [hint, layoutOf] of HINTS) {
    const found = hint.exec(description);
    if (found) return layoutOf(found);
  }
  return undefined;
}

/** A description with `sign` in the place of each layout or example. */
export const withDateHintsAs = (sign: string, description: string): string =>
  HINTS.reduce((text, [hint]) => text.replace(new RegExp(hint, `${hint.flags}g`), sign), description);

/** A date in each of these layouts. Nothing comes back for a text that is no date. */
export function dateForms(text: string, layouts: readonly string[]): string[] | undefined {
  const [date, other] = TWO_WORDS.test(text) ? [] : readingsOf(text);
  if (!date) return undefined;
  // 03/04/1985 is in March or in April, and a guess would be a wrong date that looks right.
  if (other) return [];
  const { year, month, day } = date;
  const [YY, MM, DD] = [year % 100, month, day].map(twoDigits);
  const fields: Record<string, string | number> = { YYYY: year, YY, MMMM: monthName(month), MM, DD, D: day };
  return layouts.map((layout) => layout.replace(/Y+|M+|D+/g, (field) => `${fields[field]}`));
}

/** Like `03/04/1985`, and nothing besides. */
export const isAmbiguousDate = (text: string): boolean =>
  /^\d\d?[-/. ]+\d\d?[-/. ]+\d{2,4}$/.test(text) && readingsOf(text).length > 1;

/** `3/4/1985` is laid out as both `MM/DD/YYYY` and `DD/MM/YYYY`. */
export const isLaidOutAs = (text: string, layout: string): boolean =>
  text.replace(/\d+/g, ({ length }) => (length > 2 ? "####" : "##")) === layout.replace(/[YMD]/g, "#");
