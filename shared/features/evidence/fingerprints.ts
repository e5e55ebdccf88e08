import type { Segment } from "../../read/types.ts";
import { readWords, type VaultLookup } from "./words.ts";

/** The phrases of a content that show the same facets: `type:email`, `field:income`. */
export interface PhraseGroup {
  facets: string[];
  prints: number[];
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
}

/** Four ordinary words, six Chinese characters, or a word and a long number. No word weighs under 1. */
const PHRASE_WEIGHT = 12;
/** A short content is also found by this share of itself, but never by one ordinary word of several. */
const SHORT_SHARE = 0.6;
const MIN_PHRASE_WEIGHT = 6;
/** A field's value is found by itself from this weight, and beside its key from `MIN_PHRASE_WEIGHT`. */
const VALUE_WEIGHT = 9;
const MAX_KEY_WORDS = 4;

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
    return (this.#high >>> 0) * 0x100000 + (this.#low >>> 12);
  }
}

const weightOf = (words: readonly Word[]): number => words.reduce((sum, { weight }) => sum + weight, 0);

function wordsOf(segment: Segment, vault: VaultLookup): Word[] {
  const words: Word[] = [];
  const own = segment.field === undefined ? [] : [`field:${segment.field}`];
  const findings = segment.findings.filter((finding) => !finding.public);
  let next = 0;
  readWords(segment.text, vault, (hash, weight, start, end) => {
    while (findings[next]?.end <= start) next++;
    const facets = findings[next]?.start < end ? [...own, `type:${findings[next].type}`] : own;
    // Keys are shared by every record of a kind, so they tell little.
    words.push({ hash, weight: segment.isKey ? 1 : weight, segment, facets });
  });
  return words;
}

/** The shortest phrase that starts with each word, and the shortest that ends with it: any excerpt is covered by them. */
function* phrasesOf(words: readonly Word[]): Generator<Word[]> {
  const total = weightOf(words);
  const enough = Math.min(total, PHRASE_WEIGHT, Math.max(MIN_PHRASE_WEIGHT, total * SHORT_SHARE));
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

export function fingerprintsOf(segments: readonly Segment[], vault: VaultLookup): Fingerprints {
  const groups = new Map<string, PhraseGroup>();
  const endings = new Map<number, number>();
  const seen = new Set<number>();
  const hash = new PhraseHash();
  const add = (phrases: Iterable<Word[]>): void => {
    for (const phrase of phrases) {
      if (phrase.every(({ segment }) => segment.isKey)) continue;
      hash.reset();
      for (let at = phrase.length - 1; at >= 0; at--) hash.prepend(phrase[at].hash);
      if (seen.has(hash.print)) continue;
      seen.add(hash.print);
      const last = phrase[phrase.length - 1].hash;
      endings.set(last, (endings.get(last) ?? 0) | (1 << (phrase.length - 1)));
      const facets = [...new Set(phrase.flatMap((word) => word.facets))].sort();
      const group = groups.get(facets.join()) ?? { facets, prints: [] };
      groups.set(facets.join(), group);
      group.prints.push(hash.print);
    }
  };

  const bySegment = segments.map((segment) => wordsOf(segment, vault));
  const words = bySegment.flat();
  add(phrasesOf(words));
  const whole = seen.size;
  if (segments.length > 1) {
    // JSON is quoted as text, as fields (of which the shortest numbers are not read), or as values alone.
    const read = words.filter(({ segment }) => segment.text.length > 2);
    add(phrasesOf(read));
    add(phrasesOf(read.filter(({ segment }) => !segment.isKey)));
    add(fieldPhrasesOf(bySegment));
  }
  return { groups: [...groups.values()], endings: [...endings], whole };
}
