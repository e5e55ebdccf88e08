import { doubled } from "./doubled.ts";
import { type Program, STOP } from "./program.ts";

/** The threads that live after some text, without their positions. */
export interface State {
  nodes: number[];
  /** Stands for the character just read. */
  context: number;
  /** The patterns with a match that ended just before that character. */
  matched: readonly number[];
  /** The move at the end of the text. */
  atEnd: number;
  /** The next state with the same hash, or 0. */
  sibling: number;
}

export const ROW_BITS = 7;
/** Room for the steps that are still taken after the cache is full. */
const SPARE_STATES = 200;
/** State ids are 16-bit and signed. */
const MAX_STATES = 2 ** 15 - SPARE_STATES;
const STATE_OVERHEAD_BYTES = 160;
const NONE: readonly number[] = [];

/**
 * The part of a deterministic automaton that texts have needed so far. A move holds the next state's id,
 * negated if that state has matches, or 0 while it is unknown.
 */
export class StateCache {
  readonly states: State[] = [{ nodes: [], context: 0, matched: NONE, atEnd: 0, sibling: 0 }];
  /** A row of moves for each state, by ASCII character. */
  ascii = new Int16Array(16 << ROW_BITS);
  /** For each state, `words` words with a bit for each living pattern, then as many for those inside their value. */
  bits: Int32Array;
  readonly words: number;
  /** What it holds besides its two main tables. */
  bytes = 0;
  /** Other moves, as an open hash table of key and move: rows for thousands of Chinese characters would be mostly empty. */
  #wide = new Int32Array(128);
  #wideCount = 0;
  readonly #program: Program;
  readonly #maxBytes: number;
  readonly #byHash = new Map<number, number>();
  readonly #marks: Int32Array;
  #mark = 0;

  constructor(program: Program, maxBytes: number) {
    this.#program = program;
    this.#maxBytes = maxBytes;
    this.#marks = new Int32Array(program.op.length);
    this.words = (program.patternCount + 31) >> 5;
    this.bits = new Int32Array(16 * 2 * this.words);
  }

  get full(): boolean {
    const tableBytes = this.ascii.byteLength + this.bits.byteLength;
    const mustGrow = (this.states.length + SPARE_STATES) << ROW_BITS > this.ascii.length;
    return this.bytes + tableBytes * (mustGrow ? 2 : 1) > this.#maxBytes || this.states.length > MAX_STATES;
  }

  move(state: number, unit: number): number {
    return unit < 128 ? this.ascii[(state << ROW_BITS) | unit] : this.#wide[this.#slot((state << 16) | unit) + 1];
  }

  setMove(state: number, unit: number, move: number): void {
    if (unit < 128) {
      this.ascii[(state << ROW_BITS) | unit] = move;
      return;
    }
    if (++this.#wideCount * 4 > this.#wide.length) {
      const old = this.#wide;
      this.#wide = new Int32Array(old.length * 2);
      this.bytes += old.byteLength;
      for (let i = 0; i < old.length; i += 2) if (old[i] !== 0) this.#setWide(old[i], old[i + 1]);
    }
    this.#setWide((state << 16) | unit, move);
  }

  /** The move to the state with these nodes, which may come in any order and more than once. It keeps the array. */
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
    const sibling = this.#byHash.get(hash) ?? 0;
    let id = sibling;
    for (; id !== 0; id = this.states[id].sibling) {
      const known = this.states[id];
      if (known.context !== context || known.nodes.length !== size) continue;
      let same = 0;
      while (same < size && marks[known.nodes[same]] === mark) same++;
      if (same === size) break;
    }
    if (id === 0) {
      id = this.#add({ nodes: nodes.slice(0, size), context, matched: NONE, atEnd: 0, sibling });
      this.#byHash.set(hash, id);
    }
    return this.states[id].matched === NONE ? id : -id;
  }

  #add(state: State): number {
    const id = this.states.push(state) - 1;
    if (id << ROW_BITS === this.ascii.length) {
      this.ascii = doubled(this.ascii);
      this.bits = doubled(this.bits);
    }
    const { op, owner, inValue } = this.#program;
    const { bits, words } = this;
    const { nodes } = state;
    for (let i = 0; i < nodes.length; i++) {
      const node = nodes[i];
      const pattern = owner[node];
      const at = id * 2 * words + (pattern >> 5);
      if (op[node] === STOP) state.matched = [...state.matched, pattern];
      else {
        bits[at] |= 1 << pattern;
        if (inValue[node]) bits[at + words] |= 1 << pattern;
      }
    }
    this.bytes += STATE_OVERHEAD_BYTES + 8 * nodes.length;
    return id;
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
