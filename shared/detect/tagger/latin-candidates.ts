import { isInCode } from "./code-signs.ts";
import { hashLetters, isGreekOrCyrillic, letterOf, UPPER, unitAt, WordSet } from "./letters.ts";
import { COURTESIES } from "./other-languages.ts";
import { capitalOf, frequencyOf, personOf, ranksOf } from "./traits.ts";
import {
  APOSTROPHE,
  CAPITALS,
  DOT,
  FULL_STOP,
  HYPHEN,
  MIXED,
  NUMBER,
  SMALL,
  SPACE,
  TITLE,
  type Words,
} from "./words.ts";

const LONGEST_NAME_UNITS = 24;

const OFFICES =
  new WordSet(`president senator minister secretary governor mayor chancellor general captain judge officer
  professor doctor nurse coach chairman director ambassador mister`);
const NAME_HASH = hashLetters("name");
const IS_HASH = hashLetters("is");

export const HONORIFICS = new WordSet("mr mrs ms mx miss dr prof herr frau mme mlle sra srta");

/** Whether a known word may be a name even in lower case. */
const isNameInSmall = (traits: number): boolean =>
  personOf(traits) >= 3 && (personOf(traits) + capitalOf(traits) >= 14 || (ranksOf(traits) & 3) === 3);

/** Rules out most lower-case words by their traits alone. A surname such as "brown" needs a given name before it. */
export const isNeverName = (traits: number, before: number): boolean =>
  traits !== 0 && !isNameInSmall(traits) && (ranksOf(traits) < 8 || personOf(before) < 5);

/** Whether the word's own traits leave a fair chance that it is a name. */
function mayBeName(words: Words, word: number): boolean {
  const traits = words.traits[word];
  const length = words.lengthOf(word);
  switch (words.shapes[word]) {
    case SMALL:
      if (traits === 0) return length > 3 && !isGreekOrCyrillic(words.text.charCodeAt(words.starts[word]));
      return length > 1 && isNameInSmall(traits);
    case TITLE:
      return personOf(traits) >= 3 || frequencyOf(traits) <= 2 || (ranksOf(traits) & 3) >= 2;
    case CAPITALS:
      return traits === 0 ? length > 3 : personOf(traits) >= 5;
    case MIXED:
      if (!isUpper(words, word, 0)) return false;
      // McAllister, DeShawn: a short prefix, then a capital.
      return traits === 0
        ? (isUpper(words, word, 2) || isUpper(words, word, 3)) && length < 14
        : personOf(traits) >= (ranksOf(traits) === 0 ? 9 : 5);
    default:
      return false;
  }
}

const isUpper = (words: Words, word: number, offset: number): boolean =>
  (letterOf(unitAt(words.text, words.starts[word] + offset)) & 7) === UPPER;

/** Whether the word could continue a name that holds the word before it. */
export function isJoined(words: Words, word: number): boolean {
  const gap = words.gapBefore(word);
  if (gap === SPACE || gap === HYPHEN) return true;
  if (gap === APOSTROPHE)
    return (
      words.lengthOf(word) > 2 ||
      (words.isCapitalised(word) && words.lengthOf(word) > 1 && words.lengthOf(word - 1) === 1)
    );
  const isInitial = words.lengthOf(word - 1) === 1 && words.isCapitalised(word - 1);
  return isInitial && (gap === FULL_STOP || gap === DOT);
}

/** Whether the word follows "name is", where even "hope" is likely a name. */
export const isIntroduced = (words: Words, word: number): boolean =>
  words.hashes[word - 2] === NAME_HASH && words.hashes[word - 1] === IS_HASH;

/** The cheap test that most words fail, so that the network sees few. */
export function isCandidate(words: Words, word: number): boolean {
  if (!mayBeName(words, word) && !(isIntroduced(words, word) && words.shapes[word] < NUMBER)) {
    const isSurnameLike =
      words.shapes[word] === SMALL
        ? ranksOf(words.traits[word]) >= 8
        : words.shapes[word] === TITLE || words.shapes[word] === CAPITALS;
    if (!isSurnameLike) return false;
    const before = words.traits[word - 1];
    const followsName =
      personOf(before) >= 9 && words.shapes[word - 1] === words.shapes[word] && capitalOf(before) >= 7;
    if (!followsName && !HONORIFICS.has(words.hashes[word - 1])) return false;
  }
  if (COURTESIES.has(words.hashes[word]) && !isIntroduced(words, word) && !HONORIFICS.has(words.hashes[word - 1]))
    return false;
  if (OFFICES.has(words.hashes[word]) && words.isCapitalised(word + 1) && isJoined(words, word + 1)) return false;
  return words.lengthOf(word) <= LONGEST_NAME_UNITS && !HONORIFICS.has(words.hashes[word]) && !isInCode(words, word);
}
