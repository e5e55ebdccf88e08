import { GateStates, UNKNOWN } from "./gate-states.ts";
import { HIT } from "./screen.ts";

/** The most that a gate's states take. When that is full, it starts afresh. */
export const GATE_BYTES = 3_000_000;

/** A part is a screen's number in the high half, and that screen's state in the low half. */
const STATE_BITS = 16;
const STATE_MASK = 2 ** STATE_BITS - 1;
/** Comes after every part. */
const NO_PART = 2 ** 30 - 1;

export interface PackedGate {
  /** By screen, its pattern, and the last of its states that has no threads. */
  patterns: Uint16Array;
  lastIdle: Uint16Array;
  /** By unit. Those that no screen tells apart share one. The last column is for the start and the end of a text. */
  columns: Uint16Array;
  /** By column, the first that every lookbehind treats alike. */
  contexts: Uint16Array;
  /** By column and then by screen, where that screen's column begins among the moves of all screens. */
  screenColumns: Int32Array;
}

export type OnHit = (pattern: number, end: number) => void;

/**
 * Runs the screens of all patterns without keys at one look-up a character.
 *
 * The naive way moves each screen at each character. Here one state stands for those of all screens. It lists the context
 * of the last character, and then a part for each screen that has threads. After "call 555", that may be a digit, three
 * digits into a phone number, and three into an SSN. There are millions of such states, and text keeps to a few
 * thousand, so each move is worked out when a text first needs it.
 */
export class Gate {
  readonly #gate: PackedGate;
  readonly #screens: Uint16Array;
  readonly #rowLength: number;
  readonly #states: GateStates;
  /** By context and column, the idle parts in which a thread begins. */
  readonly #beginnings = new Map<number, number[]>();
  #start: number;

  constructor(gate: PackedGate, screens: Uint16Array) {
    this.#gate = gate;
    this.#screens = screens;
    this.#rowLength = gate.contexts.length;
    this.#states = new GateStates(GATE_BYTES, this.#rowLength, gate.patterns.length + 1);
    this.#start = this.#states.add(gate.contexts.subarray(-1));
  }

  /** The state before a text. */
  get start(): number {
    return this.#start;
  }

  /** A row for each state. A move with a hit is never known. They may be replaced by the next step. */
  get moves(): Uint16Array {
    return this.#states.moves;
  }

  /** The state after a unit. It tells of each screen that has a hit there, and that screen goes on with no threads. */
  step(state: number, unit: number, at: number, onHit: OnHit): number {
    return this.#follow(state, this.#gate.columns[unit], at, onHit);
  }

  end(state: number, length: number, onHit: OnHit): void {
    this.#follow(state, this.#rowLength - 1, length, onHit);
  }

  #follow(state: number, column: number, at: number, onHit: OnHit): number {
    const known = this.#states.moves[state * this.#rowLength + column];
    if (known !== UNKNOWN) return known;
    return this.#learn(this.#states.makeRoom() ? state : this.#startAfresh(state), column, at, onHit);
  }

  /** Moves the state's parts and those that begin here, both in the order of their screens. */
  #learn(state: number, column: number, at: number, onHit: OnHit): number {
    const states = this.#states;
    const { patterns, lastIdle, contexts } = this.#gate;
    const { lists, starts } = states;
    const liveEnd = starts[state + 1];
    let live = starts[state];
    const beginnings = this.#beginningsAt(lists[live++], column);
    let end = states.free;
    let hasHit = false;
    lists[end++] = contexts[column];
    for (let begun = 0; live < liveEnd || begun < beginnings.length; ) {
      const old = live < liveEnd ? lists[live] : NO_PART;
      const fresh = begun < beginnings.length ? beginnings[begun] : NO_PART;
      const screen = Math.min(old, fresh) >> STATE_BITS;
      if (fresh >> STATE_BITS === screen) begun++;
      const move = this.#move(screen, (old >> STATE_BITS === screen ? lists[live++] : fresh) & STATE_MASK, column);
      if (move > lastIdle[screen]) lists[end++] = (screen << STATE_BITS) | move;
      else if (move === HIT) {
        hasHit = true;
        onHit(patterns[screen], at + 1);
      }
    }
    const next = states.intern(end);
    if (!hasHit) states.moves[state * this.#rowLength + column] = next;
    return next;
  }

  #move(screen: number, state: number, column: number): number {
    const { screenColumns, patterns } = this.#gate;
    return this.#screens[screenColumns[column * patterns.length + screen] + state];
  }

  #beginningsAt(context: number, column: number): number[] {
    const key = context * this.#rowLength + column;
    let parts = this.#beginnings.get(key);
    if (parts) return parts;
    parts = [];
    const { lastIdle } = this.#gate;
    for (let screen = 0; screen < lastIdle.length; screen++) {
      const idle = this.#move(screen, HIT, context);
      const move = this.#move(screen, idle, column);
      if (move === HIT || move > lastIdle[screen]) parts.push((screen << STATE_BITS) | idle);
    }
    this.#beginnings.set(key, parts);
    return parts;
  }

  /** Forgets all states but the start and this one, whose new number it returns. */
  #startAfresh(state: number): number {
    const [start, current] = [this.#states.listOf(this.#start), this.#states.listOf(state)];
    this.#states.clear();
    this.#beginnings.clear();
    this.#start = this.#states.add(start);
    return this.#states.add(current);
  }
}
