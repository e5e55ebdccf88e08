/** Latin, Greek and Cyrillic end here. */
const CASED_END = 0x530;
const FULL_WIDTH_SHIFT = 0xfee0;
const LOOK_ALIKES: Record<string, string> = {
  ł: "l",
  "’": "'",
  "\u00a0": " ",
  "\u202f": " ",
  "\u3000": " ",
  "−": "-",
  "–": "-",
  "‐": "-",
};

/** Filled as characters are met. */
const folded = new Uint16Array(CASED_END);

function plainest(unit: number): number {
  const [base] = String.fromCharCode(unit).toLowerCase().normalize("NFD");
  return (LOOK_ALIKES[base] ?? base).charCodeAt(0);
}

/** A character in lower case, without its accent and at its usual width. */
export function foldUnit(unit: number): number {
  if (unit < CASED_END) {
    folded[unit] ||= plainest(unit);
    return folded[unit];
  }
  if (unit > 0xff00 && unit < 0xff5f) return foldUnit(unit - FULL_WIDTH_SHIFT);
  return unit === 0x3000 || (unit >= 0x2010 && unit <= 0x2212) ? plainest(unit) : unit;
}

const foldChar = (char: string): string => String.fromCharCode(foldUnit(char.charCodeAt(0)));

/** Keeps every offset: `Née` reads `nee`. */
export const fold = (text: string): string =>
  text.replace(/[A-Z\u00a0-\u052f\u2010-\u2212\u3000\uff01-\uff5e]/g, foldChar);

/** Leaves ASCII alone, where case tells `\s` from `\S`. */
export const foldPattern = (pattern: string): string => pattern.replace(/[\u00c0-\u052f]/g, foldChar);
