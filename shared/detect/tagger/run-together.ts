import { hashLetters, letterOf, UPPER, unitAt } from "./letters.ts";
import { FIGURES, LATIN_WORDS } from "./lexicon.ts";
import { capitalOf, frequencyOf, isPerson, personOf, ranksOf } from "./traits.ts";
import { MIXED, SMALL, TITLE, type Words } from "./words.ts";

const HASH_MARK = 0x23;
const SHORTEST_UNITS = 6;
const LONGEST_UNITS = 32;

const isGivenName = (traits: number): boolean => (ranksOf(traits) & 3) >= 2 && personOf(traits) >= 9;
const isSurname = (traits: number): boolean => personOf(traits) >= 8 && capitalOf(traits) >= 8;
const isPlainlyName = (traits: number): boolean =>
  personOf(traits) >= 11 && capitalOf(traits) >= 11 && (frequencyOf(traits) >= 3 || isGivenName(traits));

const isHashtag = (words: Words, word: number): boolean => unitAt(words.text, words.starts[word] - 1) === HASH_MARK;

/** Whether an unknown hashtag or lower-case word has a name run into it: TeamMaria, mariaortiz. */
export function holdsName(words: Words, word: number): boolean {
  if (words.traits[word] !== 0 || !(isHashtag(words, word) || words.shapes[word] === SMALL)) return false;
  const { text } = words;
  const start = words.starts[word];
  const end = words.ends[word];
  if (end - start < SHORTEST_UNITS || end - start > LONGEST_UNITS) return false;
  if (isPerson(FIGURES.get(words.hashes[word]))) return true;
  const traitsOf = (from: number, to: number): number =>
    to - from < 3 ? 0 : LATIN_WORDS.get(hashLetters(text, from, to));
  const shape = words.shapes[word];
  if (shape === SMALL || shape === TITLE) {
    for (let cut = start + 3; cut <= end - 4; cut++) {
      if (isGivenName(traitsOf(start, cut)) && isSurname(traitsOf(cut, end))) return true;
    }
  }
  let previous = 0;
  for (let from = start, to = start + 1; shape === MIXED && to <= end; to++) {
    if (to < end && (letterOf(text.charCodeAt(to)) & 7) !== UPPER) continue;
    const traits = traitsOf(from, to);
    if (isPlainlyName(traits) || (isGivenName(previous) && (traits === 0 || isSurname(traits)))) return true;
    previous = traits;
    from = to;
  }
  return false;
}
