import { Alphabet } from "./alphabet.ts";
import type { Meter } from "./meter.ts";
import type { Pattern } from "./parse.ts";
import { compile, NO_UNIT, NODE_BYTES } from "./program.ts";
import { relax } from "./relax.ts";
import { CACHE_SLACK, StateCache } from "./state-cache.ts";
import { THREAD, Walker } from "./walker.ts";

/** What a new move costs besides the nodes that it visits, which each count twice: they are also hashed and stored. */
const LEARNING_STEPS = 200;
/** A few small patterns have few states, so their cache is counted at less than the limit. */
const LEAST_CACHE_BYTES = 64_000;
const CACHE_BYTES_PER_NODE = 2000;

/** A deterministic automaton over relaxed patterns. It learns each move when a text first needs it. */
export class Automaton {
  readonly alphabet: Alphabet;
  cache: StateCache;
  readonly #walker: Walker;
  readonly #maxBytes: number;
  readonly #meter: Meter | undefined;
  /** The threads that begin at a character, by its context and kind. */
  readonly #beginnings = new Map<number, number[]>();
  /** The state with no threads, by the ASCII character before it. The first is for the start of a text. */
  readonly #idle = new Int16Array(129);
  readonly #idleByContext = new Map<number, number>();

  constructor(patterns: readonly Pattern[], maxBytes: number, meter?: Meter) {
    this.#walker = new Walker(compile(patterns.map(relax)));
    this.alphabet = new Alphabet(this.#walker.program);
    this.#maxBytes = Math.min(maxBytes, LEAST_CACHE_BYTES + CACHE_BYTES_PER_NODE * this.#walker.program.op.length);
    this.#meter = meter;
    this.cache = this.#emptyCache();
  }

  /** The most that it keeps between searches. */
  get bytes(): number {
    const programBytes = this.#walker.program.op.length * (NODE_BYTES + 4);
    return programBytes + this.alphabet.bytes + this.#maxBytes * CACHE_SLACK;
  }

  /** Lets go of a full cache, and so of all states. */
  trim(): void {
    if (this.cache.full) this.cache = this.#emptyCache();
  }

  /** The state with no threads, at an offset of a text. */
  idleAt(text: string, at: number): number {
    const unit = at === 0 ? NO_UNIT : text.charCodeAt(at - 1);
    if (unit >= 128) return this.idleAfter(unit);
    this.#idle[unit + 1] ||= this.idleAfter(unit);
    return this.#idle[unit + 1];
  }

  idleAfter(unit: number): number {
    const context = this.alphabet.context(unit);
    let state = this.#idleByContext.get(context);
    if (state === undefined) {
      state = this.cache.intern([], context);
      this.#idleByContext.set(context, state);
    }
    return state;
  }

  learn(id: number, unit: number): number {
    const { cache } = this;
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
      this.alphabet.context(unit),
    );
    cache.setMove(id, unit, move);
    this.#meter?.spend(LEARNING_STEPS + beginnings.length);
    return move;
  }

  #emptyCache(): StateCache {
    this.#beginnings.clear();
    this.#idle.fill(0);
    this.#idleByContext.clear();
    return new StateCache(this.#walker.program, this.alphabet.columns, this.#maxBytes);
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
