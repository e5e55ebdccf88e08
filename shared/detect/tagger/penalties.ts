import { codeLikeness } from "./code-signs.ts";
import { HONORIFICS, isIntroduced } from "./latin-candidates.ts";
import { WordSet } from "./letters.ts";
import { SCORE_SCALE } from "./network.ts";
import { isAmidOtherLanguage } from "./other-languages.ts";
import { capitalOf, frequencyOf, personOf, ranksOf } from "./traits.ts";
import { APOSTROPHE, FULL_STOP, HYPHEN, MIXED, PADDING, SMALL, SPACE, TITLE, type Words } from "./words.ts";

const SLIGHT = 0.75 * SCORE_SCALE;
const MODERATE = 1.5 * SCORE_SCALE;
const STRONG = 3 * SCORE_SCALE;
const ECHO_REACH_WORDS = 200;

const BEFORE_A_PLACE = new WordSet("st saint san santa port fort lake mount mt cape");
const AFTER_A_BUSINESS =
  new WordSet(`inc llc llp ltd gmbh corp corporation company group holdings industries systems technologies
  labs scientific controls motors electric logistics partners associates consulting capital bank insurance foods pharmacy airlines
  hospital medical clinic university college school institute foundation museum library airport international center centre hotel`);

/** What is named after people: "Kalman filter", "Parkinson's disease", "Caesar salad". */
const AFTER_AN_EPONYM =
  new WordSet(`algorithm theorem equation equations transform distribution coefficient constant matrix polynomial optimizer
  syndrome disease palsy lymphoma sarcoma paradox pipeline plugin cluster salad sauce`);

/** After a given name, a possessive still means a person: "Maria's disease". */
function isEponym(words: Words, word: number): boolean {
  const next =
    words.gapBefore(word + 1) === APOSTROPHE && (ranksOf(words.traits[word]) & 3) === 0 ? word + 2 : word + 1;
  return words.gapBefore(next) === SPACE && AFTER_AN_EPONYM.has(words.hashes[next]);
}

/** "St. Joseph", "Ortiz Logistics", "Mary's Hospital". */
function namesAThing(words: Words, first: number, last: number): boolean {
  const gap = words.gapBefore(first);
  if (
    BEFORE_A_PLACE.has(words.hashes[first - 1]) &&
    words.isCapitalised(first - 1) &&
    (gap === SPACE || gap === FULL_STOP)
  )
    return first === last;
  const next = words.gapBefore(last + 1) === APOSTROPHE ? last + 2 : last + 1;
  const isFollowed =
    words.gapBefore(next) === SPACE && words.isCapitalised(next) && AFTER_A_BUSINESS.has(words.hashes[next]);
  return isFollowed || AFTER_A_BUSINESS.has(words.hashes[last]);
}

/** Whether the same word is nearby in lower case, as a term is and a name is not. */
function hasSmallEcho(words: Words, word: number): boolean {
  const end = Math.min(words.end, word + ECHO_REACH_WORDS);
  for (let near = Math.max(PADDING, word - ECHO_REACH_WORDS); near < end; near++) {
    if (words.hashes[near] === words.hashes[word] && words.shapes[near] === SMALL) return true;
  }
  return false;
}

/** Written as a name is, and known as one: "Ortiz", or "maria" before a surname. */
function isPlainName(words: Words, word: number, isAlone: boolean): boolean {
  const traits = words.traits[word];
  const shape = words.shapes[word];
  if (shape === TITLE || shape === MIXED)
    return personOf(traits) >= 8 || ((ranksOf(traits) & 3) >= 2 && capitalOf(traits) >= 8);
  return personOf(traits) >= 9 && capitalOf(traits) >= 8 && (ranksOf(traits) & 3) >= (isAlone ? 3 : 2);
}

const isEveryday = (traits: number): boolean =>
  frequencyOf(traits) >= 4 && (capitalOf(traits) <= 7 || personOf(traits) < (frequencyOf(traits) === 7 ? 8 : 5));

/** For a word that is mostly no name: "Price", "mark", "Hope". */
function everydayDoubt(words: Words, word: number): number {
  const ranks = ranksOf(words.traits[word]);
  const isGivenName = (ranks & 3) >= Math.max(2, ranks >> 2);
  if (!isGivenName) return words.text[words.ends[word]] === ":" ? 2 * STRONG : STRONG;
  return words.shapes[word] === TITLE ? 0 : MODERATE;
}

/**
 * What to take off a name's score for signs that the network's window is too short to see. A word once taken for a
 * name is hidden everywhere afterwards, so one mistaken term in a coding session becomes many.
 */
export function penaltyOf(words: Words, first: number, last: number): number {
  if (words.text[words.starts[first] - 1] === "#" || isIntroduced(words, first)) return 0;
  if (namesAThing(words, first, last)) return STRONG;
  if (HONORIFICS.has(words.hashes[first - 1]) && words.shapes[first - 1] === TITLE) return 0;
  const isAlone = first === last;
  const traits = words.traits[first];
  if (isAlone && isEponym(words, first)) return 2 * STRONG;
  if (isAlone && isEveryday(traits)) return everydayDoubt(words, first);
  for (let word = first; word <= last; word++) if (isPlainName(words, word, isAlone)) return 0;
  if (words.shapes[last] === SMALL && isAmidOtherLanguage(words, first)) return 2 * STRONG;
  if (!isAlone) return 0;
  const isTerm =
    words.shapes[first] === SMALL
      ? codeLikeness(words, first) > 1 || words.end === PADDING + 1 || words.gapBefore(first + 1) === HYPHEN
      : capitalOf(traits) < 9 && hasSmallEcho(words, first);
  if (isTerm) return STRONG;
  return personOf(traits) < 8 && ranksOf(traits) === 0 ? SLIGHT : 0;
}
