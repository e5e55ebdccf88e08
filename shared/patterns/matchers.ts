import { LeadingRepeat } from "./leading-repeat.ts";
import type { Meter } from "./meter.ts";
import type { Pattern } from "./parse.ts";
import { isSelected, type Machines, PatternSearch } from "./pattern-search.ts";
import { Prefilter } from "./prefilter.ts";
import { compile } from "./program.ts";
import type { Match, Search } from "./search.ts";
import { type CompiledPattern, Verifier } from "./verifier.ts";
import { Walker } from "./walker.ts";

/** Given for a tenant's own patterns. */
export interface Metering {
  meter?: Meter;
  /** What it costs to judge a match of a pattern. */
  matchSteps?(index: number): number;
}

/** Searches for some of the patterns with one prefilter. A selection counts all of them. */
export interface Subset {
  prefilter: Prefilter;
  find(text: string, selection: Int32Array, matches: Match[]): void;
  stream(selection: Int32Array): Search;
}

function maskOf(count: number, wanted: (index: number) => boolean): Int32Array {
  const mask = new Int32Array((count + 31) >> 5);
  for (let index = 0; index < count; index++) if (wanted(index)) mask[index >> 5] |= 1 << index;
  return mask;
}

/** Makes the verifiers and prefilters of a list of patterns. */
export class Matchers {
  readonly #patternAt: (index: number) => Pattern;
  readonly #minLengths: readonly number[];
  readonly #metering: Metering;
  readonly #compiled: (CompiledPattern | undefined)[];

  constructor(patternAt: (index: number) => Pattern, minLengths: readonly number[], metering: Metering = {}) {
    this.#patternAt = patternAt;
    this.#minLengths = minLengths;
    this.#metering = metering;
    this.#compiled = minLengths.map(() => undefined);
  }

  select(wanted: (index: number) => boolean): Int32Array {
    return maskOf(this.#minLengths.length, wanted);
  }

  /** Most patterns never need verifying, so each is compiled when it first does. */
  verifier(index: number): Verifier {
    this.#compiled[index] ??= this.#compile(index);
    return new Verifier(this.#compiled[index]);
  }

  /** The patterns are numbered afresh, since every state has two bits for each. */
  subset(wanted: (index: number) => boolean, cacheBytes: number): Subset {
    const { meter } = this.#metering;
    const indexes = [...this.#minLengths.keys()].filter(wanted);
    const prefilter = new Prefilter(indexes.map(this.#patternAt), cacheBytes, meter);
    const minLengths = indexes.map((index) => this.#minLengths[index]);
    const shortest = Math.min(...minLengths);
    const machines: Machines = { prefilter, meter, minLengths, verifier: (at) => this.verifier(indexes[at]) };
    const masks = new WeakMap<Int32Array, Int32Array>();
    const search = (selection: Int32Array, streaming: boolean): Search => {
      let mask = masks.get(selection);
      if (!mask) {
        mask = maskOf(indexes.length, (at) => isSelected(selection, indexes[at]));
        masks.set(selection, mask);
      }
      return new PatternSearch(machines, mask, streaming);
    };
    return {
      prefilter,
      find(text, selection, matches) {
        if (text.length >= shortest) search(selection, false).push(text, true, matches);
      },
      stream: (selection) => search(selection, true),
    };
  }

  #compile(index: number): CompiledPattern {
    const { meter, matchSteps } = this.#metering;
    const pattern = this.#patternAt(index);
    const program = compile([pattern]);
    const leadingRepeat = LeadingRepeat.of(pattern, program);
    return { index, walker: new Walker(program), leadingRepeat, meter, matchSteps: matchSteps?.(index) ?? 0 };
  }
}
