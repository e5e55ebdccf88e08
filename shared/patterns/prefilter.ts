import { lowestBit } from "../base/bits.ts";
import { Automaton } from "./automaton.ts";
import type { Meter } from "./meter.ts";
import type { Pattern } from "./parse.ts";
import { NO_UNIT } from "./program.ts";
import type { StateCache } from "./state-cache.ts";

const BLOCK_CHARS = 4096;
/** A block that fills the cache ends early, but not before it has made this much progress. */
const MIN_BLOCK_CHARS = 128;

// One block is read at a time, so all prefilters share these.
const trace = new Int16Array(BLOCK_CHARS + 2);
const hits = new Int16Array(BLOCK_CHARS + 2);

/** The first word from this one on that has a bit in `live`, or else the first of the next 32. */
const nextLiveWord = (live: number, from: number): number =>
  live >>> from === 0 ? (from | 31) + 1 : from + lowestBit(live >>> from);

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
 * Offsets count from the block's start.
 */
export class Prefilter {
  hitCount = 0;
  /** Where the next block must start to find the young threads again, and where the first of their values began. */
  rereadFrom = 0;
  heldFrom = 0;
  readonly automaton: Automaton;
  readonly #meter: Meter | undefined;

  constructor(patterns: readonly Pattern[], maxBytes: number, meter?: Meter) {
    this.automaton = new Automaton(patterns, maxBytes, meter);
    this.#meter = meter;
  }

  /**
   * Reads one block from `from`, and returns its length. No thread is alive at first, unless it goes on from the end
   * of the last block, whose length is then given.
   */
  read(text: string, from: number, last: boolean, lastLength = 0): number {
    const { automaton } = this;
    const { alphabet, cache: old } = automaton;
    automaton.trim();
    const { cache } = automaton;
    let length = Math.min(text.length - from, BLOCK_CHARS);
    const carried = trace[lastLength];
    if (lastLength > 0) trace[0] = Math.abs(cache.intern([...old.nodesOf(carried)], old.contextOf(carried)));
    else trace[0] = automaton.idleAt(text, from);
    let hitCount = 0;
    for (let at = 0; ; ) {
      at = skim(cache, text, from, at, length);
      if (at < length && text.charCodeAt(from + at) >= 128)
        at = skimWide(cache, alphabet.standIn, text, from, at, length);
      if (at === length) break;
      const unit = alphabet.kindOf(text.charCodeAt(from + at));
      let move = cache.move(trace[at], unit);
      if (move === 0) {
        move = automaton.learn(trace[at], unit);
        if (cache.full && at >= MIN_BLOCK_CHARS) length = at + 1;
      }
      if (move < 0) hits[hitCount++] = at;
      trace[++at] = Math.abs(move);
    }
    if (last && from + length === text.length) {
      const move = cache.moveAtEnd(trace[length]) || automaton.learn(trace[length], NO_UNIT);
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
    return this.automaton.cache.matchedIn(trace[end + 1]);
  }

  /** Where the oldest thread of a pattern that lives at `end` can have begun, or else `floor`. */
  since(pattern: number, end: number, floor: number): number {
    return this.#back(pattern >> 5, 1 << pattern, end, floor);
  }

  /** Brings up to date, for a block of this length at `base`, where each living pattern's oldest thread can have begun. */
  carry(aliveSince: Int32Array, base: number, length: number): void {
    const { bits, words } = this.automaton.cache;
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
    const { bits, words } = this.automaton.cache;
    const state = trace[end];
    const floor = Math.max(0, end - age);
    let old: number[] | undefined;
    let rereadFrom = end;
    let heldFrom = end;
    const live = this.automaton.cache.liveWordsOf(state);
    for (let word = nextLiveWord(live, 0); word < words; word = nextLiveWord(live, word + 1)) {
      let young = bits[state * 2 * words + word] & selection[word];
      if (young === 0) continue;
      // Going back is needless unless these patterns lived, and were in their values, where others have got to.
      const mayBeOlder = (young & bits[trace[rereadFrom] * 2 * words + word]) !== 0;
      if (!mayBeOlder && (young & bits[(trace[heldFrom] * 2 + 1) * words + word]) === 0) continue;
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
    const { bits, words } = this.automaton.cache;
    let at = end;
    for (let alive = mask; at > floor; at--) {
      alive &= bits[trace[at] * 2 * words + word];
      if (alive === 0) break;
    }
    this.#meter?.spend((end - at) >> 1);
    return at;
  }
}
