import type { CharSet } from "../char-set.ts";

/**
 * The coarse alphabet of keys: a letter in either case, any digit, a common sign, or any other ASCII character.
 * A unit beyond ASCII is a symbol of 64 or more, read as two columns.
 */
export const COLUMN_BITS = 6;
export const COLUMNS = 1 << COLUMN_BITS;
const NAMED = "abcdefghijklmnopqrstuvwxyz0 \n._-:=/@\"'+,()[<>\\$";
const FIRST_WIDE_COLUMN = 48;

export const ASCII_COLUMN = Uint8Array.from({ length: 128 }, (_, unit) => {
  const column = NAMED.indexOf(String.fromCharCode(unit).toLowerCase().replace(/\d/, "0"));
  return column < 0 ? NAMED.length : column;
});

export function wideSymbol(unit: number): number {
  const hash = unit ^ (unit >> 8);
  return ((FIRST_WIDE_COLUMN | ((hash >> 4) & 15)) << COLUMN_BITS) | FIRST_WIDE_COLUMN | (hash & 15);
}

/** Roughly how often a symbol comes next in text that has followed a key so far. Digits are counted apart. */
function chanceOf(symbol: number): number {
  if (symbol >= COLUMNS) return 0.01;
  const char = NAMED[symbol] ?? "";
  if (char === "0") return 0;
  if (char === " ") return 0.3;
  if (char === "@") return 0.002;
  if (/[etaoinsrhmuy]/.test(char)) return 0.25;
  return /[jqxz$+\\<>]/.test(char) ? 0.02 : 0.1;
}

const CHANCES = Array.from({ length: COLUMNS + 1 }, (_, symbol) => chanceOf(symbol));
/** A set with more units beyond ASCII is useless in a key. */
const MAX_WIDE_UNITS = 64;

export interface Symbols {
  /** Missing if there are too many to list. */
  list?: number[];
  /** Of all but the digits. */
  chance: number;
  hasDigit: boolean;
}

const known = new WeakMap<CharSet, Symbols>();

function listSymbols(set: CharSet): Symbols {
  const list: number[] = [];
  let chance = 0;
  let wideUnits = 0;
  for (let i = 0; i < set.length; i += 2) {
    for (let unit = set[i]; unit < set[i + 1]; unit++) {
      if (unit >= 128 && ++wideUnits > MAX_WIDE_UNITS) return { chance: 1, hasDigit: true };
      const symbol = unit < 128 ? ASCII_COLUMN[unit] : wideSymbol(unit);
      if (list.includes(symbol)) continue;
      list.push(symbol);
      chance += CHANCES[Math.min(symbol, COLUMNS)];
    }
  }
  return { list, chance: Math.min(chance, 1), hasDigit: list.includes(NAMED.indexOf("0")) };
}

export function symbolsOf(set: CharSet): Symbols {
  let symbols = known.get(set);
  if (!symbols) {
    symbols = listSymbols(set);
    known.set(set, symbols);
  }
  return symbols;
}
