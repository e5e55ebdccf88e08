import type { Span } from "../../base/text.ts";
import { HONORIFICS, isCandidate, isIntroduced, isJoined, isNeverName } from "./latin-candidates.ts";
import { describeWord } from "./latin-features.ts";
import { WordSet } from "./letters.ts";
import { Features, LOWEST_SCORE, type Network, SCORE_SCALE } from "./network.ts";
import { penaltyOf } from "./penalties.ts";
import { holdsName, isHashtag } from "./run-together.ts";
import { frequencyOf, personOf, ranksOf } from "./traits.ts";
import { DOT, FULL_STOP, HYPHEN, INITIAL, NUMBER, PADDING, SMALL, SPACE, TITLE, type Words } from "./words.ts";

export interface Name extends Span {
  /** Log odds, times SCORE_SCALE. */
  score: number;
}

const RUN_TOGETHER_SCORE = SCORE_SCALE;
/** The capitalised word after a lone given name is its surname, on very little evidence. */
const SURNAME_SCORE = -1.5 * SCORE_SCALE;
const NOT_SCORED = -(2 ** 30);
const LONGEST_NAME_WORDS = 8;

const PARTICLES = new WordSet(
  "van von der den de del della di da dos das du la le bin binti bint ibn al el ter ten zu",
);
const LEADING_PARTICLES = new WordSet("van von al el");
const SUFFIXES = new WordSet("jr sr ii iii iv");

const features = new Features();

function scoreOf(words: Words, word: number, network: Network): number {
  if (!isCandidate(words, word))
    return isHashtag(words, word) && holdsName(words, word) ? RUN_TOGETHER_SCORE : NOT_SCORED;
  describeWord(words, word, features);
  const score = network.score(features);
  const mayHoldName = isHashtag(words, word) || (words.shapes[word] === SMALL && score > -4 * SCORE_SCALE);
  return score < RUN_TOGETHER_SCORE && mayHoldName && holdsName(words, word) ? RUN_TOGETHER_SCORE : score;
}

/** Half a name is a leak, so a word joins a name on weak evidence, unless it is an everyday word. */
function leastScoreOf(traits: number): number {
  const isEveryday =
    frequencyOf(traits) >= 4 && personOf(traits) < 6 && ranksOf(traits) < 8 && (ranksOf(traits) & 3) < 3;
  return isEveryday ? SCORE_SCALE : LOWEST_SCORE;
}

/** "I" and "A" are initials only before a full stop. */
function isInitial(words: Words, word: number): boolean {
  if (words.shapes[word] !== INITIAL) return false;
  return words.text[words.ends[word]] === "." || !"IA".includes(words.text[words.starts[word]]);
}

const isLink = (words: Words, word: number): boolean => isInitial(words, word) || PARTICLES.has(words.hashes[word]);

/** The next word that could be part of the same name, past any initials and particles; or 0. */
function following(words: Words, last: number): number {
  for (let word = last + 1; word <= last + 4 && word < words.end && isJoined(words, word); word++) {
    if (!isLink(words, word) || !isJoined(words, word + 1)) return word;
    if (words.shapes[word + 1] === SMALL && words.shapes[last] !== SMALL && !isLink(words, word + 1)) return word;
  }
  return 0;
}

/** Whether the word's form alone ties it to the name before it: Ji-ho, Ada K., Omar Al-Farsi, Sam Ortiz Jr. */
function isTail(words: Words, word: number, last: number): boolean {
  if (words.gapBefore(word) === HYPHEN && PARTICLES.has(words.hashes[word - 1]) && words.shapes[word] === TITLE)
    return true;
  if (word === last + 1 && words.gapBefore(word) === HYPHEN) {
    return (
      words.shapes[word] === SMALL &&
      words.shapes[last] !== SMALL &&
      words.lengthOf(word) <= 4 &&
      words.lengthOf(last) <= 5
    );
  }
  if (words.gapBefore(word) !== SPACE || !words.isCapitalised(word)) return false;
  return isInitial(words, word) || SUFFIXES.has(words.hashes[word]);
}

function withLeadingLinks(words: Words, first: number, floor: number): number {
  let word = first;
  while (word > floor && first - word < 3 && isJoined(words, word) && isLink(words, word - 1)) word--;
  while (word < first && words.shapes[word] === SMALL && !LEADING_PARTICLES.has(words.hashes[word])) word++;
  // The M of "I'M" is no initial.
  return word < first && words.text[words.starts[word] - 1] === "'" && words.shapes[word - 1] === INITIAL
    ? word + 1
    : word;
}

/** A title is hidden with the name, since it tells sex, marriage or profession. */
function withHonorifics(words: Words, first: number, floor: number): number {
  const gap = words.gapBefore(first);
  const isTitled =
    first > floor && HONORIFICS.has(words.hashes[first - 1]) && (gap === SPACE || gap === FULL_STOP || gap === DOT);
  // "I miss Ana", "20 ms. Ana said"
  const isOtherWord =
    words.shapes[first - 1] === SMALL && (words.lengthOf(first - 1) > 3 || words.shapes[first - 2] >= NUMBER);
  return isTitled && !isOtherWord ? first - 1 : first;
}

/** Finds names in scripts that put spaces between words. */
export function findLatinNames(words: Words, network: Network): Name[] {
  const names: Name[] = [];
  const { shapes, traits } = words;
  let floor = PADDING;
  for (let word = PADDING; word < words.end; word++) {
    if (shapes[word] >= NUMBER) continue;
    if (shapes[word] === SMALL && isNeverName(traits[word], traits[word - 1]) && !isIntroduced(words, word)) continue;
    let score = scoreOf(words, word, network);
    if (score < leastScoreOf(traits[word])) continue;
    let last = word;
    for (
      let next = following(words, last);
      next !== 0 && next - word < LONGEST_NAME_WORDS;
      next = following(words, last)
    ) {
      const nextScore = scoreOf(words, next, network);
      if (
        nextScore < (shapes[next] === TITLE && last === word ? SURNAME_SCORE : leastScoreOf(traits[next])) &&
        !isTail(words, next, last)
      )
        break;
      score = Math.max(score, nextScore);
      last = next;
    }
    if (score >= LOWEST_SCORE) score -= penaltyOf(words, word, last);
    if (score >= LOWEST_SCORE) {
      names.push({
        start: words.starts[withHonorifics(words, withLeadingLinks(words, word, floor), floor)],
        end: words.ends[last],
        score,
      });
    }
    word = last;
    floor = last + 1;
  }
  return names;
}
