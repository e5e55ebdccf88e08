import { block } from "../../base/blocks.ts";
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

type OnHit = (pattern: number, end: number) => void;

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
  /** One text is read at a time. */
  #state = UNKNOWN;

  constructor(gate: PackedGate, screens: Uint16Array) {
    this.#gate = gate;
    this.#screens = screens;
    this.#rowLength = gate.contexts.length;
    this.#states = new GateStates(GATE_BYTES, this.#rowLength, gate.patterns.length + 1);
    this.#start = this.#states.add(gate.contexts.subarray(-1));
  }

  begin(): void {
    this.#state = this.#start;
  }

  /** Reads the block, which starts at `base`, and tells where each pattern's screen has a hit. That screen then goes on with no threads. */
  search(base: number, length: number, onHit: OnHit): void {
    for (let at = this.#skim(0, length); at < length; at = this.#skim(at + 1, length))
      this.#learn(this.#gate.columns[block[at]], base + at, onHit);
  }

  end(length: number, onHit: OnHit): void {
    const atEnd = this.#rowLength - 1;
    if (this.#states.moves[this.#state * this.#rowLength + atEnd] === UNKNOWN) this.#learn(atEnd, length, onHit);
  }

  /** The hot loop: goes on for as long as the moves are known. Those with a hit never are. */
  #skim(from: number, length: number): number {
    const units = block;
    const { moves } = this.#states;
    const { columns } = this.#gate;
    const rowLength = this.#rowLength;
    let state = this.#state;
    let at = from;
    for (; at < length; at++) {
      const move = moves[(Math.imul(state, rowLength) + columns[units[at]]) | 0];
      if (move === UNKNOWN) break;
      state = move;
    }
    this.#state = state;
    return at;
  }

  /** Moves the state's parts and those that begin here, both in the order of their screens. */
  #learn(column: number, at: number, onHit: OnHit): void {
    const states = this.#states;
    if (!states.makeRoom()) this.#startAfresh();
    const { patterns, lastIdle, contexts } = this.#gate;
    const { lists, starts } = states;
    const liveEnd = starts[this.#state + 1];
    let live = starts[this.#state];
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
    if (!hasHit) states.moves[this.#state * this.#rowLength + column] = next;
    this.#state = next;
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

  #startAfresh(): void {
    const [start, current] = [this.#states.listOf(this.#start), this.#states.listOf(this.#state)];
    this.#states.clear();
    this.#beginnings.clear();
    this.#start = this.#states.add(start);
    this.#state = this.#states.add(current);
  }
}
