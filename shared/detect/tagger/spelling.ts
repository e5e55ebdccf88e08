// What a word's letters say of it where the lexicon knows little. `Kowalczykowi` ends as Polish names do, and
// `Zafascynowany` as adjectives do. Each run of letters has two bytes, which are summed over the word.
import { HASH_SEED, hashStep } from "./hash.ts";
import { letterOf } from "./letters.ts";

const SLOT_BITS = 14;
export const SPELLING_SLOTS = 1 << SLOT_BITS;
/** A sum is a trait's distance from its middle, times this. */
export const SPELLING_SCALE = 24;
export const MIDDLE_LEVEL = 8;
const EDGE_LETTERS = 6;
const LONGEST_UNITS = 24;
export const MOST_RUNS = LONGEST_UNITS + 2 * EDGE_LETTERS;

const slotOf = (hash: number): number => (Math.imul(hash, 0x9e3779b1) >>> (32 - SLOT_BITS)) << 1;

/** Writes the slots of a word's beginnings, its endings and each four letters in it, and says how many they are. */
export function runsOf(text: string, start: number, end: number, slots: Int32Array): number {
  let count = 0;
  for (let at = 0, head = HASH_SEED, tail = ~HASH_SEED; at < Math.min(EDGE_LETTERS, end - start); at++) {
    head = hashStep(head, letterOf(text.charCodeAt(start + at)) >> 3);
    tail = hashStep(tail, letterOf(text.charCodeAt(end - 1 - at)) >> 3);
    slots[count++] = slotOf(head);
    slots[count++] = slotOf(tail);
  }
  for (let at = start, lastFour = 0; at < Math.min(end, start + LONGEST_UNITS); at++) {
    lastFour = (lastFour << 8) | ((letterOf(text.charCodeAt(at)) >> 3) & 0xff);
    if (at - start >= 3) slots[count++] = slotOf(lastFour ^ (lastFour >>> 15));
  }
  return count;
}

const slots = new Int32Array(MOST_RUNS);
const levelOf = (sum: number): number => Math.max(0, Math.min(15, Math.floor(sum / SPELLING_SCALE) + MIDDLE_LEVEL));

/** How like a person's name a word is spelled (0 to 15), plus 16 times how like any word that takes a capital. */
export function guessTraits(spelling: Int8Array, text: string, start: number, end: number): number {
  let person = 0;
  let capital = 0;
  for (let at = runsOf(text, start, end, slots) - 1; at >= 0; at--) {
    person += spelling[slots[at]];
    capital += spelling[slots[at] + 1];
  }
  return levelOf(person) + 16 * levelOf(capital);
}
