import type { LeadingRepeat } from "./leading-repeat.ts";
import type { Meter } from "./meter.ts";
import { NO_UNIT } from "./program.ts";
import { MAX_HELD_CHARS, type Match } from "./search.ts";
import { THREAD, UNSET, type Walker } from "./walker.ts";

/** Held text is measured at fixed offsets, so the outcome does not depend on how the text was cut. */
const CHECKPOINT_CHARS = 256;
/** A tentative match is three numbers: where it ends, and where its value starts and ends. */
const TENTATIVE = 3;
const NO_THREADS = new Int32Array(0);

/** What a character costs besides the nodes that it visits. */
const STEPS_PER_CHAR = 3;

/** What all the verifiers of one pattern share. */
export interface CompiledPattern {
  index: number;
  walker: Walker;
  leadingRepeat: LeadingRepeat | undefined;
  meter: Meter | undefined;
  /** What it costs to judge one of its matches. */
  matchSteps: number;
}

export interface TextWindow {
  text: string;
  /** Offset of `text` in the whole. */
  base: number;
  last: boolean;
  /** Whether held text is limited. */
  streaming: boolean;
}

/**
 * Finds exactly what JavaScript's `matchAll` would for one pattern, reading each character once (Pike's method).
 * A match stays tentative while a better thread lives, and the search for the next one runs on beside that thread.
 * Going back to the match's end instead would make `a+b|a` quadratic.
 */
export class Verifier {
  /** Everything before this offset has been read. */
  position = 0;
  readonly #pattern: CompiledPattern;
  readonly #walker: Walker;
  #threads = NO_THREADS;
  #tentative: number[] = [];
  #tentativeSize = 0;
  #overlongFrom = UNSET;
  #leader = UNSET;

  constructor(pattern: CompiledPattern) {
    this.#pattern = pattern;
    this.#walker = pattern.walker;
  }

  /** Whether it stopped for lack of text, in the middle of a possible match. */
  get waiting(): boolean {
    return this.#threads.length > 0;
  }

  get held(): number {
    return this.#overlongFrom === UNSET ? this.#oldestValue(this.#threads, this.#threads.length) : this.#overlongFrom;
  }

  fork(): Verifier {
    const copy = new Verifier(this.#pattern);
    copy.position = this.position;
    copy.#threads = this.#threads;
    copy.#tentative = [...this.#tentative];
    copy.#tentativeSize = this.#tentativeSize;
    copy.#overlongFrom = this.#overlongFrom;
    copy.#leader = this.#leader;
    return copy;
  }

  /** Reads from `position` through `until`, and on for as long as a thread lives. */
  run({ text, base, last, streaming }: TextWindow, until: number, matches: Match[]): void {
    const { walker, leadingRepeat, meter } = this.#pattern;
    const { entry } = walker.program;
    const end = base + text.length;
    const stop = last ? end + 1 : end;
    if (this.waiting) walker.threads.set(this.#threads);
    walker.size = this.#threads.length;
    let at = this.position;
    let before = at > base ? text.charCodeAt(at - base - 1) : NO_UNIT;
    for (; at < stop && (at <= until || walker.size > 0); at++) {
      if (streaming && at % CHECKPOINT_CHARS === 0) this.#limitHeld(at, matches);
      const unit = at < end ? text.charCodeAt(at - base) : NO_UNIT;
      if (walker.canBegin(unit)) walker.add(entry, at);
      const walks = walker.size > 0;
      const matchStart = walks ? walker.step(at, before, unit, true) : UNSET;
      if (leadingRepeat) this.#leader = leadingRepeat.thin(walker, this.#leader, at, matchStart !== UNSET);
      meter?.spend(walks ? STEPS_PER_CHAR + walker.visits : 1);
      if (matchStart !== UNSET && this.#overlongFrom === UNSET) this.#propose(matchStart, at);
      before = unit;
      if (this.#overlongFrom !== UNSET && this.#oldestValue(walker.threads, walker.size) > at) {
        this.#giveUp(at, matches);
        this.#overlongFrom = UNSET;
      }
    }
    this.position = at;
    this.#threads = walker.size > 0 ? walker.threads.slice(0, walker.size) : NO_THREADS;
    this.#confirm(matches);
  }

  /** The match that the walker has reached replaces the tentative ones that it overlaps. */
  #propose(start: number, end: number): void {
    const tentative = this.#tentative;
    let size = this.#tentativeSize;
    while (size > 0 && tentative[size - TENTATIVE] > start) size -= TENTATIVE;
    const { valueStart, valueEnd } = this.#walker;
    if (valueEnd > valueStart) {
      tentative[size++] = end;
      tentative[size++] = valueStart;
      tentative[size++] = valueEnd;
    }
    this.#tentativeSize = size;
    this.#pattern.meter?.checkMatches(size / TENTATIVE);
  }

  /** Hands over the tentative matches that end before the oldest living thread began. */
  #confirm(matches: Match[]): void {
    const tentative = this.#tentative;
    const oldest = this.#walker.size > 0 ? this.#walker.threads[1] : Number.POSITIVE_INFINITY;
    const { index, meter, matchSteps } = this.#pattern;
    let done = 0;
    for (; done < this.#tentativeSize && tentative[done] <= oldest; done += TENTATIVE) {
      matches.push({ index, start: tentative[done + 1], end: tentative[done + 2] });
      meter?.spend(matchSteps);
      meter?.checkMatches(matches.length);
    }
    if (done > 0 && done < this.#tentativeSize) tentative.copyWithin(0, done, this.#tentativeSize);
    this.#tentativeSize -= done;
  }

  #oldestValue(threads: Int32Array, size: number): number {
    let oldest = this.#tentativeSize > 0 ? this.#tentative[1] : Number.POSITIVE_INFINITY;
    for (let i = 2; i < size; i += THREAD) if (threads[i] !== UNSET && threads[i] < oldest) oldest = threads[i];
    return oldest;
  }

  #limitHeld(at: number, matches: Match[]): void {
    this.#confirm(matches);
    const from =
      this.#overlongFrom === UNSET ? this.#oldestValue(this.#walker.threads, this.#walker.size) : this.#overlongFrom;
    if (at - from <= MAX_HELD_CHARS) return;
    this.#overlongFrom = from;
    this.#tentativeSize = 0;
    this.#giveUp(at, matches);
  }

  #giveUp(at: number, matches: Match[]): void {
    if (at > this.#overlongFrom)
      matches.push({ index: this.#pattern.index, start: this.#overlongFrom, end: at, overlong: true });
    this.#overlongFrom = at;
  }
}
