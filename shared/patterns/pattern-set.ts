import { KeySearch } from "./key-search.ts";
import { type Keys, keysOf } from "./keys.ts";
import { LeadingRepeat } from "./leading-repeat.ts";
import type { Meter } from "./meter.ts";
import { minLength, type Pattern } from "./parse.ts";
import { isSelected, type Machines, PatternSearch } from "./pattern-search.ts";
import { Prefilter } from "./prefilter.ts";
import { compile } from "./program.ts";
import type { Match, Search } from "./search.ts";
import { type CompiledPattern, Verifier } from "./verifier.ts";
import { Walker } from "./walker.ts";

export interface Tuning {
  /** The most that the prefilter may remember. */
  cacheBytes: number;
  /**
   * Given for hundreds of patterns, whose prefilter would never stop growing. Whole texts are then searched by
   * rare keys first, and streams get a prefilter of their own.
   */
  streamCacheBytes?: number;
  /** The patterns that most streams keep to. They get a prefilter without the rest, which would multiply its states. */
  usualInStreams?(index: number): boolean;
  /** Given for a tenant's own patterns. */
  meter?: Meter;
  /** What it costs to judge a match of a pattern. */
  matchSteps?(index: number): number;
}

/** A prefilter over some of the patterns. They are numbered afresh, since every state has two bits for each. */
interface Subset extends Machines {
  /** A selection of all the patterns, in this subset's numbers. */
  renumbered(selection: Int32Array): Int32Array;
}

function maskOf(count: number, wanted: (index: number) => boolean): Int32Array {
  const mask = new Int32Array((count + 31) >> 5);
  for (let index = 0; index < count; index++) if (wanted(index)) mask[index >> 5] |= 1 << index;
  return mask;
}

/** Patterns that are searched for together, in time linear in the text. */
export class PatternSet {
  readonly #patterns: readonly Pattern[];
  readonly #tuning: Tuning;
  readonly #minLengths: number[];
  readonly #compiled: (CompiledPattern | undefined)[];
  readonly #byKeys: KeySearch | undefined;
  /** Over the patterns without keys. */
  readonly #forTexts: Subset;
  readonly #shortestWithoutKeys: number;
  /** Over all patterns: a stream must know of a match from its first character, long before a key shows. */
  #forStreams: Subset | undefined;
  readonly #usual: Int32Array | undefined;
  #forUsualStreams: Subset | undefined;

  /** `keys` spares working them out. */
  constructor(patterns: readonly Pattern[], tuning: Tuning, keys?: readonly (Keys | undefined)[]) {
    const { cacheBytes, streamCacheBytes = 0, usualInStreams } = tuning;
    this.#patterns = patterns;
    this.#tuning = tuning;
    this.#usual = usualInStreams && this.select(usualInStreams);
    this.#minLengths = patterns.map(minLength);
    this.#compiled = patterns.map(() => undefined);
    this.#byKeys =
      streamCacheBytes > 0
        ? new KeySearch(patterns, keys ?? patterns.map(keysOf), (index) => this.#verifier(index))
        : undefined;
    const lacksKeys = (index: number): boolean => !this.#byKeys?.covers(index);
    this.#forTexts = this.#subset(lacksKeys, cacheBytes);
    this.#shortestWithoutKeys = Math.min(...this.#minLengths.filter((_, index) => lacksKeys(index)));
    if (!this.#byKeys) this.#forStreams = this.#forTexts;
  }

  /** The most that the prefilter of whole texts keeps. */
  get prefilterBytes(): number {
    return this.#forTexts.prefilter.automaton.bytes;
  }

  /** Chooses the patterns that a search reports. */
  select(wanted: (index: number) => boolean): Int32Array {
    return maskOf(this.#patterns.length, wanted);
  }

  /** The matches in a whole text. Those of one pattern are in order. */
  find(text: string, selection: Int32Array): Match[] {
    const matches: Match[] = [];
    this.#byKeys?.find(text, selection, matches);
    if (text.length >= this.#shortestWithoutKeys)
      new PatternSearch(this.#forTexts, this.#forTexts.renumbered(selection), false).push(text, true, matches);
    return matches;
  }

  stream(selection: Int32Array): Search {
    const usual = this.#usual;
    const { streamCacheBytes = 0 } = this.#tuning;
    if (usual && !this.#forStreams && selection.every((word, at) => (word & ~usual[at]) === 0)) {
      this.#forUsualStreams ??= this.#subset((index) => isSelected(usual, index), streamCacheBytes);
      return new PatternSearch(this.#forUsualStreams, this.#forUsualStreams.renumbered(selection), true);
    }
    // Two such caches would take too much memory, so from now on one serves all streams.
    this.#forUsualStreams = undefined;
    this.#forStreams ??= this.#subset(() => true, streamCacheBytes);
    return new PatternSearch(this.#forStreams, selection, true);
  }

  #subset(wanted: (index: number) => boolean, cacheBytes: number): Subset {
    const { meter } = this.#tuning;
    const indexes = [...this.#patterns.keys()].filter(wanted);
    const patterns = indexes.map((index) => this.#patterns[index]);
    const masks = new WeakMap<Int32Array, Int32Array>();
    return {
      prefilter: new Prefilter(patterns, cacheBytes, meter),
      meter,
      minLengths: indexes.map((index) => this.#minLengths[index]),
      verifier: (at) => this.#verifier(indexes[at]),
      renumbered(selection) {
        let mask = masks.get(selection);
        if (!mask) {
          mask = maskOf(indexes.length, (at) => isSelected(selection, indexes[at]));
          masks.set(selection, mask);
        }
        return mask;
      },
    };
  }

  /** Most patterns never need verifying, so each is compiled when it first does. */
  #verifier(index: number): Verifier {
    this.#compiled[index] ??= this.#compile(index);
    return new Verifier(this.#compiled[index]);
  }

  #compile(index: number): CompiledPattern {
    const { meter, matchSteps } = this.#tuning;
    const pattern = this.#patterns[index];
    const program = compile([pattern]);
    const leadingRepeat = LeadingRepeat.of(pattern, program);
    return { index, walker: new Walker(program), leadingRepeat, meter, matchSteps: matchSteps?.(index) ?? 0 };
  }
}
