import { has } from "./char-set.ts";
import * as programs from "./program.ts";

// Local constants are folded into the hot loop; imported ones would be loaded at every use.
const { AHEAD, CHAR, CLOSE, FIRST_WORDS, firstWord, MATCH, OPEN, SPLIT } = programs;

/** A thread is four numbers: its node, and where its match, its value and the end of its value were. */
export const THREAD = 4;
export const UNSET = -1;

/** Working memory. One walk runs at a time, so all programs share it. */
const scratch = {
  threads: new Int32Array(0),
  spare: new Int32Array(0),
  stack: new Int32Array(0),
  seen: new Float64Array(0),
  round: 0,
};

/** Moves a program's threads over one character. Both the prefilter and the verifier are made of this step. */
export class Walker {
  readonly program: programs.Program;
  /** How much of `threads` is in use. */
  size = 0;
  /** The value of the match that `step` last reached. */
  valueStart = 0;
  valueEnd = 0;
  /** How many nodes the last `step` looked at. */
  visits = 0;

  constructor(program: programs.Program) {
    const nodes = program.op.length + 1;
    this.program = program;
    if (nodes <= scratch.seen.length) return;
    scratch.threads = new Int32Array(nodes * THREAD);
    scratch.spare = new Int32Array(nodes * THREAD);
    scratch.stack = new Int32Array(nodes * 3);
    scratch.seen = new Float64Array(nodes);
  }

  /** The living threads, best first. They last until another walker is used. */
  get threads(): Int32Array {
    return scratch.threads;
  }

  canBegin(unit: number): boolean {
    const { first, entry } = this.program;
    return (first[entry * FIRST_WORDS + firstWord(unit)] & (1 << unit)) !== 0;
  }

  /** Adds a thread that is worse than all the others. */
  add(node: number, start: number): void {
    const { threads } = scratch;
    threads[this.size] = node;
    threads[this.size + 1] = start;
    threads[this.size + 2] = UNSET;
    threads[this.size + 3] = UNSET;
    this.size += THREAD;
  }

  /**
   * Walks each thread's paths, best first, skipping nodes that a better one has reached.
   * With `exact`, a match ends all worse threads but one that starts here, and its start is returned.
   * Without, it leaves a thread on the node after it.
   */
  step(position: number, before: number, unit: number, exact: boolean): number {
    const { op, next, other, sets, first } = this.program;
    const { threads, spare: taken, stack, seen } = scratch;
    const round = ++scratch.round;
    const count = this.size;
    const word = firstWord(unit);
    const bit = 1 << unit;
    let size = 0;
    let visits = 0;
    let matchStart = -1;
    for (let thread = 0; thread < count; thread += THREAD) {
      const start = threads[thread + 1];
      if (matchStart >= 0 && start < position) continue;
      let node = threads[thread];
      let valueStart = threads[thread + 2];
      let valueEnd = threads[thread + 3];
      for (let depth = 0; ; ) {
        visits++;
        if ((first[node * FIRST_WORDS + word] & bit) !== 0 && seen[node] !== round) {
          seen[node] = round;
          const kind = op[node];
          let goesOn = true;
          if (kind === SPLIT) {
            stack[depth++] = other[node];
            stack[depth++] = valueStart;
            stack[depth++] = valueEnd;
          } else if (kind === MATCH && exact) {
            matchStart = start;
            this.valueStart = valueStart;
            this.valueEnd = valueEnd;
            break;
          } else if (kind === CHAR || kind === MATCH) {
            if (word < 4 || kind === MATCH || has(sets[node], unit)) {
              taken[size++] = next[node];
              taken[size++] = start;
              taken[size++] = valueStart;
              taken[size++] = valueEnd;
            }
            goesOn = false;
          } else if (kind === OPEN) valueStart = position;
          else if (kind === CLOSE) valueEnd = position;
          else goesOn = has(sets[node], kind === AHEAD ? unit : before) !== (other[node] === 1);
          if (goesOn) {
            node = next[node];
            continue;
          }
        }
        if (depth === 0) break;
        valueEnd = stack[--depth];
        valueStart = stack[--depth];
        node = stack[--depth];
      }
    }
    scratch.threads = taken;
    scratch.spare = threads;
    this.size = size;
    this.visits = visits;
    return matchStart;
  }
}
