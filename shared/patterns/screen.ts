import { Automaton } from "./automaton.ts";
import type { Pattern } from "./parse.ts";
import { NO_UNIT } from "./program.ts";

/** The most that one screen's states take. */
const STATES_BYTES = 80_000;

/**
 * Rules out a pattern's false keys at one look-up a character, where its verifier would take twenty times as long.
 * `token` is all over code, and hardly ever before a secret. It reads ASCII only, which spares it a table of all units.
 */
export class Screen {
  /** Where the last `read` stopped. */
  stop = 0;
  readonly #automaton: Automaton;

  constructor(pattern: Pattern) {
    this.#automaton = new Automaton([pattern], STATES_BYTES);
  }

  get bytes(): number {
    return this.#automaton.bytesInUse;
  }

  /**
   * Reads from `from` to `end`, and on for as long as a thread lives. Returns the offset before which no match starts.
   * If that is short of `end`, or of `stop`, the verifier must read the rest.
   */
  read(text: string, from: number, end: number): number {
    const automaton = this.#automaton;
    this.stop = from;
    if (from > 0 && text.charCodeAt(from - 1) >= 128) return from;
    automaton.trim();
    const { cache } = automaton;
    const { rowLength, columns } = cache;
    let state = automaton.idleAt(text, from);
    let cleared = from;
    let at = from;
    for (const { length } = text; at <= length && (cleared < at || at < end); ) {
      const unit = at < length ? text.charCodeAt(at) : NO_UNIT;
      if (unit >= 128) break;
      const move = unit === NO_UNIT ? cache.moveAtEnd(state) : cache.ascii[state * rowLength + columns[unit]];
      if (move === 0 && cache.full) break;
      state = move || automaton.learn(state, unit);
      if (state < 0) break;
      at++;
      if (cache.bits[2 * state] === 0) cleared = at;
    }
    this.stop = at;
    return cleared;
  }
}
