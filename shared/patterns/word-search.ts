import type { Meter } from "./meter.ts";
import type { Match, Search } from "./search.ts";
import * as spellings from "./spelling.ts";
import type { WordSet } from "./word-set.ts";

// Local constants are folded into the hot loop.
const { BLANK, isBreak, isDotOnI, LETTER, MARK, nextHigh, nextLow, scramble } = spellings;

/** A candidate is three numbers: where it starts, and the two halves of its hash. */
const CANDIDATE = 3;
const LOOKUP_STEPS = 8;

/** Reports, for each group of lists, the longest entry that ends at each offset. A match's index is its list. */
export class WordSearch implements Search {
  held = 0;
  readonly #set: WordSet;
  /** By list, its group, or -1 to leave it out. */
  readonly #groups: readonly number[];
  readonly #meter: Meter;
  /** The texts that end here and may yet become an entry, oldest first. */
  #candidates: number[] = [];
  #size = 0;
  #length = 0;
  #kindBefore = BLANK;
  #unitBefore = 0;

  constructor(set: WordSet, groups: readonly number[], meter: Meter) {
    this.#set = set;
    this.#groups = groups;
    this.#meter = meter;
  }

  push(piece: string, last: boolean, matches: Match[]): void {
    const { spelling, reach } = this.#set;
    const { kinds, values } = spelling;
    const candidates = this.#candidates;
    const base = this.#length;
    let size = this.#size;
    let before = this.#kindBefore;
    this.#meter.earn(piece.length);
    for (let at = 0; at < piece.length; at++) {
      const unit = piece.charCodeAt(at);
      const kind = kinds[unit] || spelling.learn(unit);
      const value = values[unit];
      if (size > 0 && base + at - candidates[0] > reach) {
        candidates.copyWithin(0, CANDIDATE, size);
        size -= CANDIDATE;
      }
      if (kind === MARK) {
        if (isDotOnI(unit, at > 0 ? piece.charCodeAt(at - 1) : this.#unitBefore)) continue;
        for (let i = 0; i < size; i += CANDIDATE) {
          candidates[i + 1] = (candidates[i + 1] + value) | 0;
          candidates[i + 2] = (candidates[i + 2] + value) | 0;
        }
      } else if (kind !== BLANK || before !== BLANK) {
        if (size > 0 && isBreak(before, kind)) size = this.#atBreak(size, base + at, matches);
        for (let i = 0; i < size; i += CANDIDATE) {
          candidates[i + 1] = nextHigh(candidates[i + 1], value);
          candidates[i + 2] = nextLow(candidates[i + 2], value);
        }
        if (kind !== BLANK && (before !== LETTER || kind !== LETTER)) {
          candidates[size++] = base + at;
          candidates[size++] = value;
          candidates[size++] = value;
        }
        before = kind;
      }
      if (size > CANDIDATE) this.#meter.spend(size / CANDIDATE);
    }
    this.#length += piece.length;
    if (last && before !== BLANK) this.#atBreak(size, this.#length, matches);
    this.#size = last ? 0 : size;
    this.#kindBefore = before;
    if (piece !== "") this.#unitBefore = piece.charCodeAt(piece.length - 1);
    this.held = this.#size > 0 ? candidates[0] : this.#length;
  }

  fork(): Search {
    const copy = new WordSearch(this.#set, this.#groups, this.#meter);
    copy.held = this.held;
    copy.#candidates = [...this.#candidates];
    copy.#size = this.#size;
    copy.#length = this.#length;
    copy.#kindBefore = this.#kindBefore;
    copy.#unitBefore = this.#unitBefore;
    return copy;
  }

  /** Reports the candidates that are entries, drops those that begin none, and returns the size of the rest. */
  #atBreak(size: number, end: number, matches: Match[]): number {
    const set = this.#set;
    const candidates = this.#candidates;
    let reported: number[] | undefined;
    let kept = 0;
    for (let i = 0; i < size; i += CANDIDATE) {
      const start = candidates[i];
      const high = candidates[i + 1];
      const low = scramble(candidates[i + 2]);
      if (!set.mayBegin(high, low)) continue;
      for (let entry = set.firstEntry(high, low); ; entry++) {
        this.#meter.spend(LOOKUP_STEPS);
        const list = set.listOf(entry, high, low);
        if (list < 0) break;
        reported ??= [-1];
        if (reported.includes(this.#groups[list])) continue;
        reported.push(this.#groups[list]);
        this.#meter.checkMatches(matches.push({ index: list, start, end }));
      }
      candidates[kept++] = start;
      candidates[kept++] = high;
      candidates[kept++] = candidates[i + 2];
    }
    return kept;
  }
}
