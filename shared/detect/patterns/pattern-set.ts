import { minLength, type Pattern } from "./parse.ts";
import { Prefilter } from "./prefilter.ts";
import { compile } from "./program.ts";
import type { Match, Search } from "./search.ts";
import { type Piece, Verifier } from "./verifier.ts";
import { Walker } from "./walker.ts";

/** At the end of a block, threads up to this age are found again by reading back; older ones go to a verifier. */
const REREAD_CHARS = 32;

/** The state cache of a tenant's own patterns. */
export const SMALL_CACHE_BYTES = 2 ** 20;

/** Patterns that are searched for together, in time linear in the text. */
export class PatternSet {
  readonly prefilter: Prefilter;
  readonly minLengths: number[];
  readonly #patterns: readonly Pattern[];
  readonly #walkers: (Walker | undefined)[];

  constructor(patterns: readonly Pattern[], cacheBytes: number) {
    this.prefilter = new Prefilter(patterns, cacheBytes);
    this.minLengths = patterns.map(minLength);
    this.#patterns = patterns;
    this.#walkers = patterns.map(() => undefined);
  }

  /** Chooses the patterns that a search reports. */
  select(wanted: (index: number) => boolean): Int32Array {
    const mask = new Int32Array((this.#patterns.length + 31) >> 5);
    for (let index = 0; index < this.#patterns.length; index++) if (wanted(index)) mask[index >> 5] |= 1 << index;
    return mask;
  }

  search(selection: Int32Array, streaming: boolean): Search {
    return new PatternSearch(this, selection, streaming);
  }

  /** Most patterns never get past the prefilter, so each is compiled when it first does. */
  verifier(index: number): Verifier {
    this.#walkers[index] ??= new Walker(compile([this.#patterns[index]]));
    return new Verifier(index, this.#walkers[index]);
  }
}

class PatternSearch implements Search, Piece {
  held = 0;
  text = "";
  base = 0;
  last = false;
  readonly streaming: boolean;
  readonly #set: PatternSet;
  readonly #selection: Int32Array;
  /** Where the next block starts. Every thread that began before it is dead or with a verifier. */
  #anchor = 0;
  #verifiers: Map<number, Verifier> | undefined;
  #waiting: Verifier[] | undefined;

  constructor(set: PatternSet, selection: Int32Array, streaming: boolean) {
    this.#set = set;
    this.#selection = selection;
    this.streaming = streaming;
  }

  push(piece: string, last: boolean, matches: Match[]): void {
    const kept = Math.max(0, this.#anchor - 1);
    this.text = this.text.slice(kept - this.base) + piece;
    this.base = kept;
    this.last = last;
    const waiting = this.#waiting;
    this.#waiting = undefined;
    if (waiting) for (const verifier of waiting) this.#run(verifier, -1, matches);

    const { prefilter } = this.#set;
    for (let done = false; !done; ) {
      const length = prefilter.read(this.text, this.#anchor - this.base, last);
      done = this.#anchor + length === this.base + this.text.length;
      for (let hit = 0; hit < prefilter.hitCount; hit++) {
        const end = prefilter.hit(hit);
        for (const index of prefilter.matchedAt(end)) {
          if (this.#selection[index >> 5] & (1 << index))
            this.#verify(index, end, this.#set.minLengths[index], matches);
        }
      }
      if (done && last) this.held = this.#anchor + length;
      else this.#closeBlock(length, matches);
    }
  }

  fork(): Search {
    const copy = new PatternSearch(this.#set, this.#selection, this.streaming);
    copy.held = this.held;
    copy.text = this.text;
    copy.base = this.base;
    copy.#anchor = this.#anchor;
    copy.#verifiers = new Map([...(this.#verifiers ?? [])].map(([index, verifier]) => [index, verifier.fork()]));
    copy.#waiting = [...copy.#verifiers.values()].filter((verifier) => verifier.waiting);
    return copy;
  }

  /** Checks the stretch before `end` in which the pattern had living threads, unless it is too short for a match. */
  #verify(index: number, end: number, shortest: number, matches: Match[]): void {
    let verifier = this.#verifiers?.get(index);
    const floor = Math.max(0, (verifier?.position ?? 0) - this.#anchor);
    if (floor >= end) return;
    const start = this.#set.prefilter.since(index >> 5, 1 << index, end, floor, false);
    if (end - start < shortest) return;
    if (!verifier) {
      verifier = this.#set.verifier(index);
      this.#verifiers ??= new Map();
      this.#verifiers.set(index, verifier);
    }
    verifier.position = this.#anchor + start;
    this.#run(verifier, this.#anchor + end - 1, matches);
  }

  #run(verifier: Verifier, until: number, matches: Match[]): void {
    verifier.run(this, until, matches);
    if (!verifier.waiting) return;
    this.#waiting ??= [];
    this.#waiting.push(verifier);
  }

  #closeBlock(length: number, matches: Match[]): void {
    const { prefilter } = this.#set;
    let anchor = length;
    let held = length;
    for (let word = 0; word < this.#selection.length; word++) {
      const alive = prefilter.aliveThrough(word, this.#selection[word], length, 0);
      if (alive === 0) continue;
      const old = length > REREAD_CHARS ? prefilter.aliveThrough(word, alive, length, REREAD_CHARS) : 0;
      for (let rest = old; rest !== 0; rest &= rest - 1) {
        this.#verify(word * 32 + 31 - Math.clz32(rest & -rest), length, 0, matches);
      }
      anchor = Math.min(anchor, prefilter.since(word, alive & ~old, length, 0, false));
      held = Math.min(held, prefilter.since(word, alive & ~old, length, 0, true));
    }
    this.held = this.#anchor + held;
    this.#anchor += anchor;
    if (this.#waiting) for (const verifier of this.#waiting) this.held = Math.min(this.held, verifier.held);
  }
}
