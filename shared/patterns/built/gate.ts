import { HIT } from "./screen.ts";

/** What a gate takes. When that is full, it starts afresh. */
export const GATE_BYTES = 3_000_000;
const BUCKET_BITS = 15;
const BUCKETS = 2 ** BUCKET_BITS;
const UNKNOWN = 0;
const START = 1;

export interface PackedGate {
  /** Those without keys. */
  patterns: Uint16Array;
  /** By unit. Those that no screen tells apart share one. The last column is for the start and the end of a text. */
  columns: Uint16Array;
  /** By column and then by part, where that screen's column begins among the moves of all screens. */
  screenColumns: Int32Array;
}

type OnHit = (pattern: number, end: number) => void;

/**
 * Runs the screens of all patterns without keys at one look-up a character.
 *
 * The naive way moves each screen at each character. Here a state stands for one state of each screen, its parts. After
 * "call 555", the parts may be three digits into a phone number, three into an SSN, and idle for all else. There are
 * millions of such states, and text keeps to a few thousand, so each move is worked out when a text first needs it.
 */
export class Gate {
  readonly #gate: PackedGate;
  readonly #screens: Uint16Array;
  readonly #rowLength: number;
  readonly #moves: Uint16Array;
  /** Each state's parts, one state after another. The place after the last is for a state that may be new. */
  readonly #parts: Uint16Array;
  /** The states by the hash of their parts, as an open table. */
  readonly #buckets = new Uint16Array(BUCKETS);
  readonly #capacity: number;
  #count = 0;
  /** One text is read at a time. */
  #state = START;

  constructor(gate: PackedGate, screens: Uint16Array) {
    const { length } = gate.patterns;
    this.#gate = gate;
    this.#screens = screens;
    this.#rowLength = gate.screenColumns.length / length;
    const stateBytes = 2 * (this.#rowLength + length);
    this.#capacity = Math.min(BUCKETS / 2, Math.floor((GATE_BYTES - this.#buckets.byteLength) / stateBytes));
    this.#moves = new Uint16Array(this.#capacity * this.#rowLength);
    this.#parts = new Uint16Array(this.#capacity * length);
    this.#begin();
  }

  /** Tells where each pattern's screen has a hit. That screen then goes on with no threads. */
  search(text: string, onHit: OnHit): void {
    const { length } = text;
    this.#state = START;
    for (let at = this.#skim(text, 0); at < length; at = this.#skim(text, at + 1))
      this.#learn(this.#gate.columns[text.charCodeAt(at)], at, onHit);
    const atEnd = this.#rowLength - 1;
    if (this.#moves[this.#state * this.#rowLength + atEnd] === UNKNOWN) this.#learn(atEnd, length, onHit);
  }

  /** The hot loop: goes on for as long as the moves are known. Those with a hit never are. */
  #skim(text: string, from: number): number {
    const moves = this.#moves;
    const { columns } = this.#gate;
    const rowLength = this.#rowLength;
    let state = this.#state;
    let at = from;
    for (const { length } = text; at < length; at++) {
      const move = moves[(Math.imul(state, rowLength) + columns[text.charCodeAt(at)]) | 0];
      if (move === UNKNOWN) break;
      state = move;
    }
    this.#state = state;
    return at;
  }

  #learn(column: number, at: number, onHit: OnHit): void {
    if (this.#count === this.#capacity) this.#startAfresh();
    const { patterns, screenColumns } = this.#gate;
    const { length } = patterns;
    const screens = this.#screens;
    const parts = this.#parts;
    const from = this.#state * length;
    const to = this.#count * length;
    let hasHit = false;
    for (let part = 0; part < length; part++) {
      const screenColumn = screenColumns[column * length + part];
      let move = screens[screenColumn + parts[from + part]];
      if (move === HIT) {
        hasHit = true;
        onHit(patterns[part], at + 1);
        move = screens[screenColumn + HIT];
      }
      parts[to + part] = move;
    }
    const next = this.#intern();
    if (!hasHit) this.#moves[this.#state * this.#rowLength + column] = next;
    this.#state = next;
  }

  /** The state with the parts that stand after the last state's. */
  #intern(): number {
    const parts = this.#parts;
    const { length } = this.#gate.patterns;
    const from = this.#count * length;
    let hash = 0;
    for (let part = 0; part < length; part++) hash = ((hash << 5) + hash + parts[from + part]) | 0;
    for (let bucket = Math.imul(hash, 0x9e3779b1) >>> (32 - BUCKET_BITS); ; bucket = (bucket + 1) % BUCKETS) {
      this.#buckets[bucket] ||= this.#count++;
      const state = this.#buckets[bucket];
      let same = 0;
      while (same < length && parts[state * length + same] === parts[from + same]) same++;
      if (same === length) return state;
    }
  }

  #add(parts: ArrayLike<number>): number {
    this.#parts.set(parts, this.#count * parts.length);
    return this.#intern();
  }

  #begin(): void {
    this.#count = START;
    const { patterns, screenColumns } = this.#gate;
    this.#add(screenColumns.slice(-patterns.length).map((column) => this.#screens[column + HIT]));
  }

  #startAfresh(): void {
    const { length } = this.#gate.patterns;
    const current = this.#parts.slice(this.#state * length, (this.#state + 1) * length);
    this.#moves.fill(UNKNOWN);
    this.#buckets.fill(UNKNOWN);
    this.#begin();
    this.#state = this.#add(current);
  }
}
