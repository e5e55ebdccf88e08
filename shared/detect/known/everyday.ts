import { readsAsWords, wordSet } from "../secrets/words.ts";
import { hashLetters } from "../tagger/letters.ts";
import { LATIN_WORDS } from "../tagger/lexicon.ts";
import { capitalOf, frequencyOf, personOf, ranksOf } from "../tagger/traits.ts";

/** Words that print mostly writes as names, though chat and code do not. */
const ALSO_WORDS = wordSet(`max bob carol jack frank matt ruby christian jean ken mason robin sol val ben eve ian ping
  dan ram dev ada ali ann ana sam tim tom min bin lin len iris ivy lily amber pearl heather holly hazel jade olive daisy`);

/** On the lexicon's scales. */
const EVEN_ODDS = 9;
const COMMON = 5;
const MOSTLY_CAPITALISED = 11;
const LONGEST_WORD_CHARS = 14;

/** A word of the language, whoever else may bear it as a name: `chance`, `support`, `baker`, but not `garcia`. */
export function isEverydayWord(word: string): boolean {
  if (word.length > LONGEST_WORD_CHARS || !/^\p{L}+$/u.test(word)) return false;
  if (ALSO_WORDS.has(word.toLowerCase())) return true;
  const traits = LATIN_WORDS.get(hashLetters(word));
  const [frequency, capital] = [frequencyOf(traits), capitalOf(traits)];
  if (frequency === 0 || capital >= MOSTLY_CAPITALISED) return false;
  // Near even odds, a rare word or a leading given name is a word only in some other language: daiki, mia.
  return capital < EVEN_ODDS || frequency >= ((ranksOf(traits) & 3) === 3 ? COMMON : COMMON - 1);
}

/** Known, and not as anyone's name: the `Islands` or `AppStream` that a false alarm took in. */
export function isNobodysName(word: string): boolean {
  const traits = LATIN_WORDS.get(hashLetters(word));
  if (/^[A-Z][a-z]{2,}[A-Z][a-z]{3,}$/.test(word))
    return ranksOf(traits) === 0 && !word.startsWith("Mac") && isKnownWord(word.replace(/^.[a-z]+/, ""));
  return frequencyOf(traits) >= 3 && personOf(traits) < 5 && ranksOf(traits) === 0;
}

/** An everyday word that is a leading given name, or looks more like a name than not: `Chance`, `Baker`. */
export function isNameFirst(word: string): boolean {
  const traits = LATIN_WORDS.get(hashLetters(word));
  return (ranksOf(traits) & 3) === 3 || personOf(traits) >= 8;
}

/** Many people have it as a given name. */
export const isCommonGivenName = (word: string): boolean => (ranksOf(LATIN_WORDS.get(hashLetters(word))) & 3) >= 2;

const SHORTEST_WORD_CHARS = 3;

const isKnownWord = (word: string): boolean =>
  word.length >= SHORTEST_WORD_CHARS && frequencyOf(LATIN_WORDS.get(hashLetters(word))) >= 3;

/** One word or two run together, in small letters, as projects and services are named: `petclinic`, `postgres`. */
export function isPlainName(text: string): boolean {
  if (!/^[a-z]+$/.test(text) || text.length > LONGEST_WORD_CHARS) return false;
  if (frequencyOf(LATIN_WORDS.get(hashLetters(text))) > 0) return true;
  const splitsAt = (_: string, at: number): boolean => isKnownWord(text.slice(0, at)) && isKnownWord(text.slice(at));
  return readsAsWords(text) && [...text].some(splitsAt);
}
