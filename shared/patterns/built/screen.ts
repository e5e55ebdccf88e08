import { unitAt } from "../../base/text.ts";
import { NO_UNIT } from "../program.ts";

/** The move on which a match may have ended. Its row holds the state that has no threads, after each character. */
export const HIT = 0;
/** `NO_UNIT`, and then ASCII. */
export const NARROW_UNITS = 129;

/**
 * One pattern's automaton, worked out whole by `buildScreen`. It rules out false hits at one look-up a character, where
 * the verifier would take twenty times as long: `token` is all over code, and hardly ever before a secret.
 */
export class Screen {
  /** Where the last `read` stopped. */
  stop = 0;
  /** The first unit of each run of alike units beyond ASCII. */
  readonly runStarts: Uint16Array;
  /** A state is where its row of moves begins. Those up to this one have no threads. */
  readonly lastIdle: number;
  /** Those of the narrow units, and then one for each run of the others. */
  readonly #columns: Uint16Array;
  readonly #moves: Uint16Array;

  /** `packed` holds the last idle state, the number of runs, their starts, the columns and the moves. */
  constructor(packed: Uint16Array) {
    const [lastIdle, runs] = packed;
    const firstMove = 2 + runs + NARROW_UNITS + runs;
    this.lastIdle = lastIdle;
    this.runStarts = packed.subarray(2, 2 + runs);
    this.#columns = packed.subarray(2 + runs, firstMove);
    this.#moves = packed.subarray(firstMove);
  }

  /** Where the moves on this unit begin, in the array that the screen is a part of. */
  placeOf(unit: number): number {
    return this.#moves.byteOffset / 2 + this.#columnOf(unit);
  }

  move(state: number, unit: number): number {
    return this.#moves[state + this.#columnOf(unit)];
  }

  /**
   * Reads from `from` to `end`, and on for as long as a thread lives. Returns the offset before which no match starts.
   * If that is short of `end`, or of `stop`, the verifier must read the rest.
   */
  read(text: string, from: number, end: number): number {
    const moves = this.#moves;
    const { lastIdle } = this;
    let state = this.move(HIT, from === 0 ? NO_UNIT : unitAt(text, from - 1));
    let cleared = from;
    let at = from;
    for (const { length } = text; at <= length && (cleared < at || at < end); ) {
      state = moves[state + this.#columnOf(at < length ? unitAt(text, at) : NO_UNIT)];
      if (state === HIT) break;
      at++;
      if (state <= lastIdle) cleared = at;
    }
    this.stop = at;
    return cleared;
  }

  #columnOf(unit: number): number {
    return this.#columns[unit < 128 ? unit - NO_UNIT : NARROW_UNITS + this.#runOf(unit)];
  }

  #runOf(unit: number): number {
    const starts = this.runStarts;
    let low = 0;
    for (let high = starts.length; high - low > 1; ) {
      const middle = (low + high) >> 1;
      if (starts[middle] <= unit) low = middle;
      else high = middle;
    }
    return low;
  }
}
