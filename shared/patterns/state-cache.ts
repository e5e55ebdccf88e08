import { resized } from "./doubled.ts";
import { NO_UNIT, type Program, STOP } from "./program.ts";

/** A state is the threads that live after some text, without their positions. These are the fields of its record. */
const NODES_END = 0;
/** Stands for the character just read. */
const CONTEXT = 1;
/** The move at the end of the text. */
const AT_END = 2;
/** The next state in the same bucket, or 0. */
const SIBLING = 3;
/** A bit for each word of `bits` with a living pattern. Words 32 apart share one. */
const LIVE_WORDS = 4;
const RECORD = 5;

/** Room for the steps that are still taken after the cache is full. */
const SPARE_STATES = 200;
/** State ids are 16-bit and signed. */
const MAX_STATES = 2 ** 15 - SPARE_STATES;
/** Tables grow ahead of need, so a cache can take this many times what it has counted. */
export const CACHE_SLACK = 1.125;
const MATCHED_BYTES = 112;
const FIRST_CAPACITY = 32;
const GROWTH = 1.5;
const LEAST_GROWTH = 1.1;
const BYTES_PER_BUCKET = 512;
const NONE: readonly number[] = [];

/**
 * The part of a deterministic automaton that texts have needed so far. A move holds the next state's id,
 * negated if that state has matches, or 0 while it is unknown.
 */
export class StateCache {
  /** Whether it should be replaced before the next block. */
  full = false;
  /** A row of moves for each state, by the column of an ASCII character. */
  ascii: Int16Array;
  readonly columns: Uint8Array;
  readonly rowLength: number;
  /** For each state, `words` words with a bit for each living pattern, then as many for those inside their value. */
  bits: Int32Array;
  readonly words: number;
  /** What it has counted so far. */
  bytes = 0;
  /** State 0 stands for none. */
  #count = 1;
  #records = new Int32Array(FIRST_CAPACITY * RECORD);
  /** Every state's nodes, one state after another. */
  #nodes: Uint16Array | Int32Array;
  /** By state, the patterns with a match that ended just before its character. */
  readonly #matched = new Map<number, number[]>();
  /** Other moves, as an open hash table of key and move: rows for thousands of Chinese characters would be mostly empty. */
  #wide = new Int32Array(128);
  #wideCount = 0;
  readonly #program: Program;
  readonly #maxBytes: number;
  readonly #buckets: Int16Array;
  readonly #marks: Int32Array;
  #mark = 0;

  constructor(program: Program, columns: Uint8Array, maxBytes: number) {
    this.columns = columns;
    this.rowLength = Math.max(...columns) + 1;
    this.ascii = new Int16Array(FIRST_CAPACITY * this.rowLength);
    this.#program = program;
    this.#maxBytes = maxBytes;
    this.#nodes = new (program.op.length <= 2 ** 16 ? Uint16Array : Int32Array)(FIRST_CAPACITY);
    this.#marks = new Int32Array(program.op.length);
    this.words = (program.patternCount + 31) >> 5;
    this.bits = new Int32Array(FIRST_CAPACITY * 2 * this.words);
    this.#buckets = new Int16Array(Math.ceil(maxBytes / BYTES_PER_BUCKET));
  }

  nodesOf(id: number): Uint16Array | Int32Array {
    return this.#nodes.subarray(this.#nodesEnd(id - 1), this.#nodesEnd(id));
  }

  contextOf(id: number): number {
    return this.#records[id * RECORD + CONTEXT];
  }

  liveWordsOf(id: number): number {
    return this.#records[id * RECORD + LIVE_WORDS];
  }

  matchedIn(id: number): readonly number[] {
    return this.#matched.get(id) ?? NONE;
  }

  moveAtEnd(id: number): number {
    return this.#records[id * RECORD + AT_END];
  }

  /** Counts memory that is kept for as long as this cache. */
  charge(bytes: number): void {
    this.bytes += bytes;
    this.full ||= this.bytes > this.#maxBytes || this.#count > MAX_STATES;
  }

  move(state: number, unit: number): number {
    if (unit < 128) return this.ascii[state * this.rowLength + this.columns[unit]];
    return this.#wide[this.#slot((state << 16) | unit) + 1];
  }

  setMove(state: number, unit: number, move: number): void {
    if (unit === NO_UNIT) {
      this.#records[state * RECORD + AT_END] = move;
      return;
    }
    if (unit < 128) {
      this.ascii[state * this.rowLength + this.columns[unit]] = move;
      return;
    }
    if (++this.#wideCount * 4 > this.#wide.length) {
      const old = this.#wide;
      this.#wide = new Int32Array(old.length * 2);
      this.charge(old.byteLength);
      for (let i = 0; i < old.length; i += 2) if (old[i] !== 0) this.#setWide(old[i], old[i + 1]);
    }
    this.#setWide((state << 16) | unit, move);
  }

  /** The move to the state with these nodes, which may come in any order and more than once. It reorders the array. */
  intern(nodes: number[], context: number): number {
    const marks = this.#marks;
    const mark = ++this.#mark;
    let hash = context;
    let size = 0;
    for (let i = 0; i < nodes.length; i++) {
      const node = nodes[i];
      if (marks[node] === mark) continue;
      marks[node] = mark;
      nodes[size++] = node;
      const mixed = Math.imul(node + 1, 0x9e3779b1);
      hash = (hash + (mixed ^ (mixed >>> 15))) & 0x3fffffff;
    }
    const bucket = (hash & 0x3fffffff) % this.#buckets.length;
    let id = this.#buckets[bucket];
    for (; id !== 0; id = this.#records[id * RECORD + SIBLING]) {
      let at = this.#nodesEnd(id - 1);
      const end = this.#nodesEnd(id);
      if (this.contextOf(id) !== context || end - at !== size) continue;
      while (at < end && marks[this.#nodes[at]] === mark) at++;
      if (at === end) break;
    }
    if (id === 0) {
      id = this.#add(nodes, size, context);
      this.#records[id * RECORD + SIBLING] = this.#buckets[bucket];
      this.#buckets[bucket] = id;
    }
    return this.#matched.has(id) ? -id : id;
  }

  #nodesEnd(id: number): number {
    return this.#records[id * RECORD + NODES_END];
  }

  #add(nodes: number[], size: number, context: number): number {
    const id = this.#count++;
    const from = this.#nodesEnd(id - 1);
    if (id * this.rowLength === this.ascii.length) {
      const capacity = this.#grown(id);
      this.ascii = resized(this.ascii, capacity * this.rowLength);
      this.bits = resized(this.bits, capacity * 2 * this.words);
      this.#records = resized(this.#records, capacity * RECORD);
    }
    if (from + size > this.#nodes.length) this.#nodes = resized(this.#nodes, this.#grown(from + size));
    this.#records[id * RECORD + NODES_END] = from + size;
    this.#records[id * RECORD + CONTEXT] = context;
    const { op, owner, inValue } = this.#program;
    const { bits, words } = this;
    const matched: number[] = [];
    for (let i = 0; i < size; i++) {
      const node = nodes[i];
      const pattern = owner[node];
      const at = id * 2 * words + (pattern >> 5);
      this.#nodes[from + i] = node;
      if (op[node] === STOP) {
        matched.push(pattern);
      } else {
        bits[at] |= 1 << pattern;
        this.#records[id * RECORD + LIVE_WORDS] |= 1 << (pattern >> 5);
        if (inValue[node]) bits[at + words] |= 1 << pattern;
      }
    }
    if (matched.length > 0) {
      this.#matched.set(id, matched.slice());
      this.charge(MATCHED_BYTES + 8 * matched.length);
    }
    this.charge(2 * this.rowLength + 4 * (2 * words + RECORD) + size * this.#nodes.BYTES_PER_ELEMENT);
    return id;
  }

  /** A table grows by half, or by what it is likely to need before the cache is full. */
  #grown(length: number): number {
    return Math.ceil(length * Math.min(GROWTH, Math.max(LEAST_GROWTH, this.#maxBytes / this.bytes)));
  }

  #setWide(key: number, move: number): void {
    const slot = this.#slot(key);
    this.#wide[slot] = key;
    this.#wide[slot + 1] = move;
  }

  #slot(key: number): number {
    const wide = this.#wide;
    const mask = wide.length - 2;
    const mixed = Math.imul(key, 0x9e3779b1);
    let slot = (mixed ^ (mixed >>> 15)) & mask;
    while (wide[slot] !== key && wide[slot] !== 0) slot = (slot + 2) & mask;
    return slot;
  }
}
