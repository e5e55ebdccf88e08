import type { Span } from "../types.ts";
import { addressEnd, addressStart, UNIT_WORDS } from "./address-parts.ts";
import { hashLetters, unitAt, WordSet } from "./letters.ts";
import { capitalOf, frequencyOf, placeOf } from "./traits.ts";
import { APOSTROPHE, CODE, COMMA, FULL_STOP, HYPHEN, NUMBER, PADDING, SMALL, SPACE, type Words } from "./words.ts";

const LONGEST_STREET_WORDS = 6;

/** Kinds of street that mean little else, and kinds that are also everyday words. */
const STREETS =
  new WordSet(`street st avenue ave av road rd boulevard blvd lane ln parkway pkwy pky highway hwy freeway fwy
  expressway expy turnpike tpke terrace crescent cres plaza plz broadway mews wharf quay esplanade promenade causeway marg nagar`);
const WEAK_STREETS =
  new WordSet(`drive dr way wy court ct place pl circle cir square sq trail trl ter loop row walk close grove gardens
  alley pike path run pass crossing xing cove point ridge hill hills heights park green parade rise view vale gate circus center centre
  mall landing commons bend creek glen manor meadows estates route rte bypass trace`);
/** Kinds that come before the street's name: 12 rue Oberkampf, Calle Mayor 5. */
const LEADING_STREETS =
  new WordSet(`rue avenue boulevard bd chemin allee impasse quai calle avenida avda paseo carrera carrer camino plaza
  via viale corso piazza rua travessa praca alameda ul ulica aleja jalan jl highway hwy route`);
const DIRECTIONS = new WordSet("n s e w ne nw se sw north south east west northeast northwest southeast southwest");
const PLAIN_WORDS =
  new WordSet(`a an the of to in on at for from by with and or is are was it its this that my your our their per as if
  not no down up off more other minutes minute mins min hours hour hr miles mile km blocks block days day years year am pm gb tb mb
  people lanes way star`);
const ADDRESS_CUES = new WordSet("at to is address on from");
const BOX = hashLetters("box");

/** Hauptstraße 5, Keizersgracht 12, Storgatan 3. */
const COMPOUND_STREET =
  /(?:stra(?:ß|ss)e|str\.|gasse|platz|allee|weg|damm|ufer|straat|laan|gracht|plein|kade|gatan|vägen|gade|vej|veien|katu) $/i;
const COMPOUND_ENDINGS = "e.zgmrtnju";
const POST_BOX = /\b(?:(?:p\.? ?o\.?|post office|gpo|(?:rr|hc|psc|unit) ?\d{1,5},?) ?box|postfach|postbus|pob) ?#? ?$/i;
const BOX_WORDS = new WordSet("pobox postfach postbus pob");
const HOUSE_NUMBER =
  /(?:\d{1,6}(?:[-/]\d{1,4})?(?:-?[a-z])?(?: 1\/2| bis)?|[nsew]\d{2,5}(?:[nsew]\d{2,5})?)(?![\w%])/iy;

/** Where the house number that begins at the word ends, or 0 if it is a price, a time or part of something longer. */
function houseNumberEnd(words: Words, word: number): number {
  const start = words.starts[word];
  const isGlued =
    words.ends[word - 1] === start - 1 && words.shapes[word - 1] >= NUMBER && words.text[start - 1] !== " ";
  const mark = words.text[start - 1];
  if ((isGlued && ".:-/".includes(mark)) || mark === "$" || mark === "_") return 0;
  HOUSE_NUMBER.lastIndex = start;
  return HOUSE_NUMBER.test(words.text) ? HOUSE_NUMBER.lastIndex : 0;
}

function continuesStreet(words: Words, word: number): boolean {
  const gap = words.gapBefore(word);
  if (gap === SPACE || gap === HYPHEN || gap === APOSTROPHE) return true;
  return (
    words.lengthOf(word - 1) <= 3 &&
    words.shapes[word - 1] !== NUMBER &&
    (gap === FULL_STOP || words.text.slice(words.ends[word - 1], words.starts[word]) === ".")
  );
}

const isProper = (words: Words, word: number): boolean =>
  words.isCapitalised(word) || words.shapes[word] === CODE || capitalOf(words.traits[word]) >= 10;

/** "221B Baker Street": the end of the address whose house number is this word, or 0. */
function endAfterNumber(words: Words, number: number): number {
  const { hashes, text } = words;
  let first = number + 1;
  if (
    words.shapes[first] === NUMBER &&
    words.starts[first] - words.ends[number] === 1 &&
    text[words.ends[number]] !== " "
  )
    first++;
  const gap = words.gapBefore(first);
  if (first >= words.end || (gap !== SPACE && gap !== COMMA)) return 0;
  const isLeading = LEADING_STREETS.has(hashes[first]);
  const isCued = ADDRESS_CUES.has(hashes[number - 1]);
  const isDirected = DIRECTIONS.has(hashes[first]);
  let street = 0;
  let named = 0;
  let isAllProper = true;
  for (let word = first; word < words.end && word < first + LONGEST_STREET_WORDS; word++) {
    if (word > first && !continuesStreet(words, word)) break;
    if (PLAIN_WORDS.has(hashes[word]) && (words.shapes[word] === SMALL || words.lengthOf(word) > 3) && !isLeading)
      break;
    if (street !== 0 && (UNIT_WORDS.has(hashes[word]) || (STREETS.has(hashes[street]) && word > street + 1))) break;
    if (STREETS.has(hashes[word])) {
      if ((word > first || words.lengthOf(word) === 8) && (gap === SPACE || isAllProper)) street = word;
    } else if (WEAK_STREETS.has(hashes[word]) && word > first && gap === SPACE && !STREETS.has(hashes[street])) {
      if (
        isAllProper &&
        (words.isCapitalised(word)
          ? isCued || isDirected || isUsualStreet(words, word)
          : isCued && words.shapes[first] === SMALL)
      )
        street = word;
      else if (
        isCued &&
        isUsualStreet(words, word) &&
        frequencyOf(words.traits[word - 1]) < 6 &&
        words.lengthOf(number) > 1
      )
        street = word;
    }
    if (words.shapes[word] === NUMBER && word > first + 1 && !isLeading) break;
    isAllProper &&=
      isProper(words, word) ||
      (isLeading && (word === first || words.lengthOf(word) <= 3)) ||
      (isDirected && word <= first + 1);
    if (
      isAllProper &&
      (words.isCapitalised(word) || (word === first + 1 && (isLeading || isDirected) && isProper(words, word)))
    )
      named = word;
    if (isLeading && word === first + 1 && words.shapes[word] === NUMBER) named = word;
  }
  const isBareStreet =
    named > first &&
    ((isLeading && (words.isCapitalised(first) || words.lengthOf(first) !== 3 || text[words.starts[first]] === "r")) ||
      (isDirected && gap === SPACE && words.lengthOf(number) > 1 && placeOf(words.traits[named]) < 7 && isCued));
  const last = street || (isBareStreet ? named : 0);
  if (last === 0 && (named === 0 || gap !== SPACE)) return 0;
  if (houseNumberEnd(words, number) === 0) return 0;
  if (last !== 0) return addressEnd(text, words.ends[last]).end;
  // With no kind of street, only a postcode or a flat makes it an address.
  for (let word = first; word <= named; word++) {
    const { end, isCertain } = addressEnd(text, words.ends[word]);
    if (isCertain) return end;
  }
  return 0;
}

const USUAL_STREETS = new WordSet(
  "drive dr way court ct place pl circle cir square sq trail trl ter close grove gardens alley pike row parade loop cove heights",
);
const isUsualStreet = (words: Words, word: number): boolean => USUAL_STREETS.has(words.hashes[word]);

/** "Calle Mayor 5", "PO Box 12": the start of the address whose number is this word, or -1. */
function startBeforeNumber(words: Words, number: number): number {
  const { text, starts, hashes } = words;
  const before = number - 1;
  if (before < PADDING || starts[number] - words.ends[before] > 3) return -1;
  if (hashes[before] === BOX || BOX_WORDS.has(hashes[before])) {
    const lead = POST_BOX.exec(text.slice(Math.max(0, starts[number] - 24), starts[number]));
    if (lead) return starts[number] - lead[0].length;
    return addressEnd(text, words.ends[number]).isCertain ? starts[before] : -1;
  }
  if (!words.isCapitalised(before) || words.lengthOf(number) > 4) return -1;
  if (COMPOUND_ENDINGS.includes(text[starts[number] - 2])) {
    const ending = COMPOUND_STREET.exec(text.slice(starts[before], starts[number]));
    if (ending) {
      const isSplit = ending.index === 0 || words.gapBefore(before) === HYPHEN;
      let first = isSplit && words.isCapitalised(before - 1) ? before - 1 : before;
      while (first > before - 3 && words.gapBefore(first) === HYPHEN) first--;
      return first < before || ending.index > 0 ? starts[first] : -1;
    }
  }
  const gap = words.gapBefore(number);
  if (gap !== SPACE && gap !== COMMA) return -1;
  for (
    let word = before - 1;
    word >= PADDING && word > before - LONGEST_STREET_WORDS && continuesStreet(words, word + 1);
    word--
  ) {
    if (
      LEADING_STREETS.has(hashes[word]) &&
      !WEAK_STREETS.has(hashes[word]) &&
      (words.isCapitalised(word) || text[starts[word]] !== "v")
    )
      return starts[word];
    if (!words.isCapitalised(word) && (words.lengthOf(word) > 5 || PLAIN_WORDS.has(hashes[word]))) break;
  }
  return -1;
}

/** Finds street addresses in English and the common European forms. Each has a number, so only numbers are looked at. */
export function findWesternAddresses(words: Words): Span[] {
  const addresses: Span[] = [];
  let floor = 0;
  for (let word = PADDING; word < words.end; word++) {
    if (words.shapes[word] < NUMBER || words.starts[word] < floor || words.lengthOf(word) > 10) continue;
    let start = words.starts[word];
    let end = unitAt(words.text, words.ends[word]) === 0x3a ? 0 : endAfterNumber(words, word);
    if (end === 0) {
      start = startBeforeNumber(words, word);
      const numberEnd = start < 0 ? 0 : houseNumberEnd(words, word);
      if (numberEnd === 0) continue;
      end = addressEnd(words.text, numberEnd).end;
    }
    addresses.push({ start: Math.max(floor, addressStart(words.text, start)), end });
    floor = end;
  }
  return addresses;
}
