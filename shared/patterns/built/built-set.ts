import { Matchers, type Subset } from "../matchers.ts";
import { minLength, type Pattern } from "../parse.ts";
import { isSelected } from "../pattern-search.ts";
import type { Match, Patterns, Search } from "../search.ts";
import { Unpacker } from "./packed.ts";
import { TableSearch } from "./table-search.ts";
import type { Tables } from "./tables.ts";
import { WholeOrCut } from "./whole-or-cut.ts";

const EDITED_CACHE_BYTES = 1_000_000;

export interface BuiltOptions {
  /** Those of the patterns as they are now. One that the tables lack has been edited since, and is parsed. */
  names: readonly string[];
  parse(index: number): Pattern;
  /** The most that the prefilter of streams may remember. */
  streamCacheBytes: number;
  /** The patterns that most streams keep to. They get a prefilter without the rest, which would multiply its states. */
  usualInStreams(index: number): boolean;
}

/** For each name, its place among those that were built, or -1. */
function placesOf(names: readonly string[], built: readonly string[]): number[] {
  const places = new Map<string, number[]>();
  for (const [place, name] of built.entries()) places.set(name, [...(places.get(name) ?? []), place]);
  return names.map((name) => places.get(name)?.shift() ?? -1);
}

/**
 * Hundreds of patterns, whose prefilter would never stop growing. Whole texts are searched with tables that were built
 * ahead. A stream must know of a match from its first character, long before a hit, so it does need a prefilter.
 */
export class BuiltSet implements Patterns {
  readonly #options: Pick<BuiltOptions, "streamCacheBytes" | "usualInStreams">;
  readonly #matchers: Matchers;
  readonly #byTables: TableSearch;
  readonly #edited: Subset | undefined;
  #forStreams: { subset: Subset; selection: Int32Array } | undefined;

  constructor({ names: built, ...tables }: Tables, { names, parse, ...options }: BuiltOptions) {
    const places = placesOf(names, built);
    const unpacker = new Unpacker(tables.packed);
    const patternAt = (index: number): Pattern =>
      places[index] < 0 ? parse(index) : unpacker.pattern(tables.roots[places[index]]);
    const minLengths = places.map((place, index) => (place < 0 ? minLength(parse(index)) : tables.minLengths[place]));
    const indexes = new Int32Array(built.length).fill(-1);
    for (const [index, place] of places.entries()) if (place >= 0) indexes[place] = index;
    this.#options = options;
    this.#matchers = new Matchers(patternAt, minLengths);
    this.#byTables = new TableSearch(tables, indexes, unpacker, this.#matchers);
    if (places.includes(-1)) this.#edited = this.#matchers.subset((index) => places[index] < 0, EDITED_CACHE_BYTES);
  }

  select(wanted: (index: number) => boolean): Int32Array {
    return this.#matchers.select(wanted);
  }

  find(text: string, selection: Int32Array, matches: Match[] = []): Match[] {
    this.#byTables.find(text, selection, matches);
    this.#edited?.find(text, selection, matches);
    return matches;
  }

  stream(selection: Int32Array): Search {
    return new WholeOrCut(
      (text, matches) => this.find(text, selection, matches),
      () => this.#streamSubset(selection).stream(selection),
    );
  }

  /** Two such caches would take too much memory, so once a stream needs more than the usual, one serves all. */
  #streamSubset(wanted: Int32Array): Subset {
    const isWithin = (selection: Int32Array): boolean => wanted.every((word, at) => (word & ~selection[at]) === 0);
    if (!this.#forStreams || !isWithin(this.#forStreams.selection)) {
      const usual = this.select(this.#options.usualInStreams);
      const selection = isWithin(usual) ? usual : this.select(() => true);
      const subset = this.#matchers.subset((index) => isSelected(selection, index), this.#options.streamCacheBytes);
      this.#forStreams = { subset, selection };
    }
    return this.#forStreams.subset;
  }
}
