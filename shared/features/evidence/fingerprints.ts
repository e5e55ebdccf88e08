import { dataType } from "../../detect/data-types.ts";
import { canonicalOf } from "../../detect/known/canonical.ts";
import { partsOfHanName } from "../../detect/known/han-name-parts.ts";
import { partsOf } from "../../detect/known/parts.ts";
import type { Segment } from "../../read/types.ts";
import { placeholdersIn, readWords, type VaultLookup } from "./words.ts";

/**
 * Where a value counts when it is spelled out. An email address does anywhere. A name or a condition is also an everyday
 * word, and counts on its way to a tool. A first name counts only behind its placeholder, as every value does.
 */
type ValueReach = "anywhere" | "tool" | "placeholder";

/** The phrases of a content that show the same facets: `type:email`, `field:income`. */
export interface PhraseGroup {
  facets: string[];
  prints: number[];
  /** They are the content's values, or parts of those, and too short to be phrases otherwise. */
  value?: ValueReach;
}

/** All that is kept of a content: a hash of each of its phrases. */
export interface Fingerprints {
  groups: PhraseGroup[];
  /** Each word that ends a phrase, with a bit for the length of each such phrase. */
  endings: [word: number, lengths: number][];
  /** How many phrases a quotation of the whole has. */
  whole: number;
}

interface Word {
  hash: number;
  weight: number;
  segment: Segment;
  facets: string[];
  /** It lies in a value that the conversation had before. */
  isOld?: boolean;
}

/** Whether the conversation had a value before the content came. A placeholder's value comes without a type. */
export type IsOld = (value: string, type?: string) => boolean;

/** Four ordinary words, six Chinese characters, or a word and a long number. No word weighs under 1. */
export const PHRASE_WEIGHT = 12;
/** A short content is also found by this share of itself, but never by one ordinary word of several. */
const SHORT_SHARE = 0.6;
export const MIN_PHRASE_WEIGHT = 6;
/** A field's value is found by itself from this weight, and beside its key from `MIN_PHRASE_WEIGHT`. */
const VALUE_WEIGHT = 9;
const MAX_KEY_WORDS = 4;
/** A longer value is found by its phrases. */
const MAX_PHRASE_WORDS = PHRASE_WEIGHT + MAX_KEY_WORDS;

export const SHORT_PRINTS = 0x100000;

/** Hashes a phrase from its last word backwards, to 52 bits. */
export class PhraseHash {
  #high = 0;
  #low = 0;

  reset(): void {
    this.#high = 0x2545f491;
    this.#low = 0x1b873593;
  }

  prepend(word: number): void {
    this.#high = Math.imul(this.#high ^ (this.#high >>> 15) ^ word, 0x85ebca6b);
    this.#low = Math.imul((this.#low ^ (this.#low >>> 13)) + word, 0xc2b2ae35);
  }

  get print(): number {
    return (this.#high >>> 0) * SHORT_PRINTS + this.short;
  }

  /** The last 20 bits of the print. */
  get short(): number {
    return this.#low >>> 12;
  }
}

const weightOf = (words: readonly Word[]): number => words.reduce((sum, { weight }) => sum + weight, 0);

function wordsOf(segment: Segment, vault: VaultLookup, isOld?: IsOld): Word[] {
  const words: Word[] = [];
  const own = segment.field === undefined ? [] : [`field:${segment.field}`];
  const findings = segment.findings.filter((finding) => !finding.public);
  const old = findings.map(({ start, end, type }) => isOld?.(segment.text.slice(start, end), type));
  let next = 0;
  readWords(segment.text, vault, (hash, weight, start, end) => {
    while (findings[next]?.end <= start) next++;
    const isFound = findings[next]?.start < end;
    const facets = isFound ? [...own, `type:${findings[next].type}`] : own;
    // Keys are shared by every record of a kind, so they tell little.
    words.push({ hash, weight: segment.isKey ? 1 : weight, segment, facets, isOld: isFound && old[next] });
  });
  return words;
}

/** The shortest phrase that starts with each word, and the shortest that ends with it: any excerpt is covered by them. */
function* phrasesOf(words: readonly Word[], share = SHORT_SHARE): Generator<Word[]> {
  const total = weightOf(words);
  const enough = Math.min(total, PHRASE_WEIGHT, Math.max(MIN_PHRASE_WEIGHT, total * share));
  for (const at of words.keys()) {
    for (const step of [1, -1]) {
      let [other, weight] = [at, words[at].weight];
      while (weight < enough && words[other + step]) {
        other += step;
        weight += words[other].weight;
      }
      if (weight >= enough) yield words.slice(Math.min(at, other), Math.max(at, other) + 1);
    }
  }
}

function* fieldPhrasesOf(bySegment: readonly Word[][]): Generator<Word[]> {
  for (const [index, value] of bySegment.entries()) {
    const weight = weightOf(value);
    const key = bySegment[index - 1] ?? [];
    if (weight >= PHRASE_WEIGHT || weight < MIN_PHRASE_WEIGHT || !key[0]?.segment.isKey) continue;
    yield [...key.slice(-MAX_KEY_WORDS), ...value];
    if (weight >= VALUE_WEIGHT && value.length > 1) yield value;
  }
}

function reachOf(type: string, words: readonly Word[]): ValueReach {
  if (dataType(type).kind === "attribute") return words.some(({ weight }) => weight > 1) ? "tool" : "placeholder";
  if (weightOf(words) < MIN_PHRASE_WEIGHT) return "placeholder";
  return type === "person" || type === "field" ? "tool" : "anywhere";
}

/** Each value of a segment, in its canonical form too, and each part of it that can have a placeholder. */
function* valuesOf(segment: Segment, vault: VaultLookup, isOld: IsOld): Generator<[Word[], ValueReach]> {
  const { text, field, findings } = segment;
  const wordsIn = (spelling: string, value: string, type?: string): Word[] => {
    const facets = [field && `field:${field}`, type && `type:${type}`].filter((facet) => facet) as string[];
    const old = isOld(value, type);
    return wordsOf({ text: spelling, findings: [] }, vault).map((word) => ({ ...word, facets, isOld: old }));
  };
  for (const { start, end, type } of findings.filter((finding) => !finding.public)) {
    const value = text.slice(start, end);
    for (const spelling of new Set([value, canonicalOf(type, value)])) {
      const words = wordsIn(spelling, value, type);
      yield [words, reachOf(type, words)];
    }
    const parts = [...partsOf(type, value), ...((type === "person" && partsOfHanName(value)) || [])];
    for (const part of parts) yield [wordsIn(value.slice(part.start, part.end), value, type), "placeholder"];
  }
  for (const { canonical } of placeholdersIn(text, vault)) {
    const value = vault.valueBehind(canonical);
    if (value !== undefined) yield [wordsIn(value, value), "placeholder"];
  }
}

/** Gathers phrases, each once. */
class Collector {
  /** The prints of those that lie wholly in old values. */
  readonly old: number[] = [];
  readonly seen: Set<number>;
  readonly #groups = new Map<string, PhraseGroup>();
  readonly #endings = new Map<number, number>();
  readonly #hash = new PhraseHash();
  readonly #isBare: (segment: Segment) => boolean;

  /** A phrase needs a word from some segment that is not bare. */
  constructor(leftOut: Iterable<number>, isBare: (segment: Segment) => boolean = () => false) {
    this.#isBare = isBare;
    this.seen = new Set(leftOut);
  }

  add(phrase: readonly Word[], value?: ValueReach): void {
    if (phrase.length > MAX_PHRASE_WORDS || phrase.every(({ segment }) => this.#isBare(segment))) return;
    this.#hash.reset();
    for (let at = phrase.length - 1; at >= 0; at--) this.#hash.prepend(phrase[at].hash);
    const { print } = this.#hash;
    if (this.seen.has(print)) return;
    this.seen.add(print);
    if (phrase.every(({ isOld, segment }) => isOld || segment.isKey)) this.old.push(print);
    const last = phrase[phrase.length - 1].hash;
    this.#endings.set(last, (this.#endings.get(last) ?? 0) | (1 << (phrase.length - 1)));
    const facets = [...new Set(phrase.flatMap((word) => word.facets))].sort();
    const name = `${value} ${facets}`;
    const group = this.#groups.get(name) ?? { facets, prints: [], value };
    this.#groups.set(name, group);
    group.prints.push(print);
  }

  addAll(phrases: Iterable<Word[]>): void {
    for (const phrase of phrases) this.add(phrase);
  }

  finish(whole: number): Fingerprints {
    return { groups: [...this.#groups.values()], endings: [...this.#endings], whole };
  }
}

/** `old` are the prints that tell no more than a value which the conversation had before. */
export function fingerprintsOf(
  segments: readonly Segment[],
  vault: VaultLookup,
  isOld: IsOld,
  subjectId?: string,
): { fingerprints: Fingerprints; old: number[] } {
  // Each source is asked by the subject's id, so that belongs to none of them, unless it is a value like an email address.
  const isId = ({ text, field, findings }: Segment): boolean =>
    text === subjectId && field !== undefined && findings.length === 0;
  const phrases = new Collector([], (segment) => segment.isKey === true || isId(segment));
  const bySegment = segments.map((segment) => wordsOf(segment, vault, isOld));
  const words = bySegment.flat();
  phrases.addAll(phrasesOf(words));
  const whole = phrases.seen.size;
  if (segments.length > 1) {
    // JSON is quoted as text, as fields (of which the shortest numbers are not read), or as values alone.
    const read = words.filter(({ segment }) => segment.text.length > 2);
    phrases.addAll(phrasesOf(read));
    phrases.addAll(phrasesOf(read.filter(({ segment }) => !segment.isKey)));
    phrases.addAll(fieldPhrasesOf(bySegment));
  }
  for (const segment of segments) for (const value of valuesOf(segment, vault, isOld)) phrases.add(...value);
  return { fingerprints: phrases.finish(whole), old: phrases.old };
}

/** The phrases of a text that a model wrote, but for those `leftOut`. One that is lighter than `lightest` has none. */
export function fingerprintsOfReply(
  segments: readonly Segment[],
  vault: VaultLookup,
  lightest: number,
  leftOut: ReadonlySet<number> = new Set(),
): Fingerprints {
  const phrases = new Collector(leftOut);
  const words = segments.flatMap((segment) =>
    segment.isKey ? [] : wordsOf({ text: segment.text, findings: [] }, vault),
  );
  if (weightOf(words) >= lightest) phrases.addAll(phrasesOf(words, 1));
  return phrases.finish(phrases.seen.size - leftOut.size);
}
