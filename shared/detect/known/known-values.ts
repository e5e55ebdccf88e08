import { HASH_SEED, HashTable, hashStep } from "../../base/hash-table.ts";
import { Interned } from "../../base/interned.ts";
import { Refusal } from "../../base/refusal.ts";
import { detach } from "../../base/text.ts";
import { encodedCharAt } from "../disguises/percent.ts";
import type { Finding } from "../types.ts";
import { type Alias, NAME_PART } from "./alias.ts";
import { aliasesOf } from "./aliases.ts";
import { LONE_CHARACTER } from "./han-name-parts.ts";
import { isSpacedPlausibly, match, type Setting, UNMISTAKABLE_LENGTH } from "./match.ts";
import { mergeFindings } from "./merge.ts";
import { HAN } from "./name-aliases.ts";
import { type AliasTraits, areSameShape, groupOfShape, hashSpelling, STRICTNESSES, shapeOf } from "./spelling.ts";
import { isEscapeLetter, plainOf, UnitReader } from "./units.ts";

const OTHER = 0;
const LOWER = 1;
const UPPER = 2;
const DIGIT = 3;
const BACKSLASH = 0x5c;
const PERCENT = 0x25;
const ZERO = 0x30;
/** Of the filter that the first two letters and the first four must pass, and, with its bits flipped, the hash of all. */
const FILTER_WORDS = 1024;
const LAST_FILTERED = 4;
/** Of punctuation and space between two letters of a value. */
const LONGEST_GAP = 32;
/** Ordinary text needs a few steps a character. Only long values that repeat themselves need more. */
const STEPS_PER_CHAR = 64;
const SPARE_STEPS = 20_000_000;
const BYTES_PER_SHAPE = 400;
const BYTES_PER_CHARACTER = 60;
/** Filed under the hash of a value's letters where more than those must agree. */
const SPELLED = 0;

/** Scripts without spaces, from U+0E00 on, count as boundaries throughout. */
function classOf(code: number): number {
  if (code >= 0x61 && code <= 0x7a) return LOWER;
  if (code >= 0x41 && code <= 0x5a) return UPPER;
  if (code >= 0x30 && code <= 0x39) return DIGIT;
  return (code >= 0xc0 && code < 0x0e00) || (code >= 0x1e00 && code < 0x2000) ? LOWER : OTHER;
}

const ASCII_CLASSES = Uint8Array.from({ length: 0x80 }, (_, code) => classOf(code));

/** Between words, between letters and digits, and at a camelCase hump. */
const isBoundary = (before: number, after: number): boolean =>
  before === OTHER || (before !== after && !(before === UPPER && after === LOWER));

/** The lengths at which the start of a value is checked: 2, 4, 12, 36 and so on. */
const checkpointAfter = (letters: number): number => (letters < LAST_FILTERED ? letters + 2 : letters * 3);
const filterWord = (hash: number): number => (hash >>> 5) & (FILTER_WORDS - 1);

const passes = (filter: Int32Array, hash: number): boolean => (filter[filterWord(hash)] & (1 << hash)) !== 0;

function admit(filter: Int32Array, hash: number): void {
  filter[filterWord(hash)] |= 1 << hash;
}

const reader = new UnitReader();

/**
 * Finds values that were seen before, where no detector would know them. It keeps hashes, and no text.
 *
 * From each word's start it hashes letters and digits, passing over all else, so `(415) 555-0134` and `415.555.0134`
 * both read 4155550134. After 41 and 4155 it asks whether any value starts so, and most words stop there. At each word's
 * end it asks whether one ends so. Only then is the stretch looked up as it is spelled, and its surroundings read.
 *
 * A draft stands on its `parent`.
 */
export class KnownValues {
  readonly #parent: KnownValues | undefined;
  #filter: Int32Array | undefined;
  /** The hashes of the values' letters at each later checkpoint. */
  readonly #starts = new HashTable();
  /** Each value's shape, counted from 1, under the hash of as much of its spelling as must agree. */
  readonly #ends = new HashTable();
  readonly #shapes = new Interned(areSameShape);
  /** Values with hardly a letter or digit, like the password `!@#$%^&*`. */
  readonly #symbols: Alias[];
  /** Parts of Chinese names that are one character long. */
  readonly #characters = new Set<string>();
  #stepsLeft = SPARE_STEPS;

  constructor(parent?: KnownValues) {
    this.#parent = parent;
    this.#symbols = parent ? [...parent.#symbols] : [];
  }

  get bytes(): number {
    const tables = this.#starts.bytes + this.#ends.bytes + (this.#filter?.byteLength ?? 0);
    return (
      tables +
      BYTES_PER_CHARACTER * this.#characters.size +
      BYTES_PER_SHAPE * (this.#shapes.items.length + this.#symbols.length)
    );
  }

  add(value: string, type: string, rule: string): void {
    for (const alias of aliasesOf(value, type, rule)) this.addAlias(alias);
  }

  addAlias(alias: Alias): void {
    const { text } = alias;
    this.#filter ??= this.#inheritedFilter()?.slice() ?? new Int32Array(FILTER_WORDS);
    let hash = HASH_SEED;
    let letters = 0;
    let checkpoint = 2;
    let start = 0;
    let end = 0;
    for (reader.at = 0; reader.at < text.length; ) {
      const at = reader.at;
      const plain = plainOf(reader.read(text));
      if (plain === 0) continue;
      if (letters++ === 0) start = at;
      end = reader.at;
      hash = hashStep(hash, plain);
      if (letters < checkpoint) continue;
      if (letters <= LAST_FILTERED) admit(this.#filter, hash);
      else this.#starts.addOnce(hash, 0);
      checkpoint = checkpointAfter(letters);
    }
    if (letters < 2) {
      if (alias.type === "person" && HAN.test(text)) this.#characters.add(text);
      if (alias.type === "secret") this.#symbols.push({ ...alias, text: detach(text) });
      return;
    }
    const shape = shapeOf(alias, start, end);
    // However oddly a value is punctuated, it is found as it stands.
    if (alias.strictness === "letters" && letters < end - start && !isSpacedPlausibly(shape, text.slice(start, end))) {
      this.addAlias({ ...alias, strictness: "caseless" });
    }
    const number = this.#shapes.numberOf(groupOfShape(shape), shape);
    const key = alias.strictness === "letters" ? hash : hashSpelling(text, start, end, alias.strictness);
    admit(this.#filter, ~hash);
    if (key !== hash) this.#ends.addOnce(hash, SPELLED);
    this.#ends.addOnce(key, number + 1);
  }

  #inheritedFilter(): Int32Array | undefined {
    return this.#parent ? this.#parent.#filter : undefined;
  }

  /** The longest value at each place, in order. */
  find(text: string, setting: Setting = {}): readonly Finding[] {
    const findings: Finding[] = [];
    const filter = this.#filter ?? this.#inheritedFilter();
    if (!filter) return findings;
    this.#stepsLeft += STEPS_PER_CHAR * text.length;
    let before = OTHER;
    let afterEscape = -1;
    let covered = 0;
    for (let at = 0; at < text.length - 1; at++) {
      const code = text.charCodeAt(at);
      const current = code < 0x80 ? ASCII_CLASSES[code] : classOf(code);
      const opens = isBoundary(before, current) || at === afterEscape;
      before = current;
      if (code < 0x80 && current === OTHER) {
        // Neither the n of a written-out \n nor the 20 of %20 belongs to the word after it.
        if (code === BACKSLASH && isEscapeLetter(text[at + 1])) afterEscape = at + 2;
        if (code !== PERCENT) continue;
        afterEscape = at + (encodedCharAt(text, at)?.length ?? 3);
      } else if (!opens) continue;
      // Nor does a phone number's trunk prefix.
      else if (code === ZERO) afterEscape = at + 1;
      const next = text.charCodeAt(at + 1);
      // Nearly every word starts with two plain letters, which the filter can refuse at once.
      if (current !== OTHER && (code | next) < 0x80 && ASCII_CLASSES[next] !== OTHER) {
        if (!passes(filter, hashStep(hashStep(HASH_SEED, code | 0x20), next | 0x20))) continue;
      }
      const finding = this.#longestAt(text, at, filter, setting);
      if (!finding) continue;
      finding.start = Math.max(finding.start, covered);
      findings.push(finding);
      covered = finding.end;
      at = finding.end - 1;
      before = OTHER;
    }
    const all = this.#symbols.length === 0 ? findings : this.#withSymbols(text, findings);
    return setting.restored && this.#hasCharacter() ? mergeFindings(text, all, this.#charactersIn(text)) : all;
  }

  /** This one, or any. */
  #hasCharacter(character?: string): boolean {
    const isOwn = character ? this.#characters.has(character) : this.#characters.size > 0;
    return isOwn || (this.#parent ? this.#parent.#hasCharacter(character) : false);
  }

  #charactersIn(text: string): Finding[] {
    const findings: Finding[] = [];
    for (const { 0: character, index: start } of text.matchAll(LONE_CHARACTER)) {
      if (this.#hasCharacter(character))
        findings.push({ start, end: start + 1, type: "person", rule: NAME_PART, confidence: 1 });
    }
    return findings;
  }

  #longestAt(text: string, start: number, filter: Int32Array, setting: Setting): Finding | undefined {
    let longest: Finding | undefined;
    let hash = HASH_SEED;
    let letters = 0;
    let checkpoint = 2;
    let end = start;
    let at = start;
    while (at < text.length && at - end <= LONGEST_GAP) {
      let code = text.charCodeAt(at++);
      if (code === PERCENT || code === BACKSLASH) {
        reader.at = at - 1;
        code = reader.read(text);
        at = reader.at;
      }
      const plain = plainOf(code);
      if (plain === 0 && letters === 0) break;
      if (plain === 0) continue;
      end = at;
      hash = hashStep(hash, plain);
      if (++letters === checkpoint) {
        if (letters <= LAST_FILTERED ? !passes(filter, hash) : !this.#hasStart(hash)) break;
        checkpoint = checkpointAfter(letters);
      }
      if (letters < 2 || !passes(filter, ~hash)) continue;
      const next = text.charCodeAt(at);
      const closes = isBoundary(classOf(code), classOf(next));
      if (!closes && letters < UNMISTAKABLE_LENGTH && next !== 0x73) continue;
      for (let layer: KnownValues | undefined = this; layer; layer = layer.#parent) {
        if (layer.#ends.find(hash) === undefined) continue;
        this.#spend(end - start);
        for (const shape of layer.#shapesAt(text, start, end, hash)) {
          const finding = match(shape, text, { start, end, letters, closes }, setting);
          if (finding && finding.end >= (longest?.end ?? 0) + (longest?.type === "secret" ? 1 : 0)) longest = finding;
        }
      }
    }
    this.#spend(at - start);
    return longest;
  }

  #hasStart(hash: number): boolean {
    return this.#starts.find(hash) !== undefined || (this.#parent ? this.#parent.#hasStart(hash) : false);
  }

  #shapesAt(text: string, start: number, end: number, hash: number): AliasTraits[] {
    const shapes: AliasTraits[] = [];
    for (const strictness of STRICTNESSES) {
      this.#ends.find(strictness === "letters" ? hash : hashSpelling(text, start, end, strictness), (item) => {
        const shape: AliasTraits | undefined = this.#shapes.items[item - 1];
        if (shape?.strictness === strictness) shapes.unshift(shape);
        return false;
      });
    }
    return shapes;
  }

  #withSymbols(text: string, findings: Finding[]): readonly Finding[] {
    const found: Finding[] = [];
    for (const { text: value, type, rule } of this.#symbols) {
      this.#spend(text.length);
      for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length)) {
        found.push({ start, end: start + value.length, type, rule, confidence: 1 });
      }
    }
    return mergeFindings(text, findings, found);
  }

  #spend(steps: number): void {
    this.#stepsLeft -= steps;
    if (this.#stepsLeft >= 0) return;
    throw new Refusal(
      "too_large",
      "The call repeats parts of a long hidden value too often to be checked. Shorten it.",
    );
  }
}
