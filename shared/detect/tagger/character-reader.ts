import { type Characters, LONGEST_WORD_UNITS, MARGIN, MIDDLE_DOT } from "./characters.ts";
import { mix } from "./hash.ts";
import { isHan, isHangul, isKana } from "./letters.ts";
import type { Features } from "./network.ts";
import { NEVER, type Reader, slotOf } from "./reader.ts";
import {
  aloneOf,
  clusterOf,
  familyOf,
  frequencyOf,
  givenOf,
  orgOf,
  personOf,
  placeOf,
  simpleOf,
  soundOf,
} from "./traits.ts";

const [MARK, HAN, HIRAGANA, KATAKANA, HANGUL, DIGIT, LETTER, BLANK] = [0, 1, 2, 3, 4, 5, 6, 7];
const RUN_REACH_UNITS = 7;
const BAG_REACH_UNITS = 7;
const LONGEST_PARTICLE_UNITS = 3;
const SPACE_UNIT = 0x20;
const [UNITS_BEFORE, UNITS_AFTER] = [-1, -2];

function scriptOf(unit: number): number {
  if (unit < 0x80) return unit === 0x30 ? DIGIT : unit === 0x61 ? LETTER : unit <= 0x20 ? BLANK : MARK;
  if (isHan(unit) || unit === 0x3005) return HAN;
  if (isKana(unit)) return unit < 0x30a0 ? HIRAGANA : KATAKANA;
  return isHangul(unit) ? HANGUL : MARK;
}

const unitsOf = (marks: string): Set<number> => new Set(Array.from(marks, (mark) => mark.charCodeAt(0)));
/** The marks that each type of value may hold. Digits and letters are read as 0 and a. */
const MARKS = { person: unitsOf("· =-"), address: unitsOf("· -_a0.,、()#/~〒—−‐―–\n") };

/** Chinese, Japanese and Korean characters, as the networks for names and for addresses see them. */
export class CharacterReader implements Reader {
  readonly #text: Characters;
  readonly #marks: Set<number>;
  readonly #isAddress: boolean;

  constructor(text: Characters, type: keyof typeof MARKS) {
    this.#text = text;
    this.#marks = MARKS[type];
    this.#isAddress = type === "address";
  }

  /** A name is found by the traits of two characters, and an address by the few characters that mark its parts. */
  #kindOf(own: number, next: number): number {
    if (this.#isAddress) return Math.imul(simpleOf(own), 0x9e3779b1) >>> 19;
    const first = (familyOf(own) << 5) | ((givenOf(own) >> 1) << 3) | (soundOf(own) & 6) | +(aloneOf(own) > 4);
    return (first << 5) | (givenOf(next) << 2) | (soundOf(next) >> 1);
  }

  next(gate: Int8Array, from: number, to: number): number {
    const { traits } = this.#text;
    let at = from;
    while (at < to && (simpleOf(traits[at]) <= 0x3004 || gate[this.#kindOf(traits[at], traits[at + 1])] === NEVER))
      at++;
    return at;
  }

  glance(at: number, slots: Int32Array): number {
    const text = this.#text;
    const { traits } = text;
    const [before, own, after] = [traits[at - 1], traits[at], traits[at + 1]];
    const pair = text.pair(at);
    const pairBefore = text.pair(at - 1);
    slots[0] = this.#kindOf(own, after);
    slots[1] = slotOf(simpleOf(before), 0x10000);
    slots[2] = slotOf(simpleOf(after), 0x20000);
    slots[3] = slotOf(simpleOf(own), 0x30000);
    slots[4] = slotOf(simpleOf(traits[at + 2]), 0x40000);
    slots[5] = slotOf((familyOf(own) * 8 + givenOf(after)) * 8 + givenOf(traits[at + 2]), 0x1000);
    slots[6] = slotOf((soundOf(before) * 8 + soundOf(own)) * 8 + soundOf(after), 0x2000);
    slots[7] = slotOf((frequencyOf(pair) * 16 + personOf(pair)) * 4 + (placeOf(pair) >> 1), 0x3000);
    slots[8] = slotOf((frequencyOf(pairBefore) * 16 + personOf(pairBefore)) * 4 + (placeOf(pairBefore) >> 1), 0x4000);
    return 9;
  }

  admits(at: number): boolean {
    const unit = this.#text.unit(at);
    return (unit > 0x3004 && scriptOf(unit) !== MARK) || this.#marks.has(unit);
  }

  joins(at: number): boolean {
    return this.#text.unit(at) !== 10 || this.#text.unit(at - 1) !== 10;
  }

  startOf(at: number): number {
    return at - MARGIN;
  }

  endOf(at: number): number {
    return at - MARGIN + 1;
  }

  /** Describes the longest word that begins or ends at an edge between two characters. */
  #describeWordAt(edge: number, step: 1 | -1, features: Features): void {
    const text = this.#text;
    let length = LONGEST_WORD_UNITS;
    while (length > 1 && text.word(step > 0 ? edge : edge - length, length) === 0) length--;
    const traits = text.word(step > 0 ? edge : edge - length, length);
    features.choice((length - 1) * 16 + personOf(traits), 64);
    features.choice(((length - 1) * 8 + frequencyOf(traits)) * 2 + (personOf(traits) >> 3), 64);
    features.choice(((length - 1) * 8 + orgOf(traits)) * 4 + (placeOf(traits) >> 1), 128);
    features.choice(clusterOf(traits), 512);
  }

  /** Describes the words that would be cut in two at an edge, against the words on either side of it. */
  #describeCut(edge: number, features: Features): void {
    const text = this.#text;
    const pair = text.word(edge - 1, 2);
    const longer = text.word(edge - 2, 4) || text.word(edge - 1, 3) || text.word(edge - 2, 3);
    const rival = Math.max(frequencyOf(text.word(edge - 2, 2)), frequencyOf(text.word(edge, 2)));
    features.choice(frequencyOf(pair) * 8 + rival, 64);
    features.choice(pair === 0 ? 0 : 1 + (personOf(pair) >> 1) * 8 + orgOf(pair), 65);
    features.choice((frequencyOf(longer) * 4 + (personOf(longer) >> 2)) * 2 + (placeOf(longer) >> 2), 64);
  }

  /** Where a Korean word ends before its particles: after the longest beginning that the lexicon knows. */
  #stemEnd(start: number, end: number): number {
    for (let stemEnd = end; stemEnd > Math.max(start + 1, end - LONGEST_PARTICLE_UNITS - 1); stemEnd--)
      if (this.#text.word(start, stemEnd - start) !== 0) return stemEnd;
    return end;
  }

  /** The traits of the Korean word on the other side of a space, or 0. */
  #wordAcross(space: number, step: 1 | -1): number {
    const text = this.#text;
    let length = 0;
    while (length < RUN_REACH_UNITS && isHangul(text.unit(space + step * (length + 1)))) length++;
    if (length === 0 || text.unit(space) !== SPACE_UNIT) return 0;
    const start = step > 0 ? space + 1 : space - length;
    return text.word(start, this.#stemEnd(start, start + length) - start);
  }

  /** Describes a Korean character's place in its word, and the words on either side. A space stands between two. */
  #describeSpacedWord(at: number, start: number, stemEnd: number, end: number, features: Features): void {
    const text = this.#text;
    const isSpace = text.unit(at) === SPACE_UNIT;
    const stem = text.word(start, stemEnd - start);
    const before = this.#wordAcross(isSpace ? at : start - 1, -1);
    const after = this.#wordAcross(isSpace ? at : end, 1);
    const place = isSpace ? 4 : at >= stemEnd ? 3 : at === stemEnd - 1 ? 2 : +(at > start);
    features.choice(place * 17 + (stem === 0 ? 16 : personOf(stem)), 85);
    features.choice((place * 4 + end - stemEnd) * 5 + Math.min(stemEnd - start, 4), 100);
    features.choice(place * 8 + frequencyOf(stem), 40);
    features.choice(at < stemEnd ? clusterOf(stem) : 0, 512);
    features.choice(place * 17 + (before === 0 ? 16 : personOf(before)), 85);
    features.choice(place * 17 + (after === 0 ? 16 : personOf(after)), 85);
    features.choice(clusterOf(before), 512);
    features.key(mix(text.hash(stemEnd, end), place));
    features.key(mix(text.hash(at + 1, end), end - at));
  }

  /** Describes the run of like characters around one: of its script or, in Chinese, of foreign sounds. */
  #describeRun(at: number, features: Features): void {
    const text = this.#text;
    const script = scriptOf(text.unit(at));
    const isSound = (near: number): boolean => soundOf(text.traits[near]) >= 3 || text.unit(near) === MIDDLE_DOT;
    const bySound = text.spellsSounds && isSound(at);
    const isLike = (near: number): boolean => (bySound ? isSound(near) : scriptOf(text.unit(near)) === script);
    let [start, end] = [at, at + 1];
    while (at - start < RUN_REACH_UNITS && isLike(start - 1)) start--;
    while (end - at <= RUN_REACH_UNITS && isLike(end)) end++;
    const stemEnd = script === HANGUL ? this.#stemEnd(start, end) : end;
    const whole = text.word(start, stemEnd - start);
    const kind = bySound ? MARK : Math.min(script, DIGIT);
    features.choice((kind * 5 + Math.min(at - start, 4)) * 5 + Math.min(end - at - 1, 4), 150);
    features.choice(kind * 17 + (whole === 0 ? 16 : personOf(whole)), 102);
    features.choice(placeOf(whole) * 8 + orgOf(whole), 64);
    if (text.hasSpaces) this.#describeSpacedWord(at, start, stemEnd, end, features);
    features.choice(Math.min(at - start, 3) * 8 + familyOf(text.traits[start]), 32);
    features.choice(clusterOf(text.word(end + 1, 2) || text.word(end + 1, 1)), 512);
    features.key(text.unit(start - 1));
    features.key(text.hash(start - 3, start));
    features.key(text.unit(end));
    features.key(text.unit(end - 1));
    features.key(text.hash(end, end + 2));
  }

  describe(at: number, features: Features): void {
    const text = this.#text;
    const { traits } = text;
    features.clear();
    for (let near = at - 1; near <= at + 1; near++) {
      features.choice(familyOf(traits[near]) * 8 + givenOf(traits[near]), 64);
      features.choice(soundOf(traits[near]) * 8 + aloneOf(traits[near]), 64);
    }
    for (let first = at - 2; first <= at; first++)
      features.choice(
        (familyOf(traits[first]) * 4 + (givenOf(traits[first + 1]) >> 1)) * 4 + (givenOf(traits[first + 2]) >> 1),
        128,
      );
    features.choice(soundOf(traits[at - 2]) * 8 + soundOf(traits[at + 2]), 64);
    features.choice((scriptOf(text.unit(at - 1)) * 8 + scriptOf(text.unit(at))) * 8 + scriptOf(text.unit(at + 1)), 512);
    this.#describeWordAt(at, -1, features);
    this.#describeWordAt(at, 1, features);
    this.#describeWordAt(at + 1, -1, features);
    this.#describeWordAt(at + 1, 1, features);
    this.#describeCut(at, features);
    this.#describeCut(at + 1, features);
    this.#describeRun(at, features);
    for (let near = at - 2; near <= at + 2; near++) features.key(text.unit(near));
    for (let near = at - 2; near <= at + 1; near++) features.key(mix(text.unit(near), text.unit(near + 1)));
    for (let far = 3; this.#isAddress && far <= BAG_REACH_UNITS; far++) {
      features.key(text.unit(at - far), UNITS_BEFORE);
      features.key(text.unit(at + far), UNITS_AFTER);
    }
  }
}
