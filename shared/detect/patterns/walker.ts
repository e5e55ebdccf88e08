import { has } from "./char-set.ts";
import { BEHIND, CHAR, CLOSE, FIRST_WORDS, firstWord, MATCH, OPEN, type Program, SPLIT } from "./program.ts";

/** A thread is four numbers: its node, and where its match, its value and the end of its value were. */
export const THREAD = 4;
export const UNSET = -1;

/** Moves a program's threads over one character. Both the prefilter and the verifier are made of this step. */
export class Walker {
  /** The threads that took the character, in order of priority. */
  taken: Int32Array;
  size = 0;
  /** The value of the match that `follow` last reached. */
  valueStart = 0;
  valueEnd = 0;
  readonly program: Program;
  #spare: Int32Array;
  readonly #stack: Int32Array;
  readonly #seen: Float64Array;
  #round = 0;
  #position = 0;
  #before = 0;
  #unit = 0;

  constructor(program: Program) {
    const nodes = program.op.length;
    this.program = program;
    this.taken = new Int32Array(nodes * THREAD);
    this.#spare = new Int32Array(nodes * THREAD);
    this.#stack = new Int32Array(nodes * 3);
    this.#seen = new Float64Array(nodes);
  }

  /** Starts the step over `unit`, and returns the threads that the step before left. */
  begin(position: number, before: number, unit: number): Int32Array {
    const threads = this.taken;
    this.taken = this.#spare;
    this.#spare = threads;
    this.size = 0;
    this.#round++;
    this.#position = position;
    this.#before = before;
    this.#unit = unit;
    return threads;
  }

  /**
   * Walks one thread's paths, best first, skipping nodes that a better thread has reached in this step.
   * With `stopAtMatch` it returns true at a match; without, the node after the match joins `taken`.
   */
  follow(from: number, start: number, opened: number, closed: number, stopAtMatch: boolean): boolean {
    const { op, next, other, sets, first } = this.program;
    const { taken } = this;
    const stack = this.#stack;
    const seen = this.#seen;
    const round = this.#round;
    const unit = this.#unit;
    const word = firstWord(unit);
    const bit = 1 << unit;
    let node = from;
    let valueStart = opened;
    let valueEnd = closed;
    for (let depth = 0; ; ) {
      if ((first[node * FIRST_WORDS + word] & bit) !== 0 && seen[node] !== round) {
        seen[node] = round;
        const kind = op[node];
        let goesOn = true;
        if (kind === CHAR || kind === MATCH) {
          if (kind === MATCH && stopAtMatch) {
            this.valueStart = valueStart;
            this.valueEnd = valueEnd;
            return true;
          }
          if (word < 4 || kind === MATCH || has(sets[node], unit)) {
            taken[this.size] = next[node];
            taken[this.size + 1] = start;
            taken[this.size + 2] = valueStart;
            taken[this.size + 3] = valueEnd;
            this.size += THREAD;
          }
          goesOn = false;
        } else if (kind === SPLIT) {
          stack[depth++] = other[node];
          stack[depth++] = valueStart;
          stack[depth++] = valueEnd;
        } else if (kind === OPEN) valueStart = this.#position;
        else if (kind === CLOSE) valueEnd = this.#position;
        else goesOn = has(sets[node], kind === BEHIND ? this.#before : unit) !== (other[node] === 1);
        if (goesOn) {
          node = next[node];
          continue;
        }
      }
      if (depth === 0) return false;
      valueEnd = stack[--depth];
      valueStart = stack[--depth];
      node = stack[--depth];
    }
  }
}
