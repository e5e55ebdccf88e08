// What the lexicons say of a word that stands where a name is expected.
import { hashLetters } from "../tagger/letters.ts";
import { LATIN_WORDS, lexiconOf } from "../tagger/lexicon.ts";
import { frequencyOf, personOf, ranksOf } from "../tagger/traits.ts";

/** On the lexicon's scales. */
const LIKE_A_NAME = 8;
const FREQUENT = 5;

const traitsOf = (word: string): number =>
  (/^[а-яё]/i.test(word) ? lexiconOf("ru").words : LATIN_WORDS).get(hashLetters(word));

export const isUnknownWord = (word: string): boolean => traitsOf(word) === 0;

/** Many bear it as a given name or a surname, or it mostly stands for a person. */
export function isBorneName(word: string): boolean {
  const traits = traitsOf(word);
  return (ranksOf(traits) & 3) >= 2 || ranksOf(traits) >> 2 >= 2 || personOf(traits) >= LIKE_A_NAME;
}

/** A word such as `und` or `will`, which is far more often no name. */
export function isFrequentWord(word: string): boolean {
  const traits = traitsOf(word);
  return frequencyOf(traits) >= FREQUENT && personOf(traits) < LIKE_A_NAME;
}

/** A name, and not also a frequent word. */
export const isLikelyName = (word: string): boolean => isBorneName(word) && !isFrequentWord(word);
