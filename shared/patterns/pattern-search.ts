import type { Meter } from "./meter.ts";
import type { Prefilter } from "./prefilter.ts";
import type { Match, Search } from "./search.ts";
import type { TextWindow, Verifier } from "./verifier.ts";

/** At the end of a stream's block, threads up to this age are found again by reading back; older ones go to a verifier. */
const REREAD_CHARS = 32;

export const isSelected = (selection: Int32Array, index: number): boolean =>
  (selection[index >> 5] & (1 << index)) !== 0;

export interface Machines {
  prefilter: Prefilter;
  meter: Meter | undefined;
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
  /** Where the next block starts. In a stream, every thread that began before it is dead or with a verifier. */
  #anchor = 0;
  /** A whole text can be read again from anywhere, so its threads live on in the prefilter. By pattern, since when. */
  #aliveSince: Int32Array | undefined;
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
    this.#machines.meter?.earn(piece.length);
    const waiting = this.#waiting;
    this.#waiting = undefined;
    if (waiting) for (const verifier of waiting) this.#run(verifier, -1, matches);
    try {
      this.#readBlocks(matches);
    } finally {
      this.#machines.prefilter.automaton.trim();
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

  #readBlocks(matches: Match[]): void {
    const { prefilter, minLengths, meter } = this.#machines;
    for (let done = false, length = 0; !done; ) {
      length = prefilter.read(this.text, this.#anchor - this.base, this.last, this.streaming ? 0 : length);
      done = this.#anchor + length === this.base + this.text.length;
      for (let hit = 0; hit < prefilter.hitCount; hit++) {
        const end = prefilter.hit(hit);
        const matched = prefilter.matchedAt(end);
        meter?.spend(2 * matched.length);
        for (const index of matched) {
          if (isSelected(this.#selection, index)) this.#verify(index, end, minLengths[index], matches);
        }
      }
      if (done && this.last) this.held = this.#anchor + length;
      else if (this.streaming) this.#closeBlock(length, matches);
      else {
        this.#aliveSince ??= new Int32Array(32 * this.#selection.length);
        prefilter.carry(this.#aliveSince, this.#anchor, length);
        this.#anchor += length;
      }
    }
  }

  /** Checks the stretch before `end` in which the pattern had living threads, unless it is too short for a match. */
  #verify(index: number, end: number, shortest: number, matches: Match[]): void {
    let verifier = this.#verifiers?.get(index);
    const floor = (verifier?.position ?? 0) - this.#anchor;
    if (floor >= end) return;
    let start = this.#machines.prefilter.since(index, end, Math.max(0, floor));
    if (start === 0 && this.#aliveSince) start = Math.max(floor, this.#aliveSince[index] - this.#anchor);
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
    this.held = this.#anchor + prefilter.heldFrom;
    this.#anchor += prefilter.rereadFrom;
    if (this.#waiting) for (const verifier of this.#waiting) this.held = Math.min(this.held, verifier.held);
  }
}
