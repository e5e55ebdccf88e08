import { Matchers, type Metering, type Subset } from "./matchers.ts";
import { minLength, type Pattern } from "./parse.ts";
import type { Match, Patterns, Search } from "./search.ts";

/** A few patterns, which one prefilter serves in whole texts and in streams. */
export class PatternSet implements Patterns {
  readonly #matchers: Matchers;
  readonly #all: Subset;

  /** `cacheBytes` is the most that the prefilter may remember. */
  constructor(patterns: readonly Pattern[], { cacheBytes, ...metering }: Metering & { cacheBytes: number }) {
    this.#matchers = new Matchers((index) => patterns[index], patterns.map(minLength), metering);
    this.#all = this.#matchers.subset(() => true, cacheBytes);
  }

  /** The most that the prefilter keeps. */
  get prefilterBytes(): number {
    return this.#all.prefilter.automaton.bytes;
  }

  select(wanted: (index: number) => boolean): Int32Array {
    return this.#matchers.select(wanted);
  }

  find(text: string, selection: Int32Array): Match[] {
    const matches: Match[] = [];
    this.#all.find(text, selection, matches);
    return matches;
  }

  stream(selection: Int32Array): Search {
    return this.#all.stream(selection);
  }
}
