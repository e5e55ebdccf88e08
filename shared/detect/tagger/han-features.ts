import { type Characters, MIDDLE_DOT } from "./characters.ts";
import { HASH_SEED, hashStep, mix } from "./hash.ts";
import { FIGURES } from "./lexicon.ts";
import type { Features } from "./network.ts";
import { aloneOf, clusterOf, familyOf, frequencyOf, givenOf, orgOf, personOf, placeOf, soundOf } from "./traits.ts";

const commoner = (one: number, other: number): number => (frequencyOf(one) >= frequencyOf(other) ? one : other);

/** Describes the word beside a name, and whether some word straddles the edge between them. */
function describeEdge(text: Characters, edge: number, direction: 1 | -1, features: Features): void {
  const isRight = direction === 1;
  const near = isRight ? edge : edge - 1;
  const three = isRight ? text.word(edge, edge + 3) : text.word(edge - 3, edge);
  const two = text.pair(isRight ? edge : edge - 2);
  const beside = three || two || text.word(near, near + 1);
  const length = three ? 3 : two ? 2 : 1;
  const longer = commoner(text.word(edge - 2, edge + 1), text.word(edge - 1, edge + 2));
  const across = frequencyOf(text.pair(edge - 1));
  const traits = text.traits[near];
  const isInWord = length > 1 ? 1 : 0;
  features.choice(across * 8 + frequencyOf(two || three), 64);
  features.choice(frequencyOf(longer) * 2 + isInWord, 16);
  features.choice(clusterOf(beside), 512);
  features.choice(orgOf(beside) * 3 + length - 1, 24);
  features.choice(soundOf(traits) * 2 + isInWord, 16);
  features.choice((isRight ? givenOf(traits) : familyOf(traits)) * 2 + isInWord, 16);
  features.choice(isInWord ? 8 : text.isHan(near) ? aloneOf(traits) : 9, 10);
  features.key(mix(text.unit(near), isInWord));
  features.key(mix(text.unit(near), text.unit(near + direction)));
  features.key(text.unit(near + length * direction));
}

/** Describes a span: how its characters are used in names, whether it is a known word, and what is on each side. */
export function describeSpan(text: Characters, start: number, end: number, kind: number, features: Features): void {
  const { traits } = text;
  const length = end - start;
  let sound = 0;
  let leastSound = 7;
  let firstDot = end;
  let lastDot = start - 1;
  let letters = HASH_SEED;
  for (let at = start; at < end; at++) {
    if (text.unit(at) === MIDDLE_DOT) {
      firstDot = Math.min(firstDot, at);
      lastDot = at;
      sound += 7;
    } else {
      sound += soundOf(traits[at]);
      leastSound = Math.min(leastSound, soundOf(traits[at]));
      letters = hashStep(letters, text.unit(at));
    }
  }
  const whole = text.word(start, firstDot) || (lastDot > start ? text.word(lastDot + 1, end) : 0);
  const head = length > 2 ? text.pair(start) : 0;
  const tail = length > 2 ? text.pair(end - 2) : 0;
  const form = kind * 2 + (length > 2 ? 1 : 0);

  features.clear();
  features.choice(kind * 8 + Math.min(length, 7), 48);
  features.choice(firstDot < end ? 1 : 0, 2);
  features.choice(FIGURES.get(letters), 5);
  features.choice(form * 8 + familyOf(traits[start]), 96);
  features.choice(form * 8 + givenOf(traits[end - 1]), 96);
  features.choice(form * 8 + (length > 1 ? givenOf(traits[end - 2]) : 0), 96);
  features.choice(form * 8 + aloneOf(traits[start]), 96);
  features.choice(form * 8 + aloneOf(traits[end - 1]), 96);
  features.choice(form * 8 + soundOf(traits[start]), 96);
  features.choice(form * 8 + soundOf(traits[end - 1]), 96);
  features.choice(form * 15 + Math.floor((2 * sound) / length), 180);
  features.choice(kind * 8 + leastSound, 48);
  features.choice(kind * 17 + (whole === 0 ? 16 : personOf(whole)), 102);
  features.choice(form * 8 + frequencyOf(whole), 96);
  features.choice(placeOf(whole), 8);
  features.choice(orgOf(whole), 8);
  features.choice(clusterOf(whole), 512);
  features.choice(frequencyOf(head) * 4 + (personOf(head) >> 2), 32);
  features.choice(frequencyOf(tail) * 4 + (personOf(tail) >> 2), 32);
  features.choice(length > 3 ? placeOf(text.word(start, end - 1)) : placeOf(head), 8);
  features.choice(placeOf(tail), 8);
  features.choice((personOf(whole) >> 1) * 8 + frequencyOf(whole), 64);
  features.key(mix(text.unit(start), kind));
  features.key(mix(text.unit(end - 1), kind));
  features.key(mix(text.unit(start - 1), text.unit(end)));
  features.key(letters);
  describeEdge(text, start, -1, features);
  describeEdge(text, end, 1, features);
}
