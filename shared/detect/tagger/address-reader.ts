import { mix } from "./hash.ts";
import { hashLetters } from "./letters.ts";
import type { Features } from "./network.ts";
import { NEVER, type Reader, slotOf } from "./reader.ts";
import { capitalOf, clusterOf, frequencyOf, personOf, placeOf } from "./traits.ts";
import { DOT, NUMBER, PADDING, SPACE, type Words } from "./words.ts";

/** What may stand between two words of an address: marks, and at most one line break, which may be written `\n`. */
const JOINT = /[ \u00a0,.()/#°ºª№&'’:–-]{0,4}(?:(?:\r?\n|(?:\\r)?\\n)[ \t]{0,16}#?)?/y;
const FORMS = 32;
const REACH_WORDS = PADDING - 1;
const [WORDS_BEFORE, WORDS_AFTER, ENDINGS_BEFORE, ENDINGS_AFTER] = [-1, -2, -3, -4];

/** Words, as the network for addresses sees them. It serves every language, since an address keeps its country's form. */
export class AddressReader implements Reader {
  readonly #words: Words;

  constructor(words: Words) {
    this.#words = words;
  }

  /** A word's shape and length. The length of a number tells a house from a postcode. */
  #formOf(word: number): number {
    const shape = this.#words.shapes[word];
    const length = this.#words.lengthOf(word);
    if (shape < NUMBER) return shape * 3 + (length > 3 ? 2 : length > 2 ? 1 : 0);
    return shape === NUMBER ? 17 + Math.min(length, 9) : 25 + Math.min(length, 6);
  }

  #identityOf(word: number): number {
    return this.#words.shapes[word] >= NUMBER ? this.#formOf(word) : this.#words.hashes[word];
  }

  /** Many languages end a street's name with its kind: Hauptstraße, Storgatan. */
  #endingOf(word: number, length: number): number {
    const { text, starts, ends, shapes } = this.#words;
    if (shapes[word] >= NUMBER) return this.#formOf(word);
    return ends[word] - starts[word] < length + 2 ? 0 : hashLetters(text, ends[word] - length, ends[word]);
  }

  /** An address is found by one of its numbers. */
  next(gate: Int8Array, from: number, to: number): number {
    const { shapes } = this.#words;
    let word = from;
    while (word < to && (shapes[word] < NUMBER || gate[this.#formOf(word)] === NEVER)) word++;
    return word;
  }

  glance(word: number, slots: Int32Array): number {
    const words = this.#words;
    const form = this.#formOf(word);
    slots[0] = form;
    slots[1] = slotOf(mix(words.gapBefore(word), this.#formOf(word - 1)), 1);
    slots[2] = slotOf(mix(words.gapBefore(word + 1), this.#formOf(word + 1)), 2);
    slots[3] = slotOf(this.#endingOf(word - 1, 3), 3);
    slots[4] = slotOf((words.shapes[word - 2] * 8 + words.shapes[word + 2]) * FORMS + form, 0x1000);
    for (let far = 1; far <= 3; far++) {
      slots[3 + 2 * far] = slotOf(this.#identityOf(word - far), far > 1 ? 0x100 : 0x200);
      slots[4 + 2 * far] = slotOf(this.#identityOf(word + far), far > 1 ? 0x300 : 0x400);
    }
    return 11;
  }

  admits(): boolean {
    return true;
  }

  joins(word: number): boolean {
    const words = this.#words;
    if (words.gapBefore(word) <= DOT) return true;
    JOINT.lastIndex = words.ends[word - 1];
    return word > PADDING && word < words.end && JOINT.test(words.text) && JOINT.lastIndex === words.starts[word];
  }

  startOf(word: number): number {
    return this.#words.starts[word];
  }

  endOf(word: number): number {
    return this.#words.ends[word];
  }

  #describeWord(word: number, features: Features): void {
    const { traits, english, shapes } = this.#words;
    const own = traits[word] || english[word];
    const isCapitalised = +this.#words.isCapitalised(word);
    features.choice(this.#formOf(word), FORMS);
    features.choice((frequencyOf(own) * 4 + (capitalOf(own) >> 2)) * 2 + isCapitalised, 64);
    features.choice(shapes[word] >= NUMBER ? 32 : placeOf(own) * 4 + (personOf(own) >> 2), 33);
    features.choice(clusterOf(english[word]), 512);
  }

  /** Describes one side of a word: its neighbours, the words within reach, and what lies before the nearest number. */
  #describeSide(word: number, step: 1 | -1, features: Features): void {
    const words = this.#words;
    const gapTo = (near: number): number => words.gapBefore(step > 0 ? near : near + 1);
    const gap = gapTo(word + step);
    let number = 0;
    let breaks = 0;
    let plain = 0;
    for (let far = 1; far <= REACH_WORDS && number === 0; far++) {
      const near = word + step * far;
      if (gapTo(near) !== SPACE) breaks++;
      if (words.shapes[near] >= NUMBER) number = far;
      else if (frequencyOf(words.traits[near]) >= 6 && !words.isCapitalised(near)) plain++;
    }
    const numberForm = number === 0 ? 0 : this.#formOf(word + step * number);
    this.#describeWord(word + step, features);
    features.choice(this.#formOf(word + 2 * step), FORMS);
    features.choice((number * 3 + Math.min(breaks, 2)) * 3 + Math.min(plain, 2), 72);
    features.choice(Math.min(number, 4) * FORMS + numberForm, 5 * FORMS);
    const pair = mix(mix(this.#formOf(word), gap), this.#formOf(word + step));
    features.key(gap);
    features.key(pair);
    features.key(mix(mix(pair, gapTo(word + 2 * step)), this.#formOf(word + 2 * step)));
    features.key(mix(this.#identityOf(word + step), +(gap === SPACE)));
    features.key(mix(this.#identityOf(word + step), this.#identityOf(word)));
    features.key(this.#identityOf(word + 2 * step));
    features.key(number === 0 ? 0 : mix(this.#identityOf(word + step * (number + 1)), 0));
    features.key(this.#endingOf(word + step, 4));
    features.key(this.#endingOf(word + step, 3));
    for (let far = 2; far <= 5; far++)
      features.key(this.#identityOf(word + step * far), step > 0 ? WORDS_AFTER : WORDS_BEFORE);
    for (let far = 2; far <= 3; far++)
      features.key(this.#endingOf(word + step * far, 4), step > 0 ? ENDINGS_AFTER : ENDINGS_BEFORE);
  }

  describe(word: number, features: Features): void {
    features.clear();
    this.#describeWord(word, features);
    features.choice(this.#words.settingOf(word), 3);
    features.key(this.#identityOf(word));
    features.key(this.#endingOf(word, 4));
    features.key(this.#endingOf(word, 3));
    this.#describeSide(word, -1, features);
    this.#describeSide(word, 1, features);
  }
}
