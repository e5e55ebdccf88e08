import { HASH_SEED, hashStep } from "./hash.ts";
import { HAN_FIRST, isHan, letterOf } from "./letters.ts";
import { HAN_CHARACTERS, HAN_WORDS } from "./lexicon.ts";
import { simpleOf } from "./traits.ts";
import { markOf, WINDOW_UNITS } from "./words.ts";

/** Line breaks before and after the text, so that neighbours can be read without a test. */
export const MARGIN = 12;
export const MIDDLE_DOT = 0xb7;

const isMiddleDot = (unit: number): boolean => unit === 0x2022 || unit === 0x2027 || unit === 0x30fb;

function standInFor(unit: number): number {
  if (letterOf(unit) !== 0) return unit <= 0x39 ? 0x30 : 0x61;
  return isMiddleDot(unit) ? MIDDLE_DOT : markOf(unit);
}

const ASCII_STAND_INS = Uint8Array.from({ length: 0x80 }, (_, unit) => standInFor(unit));

/** One window of Chinese text in simplified form. The character at offset `n` is numbered `n + MARGIN`. */
export class Characters {
  end = MARGIN;
  /** Each character's traits. Anything that is not Chinese has only a stand-in for its simplified form. */
  readonly traits = new Int32Array(WINDOW_UNITS + 2 * MARGIN).fill(10);

  read(text: string): void {
    const { traits } = this;
    // In a bundle, a module's constants would be loaded at every use.
    const ascii = ASCII_STAND_INS;
    const han = HAN_CHARACTERS;
    const first = HAN_FIRST;
    for (let at = 0, to = MARGIN, { length } = text; at < length; at++, to++) {
      const unit = text.charCodeAt(at);
      if (unit < 0x80) traits[to] = ascii[unit];
      else traits[to] = unit >= first && unit - first < han.length ? han[unit - first] : standInFor(unit);
    }
    this.end = text.length + MARGIN;
    for (let at = this.end; at < this.end + MARGIN; at++) traits[at] = 10;
  }

  unit(at: number): number {
    return simpleOf(this.traits[at]);
  }

  isHan(at: number): boolean {
    return isHan(this.unit(at));
  }

  includes(unit: number, start: number, end: number): boolean {
    for (let at = start; at < end; at++) if (this.unit(at) === unit) return true;
    return false;
  }

  hash(start: number, end: number): number {
    let hash = HASH_SEED;
    for (let at = start; at < end; at++) hash = hashStep(hash, this.unit(at));
    return hash;
  }

  /** The traits of the two-character word that begins here, or 0. */
  pair(at: number): number {
    const first = this.traits[at];
    const second = this.traits[at + 1];
    if (!isHan(simpleOf(first)) || !isHan(simpleOf(second))) return 0;
    return HAN_WORDS.get(hashStep(hashStep(HASH_SEED, simpleOf(first)), simpleOf(second)));
  }

  /** The traits of the word that these characters spell, or 0. */
  word(start: number, end: number): number {
    return this.isHan(start) && this.isHan(end - 1) ? HAN_WORDS.get(this.hash(start, end)) : 0;
  }
}

/** The text with each traditional character replaced by its simplified form. */
export function simplify(text: string): string {
  if (!/[\u4e00-\u9fff]/.test(text)) return text;
  const units: number[] = [];
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    units.push(isHan(unit) ? simpleOf(HAN_CHARACTERS[unit - HAN_FIRST]) : unit);
  }
  return String.fromCharCode(...units);
}
