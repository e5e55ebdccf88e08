import type { CharSet } from "./char-set.ts";
import { doubled } from "./doubled.ts";
import { factor } from "./factor.ts";
import { minLength, type Pattern, PatternError } from "./parse.ts";

export const CHAR = 0;
export const SPLIT = 1;
export const BEHIND = 2;
export const AHEAD = 3;
export const OPEN = 4;
export const CLOSE = 5;
export const MATCH = 6;
export const STOP = 7;

/** Stands for the character before a text and the one after it. No set has it. */
export const NO_UNIT = -1;

/** Four words with a bit for each ASCII character, and one that all other units share by their low bits. */
export const FIRST_WORDS = 5;
export const firstWord = (unit: number): number => (unit >>> 7 === 0 ? unit >> 5 : 4);

/** A nondeterministic automaton. Every path from `entry` through a node to a match is a way to match. */
export interface Program {
  entry: number;
  op: Uint8Array;
  next: Int32Array;
  /** A split's second choice; 1 on a look that is negated. */
  other: Int32Array;
  sets: CharSet[];
  /** The characters that can come next at each node, so that hopeless paths are not walked. */
  first: Int32Array;
  /** Which of the patterns a node belongs to. */
  owner: Int32Array;
  /** 1 on nodes in or after a value. */
  inValue: Uint8Array;
  patternCount: number;
}

/** What a program keeps for each node, over all its tables. */
export const NODE_BYTES = 42;

const NO_SET: CharSet = [];
const LARGE_SET_EDGES = 16;

class Builder {
  readonly op: number[] = [];
  readonly next: number[] = [];
  readonly other: number[] = [];
  readonly owner: number[] = [];
  readonly sets: CharSet[] = [];

  first = new Int32Array(64 * FIRST_WORDS);
  #pattern = 0;
  /** Where a large class was worked out, so that its other rounds are copies. */
  readonly #firstWith = new Map<CharSet, number>();
  readonly #maxNodes: number;

  constructor(maxNodes: number) {
    this.#maxNodes = maxNodes;
  }

  addPattern(pattern: Pattern, index: number): number {
    this.#pattern = index;
    return this.#build(pattern, this.#node(MATCH, this.#node(STOP, 0)));
  }

  /** A balanced tree, in which `first` rules out most alternatives at once. */
  either(entries: number[]): number {
    if (entries.length <= 1) return entries[0] ?? this.#node(STOP, 0);
    const half = entries.length >> 1;
    return this.#node(SPLIT, this.either(entries.slice(0, half)), this.either(entries.slice(half)));
  }

  #node(op: number, next: number, other = 0, set = NO_SET): number {
    const node = this.op.length;
    if (node >= this.#maxNodes) {
      throw new PatternError(`it unrolls to over ${this.#maxNodes} steps; lower its counts, or use + for a large one`);
    }
    if (node * FIRST_WORDS === this.first.length) this.first = doubled(this.first);
    this.sets.push(set);
    this.owner.push(this.#pattern);
    this.#link(node, op, next, other);
    return node;
  }

  #link(node: number, op: number, next: number, other: number): void {
    this.op[node] = op;
    this.next[node] = next;
    this.other[node] = other;
    const { first } = this;
    const at = node * FIRST_WORDS;
    const set = this.sets[node];
    const twin = set.length > LARGE_SET_EDGES && op === CHAR ? this.#firstWith.get(set) : undefined;
    if (twin !== undefined) first.copyWithin(at, twin, twin + FIRST_WORDS);
    else if (op === CHAR) {
      if (set.length > LARGE_SET_EDGES) this.#firstWith.set(set, at);
      for (let i = 0; i < set.length; i += 2) {
        const to = Math.min(set[i + 1], Math.max(set[i], 128) + 32);
        for (let unit = set[i]; unit < to; unit = (unit | 31) + 1) {
          const last = Math.min(to - 1, unit | 31);
          first[at + firstWord(unit)] |= (-1 << unit) & (-1 >>> (31 - (last & 31)));
        }
      }
    } else if (op !== STOP) {
      const second = op === SPLIT ? other : next;
      for (let word = 0; word < FIRST_WORDS; word++) {
        first[at + word] = op === MATCH ? -1 : first[next * FIRST_WORDS + word] | first[second * FIRST_WORDS + word];
      }
    }
  }

  #build(pattern: Pattern, next: number): number {
    switch (pattern.kind) {
      case "char":
        return this.#node(CHAR, next, 0, pattern.set);
      case "look":
        return this.#node(pattern.behind ? BEHIND : AHEAD, next, Number(pattern.negate), pattern.set);
      case "sequence":
        return pattern.items.reduceRight((rest, item) => this.#build(item, rest), next);
      case "choice":
        return this.either(factor(pattern.items).map((item) => this.#build(item, next)));
      case "repeat":
        return this.#repeat(pattern, next);
      case "value":
        return this.#node(OPEN, this.#build(pattern.item, this.#node(CLOSE, next)));
    }
  }

  #repeat({ item, min, max, lazy }: Pattern & { kind: "repeat" }, next: number): number {
    const canBeEmpty = minLength(item) === 0;
    const round = (then: number): number => {
      const body = this.#build(item, then);
      return canBeEmpty ? this.#withoutEmptyPath(body, then, new Map()) : body;
    };
    let entry = next;
    if (max === Number.POSITIVE_INFINITY) {
      // Until its body exists, the loop must look as if anything could follow it.
      entry = this.#node(MATCH, next);
      const body = round(entry);
      this.#link(entry, SPLIT, lazy ? next : body, lazy ? body : next);
      if (min > 0 && !canBeEmpty) return this.#copies(item, min - 1, body);
    } else {
      for (let count = min; count < max; count++) {
        const body = round(entry);
        entry = this.#node(SPLIT, lazy ? next : body, lazy ? body : next);
      }
    }
    return this.#copies(item, min, entry);
  }

  #copies(item: Pattern, count: number, next: number): number {
    let entry = next;
    for (let made = 0; made < count; made++) {
      const before = this.#build(item, entry);
      if (before === entry) break;
      entry = before;
    }
    return entry;
  }

  /** JavaScript fails an optional round of a repeat that consumes nothing. */
  #withoutEmptyPath(node: number, exit: number, copies: Map<number, number>): number {
    if (node === exit) return this.#node(STOP, 0);
    const op = this.op[node];
    if (op === CHAR || op === STOP) return node;
    let copy = copies.get(node);
    if (copy === undefined) {
      const next = this.#withoutEmptyPath(this.next[node], exit, copies);
      const other = op === SPLIT ? this.#withoutEmptyPath(this.other[node], exit, copies) : this.other[node];
      copy = this.#node(op, next, other, this.sets[node]);
      copies.set(node, copy);
    }
    return copy;
  }
}

function valueNodes({ op, next, other }: Builder): Uint8Array {
  const reached = new Uint8Array(op.length);
  const stack = next.filter((_, node) => op[node] === OPEN);
  for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
    if (reached[node] || op[node] === STOP) continue;
    reached[node] = 1;
    stack.push(next[node]);
    if (op[node] === SPLIT) stack.push(other[node]);
  }
  return reached;
}

export function compile(patterns: readonly Pattern[], maxNodes = Number.POSITIVE_INFINITY): Program {
  const builder = new Builder(maxNodes);
  const entry = builder.either(patterns.map((pattern, index) => builder.addPattern(pattern, index)));
  return {
    entry,
    op: Uint8Array.from(builder.op),
    next: Int32Array.from(builder.next),
    other: Int32Array.from(builder.other),
    sets: builder.sets.slice(),
    first: builder.first.slice(0, builder.op.length * FIRST_WORDS),
    owner: Int32Array.from(builder.owner),
    inValue: valueNodes(builder),
    patternCount: patterns.length,
  };
}
