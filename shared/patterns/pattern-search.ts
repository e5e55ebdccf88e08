import type { Prefilter } from "./prefilter.ts";
import type { Match, Search } from "./search.ts";
import type { TextWindow, Verifier } from "./verifier.ts";

/** At the end of a block, threads up to this age are found again by reading back; older ones go to a verifier. */
const REREAD_CHARS = 32;

export const isSelected = (selection: Int32Array, index: number): boolean =>
  (selection[index >> 5] & (1 << index)) !== 0;

export interface Machines {
  prefilter: Prefilter;
  minLengths: readonly number[];
  verifier(index: number): Verifier;
}

/** Reads text with a prefilter, and has a pattern's verifier read the stretches in which the pattern may match. */
export class PatternSearch implements Search, TextWindow {
  held = 0;
  text = "";
  base = 0;
  last = false;
  readonly streaming: boolean;
  readonly #machines: Machines;
  readonly #selection: Int32Array;
  /** Where the next block starts. Every thread that began before it is dead or with a verifier. */
  #anchor = 0;
  #verifiers: Map<number, Verifier> | undefined;
  #waiting: Verifier[] | undefined;

  constructor(machines: Machines, selection: Int32Array, streaming: boolean) {
    this.#machines = machines;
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

    const { prefilter } = this.#machines;
    for (let done = false; !done; ) {
      const length = prefilter.read(this.text, this.#anchor - this.base, last);
      done = this.#anchor + length === this.base + this.text.length;
      for (let hit = 0; hit < prefilter.hitCount; hit++) {
        const end = prefilter.hit(hit);
        for (const index of prefilter.matchedAt(end)) {
          if (isSelected(this.#selection, index)) this.#verify(index, end, this.#machines.minLengths[index], matches);
        }
      }
      if (done && last) this.held = this.#anchor + length;
      else this.#closeBlock(length, matches);
    }
  }

  fork(): Search {
    const copy = new PatternSearch(this.#machines, this.#selection, this.streaming);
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
    const start = this.#machines.prefilter.since(index, end, floor);
    if (end - start < shortest) return;
    if (!verifier) {
      verifier = this.#machines.verifier(index);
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
    const { prefilter } = this.#machines;
    const old = prefilter.survivors(this.#selection, length, REREAD_CHARS);
    if (old) for (const index of old) this.#verify(index, length, 0, matches);
    this.held = this.#anchor + prefilter.valueSince;
    this.#anchor += prefilter.youngSince;
    if (this.#waiting) for (const verifier of this.#waiting) this.held = Math.min(this.held, verifier.held);
  }
}
