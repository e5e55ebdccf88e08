import type { Pattern } from "./parse.ts";
import { OPEN, type Program, SPLIT } from "./program.ts";
import { THREAD, UNSET, type Walker } from "./walker.ts";

/** A smaller count has too few threads to gain by this. */
const MIN_COUNT = 5;

function firstPart(pattern: Pattern): Pattern {
  if (pattern.kind === "value") return firstPart(pattern.item);
  return pattern.kind === "sequence" && pattern.items.length > 0 ? firstPart(pattern.items[0]) : pattern;
}

/**
 * Makes a counted class at a pattern's start cost one thread, and not one for each count.
 *
 * In a long word, `[a-z]{1,2000}#` starts a thread at every letter. Whatever a younger one could match, the oldest
 * matches first, until its count runs out. So only that one, the leader, is walked. When it nears the end of its count,
 * the thread that began one letter later is put back where it would be by now, and leads.
 */
export class LeadingRepeat {
  /** The node of a thread that has taken so many characters. */
  readonly #nodes: Int32Array;
  readonly #inValue: boolean;

  static of(pattern: Pattern, program: Program): LeadingRepeat | undefined {
    const first = firstPart(pattern);
    const isCounted = first.kind === "repeat" && first.max >= MIN_COUNT && Number.isFinite(first.max);
    return isCounted && first.item.kind === "char" ? new LeadingRepeat(program, first.max, first.lazy) : undefined;
  }

  private constructor({ entry, op, next, other }: Program, count: number, lazy: boolean) {
    this.#inValue = op[entry] === OPEN;
    this.#nodes = new Int32Array(count);
    for (let taken = 0, node = this.#inValue ? next[entry] : entry; taken < count; taken++) {
      this.#nodes[taken] = node;
      node = next[op[node] === SPLIT ? (lazy ? other : next)[node] : node];
    }
  }

  /** Call after the step over the character at `at`, with where the leader began. Returns where the next one did. */
  thin(walker: Walker, leader: number, at: number, matched: boolean): number {
    const nodes = this.#nodes;
    const { threads, size } = walker;
    const taken = at + 1 - leader;
    // A match has ended the threads that the leader stood for.
    const leaderNode = leader === UNSET || matched || taken >= nodes.length ? UNSET : nodes[taken];
    let leads = false;
    let newest = UNSET;
    for (let thread = 0; thread < size; thread += THREAD) {
      if (threads[thread] === nodes[1]) newest = thread;
      else if (threads[thread] === leaderNode) leads = true;
    }
    if (newest === UNSET) return UNSET;
    if (!leads) return at;
    if (taken < nodes.length - 1) {
      walker.size -= THREAD;
      if (newest < walker.size) threads.copyWithin(newest, newest + THREAD, size);
      return leader;
    }
    threads[newest] = nodes[taken - 1];
    threads[newest + 1] = leader + 1;
    if (this.#inValue) threads[newest + 2] = leader + 1;
    return leader + 1;
  }
}
