// What the English lexicon, which knows the names of many countries, says of a word out of its sentence.
import { isListed } from "../notable/lists.ts";
import { hashLetters } from "./letters.ts";
import { LATIN_WORDS } from "./lexicon.ts";
import { capitalOf, frequencyOf, personOf, placeOf, ranksOf } from "./traits.ts";

const traitsOf = (word: string): number => LATIN_WORDS.get(hashLetters(word));
const givenRank = (word: string): number => ranksOf(traitsOf(word)) & 3;

export const isNameWord = (word: string): boolean => personOf(traitsOf(word)) >= 8 && capitalOf(traitsOf(word)) >= 8;
export const isPlaceWord = (word: string): boolean => placeOf(traitsOf(word)) >= 6 && personOf(traitsOf(word)) <= 4;
export const isRankedName = (word: string): boolean => ranksOf(traitsOf(word)) !== 0;
export const isListedName = (word: string): boolean => isRankedName(word) || isNameWord(word);
export const isTopGivenWord = (word: string): boolean => isNameWord(word) && givenRank(word) === 3;

/** A given name and a surname, both known as such. */
export function isFullName(name: string): boolean {
  const words = name.split(" ");
  return words.length > 1 && givenRank(words[0]) > 0 && isNameWord(words[0]) && isNameWord(words[words.length - 1]);
}

/** Arn and Ty, but not Bob or Raj. */
export const isAbbreviation = (word: string): boolean => /^[A-Za-z]{1,3}$/.test(word) && givenRank(word) < 2;

/** A word that the lexicon knows, and not as anyone's name; or a product's. */
export function isThingWord(word: string): boolean {
  const traits = traitsOf(word);
  if (isListed("thing", hashLetters(word))) return true;
  return traits !== 0 && personOf(traits) < 8 && (ranksOf(traits) === 0 || isListed("named-thing", hashLetters(word)));
}

/** Capitalised like a name, though no word of it is one: "Shared Storage". */
export const isTitleOfThing = (name: string): boolean =>
  /^[A-Za-z ]+$/.test(name) && name.split(" ").every((word) => isThingWord(word) && frequencyOf(traitsOf(word)) >= 3);
