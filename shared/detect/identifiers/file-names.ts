import type { Span } from "../../base/text.ts";
import { isCommonGivenName, isEverydayWord, isNobodysName } from "../known/everyday.ts";
import { hashLetters } from "../tagger/letters.ts";
import { LATIN_WORDS } from "../tagger/lexicon.ts";
import { personOf, placeOf, ranksOf } from "../tagger/traits.ts";

const WORD = /[A-Z]?[a-z]{2,}|[A-Z]{3,}(?![a-z])/g;
/** On the lexicon's scales. */
const LIKE_A_PERSON = 10;
const LIKE_A_PLACE = 4;
const CALENDAR = /^(?:jan|mar|april|may|june?|july?|august)$/i;

/** A name by itself, with no sentence to show it. */
function isPlainlyName(word: string): boolean {
  const traits = LATIN_WORDS.get(hashLetters(word));
  const isListed = ranksOf(traits) >> 2 >= 2 || isCommonGivenName(word);
  return (
    isListed &&
    personOf(traits) >= LIKE_A_PERSON &&
    placeOf(traits) < LIKE_A_PLACE &&
    !isEverydayWord(word) &&
    !CALENDAR.test(word)
  );
}

/** After a given name, any strange word is taken for the surname. */
const goesOn = (name: string, next: string): boolean =>
  isPlainlyName(next) || (isCommonGivenName(name) && next.length > 3 && !isEverydayWord(next) && !isNobodysName(next));

/** The person in the name of a document: `ana_ortiz` of `cv_ana_ortiz_2031`. */
export function nameInFileName(stem: string): Span | undefined {
  const words = Array.from(stem.matchAll(WORD), ({ 0: word, index }) => ({
    word,
    start: index,
    end: index + word.length,
  }));
  const at = words.findIndex(({ word }) => isPlainlyName(word));
  if (at < 0) return undefined;
  const isJoined = (left: number): boolean =>
    words[left + 1] !== undefined && words[left + 1].start - words[left].end <= 1;
  const first = at > 0 && isJoined(at - 1) && isCommonGivenName(words[at - 1].word) ? at - 1 : at;
  let last = at;
  while (isJoined(last) && goesOn(words[last].word, words[last + 1].word)) last++;
  return { start: words[first].start, end: words[last].end };
}
