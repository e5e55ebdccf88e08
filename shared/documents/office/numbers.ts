import type { XmlPart } from "./xml.ts";

/** Shows a cell's number. */
export type NumberFormat = (value: number) => string;

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
/** The day that Excel counts from, and that which old workbooks from a Mac do. */
const EPOCHS = { 1900: Date.UTC(1899, 11, 30), 1904: Date.UTC(1904, 0, 1) };
const LAST_DAY = 2_958_465;
/** Formats that a file refers to by number alone. Only their kind matters here. */
const BUILT_IN: [first: number, last: number, code: string][] = [
  [9, 10, "0%"],
  [14, 17, "y"],
  [18, 21, "h"],
  [22, 22, "y h"],
  [27, 31, "y"],
  [32, 35, "h"],
  [36, 36, "y"],
  [45, 45, "h"],
  [46, 46, "[h]"],
  [47, 47, "h"],
  [50, 58, "y"],
];

export const MAX_DIGITS = 15;

/** Excel keeps so many digits, and stores 0.3 as 0.30000000000000004. */
export const plainNumber: NumberFormat = (value) =>
  `${Number.isInteger(value) ? value : Number(value.toPrecision(MAX_DIGITS))}`;

/** A phone, a postcode or an id that is stored as a number: `000-00-0000` shows 78051120 as 078-05-1120. */
function masked(mask: string, value: number): string {
  const digits = [...`${value}`];
  const filled = [...mask]
    .reverse()
    .map((mark) => (mark === "0" || mark === "#" ? (digits.pop() ?? mark.replace("#", "")) : mark));
  return digits.join("") + filled.reverse().join("");
}

// `toISOString` would take a tenth of a sheet's time.
const two = (number: number): string => (number < 10 ? `0${number}` : `${number}`);
const dayOf = (date: Date): string =>
  `${date.getUTCFullYear()}-${two(date.getUTCMonth() + 1)}-${two(date.getUTCDate())}`;
const timeOf = (date: Date, hours = date.getUTCHours()): string =>
  `${two(hours)}:${two(date.getUTCMinutes())}:${two(date.getUTCSeconds())}`;

/** Hours that go on past a day, as in a timesheet: 1.25 is 30:00:00. */
const duration: NumberFormat = (days) => {
  const length = new Date(Math.round((Math.abs(days) * DAY_MS) / 1000) * 1000);
  return (days < 0 ? "-" : "") + timeOf(length, Math.floor(length.getTime() / HOUR_MS));
};

function formatOf(code: string, epoch: number): NumberFormat {
  const bare = code.replace(/"[^"]*"|\\.|\[[^\]]*\]|[_*]./g, "");
  const [hasDay, hasTime] = [/[dy]|mmm/i.test(bare), /[hs]/i.test(bare)];
  if (/general/i.test(bare)) return plainNumber;
  if (/\[[hms]+\]/i.test(code)) return (value) => (Math.abs(value) > LAST_DAY ? plainNumber(value) : duration(value));
  if (hasDay || hasTime) {
    return (value) => {
      if (value < 0 || value > LAST_DAY) return plainNumber(value);
      const date = new Date(epoch + Math.round((value * DAY_MS) / 1000) * 1000);
      return hasDay && hasTime ? `${dayOf(date)} ${timeOf(date)}` : hasDay ? dayOf(date) : timeOf(date);
    };
  }
  if (bare.includes("%")) return (value) => `${plainNumber(value * 100)}%`;
  // A phone's format has a section for short numbers first.
  const mask = (code.startsWith("[<") ? code.slice(code.lastIndexOf(";") + 1) : code).replace(/[\\"]/g, "");
  // A point or a slash that is not quoted makes a decimal or a fraction.
  if (!/^[0#() +./-]{4,}$/.test(mask) || /[./]/.test(bare)) return plainNumber;
  return (value) => (Number.isSafeInteger(value) && value >= 0 ? masked(mask, value) : plainNumber(value));
}

/** The format of each style of cell. Dates are shown as 2031-04-05 in any locale, and no number is rounded. */
export function numberFormats(styles: XmlPart | undefined, countsFrom1904: boolean): NumberFormat[] {
  const epoch = EPOCHS[countsFrom1904 ? 1904 : 1900];
  const codes = new Map<number, string>();
  const formats: NumberFormat[] = [];
  styles?.walk({
    open(element) {
      const { name, parent } = element;
      if (parent?.name !== "numFmts" && parent?.name !== "cellXfs") return;
      const id = Number(styles.value(element, "numFmtId") ?? 0);
      if (name === "numFmt") codes.set(id, styles.value(element, "formatCode")?.slice(0, 255) ?? "");
      else
        formats.push(
          formatOf(codes.get(id) ?? BUILT_IN.find(([first, last]) => id >= first && id <= last)?.[2] ?? "", epoch),
        );
    },
  });
  return formats;
}
