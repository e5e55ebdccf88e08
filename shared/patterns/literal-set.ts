import { NO_UNIT } from "./program.ts";
import type { Match, Search } from "./search.ts";
import { inWord } from "./spelling.ts";

export interface Literal {
  text: string;
  /** What its matches report. */
  index: number;
  /** It does not match inside a longer word. Scripts without spaces have no such limit. */
  wholeWord: boolean;
}

type NodeTable = Uint16Array | Int32Array;

const ROOT = 0;
const PAIR_BITS = 512;

const pairBit = (first: number, second: number): number => (first * 37 + second) & (PAIR_BITS - 1);

const splitsWord = (text: string, at: number): boolean =>
  at > 0 && at < text.length && inWord(text.charCodeAt(at - 1)) && inWord(text.charCodeAt(at));

function sharedPrefix(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** Any number of fixed strings, found in one pass (Aho and Corasick). Nodes are in breadth-first order. */
export class LiteralSet {
  readonly depth: NodeTable;
  /** What the literal that ends at a node reports, doubled, plus 1 if it must be a whole word. Otherwise -1. */
  readonly report: Int16Array | Int32Array;
  /** The longest proper suffix of a node that is a node too. */
  readonly fallback: NodeTable;
  /** The longest suffix of a node, itself included, that is a literal. */
  readonly output: NodeTable;
  readonly #unit: Uint16Array;
  readonly #firstChild: NodeTable;
  /** A bit for the first two characters of each literal. */
  readonly #openings = new Int32Array(PAIR_BITS / 32);

  constructor(literals: readonly Literal[]) {
    const sorted = literals.toSorted((a, b) => (a.text < b.text ? -1 : Number(a.text > b.text)));
    const size = sorted.reduce(
      (sum, { text }, i) => sum + text.length - sharedPrefix(text, sorted[i - 1]?.text ?? ""),
      1,
    );
    this.#unit = new Uint16Array(size);
    // A tenant's credentials are most of what its compiled policy takes, and narrow tables nearly halve that.
    const Table = size < 2 ** 16 ? Uint16Array : Int32Array;
    const Reports = literals.every(({ index }) => index < 2 ** 14) ? Int16Array : Int32Array;
    this.#firstChild = new Table(size + 1);
    this.depth = new Table(size);
    this.report = new Reports(size).fill(-1);
    this.fallback = new Table(size);
    this.output = new Table(size);
    this.#grow(sorted, size);
    for (const { text } of literals) {
      const bit = pairBit(text.charCodeAt(0), text.charCodeAt(1));
      if (text.length < 2) this.#openings.fill(-1);
      else this.#openings[bit >> 5] |= 1 << bit;
    }
  }

  get bytes(): number {
    const tables = [this.depth, this.report, this.fallback, this.output, this.#unit, this.#firstChild];
    return tables.reduce((sum, table) => sum + table.byteLength, 0);
  }

  find(text: string): Match[] {
    const matches: Match[] = [];
    if (this.nextOpening(text, 0) < text.length - 1 || text.length === 1) this.stream().push(text, true, matches);
    return matches;
  }

  /** The first offset from `from` at which a literal may start. The last character always may. */
  nextOpening(text: string, from: number): number {
    const openings = this.#openings;
    let at = from;
    for (let unit = text.charCodeAt(at); at < text.length - 1; at++) {
      const next = text.charCodeAt(at + 1);
      const bit = pairBit(unit, next);
      if (openings[bit >> 5] & (1 << bit)) break;
      unit = next;
    }
    return at;
  }

  stream(): Search {
    return new LiteralSearch(this);
  }

  step(from: number, wanted: number): number {
    for (let node = from; ; node = this.fallback[node]) {
      let low = this.#firstChild[node];
      for (let high = this.#firstChild[node + 1]; low < high; ) {
        const middle = (low + high) >> 1;
        if (this.#unit[middle] === wanted) return middle;
        if (this.#unit[middle] < wanted) low = middle + 1;
        else high = middle;
      }
      if (node === ROOT) return ROOT;
    }
  }

  /** Each node stands for the range of sorted literals that begin with its text. */
  #grow(sorted: Literal[], size: number): void {
    const from = new Int32Array(size);
    const to = new Int32Array(size).fill(sorted.length);
    let count = 1;
    for (let node = ROOT; node < size; node++) {
      const depth = this.depth[node];
      this.#firstChild[node] = count;
      let at = from[node];
      for (; at < to[node] && sorted[at].text.length === depth; at++) {
        if (this.report[node] < 0) this.report[node] = sorted[at].index * 2 + Number(sorted[at].wholeWord);
      }
      this.output[node] = this.report[node] >= 0 ? node : this.output[this.fallback[node]];
      while (at < to[node]) {
        const child = count++;
        const unit = sorted[at].text.charCodeAt(depth);
        from[child] = at;
        while (at < to[node] && sorted[at].text.charCodeAt(depth) === unit) at++;
        to[child] = at;
        this.#unit[child] = unit;
        this.depth[child] = depth + 1;
        this.fallback[child] = node === ROOT ? ROOT : this.step(this.fallback[node], unit);
      }
    }
    this.#firstChild[size] = count;
  }
}

/** Reports the longest literal that ends at each offset. */
class LiteralSearch implements Search {
  held = 0;
  readonly #set: LiteralSet;
  #node = ROOT;
  /** The text that the node stands for, and the character before it. */
  #tail = "";
  #length = 0;

  constructor(set: LiteralSet) {
    this.#set = set;
  }

  push(piece: string, last: boolean, matches: Match[]): void {
    const set = this.#set;
    const text = this.#tail + piece;
    const base = this.#length - this.#tail.length;
    const stop = last ? text.length + 1 : text.length;
    let node = this.#node;
    for (let at = this.#tail.length; at < stop; at++) {
      if (node === ROOT && at < text.length) at = set.nextOpening(text, at);
      for (let found = set.output[node]; found !== ROOT; found = set.output[set.fallback[found]]) {
        const start = at - set.depth[found];
        if (set.report[found] & 1 && (splitsWord(text, at) || splitsWord(text, start))) continue;
        matches.push({ index: set.report[found] >> 1, start: base + start, end: base + at });
        break;
      }
      node = set.step(node, at < text.length ? text.charCodeAt(at) : NO_UNIT);
    }
    this.#node = node;
    this.#length += piece.length;
    this.#tail = text.slice(-set.depth[node] - 1);
    this.held = this.#length - set.depth[node];
  }

  fork(): Search {
    const copy = new LiteralSearch(this.#set);
    copy.held = this.held;
    copy.#node = this.#node;
    copy.#tail = this.#tail;
    copy.#length = this.#length;
    return copy;
  }
}
