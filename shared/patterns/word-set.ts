import * as spellings from "./spelling.ts";

// Local constants are folded into the hot loops.
const { BLANK, isBreak, isDotOnI, MARK, nextHigh, nextLow, scramble, spellingFor } = spellings;

/** A fingerprint's lowest bits say which list it is from. */
const LIST_BITS = 7;
const LIST_MASK = (1 << LIST_BITS) - 1;
/** At two keys in each word of the filter, about one text in a hundred passes it by chance. */
const KEYS_PER_FILTER_WORD = 2;
/** An entry may be this much longer in a text, with its accents apart and an indented line break in it. */
const reachOf = (length: number): number => 3 * length + 64;

const filterBits = (low: number): number => (1 << low) | (1 << (low >>> 5)) | (1 << (low >>> 10)) | (1 << (low >>> 15));

function withoutRepeats(prints: Uint32Array): Uint32Array {
  let size = Math.min(2, prints.length);
  for (let at = 2; at < prints.length; at += 2) {
    if (prints[at] === prints[size - 2] && prints[at + 1] === prints[size - 1]) continue;
    prints[size++] = prints[at];
    prints[size++] = prints[at + 1];
  }
  return prints.slice(0, size);
}

/**
 * Up to 128 lists of words and phrases, at about 12 bytes an entry however long it is.
 *
 * A tree of the entries' letters takes over 100 bytes an entry, and must be sorted into shape. Here an entry is only
 * a 57-bit fingerprint in a sorted array. A Bloom filter also knows each entry's start up to every break between
 * words: for `blue falcon`, both `blue` and `blue falcon`. A search hashes from the start of each word. In "a blue
 * sky" the filter drops `a` at once, keeps `blue`, and drops `blue sky`. What the filter keeps is looked up in the array.
 * No entry is ever missed, and with 200,000 entries under one look-up in 10^11 finds one by chance.
 */
export class WordSet {
  readonly spelling: spellings.Spelling;
  /** The most characters that a match can span. */
  readonly reach: number;
  /** Pairs of a low and a high half, in the order of 64-bit numbers. */
  readonly #prints: Uint32Array;
  readonly #filter: Int32Array;

  constructor(lists: readonly (readonly string[])[], ignoreCase: boolean) {
    this.spelling = spellingFor(ignoreCase);
    let count = 0;
    let keys = 0;
    let longest = 0;
    for (const words of lists) {
      for (const word of words) {
        count++;
        keys += this.#countBreaks(word);
        longest = Math.max(longest, word.length);
      }
    }
    this.reach = reachOf(longest);
    const prints = new Uint32Array(2 * count);
    this.#filter = new Int32Array(64 + Math.ceil(keys / KEYS_PER_FILTER_WORD));
    let entry = 0;
    for (const [list, words] of lists.entries()) for (const word of words) this.#add(word, list, prints, entry++);
    new BigUint64Array(prints.buffer).sort();
    this.#prints = withoutRepeats(prints);
  }

  get bytes(): number {
    return this.#prints.byteLength + this.#filter.byteLength;
  }

  /** Whether an entry may be, or begin with, the text that has this hash. */
  mayBegin(high: number, low: number): boolean {
    const bits = filterBits(low);
    return (this.#filter[(high >>> 1) % this.#filter.length] & bits) === bits;
  }

  /** Where the entries with this hash would be. */
  firstEntry(high: number, low: number): number {
    const prints = this.#prints;
    const wantedHigh = high >>> 0;
    const wantedLow = (low & ~LIST_MASK) >>> 0;
    let from = 0;
    for (let to = prints.length >> 1; from < to; ) {
      const middle = (from + to) >> 1;
      const found = prints[2 * middle + 1];
      if (found < wantedHigh || (found === wantedHigh && prints[2 * middle] < wantedLow)) from = middle + 1;
      else to = middle;
    }
    return from;
  }

  /** The list of an entry if it has this hash, or else -1. */
  listOf(entry: number, high: number, low: number): number {
    const prints = this.#prints;
    if (2 * entry >= prints.length || (prints[2 * entry + 1] | 0) !== high) return -1;
    return (prints[2 * entry] ^ low) >>> LIST_BITS === 0 ? prints[2 * entry] & LIST_MASK : -1;
  }

  #countBreaks(word: string): number {
    const { spelling } = this;
    let breaks = 1;
    for (let at = 0, before = BLANK; at < word.length; at++) {
      const kind = spelling.kinds[word.charCodeAt(at)] || spelling.learn(word.charCodeAt(at));
      if (kind === MARK) continue;
      if (isBreak(before, kind)) breaks++;
      before = kind;
    }
    return breaks;
  }

  #add(word: string, list: number, prints: Uint32Array, entry: number): void {
    const { kinds, values } = this.spelling;
    let high = 0;
    let low = 0;
    for (let at = 0, before = BLANK; at < word.length; at++) {
      const unit = word.charCodeAt(at);
      const kind = kinds[unit];
      if (kind === MARK) {
        const value = isDotOnI(unit, word.charCodeAt(at - 1)) ? 0 : values[unit];
        high = (high + value) | 0;
        low = (low + value) | 0;
      } else if (kind !== BLANK || before !== BLANK) {
        if (isBreak(before, kind)) this.#addToFilter(high, scramble(low));
        high = nextHigh(high, values[unit]);
        low = nextLow(low, values[unit]);
        before = kind;
      }
    }
    this.#addToFilter(high, scramble(low));
    prints[2 * entry] = (scramble(low) & ~LIST_MASK) | list;
    prints[2 * entry + 1] = high;
  }

  #addToFilter(high: number, low: number): void {
    this.#filter[(high >>> 1) % this.#filter.length] |= filterBits(low);
  }
}
