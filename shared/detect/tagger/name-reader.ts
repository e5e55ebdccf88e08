import { codeLikeness, isInCode } from "./code-signs.ts";
import { mix } from "./hash.ts";
import { hashLetters, unitAt } from "./letters.ts";
import { FIGURES, LATIN_WORDS } from "./lexicon.ts";
import type { Features } from "./network.ts";
import { NEVER, type Reader, slotOf } from "./reader.ts";
import { holdsName } from "./run-together.ts";
import { capitalOf, clusterOf, frequencyOf, isPerson, orgOf, personOf, placeOf, ranksOf } from "./traits.ts";
import { APOSTROPHE, DOT, FULL_STOP, NUMBER, PADDING, SMALL, SPACE, type Words } from "./words.ts";

const RUN_REACH_WORDS = 3;
const LONGEST_NAME_UNITS = 32;

const personOrUnknown = (traits: number): number => (traits === 0 ? 16 : personOf(traits));
const isPlain = (traits: number): boolean => frequencyOf(traits) === 7 && personOf(traits) < 5;

/** For a rare word, how much of it is an everyday English word, as in "Appender" or "subsampled": 0 (none) to 5. */
function stemOf(text: string, start: number, end: number): number {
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

/** Words, as the network for names sees them. */
export class NameReader implements Reader {
  readonly #words: Words;

  constructor(words: Words) {
    this.#words = words;
  }

  #kindOf(word: number): number {
    const traits = this.#words.traits[word];
    const form = this.#words.shapes[word] * 17 + personOrUnknown(traits);
    return form * 32 + (capitalOf(traits) & 12) * 2 + (ranksOf(traits) & 3) * 2 + +(frequencyOf(traits) >= 6);
  }

  next(gate: Int8Array, from: number, to: number): number {
    let word = from;
    while (word < to && gate[this.#kindOf(word)] === NEVER) word++;
    return word;
  }

  glance(word: number, slots: Int32Array): number {
    const { text, starts, ends, hashes, shapes, traits, english } = this.#words;
    const shape = shapes[word];
    const formOf = (near: number): number => shapes[near] * 17 + personOrUnknown(traits[near]);
    slots[0] = this.#kindOf(word);
    slots[1] = slotOf(hashes[word - 1], 1);
    slots[2] = slotOf(hashes[word + 1], 2);
    slots[3] = slotOf(formOf(word - 1) * 8 + shape, 0x1000);
    slots[4] = slotOf(formOf(word + 1) * 8 + shape, 0x2000);
    slots[5] = slotOf(personOrUnknown(english[word]) * 16 + ranksOf(english[word]), 0x3000);
    slots[6] = slotOf(((unitAt(text, starts[word] - 1) & 127) << 7) | (unitAt(text, ends[word]) & 127), 0x10000);
    slots[7] = slotOf((this.#words.settingOf(word) * 8 + shape) * 8 + frequencyOf(traits[word]), 0x4000);
    return 8;
  }

  admits(word: number, gate: Int8Array): boolean {
    const words = this.#words;
    if (words.shapes[word] === SMALL && words.lengthOf(word) > 3 && gate[this.#kindOf(word)] === NEVER) return false;
    return words.shapes[word] < NUMBER && words.lengthOf(word) <= LONGEST_NAME_UNITS && !isInCode(words, word);
  }

  joins(word: number): boolean {
    const gap = this.#words.gapBefore(word);
    return gap <= APOSTROPHE || ((gap === FULL_STOP || gap === DOT) && this.#words.lengthOf(word - 1) <= 2);
  }

  startOf(word: number): number {
    return this.#words.starts[word];
  }

  endOf(word: number): number {
    return this.#words.ends[word];
  }

  /** Whether the lexicon sees no name in the word as it is written: `Brass`, `church` or `zorblat`, but not `Hope`. */
  isOrdinary(word: number): boolean {
    const traits = this.#words.traits[word];
    const given = ranksOf(traits) & 3;
    if (this.#words.shapes[word] === SMALL) return given < 3 && (personOf(traits) < 7 || capitalOf(traits) < 7);
    return (
      frequencyOf(traits) > 1 && personOf(traits) < 6 && given < 2 && (ranksOf(traits) === 0 || capitalOf(traits) < 7)
    );
  }

  /** Whether a neighbour belongs with the word: it has a capital or, among lower-case words, looks like a name. */
  #isAlike(word: number, neighbour: number): boolean {
    const words = this.#words;
    const traits = words.traits[neighbour];
    if (words.shapes[neighbour] !== SMALL) return words.isCapitalised(neighbour) && !isPlain(traits);
    return words.shapes[word] === SMALL && (traits === 0 || (personOf(traits) >= 7 && capitalOf(traits) >= 8));
  }

  #isFigure(first: number): boolean {
    const { text, english, ends, hashes } = this.#words;
    return (
      personOf(english[first]) + personOf(english[first + 1]) >= 10 &&
      isPerson(FIGURES.get(hashLetters(text, ends[first], ends[first + 1], hashes[first])))
    );
  }

  #describeNeighbour(word: number, isJoined: boolean, features: Features): void {
    const words = this.#words;
    const traits = words.traits[word];
    const form = isJoined ? (words.isCapitalised(word) ? 2 : 1) : 0;
    features.choice((words.shapes[word] * 3 + form) * 4 + (frequencyOf(traits) >> 1), 96);
    features.choice(personOrUnknown(traits) * 3 + form, 51);
    features.choice(ranksOf(traits) * 3 + form, 48);
    features.choice(form === 2 ? 1 + placeOf(traits) * 8 + orgOf(traits) : 0, 65);
    features.choice(capitalOf(traits) * 3 + form, 48);
    features.choice(personOrUnknown(words.english[word]) * 3 + form, 51);
    features.choice(form === 0 ? 0 : clusterOf(traits), 512);
  }

  /** Describes a word, its neighbours, the run of name-like words that it is in, and the words around that run. */
  describe(word: number, features: Features): void {
    const words = this.#words;
    const { text, shapes, traits, english } = words;
    const own = traits[word];
    const shape = shapes[word];
    const start = words.starts[word];
    const end = words.ends[word];
    const setting = words.settingOf(word);

    let first = word;
    let last = word;
    while (word - first < RUN_REACH_WORDS && this.#isAlike(word, first - 1) && this.joins(first)) first--;
    while (last - word < RUN_REACH_WORDS && this.#isAlike(word, last + 1) && this.joins(last + 1)) last++;
    const gapLeft = words.gapBefore(first);
    const gapRight = words.gapBefore(last + 1);
    const isAlone = first === last ? 1 : 0;
    let capitals = 0;
    let smalls = 0;
    let strangers = 0;
    for (let near = Math.max(PADDING, word - 5); near < Math.min(words.end, word + 6); near++) {
      if (near >= first && near <= last) continue;
      if (shapes[near] === SMALL) smalls++;
      else if (words.isCapitalised(near)) capitals++;
      if (shapes[near] === SMALL && traits[near] === 0) strangers++;
    }
    const isRare = frequencyOf(own) <= 2 && frequencyOf(english[word]) <= 2;
    const isSmall = shape === SMALL ? 1 : 0;

    features.clear();
    features.choice(shape * 17 + personOrUnknown(own), 6 * 17);
    features.choice((setting * 2 + isAlone) * 17 + personOrUnknown(own), 6 * 17);
    features.choice(shape * 16 + capitalOf(own), 6 * 16);
    // Whoever opens with a capital mostly gives names one too.
    features.choice(
      isSmall * (1 + (+words.isCapitalised(PADDING) * 2 + isAlone) * 9 + (own === 0 ? 8 : capitalOf(own) >> 1)),
      37,
    );
    features.choice((setting * 6 + shape) * 8 + frequencyOf(own), 18 * 8);
    features.choice((isRare ? stemOf(text, start, end) : 0) * 2 + +holdsName(words, word), 12);
    const guess = frequencyOf(own) <= 1 ? words.guess(word) : -1;
    features.choice(guess < 0 ? 0 : 1 + (guess & 15) * 2 + +(own === 0), 33);
    features.choice(guess < 0 ? 0 : 1 + (guess >> 4) * 2 + isSmall, 33);
    features.choice(placeOf(own), 8);
    features.choice(orgOf(own), 8);
    features.choice((+(setting > 0) * 16 + ranksOf(own)) * 2 + isSmall, 64);
    features.choice(personOrUnknown(english[word]) * 2 + +(own === 0), 34);
    features.choice(ranksOf(english[word]) * 4 + (placeOf(english[word]) >> 1), 64);
    features.choice(clusterOf(own), 512);
    features.choice(shape * 12 + Math.min(end - start, 11), 6 * 12);
    features.choice((word - first) * 4 + last - word, 16);
    features.choice((Math.min(capitals, 3) * 4 + Math.min(smalls, 3)) * 6 + shape, 96);
    features.choice((Math.min(strangers, 3) * 2 + isSmall) * 2 + +(own === 0), 16);
    features.choice(+(this.#isFigure(word - 1) || this.#isFigure(word)), 2);
    features.choice((codeLikeness(words, word) * 2 + isAlone) * 6 + shape, 60);
    features.choice((Math.min(words.end - PADDING, 5) * 2 + isSmall) * 3 + setting, 36);
    this.#describeNeighbour(word - 1, this.joins(word), features);
    this.#describeNeighbour(word + 1, this.joins(word + 1), features);
    features.choice(clusterOf(traits[first - 1]), 512);
    features.choice(clusterOf(traits[last + 1]), 512);
    features.choice(clusterOf(traits[first - 2]), 512);
    features.choice(clusterOf(traits[last + 2]), 512);
    features.choice(first < word ? 1 + personOrUnknown(traits[first]) : 0, 18);
    features.choice(last > word ? clusterOf(traits[last]) : 0, 512);
    // In "Ana and Bo" or "Lyon, Nancy", each says what the other is.
    features.choice(this.#isAlike(word, first - 2) ? 1 + personOrUnknown(traits[first - 2]) : 0, 18);
    features.choice(this.#isAlike(word, last + 2) ? 1 + personOrUnknown(traits[last + 2]) : 0, 18);

    const left = mix(words.identityOf(first - 1), gapLeft);
    const right = mix(words.identityOf(last + 1), gapRight);
    // The hash leaves accents out, but `sarà` is not `Sara`.
    features.key(mix(words.hashes[word], isSmall + 2 * +words.hasAccent(word)));
    features.key(hashLetters(text, Math.max(start, end - 4), end));
    features.key(hashLetters(text, Math.max(start, end - 3), end));
    features.key(hashLetters(text, Math.max(start, end - 2), end));
    features.key(hashLetters(text, start, Math.min(end, start + 3)));
    features.key(mix(gapLeft, shape));
    features.key(gapRight);
    features.key(mix(mix(gapLeft, gapRight), isAlone + 2 * setting));
    features.key(left);
    features.key(right);
    features.key(mix(left, words.identityOf(first - 2)));
    features.key(mix(right, words.identityOf(last + 2)));
    features.key(mix(left, gapRight === SPACE ? right : gapRight));
    features.key(words.identityOf(first - 2));
    features.key(words.identityOf(last + 2));
    features.key(words.identityOf(first - 3));
    features.key(words.identityOf(last + 3));
    features.key(first < word ? mix(words.hashes[word - 1], words.gapBefore(word)) : 0);
    features.key(last > word ? mix(words.hashes[word + 1], words.gapBefore(word + 1)) : 0);
  }
}
