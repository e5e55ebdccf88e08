import { codeLikeness } from "./code-signs.ts";
import { mix } from "./hash.ts";
import { isJoined } from "./latin-candidates.ts";
import { hashLetters, isGreekOrCyrillic } from "./letters.ts";
import { FIGURES, LATIN_WORDS } from "./lexicon.ts";
import type { Features } from "./network.ts";
import { capitalOf, clusterOf, frequencyOf, isPerson, orgOf, personOf, placeOf, ranksOf } from "./traits.ts";
import { NUMBER, PADDING, SMALL, SPACE, type Words } from "./words.ts";

const RUN_REACH_WORDS = 3;

/** Whether a neighbour belongs with the word: it has a capital or, among lower-case words, looks like a name. */
function isAlike(words: Words, word: number, neighbour: number): boolean {
  if (words.shapes[neighbour] !== SMALL) return words.isCapitalised(neighbour) && !isPlain(words.traits[neighbour]);
  const traits = words.traits[neighbour];
  return words.shapes[word] === SMALL && (traits === 0 || personOf(traits) + capitalOf(traits) >= 16);
}

const isPlain = (traits: number): boolean => frequencyOf(traits) === 7 && personOf(traits) < 5;

/** Numbers count as one word, since their digits say little. */
const identityOf = (words: Words, word: number): number => (words.shapes[word] >= NUMBER ? 1 : words.hashes[word]);

const isFigure = (words: Words, first: number): boolean =>
  first >= PADDING &&
  personOf(words.traits[first]) + personOf(words.traits[first + 1]) >= 10 &&
  isPerson(FIGURES.get(hashLetters(words.text, words.ends[first], words.ends[first + 1], words.hashes[first])));

/** For a rare word, how much of it is an everyday word, as in "Appender" or "subsampled": 0 (none) to 5. */
function stemOf(words: Words, word: number): number {
  if (frequencyOf(words.traits[word]) > 2) return 0;
  const { text } = words;
  const start = words.starts[word];
  const end = words.ends[word];
  const isEveryday = (from: number, to: number): boolean => {
    const traits = to - from < 4 ? 0 : LATIN_WORDS.get(hashLetters(text, from, to));
    return frequencyOf(traits) >= 3 && personOf(traits) <= 4 && capitalOf(traits) <= 8;
  };
  if (isEveryday(start, end - 1)) return 1;
  if (isEveryday(start, end - 2)) return 2;
  if (isEveryday(start, end - 3) || isEveryday(start, end - 4)) return 3;
  if (isEveryday(start + 2, end) || isEveryday(start + 3, end)) return 4;
  return isEveryday(start + 4, end) || isEveryday(end - 4, end) ? 5 : 0;
}

function describeNeighbour(words: Words, word: number, isJoinedOn: boolean, features: Features): void {
  const traits = words.traits[word];
  const form = isJoinedOn ? (words.isCapitalised(word) ? 2 : 1) : 0;
  features.choice(words.shapes[word] * 3 + form, 24);
  features.choice((traits === 0 ? 16 : personOf(traits)) * 3 + form, 51);
  features.choice(ranksOf(traits) * 3 + form, 48);
  features.choice(form === 2 ? 1 + placeOf(traits) : 0, 9);
  features.choice(form === 2 ? 1 + orgOf(traits) : 0, 9);
  features.choice(capitalOf(traits) * 3 + form, 48);
  features.choice(form === 0 ? 0 : clusterOf(traits), 512);
}

/** Describes a word, its neighbours, the run of name-like words that it is in, and the words around that run. */
export function describeWord(words: Words, word: number, features: Features): void {
  const { text, shapes, traits } = words;
  const own = traits[word];
  const shape = shapes[word];
  const start = words.starts[word];
  const end = words.ends[word];

  let first = word;
  let last = word;
  while (word - first < RUN_REACH_WORDS && isAlike(words, word, first - 1) && isJoined(words, first)) first--;
  while (last - word < RUN_REACH_WORDS && isAlike(words, word, last + 1) && isJoined(words, last + 1)) last++;
  const gapLeft = words.gapBefore(first);
  const gapRight = words.gapBefore(last + 1);
  const isAlone = first === last ? 1 : 0;
  let capitals = 0;
  let smalls = 0;
  for (let near = Math.max(PADDING, word - 5); near < Math.min(words.end, word + 6); near++) {
    if (near >= first && near <= last) continue;
    if (shapes[near] === SMALL) smalls++;
    else if (words.isCapitalised(near)) capitals++;
  }

  features.clear();
  features.choice(shape * 17 + (own === 0 ? 16 : personOf(own)), 6 * 17);
  features.choice(isAlone * 17 + (own === 0 ? 16 : personOf(own)), 2 * 17);
  features.choice(shape * 16 + capitalOf(own), 6 * 16);
  features.choice(shape * 8 + frequencyOf(own), 6 * 8);
  features.choice(stemOf(words, word) * 2 + (ranksOf(own) === 0 ? 0 : 1), 12);
  features.choice(isGreekOrCyrillic(text.charCodeAt(start)) ? 1 + isAlone : 0, 3);
  features.choice(placeOf(own), 8);
  features.choice(orgOf(own), 8);
  features.choice(ranksOf(own) * 2 + (shape === SMALL ? 1 : 0), 32);
  features.choice(clusterOf(own), 512);
  features.choice(shape * 12 + Math.min(end - start, 11), 6 * 12);
  features.choice((word - first) * 4 + last - word, 16);
  features.choice((Math.min(capitals, 3) * 4 + Math.min(smalls, 3)) * 6 + shape, 96);
  features.choice(isFigure(words, word - 1) || isFigure(words, word) ? 1 : 0, 2);
  features.choice((codeLikeness(words, word) * 2 + isAlone) * 6 + shape, 60);
  describeNeighbour(words, word - 1, isJoined(words, word), features);
  describeNeighbour(words, word + 1, isJoined(words, word + 1), features);
  features.choice(clusterOf(traits[first - 1]), 512);
  features.choice(clusterOf(traits[last + 1]), 512);
  features.choice(last > word ? clusterOf(traits[last]) : 0, 512);
  features.choice(clusterOf(traits[first - 2]), 512);
  features.choice(clusterOf(traits[last + 2]), 512);
  // In "Ana and Bo" or "Lyon, Nancy", each says what the other is.
  features.choice(words.isCapitalised(first - 2) ? 1 + personOf(traits[first - 2]) : 0, 17);
  features.choice(words.isCapitalised(last + 2) ? 1 + personOf(traits[last + 2]) : 0, 17);

  const left = mix(identityOf(words, first - 1), gapLeft);
  const right = mix(identityOf(words, last + 1), gapRight);
  features.key(mix(words.hashes[word], shape === SMALL ? 1 : 0));
  features.key(hashLetters(text, Math.max(start, end - 3), end));
  features.key(hashLetters(text, Math.max(start, end - 2), end));
  features.key(hashLetters(text, start, Math.min(end, start + 3)));
  features.key(mix(gapLeft, shape));
  features.key(gapRight);
  features.key(mix(mix(gapLeft, gapRight), isAlone));
  features.key(left);
  features.key(right);
  features.key(mix(left, identityOf(words, first - 2)));
  features.key(mix(right, identityOf(words, last + 2)));
  features.key(mix(left, gapRight === SPACE ? right : gapRight));
  features.key(identityOf(words, first - 2));
  features.key(identityOf(words, last + 2));
  features.key(identityOf(words, first - 3));
  features.key(identityOf(words, last + 3));
  features.key(first < word ? words.hashes[first] : 0);
  features.key(last > word ? words.hashes[last] : 0);
}
