import { lowestBit } from "../../base/bits.ts";
import { lastAtOrBefore } from "../../base/sorted.ts";
import type { Span } from "../../base/text.ts";

/** Small enough for the engine to keep each word as an integer. */
const WORD_BITS = 30;
/** Fewer words than this are not worth forgetting. */
const FORGOTTEN_WORDS = 32;
/** This far on, walking is quicker than searching. */
const NEAR_WORDS = 8;

/**
 * Leads from a text back to its source, of which some characters were left out. It takes two bits for each character,
 * however many changes there are. For `12:M&uuml;ller`, read as `Müller`:
 *
 *     source   1 2 : M & u u m l ; l l e r
 *     missing  1 1 1 0 0 1 1 1 1 1 0 0 0 0     `ü` stands where `&` did
 *     folded   0 0 0 0 0 1 1 1 1 1 0 0 0 0     missing, yet part of the character before
 */
export class SourceMap {
  readonly #missing: number[] = [];
  readonly #folded: number[] = [];
  /** The offset in the text at which each word of bits starts. */
  readonly #starts: number[] = [];
  /** The offset in the source of the first word. */
  #base = 0;
  #leftOut = 0;
  /** The word that was last asked about. */
  #recent = 0;

  get changed(): boolean {
    return this.#leftOut > 0;
  }

  /** Leaves out a range of the source. Ranges must come in order. A folded one belongs to the character before it. */
  leaveOut(start: number, end: number, folded = false): void {
    if (this.#starts.length === 0) this.#base = start;
    for (let at = start; at < end; ) {
      const word = Math.floor((at - this.#base) / WORD_BITS);
      while (this.#starts.length <= word) {
        this.#starts.push(this.#base + this.#starts.length * WORD_BITS - this.#leftOut);
        this.#missing.push(0);
        this.#folded.push(0);
      }
      const bit = at - this.#base - word * WORD_BITS;
      const count = Math.min(end - at, WORD_BITS - bit);
      const bits = ((1 << count) - 1) << bit;
      this.#missing[word] |= bits;
      if (folded) this.#folded[word] |= bits;
      this.#leftOut += count;
      at += count;
    }
  }

  /** Where the character at this offset of the text starts in the source. */
  start(offset: number): number {
    const starts = this.#starts;
    if (starts.length === 0 || offset < starts[0]) return offset;
    const word = this.#wordAt(offset);
    const missing = this.#missing[word];
    let bit = 0;
    let toSkip = offset - starts[word];
    // By turns over a run of characters that were kept, and a run that was left out.
    while (missing >> bit !== 0) {
      const kept = lowestBit(missing >> bit);
      if (toSkip < kept) break;
      toSkip -= kept;
      bit += kept + lowestBit(~(missing >> (bit + kept)));
    }
    return this.#base + word * WORD_BITS + bit + toSkip;
  }

  /** What is left out on either side stays outside the span. */
  span({ start, end }: Span): Span {
    let after = this.start(end - 1) + 1;
    while (this.#has(this.#folded, after)) after++;
    return { start: this.start(start), end: after };
  }

  /** The stretches of the source that a span of the text was read from. */
  stretches(span: Span): Span[] {
    const { start, end } = this.span(span);
    if (end - start === span.end - span.start) return [{ start, end }];
    const stretches: Span[] = [];
    for (let at = start; at < end; at++) {
      if (this.dropped(at)) continue;
      const last = stretches.at(-1);
      if (last?.end === at) last.end++;
      else stretches.push({ start: at, end: at + 1 });
    }
    return stretches;
  }

  /** The offset in the text of the first character at or after this offset of the source. */
  textOffset(at: number): number {
    if (at < this.#base || this.#starts.length === 0) return at;
    const word = Math.floor((at - this.#base) / WORD_BITS);
    if (word >= this.#starts.length) return at - this.#leftOut;
    let offset = this.#starts[word];
    for (let each = this.#base + word * WORD_BITS; each < at; each++) offset += Number(!this.#has(this.#missing, each));
    return offset;
  }

  /** Whether the character at this offset of the source was left out, and is no part of another. */
  dropped(at: number): boolean {
    return this.#has(this.#missing, at) && !this.#has(this.#folded, at);
  }

  /** No offset of the text before this one will be asked about again. */
  forget(offset: number): void {
    const { length } = this.#starts;
    if (length < FORGOTTEN_WORDS || offset < this.#starts[length >> 1]) return;
    const count = lastAtOrBefore(this.#starts, offset);
    for (const words of [this.#starts, this.#missing, this.#folded]) words.splice(0, count);
    this.#base += count * WORD_BITS;
  }

  /** A stream asks about its end, and a reader of lines about one line after another. */
  #wordAt(offset: number): number {
    const starts = this.#starts;
    const last = starts.length - 1;
    if (offset >= starts[last]) return last;
    let word = Math.min(this.#recent, last);
    if (offset < starts[word] || offset >= starts[Math.min(word + NEAR_WORDS, last)])
      word = lastAtOrBefore(starts, offset);
    while (starts[word + 1] <= offset) word++;
    this.#recent = word;
    return word;
  }

  #has(words: readonly number[], at: number): boolean {
    const word = Math.floor((at - this.#base) / WORD_BITS);
    return word >= 0 && word < words.length && (words[word] & (1 << (at - this.#base - word * WORD_BITS))) !== 0;
  }
}
