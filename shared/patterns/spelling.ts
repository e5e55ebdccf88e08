import { UNIT_COUNT } from "./char-set.ts";

/** A digit, or a letter of a script that puts spaces between words. */
export const LETTER = 1;
/** Anything else that is visible. A word may begin or end on either side of it. */
export const SIGN = 2;
export const BLANK = 3;
/** An accent, or the vowel or last consonant of a Korean syllable: part of the character before it. */
export const MARK = 4;

/** With this, no sum of parts equals another character. */
const SALT = 6;
const IS_MARK = /[[\p{M}&&[\0-\u1fff]]\u1160-\u11ff\u3099\u309a]/v;
const PLAIN_SIGNS: [RegExp, string][] = [
  [/[‘’‛ʼ′´]/, "'"],
  [/[“”„]/, '"'],
  [/[\u2010-\u2015\u2212]/, "-"],
  [/\s/, " "],
];

export function inWord(unit: number): boolean {
  if (unit < 128) return (unit >= 0x30 && unit <= 0x39) || ((unit | 0x20) >= 0x61 && (unit | 0x20) <= 0x7a);
  return (unit >= 0xc0 && unit < 0xe00 && unit !== 0xd7 && unit !== 0xf7) || (unit >= 0x1e00 && unit < 0x2000);
}

export function scramble(number: number): number {
  const once = Math.imul(number ^ (number >>> 16), 0x21f0aaad);
  const twice = Math.imul(once ^ (once >>> 15), 0x735a2d97);
  return twice ^ (twice >>> 15);
}

// The two halves of a text's hash. A character's value is added last, so that an accent which follows can be added to it.
export const nextHigh = (hash: number, value: number): number =>
  (Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) + value) | 0;
export const nextLow = (hash: number, value: number): number =>
  (Math.imul(hash ^ (hash >>> 13), 0x9e3779b1) + value) | 0;
/** Whether an entry may end between characters of these kinds. */
export const isBreak = (before: number, kind: number): boolean =>
  before !== BLANK && (before !== LETTER || kind !== LETTER);
/** `İ` is read as `i`, so the dot must not count when it is written apart. */
export const isDotOnI = (unit: number, before: number): boolean => unit === 0x307 && (before | 0x20) === 0x69;

const lowerCase = (char: string): string => (char === "İ" ? "i" : char.toLowerCase().replace("ς", "σ"));

/**
 * Gives each character a number that its other spellings share: `’` has that of `'`, and `é` the sum of those of `e`
 * and its accent. A character is worked out when it is first seen.
 */
export class Spelling {
  readonly kinds = new Uint8Array(UNIT_COUNT);
  readonly values = new Int32Array(UNIT_COUNT);
  readonly #ignoreCase: boolean;

  constructor(ignoreCase: boolean) {
    this.#ignoreCase = ignoreCase;
  }

  /** Fills in both tables for a unit, and returns its kind. */
  learn(unit: number): number {
    const char = String.fromCharCode(unit);
    const plain = PLAIN_SIGNS.find(([variants]) => variants.test(char))?.[1] ?? char;
    const parts = (this.#ignoreCase ? lowerCase(plain) : plain).normalize("NFD");
    for (let at = 0; at < parts.length; at++) this.values[unit] += scramble(parts.charCodeAt(at) + SALT);
    if (plain === " ") this.kinds[unit] = BLANK;
    else if (IS_MARK.test(plain)) this.kinds[unit] = MARK;
    else this.kinds[unit] = inWord(plain.charCodeAt(0)) ? LETTER : SIGN;
    return this.kinds[unit];
  }
}

const spellings = new Map<boolean, Spelling>();

/** Shared by all tenants: two tables of a third of a megabyte, made on first use. */
export function spellingFor(ignoreCase: boolean): Spelling {
  const spelling = spellings.get(ignoreCase) ?? new Spelling(ignoreCase);
  spellings.set(ignoreCase, spelling);
  return spelling;
}
