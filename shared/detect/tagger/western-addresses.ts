import type { Span } from "../../base/text.ts";
import { readTail, startWithUnit } from "./address-parts.ts";
import {
  ADDRESS_LEADS,
  ADDRESS_NOUNS,
  BOXES,
  CLEAR_KINDS,
  DIRECTIONS,
  LEADING_KINDS,
  PLAIN_WORDS,
  PREPOSITIONS,
  UNIT_WORDS,
  USUAL_KINDS,
  VAGUE_KINDS,
  VERBS,
} from "./address-words.ts";
import { capitalOf, frequencyOf } from "./traits.ts";
import { APOSTROPHE, CODE, COMMA, DOT, FULL_STOP, HYPHEN, NUMBER, PADDING, SMALL, SPACE, type Words } from "./words.ts";

const LONGEST_STREET_WORDS = 7;
const LONGEST_ADDRESS_WORDS = 14;

const HOUSE_NUMBER =
  /(?:\d{1,6}(?:[-/]\d{1,4})?(?:-?[a-z])?(?: 1\/2| bis)?|[nsew]\d{2,5}(?:[nsew]\d{2,5})?)(?![\w%])/iy;
const POST_BOX =
  /\b(?:(?:p\.? ?o\.?|post office|gpo|lock|(?:rr|hc|psc|unit|rural route) ?\d{1,5},?) ?bo?x|postfach|postbus|pob)\.? ?#? ?$/i;
/** Hauptstraße 5, Keizersgracht 12, Storgatan 3. */
const COMPOUND_STREET =
  /(?:stra(?:ß|ss)e|str\.|gasse|platz|allee|weg|damm|ufer|straat|laan|gracht|plein|kade|gatan|vägen|gade|vej|veien|katu) $/i;

/** Where the house number that begins at the word ends, or 0 if it is a price, a time or part of something longer. */
function houseNumberEnd(words: Words, word: number): number {
  const start = words.starts[word];
  const mark = words.text.charAt(start - 1);
  const followsDigits = words.ends[word - 1] === start - 1 && words.shapes[word - 1] >= NUMBER;
  if (/[$€£_]/.test(mark) || (followsDigits && /[.:/-]/.test(mark))) return 0;
  HOUSE_NUMBER.lastIndex = start;
  return HOUSE_NUMBER.test(words.text) ? HOUSE_NUMBER.lastIndex : 0;
}

function continuesStreet(words: Words, word: number): boolean {
  const gap = words.gapBefore(word);
  if (gap === SPACE || gap === HYPHEN || gap === APOSTROPHE) return true;
  return (gap === FULL_STOP || gap === DOT) && words.lengthOf(word - 1) <= 3 && words.shapes[word - 1] !== NUMBER;
}

const isPlain = (words: Words, word: number): boolean =>
  PLAIN_WORDS.has(words.hashes[word]) && (words.shapes[word] === SMALL || words.lengthOf(word) > 3);

const isProper = (words: Words, word: number): boolean =>
  words.isCapitalised(word) ||
  words.shapes[word] >= NUMBER ||
  capitalOf(words.traits[word]) >= 10 ||
  DIRECTIONS.has(words.hashes[word]);

const isPluralNoun = (words: Words, word: number): boolean =>
  words.shapes[word] === SMALL &&
  words.shapes[word - 1] !== SMALL &&
  words.gapBefore(word) === SPACE &&
  /^[a-z]{3,}[^s]s$/.test(words.text.slice(words.starts[word], words.ends[word])) &&
  !VERBS.has(words.hashes[word]);

/** The last of the words from `first` that could together name a street. */
function reachOfStreet(words: Words, first: number): number {
  const allowsPlain = LEADING_KINDS.has(words.hashes[first]);
  let word = first;
  while (word < words.end && word < first + LONGEST_STREET_WORDS && (word === first || continuesStreet(words, word))) {
    if (UNIT_WORDS.has(words.hashes[word]) || (isPlain(words, word) && !allowsPlain)) break;
    word++;
  }
  return word - 1;
}

/** "Baker Street": the word for the kind of street, or 0. The vaguer that word, the more else must point to a street. */
function trailingKind(words: Words, number: number, first: number, reach: number): number {
  const { hashes } = words;
  const isLedInto = PREPOSITIONS.has(hashes[number - 1]) || ADDRESS_NOUNS.has(hashes[number - 1]);
  let kind = 0;
  let isAllProper = true;
  for (let word = first; word <= reach; word++) {
    // After "St" or "Dr" a new name may follow, as in "St Johns Road". Otherwise the town has begun.
    if (kind !== 0 && word > kind + 1 && kind > first + 1) break;
    if (kind !== 0 && CLEAR_KINDS.has(hashes[kind]) && words.lengthOf(kind) > 2 && word > kind + 1) break;
    const isCapital = isAllProper && words.isCapitalised(word);
    if (CLEAR_KINDS.has(hashes[word])) {
      if ((word > first && (isAllProper || word <= first + 3)) || words.lengthOf(word) === "broadway".length)
        kind = word;
    } else if (word > first && USUAL_KINDS.has(hashes[word])) {
      if (isCapital || (isLedInto && (isAllProper || frequencyOf(words.traits[word - 1]) < 6))) kind = word;
    } else if (word > first && kind === 0 && VAGUE_KINDS.has(hashes[word])) {
      if (isCapital && (isLedInto || (words.lengthOf(number) > 2 && number === PADDING))) kind = word;
    }
    isAllProper &&= isProper(words, word);
  }
  // "3 Google Drive folders"
  if (kind !== 0 && !isLedInto && isPluralNoun(words, kind + 1)) return 0;
  // "US Highway 90"
  const isNumbered = kind !== 0 && kind < reach && words.shapes[kind + 1] === NUMBER && words.lengthOf(kind + 1) <= 3;
  return isNumbered && words.gapBefore(kind + 1) === SPACE && LEADING_KINDS.has(hashes[kind]) ? kind + 1 : kind;
}

/** "rue de la Paix", "W. Monroe", or any name after "lives at": the last word of the name, or 0. */
function nameWithoutKind(words: Words, number: number, first: number, reach: number): number {
  const { hashes } = words;
  const isLeading =
    LEADING_KINDS.has(hashes[first]) && (words.isCapitalised(first) || frequencyOf(words.traits[first]) < 5);
  const isDirected =
    DIRECTIONS.has(hashes[first]) &&
    words.isCapitalised(first) &&
    words.lengthOf(number) > 2 &&
    PREPOSITIONS.has(hashes[number - 1]);
  const isIntroduced =
    ADDRESS_NOUNS.has(hashes[number - 1]) ||
    (PREPOSITIONS.has(hashes[number - 1]) && ADDRESS_LEADS.has(hashes[number - 2]));
  if (!isLeading && !isDirected && !isIntroduced) return 0;
  let last = 0;
  for (let word = isLeading || isDirected ? first + 1 : first; word <= reach; word++) {
    if (words.isCapitalised(word) && words.lengthOf(word) > 2) last = word;
    else if (isLeading && word === first + 1 && isProper(words, word)) last = word;
    else if (words.lengthOf(word) > 3 || !isLeading) break;
  }
  return last;
}

/** Whether a postcode or a flat might follow soon. It spares most numbers the patterns of a tail. */
function mayHaveTail(words: Words, first: number): boolean {
  for (let word = first + 1; word < words.end && word < first + LONGEST_ADDRESS_WORDS; word++) {
    const shape = words.shapes[word];
    if (shape === NUMBER ? words.lengthOf(word) === 5 : shape === CODE && words.lengthOf(word) === 3) return true;
    if (shape >= NUMBER && UNIT_WORDS.has(words.hashes[word - 1])) return true;
  }
  return false;
}

/** "221B Baker Street": the end of the address whose house number is this word, or 0. */
function endAfterNumber(words: Words, number: number): number {
  let first = number + 1;
  // The rest of "105-25" or "830 1/2".
  if (words.shapes[first] === NUMBER) {
    const numberEnd = words.starts[first] - words.ends[number] === 1 ? houseNumberEnd(words, number) : 0;
    while (first < words.end && words.starts[first] < numberEnd) first++;
  }
  const gap = words.gapBefore(first);
  if ((gap !== SPACE && gap !== COMMA) || words.shapes[first] === NUMBER) return 0;
  const reach = reachOfStreet(words, first);
  if (reach < first || (gap === COMMA && !words.isCapitalised(first) && !LEADING_KINDS.has(words.hashes[first])))
    return 0;
  const last = trailingKind(words, number, first, reach) || nameWithoutKind(words, number, first, reach);
  const isTailed = mayHaveTail(words, first);
  if ((last === 0 && !isTailed) || houseNumberEnd(words, number) === 0) return 0;
  for (let word = last || first; isTailed && word <= reach; word++) {
    const tail = readTail(words.text, words.ends[word]);
    if (tail.isCertain && (last !== 0 || tail.hasPostcode || words.isCapitalised(word))) return tail.end;
  }
  return last === 0 ? 0 : readTail(words.text, words.ends[last]).end;
}

/** "Calle Mayor 5", "PO Box 12": the start of the address whose number is this word, or -1. */
function startBeforeNumber(words: Words, number: number): number {
  const { text, starts, hashes } = words;
  const before = number - 1;
  if (before < PADDING || starts[number] - words.ends[before] > 3) return -1;
  if (BOXES.has(hashes[before])) {
    const lead = POST_BOX.exec(text.slice(Math.max(0, starts[number] - 24), starts[number]));
    if (lead) return starts[number] - lead[0].length;
    return readTail(text, words.ends[number]).hasPostcode ? starts[before] : -1;
  }
  const gap = words.gapBefore(number);
  if (
    !words.isCapitalised(before) ||
    words.lengthOf(number) > 4 ||
    (gap !== SPACE && gap !== COMMA && gap !== FULL_STOP)
  )
    return -1;
  const ending =
    frequencyOf(words.traits[before]) < 4 ? COMPOUND_STREET.exec(text.slice(starts[before], starts[number])) : null;
  if (ending) {
    let first = ending.index === 0 && words.isCapitalised(before - 1) ? before - 1 : before;
    while (first > before - 3 && words.gapBefore(first) === HYPHEN) first--;
    return first < before || ending.index > 0 ? starts[first] : -1;
  }
  for (let word = before - 1; word >= PADDING && word > before - 5 && continuesStreet(words, word + 1); word--) {
    const isForeign = words.isCapitalised(word)
      ? !CLEAR_KINDS.has(hashes[word]) || words.lengthOf(word) === 2
      : frequencyOf(words.traits[word]) < 5;
    if (LEADING_KINDS.has(hashes[word]) && isForeign && !VAGUE_KINDS.has(hashes[word])) return starts[word];
    if (!words.isCapitalised(word) && (words.lengthOf(word) > 5 || isPlain(words, word))) break;
  }
  return -1;
}

/** Finds street addresses in English and the common European forms. Each has a number, so only numbers are looked at. */
export function findWesternAddresses(words: Words): Span[] {
  const addresses: Span[] = [];
  let floor = 0;
  for (let word = PADDING; word < words.end; word++) {
    if (words.shapes[word] < NUMBER || words.starts[word] < floor || words.lengthOf(word) > 10) continue;
    let start = startBeforeNumber(words, word);
    const numberEnd = start < 0 ? 0 : houseNumberEnd(words, word);
    const end = numberEnd === 0 ? endAfterNumber(words, word) : readTail(words.text, numberEnd).end;
    if (end === 0) continue;
    if (numberEnd === 0) start = words.starts[word];
    addresses.push({ start: Math.max(floor, startWithUnit(words.text, start)), end });
    floor = end;
  }
  return addresses;
}
