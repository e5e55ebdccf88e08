import { Alphabet } from "./alphabet.ts";
import type { Meter } from "./meter.ts";
import type { Pattern } from "./parse.ts";
import { compile, NO_UNIT, NODE_BYTES } from "./program.ts";
import { relax } from "./relax.ts";
import { CACHE_SLACK, StateCache } from "./state-cache.ts";
import { THREAD, Walker } from "./walker.ts";

const BLOCK_CHARS = 4096;
/** A block that fills the cache ends early, but not before it has made this much progress. */
const MIN_BLOCK_CHARS = 128;

/** What a new move costs besides the nodes that it visits, which each count twice: they are also hashed and stored. */
const LEARNING_STEPS = 200;
/** A few small patterns have few states, so their cache is counted at less than the limit. */
const LEAST_CACHE_BYTES = 64_000;
const CACHE_BYTES_PER_NODE = 2000;

// One block is read at a time, so all prefilters share these.
const trace = new Int16Array(BLOCK_CHARS + 2);
const hits = new Int16Array(BLOCK_CHARS + 2);

const lowestBit = (word: number): number => 31 - Math.clz32(word & -word);

/** The hot loop: goes on through ASCII text for as long as the moves are known and nothing matches. */
function skim(cache: StateCache, text: string, offset: number, from: number, to: number): number {
  const states = trace;
  const { ascii: moves, columns, rowLength } = cache;
  let state = states[from];
  let at = from;
  while (at < to) {
    const unit = text.charCodeAt(offset + at);
    if (unit >= 128) break;
    state = moves[(Math.imul(state, rowLength) + columns[unit]) | 0];
    if (state <= 0) break;
    states[++at] = state;
  }
  return at;
}

/** The same for text in any script. Most Chinese characters are of one kind, which leaves the state as it is. */
function skimWide(
  cache: StateCache,
  standIn: Uint16Array,
  text: string,
  offset: number,
  from: number,
  to: number,
): number {
  const states = trace;
  let state = states[from];
  let idleKind = -1;
  let at = from;
  while (at < to) {
    const kind = standIn[text.charCodeAt(offset + at)];
    if (kind !== idleKind) {
      const move = cache.move(state, kind);
      if (move <= 0) break;
      idleKind = move === state ? kind : -1;
      state = move;
    }
    states[++at] = state;
  }
  return at;
}

/**
 * Reads a block of text once for all patterns, at one table look-up a character, and says where each may match.
 * It is a deterministic automaton over the relaxed patterns, built as texts need it. Offsets count from the block's start.
 */
export class Prefilter {
  hitCount = 0;
  /** Where the next block must start to find the young threads again, and where the first of their values began. */
  rereadFrom = 0;
  heldFrom = 0;
  readonly #walker: Walker;
  readonly #alphabet: Alphabet;
  readonly #maxBytes: number;
  readonly #meter: Meter | undefined;
  #cache: StateCache;
  /** The threads that begin at a character, by its context and kind. */
  readonly #beginnings = new Map<number, number[]>();
  /** The state with no threads, by context. */
  readonly #idle = new Map<number, number>();
  #idleAtStart = 0;

  constructor(patterns: readonly Pattern[], maxBytes: number, meter?: Meter) {
    this.#walker = new Walker(compile(patterns.map(relax)));
    this.#alphabet = new Alphabet(this.#walker.program);
    this.#maxBytes = Math.min(maxBytes, LEAST_CACHE_BYTES + CACHE_BYTES_PER_NODE * this.#walker.program.op.length);
    this.#meter = meter;
    this.#cache = this.#emptyCache();
  }

  /** The most that it keeps between searches. */
  get bytes(): number {
    return this.#walker.program.op.length * (NODE_BYTES + 4) + this.#alphabet.bytes + this.#maxBytes * CACHE_SLACK;
  }

  /** Lets go of a full cache. The last block's states go with it. */
  trim(): void {
    if (this.#cache.full) this.#cache = this.#emptyCache();
  }

  /**
   * Reads one block from `from`, and returns its length. No thread is alive at first, unless it goes on from the end
   * of the last block, whose length is then given.
   */
  read(text: string, from: number, last: boolean, lastLength = 0): number {
    const old = this.#cache;
    this.trim();
    const cache = this.#cache;
    const { standIn } = this.#alphabet;
    let length = Math.min(text.length - from, BLOCK_CHARS);
    const carried = trace[lastLength];
    if (lastLength > 0) trace[0] = Math.abs(cache.intern([...old.nodesOf(carried)], old.contextOf(carried)));
    else trace[0] = from === 0 ? this.#idleAtStart : this.#idleAfter(text.charCodeAt(from - 1));
    let hitCount = 0;
    for (let at = 0; ; ) {
      at = skim(cache, text, from, at, length);
      if (at < length && text.charCodeAt(from + at) >= 128) at = skimWide(cache, standIn, text, from, at, length);
      if (at === length) break;
      const unit = standIn[text.charCodeAt(from + at)];
      let move = cache.move(trace[at], unit);
      if (move === 0) {
        move = this.#learn(trace[at], unit);
        if (cache.full && at >= MIN_BLOCK_CHARS) length = at + 1;
      }
      if (move < 0) hits[hitCount++] = at;
      trace[++at] = Math.abs(move);
    }
    if (last && from + length === text.length) {
      const move = cache.moveAtEnd(trace[length]) || this.#learn(trace[length], NO_UNIT);
      if (move < 0) hits[hitCount++] = length;
      trace[length + 1] = Math.abs(move);
    }
    this.hitCount = hitCount;
    return length;
  }

  /** Where a possible match ends. */
  hit(index: number): number {
    return hits[index];
  }

  matchedAt(end: number): readonly number[] {
    return this.#cache.matchedIn(trace[end + 1]);
  }

  /** Where the oldest thread of a pattern that lives at `end` can have begun, or else `floor`. */
  since(pattern: number, end: number, floor: number): number {
    return this.#back(pattern >> 5, 1 << pattern, end, floor);
  }

  /** Brings up to date, for a block of this length at `base`, where each living pattern's oldest thread can have begun. */
  carry(aliveSince: Int32Array, base: number, length: number): void {
    const { bits, words } = this.#cache;
    for (let word = 0; word < words; word++) {
      let alive = -1;
      for (let at = length; at > 0 && alive !== 0; at--) {
        const here = bits[trace[at] * 2 * words + word];
        for (let begun = alive & ~here; begun !== 0; begun &= begun - 1) {
          aliveSince[word * 32 + lowestBit(begun)] = base + at;
        }
        alive &= here;
      }
    }
  }

  /** Sets `rereadFrom` and `heldFrom` for the selected patterns that live at `end`, and returns those older than `age`. */
  survivors(selection: Int32Array, end: number, age: number): number[] | undefined {
    const { bits, words } = this.#cache;
    const state = trace[end];
    const floor = Math.max(0, end - age);
    let old: number[] | undefined;
    let rereadFrom = end;
    let heldFrom = end;
    for (let word = 0; word < words; word++) {
      let young = bits[state * 2 * words + word] & selection[word];
      if (young === 0) continue;
      let since = this.#back(word, young, end, floor);
      if (since === floor && floor > 0) {
        for (let rest = young; rest !== 0; rest &= rest - 1) {
          const pattern = word * 32 + lowestBit(rest);
          if (this.since(pattern, end, floor) > floor) continue;
          old = [...(old ?? []), pattern];
          young &= ~(1 << pattern);
        }
        since = this.#back(word, young, end, floor);
      }
      if (since < rereadFrom) rereadFrom = since;
      if (since < heldFrom) heldFrom = Math.min(heldFrom, this.#back(words + word, young, end, since));
    }
    this.rereadFrom = rereadFrom;
    this.heldFrom = heldFrom;
    return old;
  }

  /** Goes back from `end` for as long as one of the masked bits has been set all the way. */
  #back(word: number, mask: number, end: number, floor: number): number {
    const { bits, words } = this.#cache;
    let at = end;
    for (let alive = mask; at > floor; at--) {
      alive &= bits[trace[at] * 2 * words + word];
      if (alive === 0) break;
    }
    this.#meter?.spend((end - at) >> 1);
    return at;
  }

  #emptyCache(): StateCache {
    const cache = new StateCache(this.#walker.program, this.#alphabet.columns, this.#maxBytes);
    this.#beginnings.clear();
    this.#idle.clear();
    this.#idleAtStart = cache.intern([], this.#alphabet.context(NO_UNIT));
    return cache;
  }

  #idleAfter(unit: number): number {
    const context = this.#alphabet.context(unit);
    let state = this.#idle.get(context);
    if (state === undefined) {
      state = this.#cache.intern([], context);
      this.#idle.set(context, state);
    }
    return state;
  }

  #learn(id: number, unit: number): number {
    const cache = this.#cache;
    const context = cache.contextOf(id);
    const key = (context << 16) | (unit & 0xffff);
    let beginnings = unit === NO_UNIT ? [] : this.#beginnings.get(key);
    if (beginnings === undefined) {
      beginnings = this.#step([this.#walker.program.entry], context, unit, []);
      this.#beginnings.set(key, beginnings);
      cache.charge(64 + 8 * beginnings.length);
    }
    const move = cache.intern(
      this.#step(cache.nodesOf(id), context, unit, beginnings.slice()),
      this.#alphabet.context(unit),
    );
    cache.setMove(id, unit, move);
    this.#meter?.spend(LEARNING_STEPS + beginnings.length);
    return move;
  }

  #step(nodes: ArrayLike<number>, context: number, unit: number, into: number[]): number[] {
    const walker = this.#walker;
    walker.size = 0;
    for (let i = 0; i < nodes.length; i++) walker.add(nodes[i], 0);
    walker.step(0, context, unit, false);
    this.#meter?.spend(2 * walker.visits);
    const { threads, size } = walker;
    for (let i = 0; i < size; i += THREAD) into.push(threads[i]);
    return into;
  }
}
