import { resized } from "../doubled.ts";

/** State 0 stands for a move that is not known. */
export const UNKNOWN = 0;

const BUCKET_BITS = 15;
const BUCKETS = 2 ** BUCKET_BITS;
const USUAL_LIST_LENGTH = 10;
const FIRST_CAPACITY = 1024;

/** The states that a gate has met, and the moves between them. A state is a short list of numbers. */
export class GateStates {
  /** A row for each state. */
  moves = new Uint16Array(0);
  /** One state's list after another. What follows the last is room for a list that may be new. */
  lists = new Int32Array(0);
  /** By state, where its list begins. */
  starts = new Int32Array(0);
  /** The states by the hash of their lists, as an open table. */
  readonly #buckets = new Uint16Array(BUCKETS);
  readonly #rowLength: number;
  readonly #maxStates: number;
  readonly #longestList: number;
  #count = UNKNOWN + 1;

  constructor(maxBytes: number, rowLength: number, longestList: number) {
    const stateBytes = 2 * rowLength + 4 * (USUAL_LIST_LENGTH + 1);
    this.#maxStates = Math.min(BUCKETS / 2, Math.floor((maxBytes - this.#buckets.byteLength) / stateBytes));
    this.#rowLength = rowLength;
    this.#longestList = longestList;
    this.#resize(FIRST_CAPACITY);
  }

  /** Where the next list is to be written. */
  get free(): number {
    return this.starts[this.#count];
  }

  /** False if there is no room left for one more state. */
  makeRoom(): boolean {
    const { length } = this.starts;
    if (this.#count + 1 < length && this.free + this.#longestList <= this.lists.length) return true;
    if (length === this.#maxStates) return false;
    this.#resize(2 * length);
    return this.makeRoom();
  }

  listOf(state: number): Int32Array {
    return this.lists.slice(this.starts[state], this.starts[state + 1]);
  }

  /** The state whose list has been written from `free` to `end`. */
  intern(end: number): number {
    const { lists, starts, free } = this;
    let hash = 0;
    for (let at = free; at < end; at++) hash = Math.imul(hash ^ (hash >>> 15) ^ lists[at], 0x9e3779b1);
    let bucket = hash >>> (32 - BUCKET_BITS);
    for (let state = this.#buckets[bucket]; state !== UNKNOWN; state = this.#buckets[bucket]) {
      const shift = starts[state] - free;
      let at = free;
      while (at < end && lists[at + shift] === lists[at]) at++;
      if (at === end && end + shift === starts[state + 1]) return state;
      bucket = (bucket + 1) % BUCKETS;
    }
    this.#buckets[bucket] = this.#count;
    starts[this.#count + 1] = end;
    return this.#count++;
  }

  add(list: ArrayLike<number>): number {
    this.lists.set(list, this.free);
    return this.intern(this.free + list.length);
  }

  clear(): void {
    this.moves.fill(UNKNOWN);
    this.#buckets.fill(UNKNOWN);
    this.#count = UNKNOWN + 1;
  }

  #resize(wanted: number): void {
    const states = Math.min(wanted, this.#maxStates);
    this.moves = resized(this.moves, states * this.#rowLength);
    this.lists = resized(this.lists, states * USUAL_LIST_LENGTH);
    this.starts = resized(this.starts, states);
  }
}
