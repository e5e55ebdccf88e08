import { HASH_SEED, hashStep } from "./hash.ts";
import { isHan, isUnspaced, letterOf } from "./letters.ts";
import { type Lexicon, lexiconOf } from "./lexicon.ts";
import { simpleOf } from "./traits.ts";
import { markOf, WINDOW_UNITS } from "./words.ts";

/** Line breaks before and after the text, so that neighbours can be read without a test. */
export const MARGIN = 24;
export const MIDDLE_DOT = 0xb7;
export const LONGEST_WORD_UNITS = 4;
/** How many places' words are remembered. It is a power of two. */
const REMEMBERED = 32;

const [HIRAGANA_A, HANGUL_GA] = [0x3042, 0xac00];

const isMiddleDot = (unit: number): boolean => unit === 0x2022 || unit === 0x2027 || unit === 0x30fb;

function standInFor(unit: number): number {
  if (isUnspaced(unit)) return unit;
  const mark = unit === 0x3000 ? 0x20 : markOf(unit);
  if (letterOf(mark) !== 0) return mark <= 0x39 ? 0x30 : 0x61;
  return isMiddleDot(mark) ? MIDDLE_DOT : mark;
}

const FIRST_SURROGATE = 0xd800;
/** Alphabets, punctuation and their wide forms. Any other unit stands for itself, and working that out for each takes long. */
const WITH_STAND_INS = [
  [0, 0x4ff],
  [0x1e00, 0x2027],
  [0x3000, 0x30ff],
  [0xff00, 0xff5f],
];

const tables = new Map<Lexicon, Int32Array>();

/** The traits of every UTF-16 unit. One that the language lacks has only a stand-in for its simplified form. */
export function characterTraits(lexicon: Lexicon): Int32Array {
  let table = tables.get(lexicon);
  if (table === undefined) {
    table = new Int32Array(0x10000);
    for (let unit = 0; unit < FIRST_SURROGATE; unit++) table[unit] = unit;
    table.fill(FIRST_SURROGATE, FIRST_SURROGATE);
    for (const [first, last] of WITH_STAND_INS)
      for (let unit = first; unit <= last; unit++) table[unit] = standInFor(unit);
    const { units = [], traits = [] } = lexicon.characters ?? {};
    for (let at = 0; at < units.length; at++) table[units[at]] = traits[at];
    tables.set(lexicon, table);
  }
  return table;
}

/** One window of text, a character at a time. The character at offset `n` is numbered `n + MARGIN`. */
export class Characters {
  text = "";
  end = MARGIN;
  readonly traits = new Int32Array(WINDOW_UNITS + 2 * MARGIN).fill(10);
  /** Whether foreign names are spelled in the same script as other words, as they are in Chinese. */
  spellsSounds = false;
  /** Whether there are spaces between its words, as there are in Korean. */
  hasSpaces = false;
  #lexicon = lexiconOf("en").words;
  readonly #places = new Int32Array(REMEMBERED);
  readonly #words = new Int32Array(REMEMBERED * LONGEST_WORD_UNITS);

  read(text: string): void {
    this.text = text;
    this.end = text.length + MARGIN;
    this.traits.fill(10, this.end, this.end + MARGIN);
  }

  /** Reads these characters, and their neighbours, as one language. */
  use(lexicon: Lexicon, from: number, to: number): void {
    const { traits, text } = this;
    const table = characterTraits(lexicon);
    const end = Math.min(this.end, to + MARGIN);
    for (let at = Math.max(MARGIN, from - MARGIN); at < end; at++) traits[at] = table[text.charCodeAt(at - MARGIN)];
    this.#lexicon = lexicon.words;
    this.hasSpaces = table[HANGUL_GA] !== HANGUL_GA;
    this.spellsSounds = table[HIRAGANA_A] === HIRAGANA_A && !this.hasSpaces;
    this.#places.fill(-1);
  }

  unit(at: number): number {
    return simpleOf(this.traits[at]);
  }

  hash(start: number, end: number): number {
    let hash = HASH_SEED;
    for (let at = start; at < end; at++) hash = hashStep(hash, this.unit(at));
    return hash;
  }

  /** The traits of the two-character word that begins here, or 0. */
  pair(at: number): number {
    return this.#lexicon.get(hashStep(hashStep(HASH_SEED, this.unit(at)), this.unit(at + 1)));
  }

  /** The traits of the word that these characters spell, or 0. */
  word(start: number, length: number): number {
    if (length > LONGEST_WORD_UNITS) return this.#lexicon.get(this.hash(start, start + length));
    const slot = start & (REMEMBERED - 1);
    if (this.#places[slot] !== start) {
      this.#places[slot] = start;
      for (let at = 0, hash = HASH_SEED, isWord = true; at < LONGEST_WORD_UNITS; at++) {
        const unit = this.unit(start + at);
        isWord &&= unit > 0x3004;
        hash = hashStep(hash, unit);
        this.#words[slot * LONGEST_WORD_UNITS + at] = isWord ? this.#lexicon.get(hash) : 0;
      }
    }
    return this.#words[slot * LONGEST_WORD_UNITS + length - 1];
  }
}

/** The text with each traditional character replaced by its simplified form. */
export function simplify(text: string): string {
  if (!/[\u4e00-\u9fff]/.test(text)) return text;
  const table = characterTraits(lexiconOf("zh"));
  const units: number[] = [];
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    units.push(isHan(unit) ? simpleOf(table[unit]) : unit);
  }
  return String.fromCharCode(...units);
}
