import { has } from "./char-set.ts";
import { KeyTable } from "./key-table.ts";
import { type Keys, keysOf } from "./keys.ts";
import { minLength, type Pattern } from "./parse.ts";
import { isSelected, type Machines, PatternSearch } from "./pattern-search.ts";
import { Prefilter } from "./prefilter.ts";
import { compile } from "./program.ts";
import type { Match, Search } from "./search.ts";
import { type TextWindow, Verifier } from "./verifier.ts";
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
}

/** For a tenant's own patterns. */
export const FEW_PATTERNS: Tuning = { cacheBytes: 2 ** 20 };

const NOTHING: Pattern = { kind: "char", set: [] };

/** Patterns that are searched for together, in time linear in the text. */
export class PatternSet {
  readonly #patterns: readonly Pattern[];
  readonly #streamCacheBytes: number;
  readonly #minLengths: number[];
  readonly #walkers: (Walker | undefined)[];
  readonly #table: KeyTable | undefined;
  readonly #leads: (Omit<Keys, "keys"> | undefined)[];
  /** Over the patterns without keys. */
  readonly #forTexts: Machines;
  readonly #shortestWithoutKeys: number;
  /** Over all patterns: a stream must know of a match from its first character, long before a key shows. */
  #forStreams: Machines | undefined;
  readonly #usual: Int32Array | undefined;
  #forUsualStreams: Machines | undefined;

  constructor(patterns: readonly Pattern[], { cacheBytes, streamCacheBytes = 0, usualInStreams }: Tuning) {
    const table = streamCacheBytes > 0 ? new KeyTable() : undefined;
    this.#patterns = patterns;
    this.#streamCacheBytes = streamCacheBytes;
    this.#usual = usualInStreams && this.select(usualInStreams);
    this.#minLengths = patterns.map(minLength);
    this.#walkers = patterns.map(() => undefined);
    this.#leads = patterns.map((pattern, index) => {
      const found = table && keysOf(pattern);
      return found && table.add(found.keys, index)
        ? { before: found.before, reach: found.reach, longest: found.longest }
        : undefined;
    });
    table?.seal();
    this.#table = table;
    this.#forTexts = this.#machines(
      patterns.map((pattern, index) => (this.#leads[index] ? NOTHING : pattern)),
      cacheBytes,
    );
    this.#shortestWithoutKeys = Math.min(...this.#minLengths.filter((_, index) => !this.#leads[index]));
    if (!table) this.#forStreams = this.#forTexts;
  }

  /** Chooses the patterns that a search reports. */
  select(wanted: (index: number) => boolean): Int32Array {
    const mask = new Int32Array((this.#patterns.length + 31) >> 5);
    for (let index = 0; index < this.#patterns.length; index++) if (wanted(index)) mask[index >> 5] |= 1 << index;
    return mask;
  }

  /** The matches in a whole text. Those of one pattern are in order. */
  find(text: string, selection: Int32Array): Match[] {
    const matches: Match[] = [];
    if (this.#table) this.#findByKeys(this.#table, text, selection, matches);
    if (text.length >= this.#shortestWithoutKeys)
      new PatternSearch(this.#forTexts, selection, false).push(text, true, matches);
    return matches;
  }

  stream(selection: Int32Array): Search {
    const usual = this.#usual;
    if (usual && !this.#forStreams && selection.every((word, at) => (word & ~usual[at]) === 0)) {
      this.#forUsualStreams ??= this.#machines(
        this.#patterns.map((pattern, index) => (isSelected(usual, index) ? pattern : NOTHING)),
        this.#streamCacheBytes,
      );
      return new PatternSearch(this.#forUsualStreams, selection, true);
    }
    // Two such caches would take too much memory, so from now on one serves all streams.
    this.#forUsualStreams = undefined;
    this.#forStreams ??= this.#machines(this.#patterns, this.#streamCacheBytes);
    return new PatternSearch(this.#forStreams, selection, true);
  }

  #findByKeys(table: KeyTable, text: string, selection: Int32Array, matches: Match[]): void {
    const piece: TextWindow = { text, base: 0, last: true, streaming: false };
    let verifiers: Map<number, Verifier> | undefined;
    for (let end = table.next(text, 0); end >= 0; end = table.next(text, end)) {
      for (const index of table.owners) {
        const lead = this.#leads[index];
        if (!lead || !isSelected(selection, index)) continue;
        verifiers ??= new Map();
        const verifier = verifiers.get(index) ?? this.#verifier(index);
        if (verifier.position >= end) continue;
        verifiers.set(index, verifier);
        // Go back over all that any match which has not yet shown its key can have read.
        let start = Math.max(verifier.position, end - lead.longest);
        const floor = Math.max(verifier.position, start - lead.reach);
        while (start > floor && has(lead.before, text.charCodeAt(start - 1))) start--;
        verifier.position = start;
        verifier.run(piece, end - 1, matches);
      }
    }
  }

  #machines(patterns: readonly Pattern[], cacheBytes: number): Machines {
    const prefilter = new Prefilter(patterns, cacheBytes);
    return { prefilter, minLengths: this.#minLengths, verifier: (index) => this.#verifier(index) };
  }

  /** Most patterns never need verifying, so each is compiled when it first does. */
  #verifier(index: number): Verifier {
    this.#walkers[index] ??= new Walker(compile([this.#patterns[index]]));
    return new Verifier(index, this.#walkers[index]);
  }
}
