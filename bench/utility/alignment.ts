import { diffArrays } from "diff";

/** A placeholder is one token, with or without brackets, so that no copy starts or ends inside it. */
const TOKEN = /\[?[A-Za-z_]*_[a-z]\d[a-z\d]{6}\w*(?:@[\w.]+\w)?\]?|[\p{L}\p{N}]+|\S/gu;

interface Span {
  start: number;
  end: number;
}

const tokensOf = (text: string): (Span & { text: string })[] =>
  [...text.matchAll(TOKEN)].map(({ 0: text, index }) => ({ text, start: index, end: index + text.length }));

/** Joins tokens that have no space between them. */
function wordsOf(tokens: Span[]): Span[] {
  const words: Span[] = [];
  for (const { start, end } of tokens) {
    const last = words.at(-1);
    if (last?.end === start) last.end = end;
    else words.push({ start, end });
  }
  return words;
}

/**
 * A text as the agent sent it, lined up with what the model saw. If "for Ann Lee." arrives as "for A B.", then "Ann"
 * can be copied as "A". If it arrives as "for C.", only "Ann Lee" can be copied, as "C".
 */
export class Alignment {
  /** From each offset in the sent text at which a copy may start or end, to its offset in the seen text. */
  readonly #starts = new Map<number, number>();
  readonly #ends = new Map<number, number>();

  constructor(
    readonly sent: string,
    readonly seen: string,
  ) {
    const [sentTokens, seenTokens] = [tokensOf(sent), tokensOf(seen)];
    const at = { sent: 0, seen: 0 };
    const changed = { sent: [] as Span[], seen: [] as Span[] };
    const changes = diffArrays(sentTokens, seenTokens, { comparator: (a, b) => a.text === b.text });
    for (const { count, added, removed } of changes) {
      const before = added ? [] : sentTokens.slice(at.sent, at.sent + count);
      const after = removed ? [] : seenTokens.slice(at.seen, at.seen + count);
      at.sent += before.length;
      at.seen += after.length;
      if (added || removed) {
        changed.sent.push(...before);
        changed.seen.push(...after);
      } else {
        this.#linkChange(wordsOf(changed.sent.splice(0)), wordsOf(changed.seen.splice(0)));
        for (const [index, token] of before.entries()) this.#link(token, after[index]);
      }
    }
    this.#linkChange(wordsOf(changed.sent), wordsOf(changed.seen));
  }

  #link(sent: Span, seen: Span): void {
    this.#starts.set(sent.start, seen.start);
    this.#ends.set(sent.end, seen.end);
  }

  #linkChange(sent: Span[], seen: Span[]): void {
    if (seen.length >= sent.length) {
      // Any words left over are Weir's note, which comes first.
      for (const [index, word] of sent.entries()) this.#link(word, seen[seen.length - sent.length + index]);
    } else if (seen.length > 0) {
      const whole = (words: Span[]): Span => ({ start: words[0].start, end: words[words.length - 1].end });
      this.#link(whole(sent), whole(seen));
    }
  }

  /** What the model saw at each place where it could copy just this value. */
  copiesOf(value: string): string[] {
    const copies: string[] = [];
    for (let at = this.sent.indexOf(value); value && at >= 0; at = this.sent.indexOf(value, at + 1)) {
      const [start, end] = [this.#starts.get(at), this.#ends.get(at + value.length)];
      if (start !== undefined && end !== undefined) copies.push(this.seen.slice(start, end));
    }
    return copies;
  }
}
