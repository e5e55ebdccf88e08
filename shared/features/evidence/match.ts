import { Refusal } from "../../base/refusal.ts";
import type { Span } from "../../base/text.ts";
import type { Segment } from "../../read/types.ts";
import type { EvidenceBook } from "./book.ts";
import { type PhraseSource, search } from "./phrase-index.ts";
import type { Piece } from "./piece.ts";
import { type Hashes, readWords, type VaultLookup } from "./words.ts";

/** From the first to the last of some words, by their numbers. */
export interface Run {
  first: number;
  last: number;
}

export interface Hit extends Run {
  print: number;
}

export interface Word extends Span {
  segment: number;
  weight: number;
  /** How many words the placeholder stands for that it is behind. */
  behind?: number;
}

export interface Quotation extends Span {
  segment: number;
  piece: Piece;
}

/** Where a text has the phrases of a book. It does not yet say whose words they are. */
export interface Match {
  segments: readonly Segment[];
  hashes: Hashes;
  /** In the order of their first words. */
  hits: Hit[];
  sources: Map<number, readonly PhraseSource[]>;
  /** Those within hits, by number. */
  words: Map<number, Word>;
  /** The text holds placeholders that stand for known values. */
  hasPlaceholders: boolean;
}

/** More than a session's evidence has phrases. */
const MAX_HITS = 300_000;

export function matchOf(
  segments: readonly Segment[],
  hashes: Hashes,
  book: EvidenceBook,
  vault: VaultLookup,
): Match | undefined {
  const hits: Hit[] = [];
  search(hashes, book.indexes, (print, first, last) => {
    if (hits.push({ print, first, last }) > MAX_HITS)
      throw new Refusal("too_large", `A message quotes over ${MAX_HITS} phrases of evidence. Send it in parts.`);
  });
  if (hits.length === 0) return undefined;
  hits.sort((a, b) => a.first - b.first);

  const match: Match = { segments, hashes, hits, sources: new Map(), words: new Map(), hasPlaceholders: false };
  for (const { print } of hits) if (!match.sources.has(print)) match.sources.set(print, book.sourcesOf(print));
  const runs = joined(hits);
  let [number, next] = [0, 0];
  for (const [segment, { text, isKey }] of segments.entries()) {
    readWords(text, vault, (_, weight, start, end, behind) => {
      if (runs[next]?.last < number) next++;
      if (runs[next]?.first <= number)
        match.words.set(number, { segment, start, end, weight: isKey ? 1 : weight, behind });
      match.hasPlaceholders ||= behind !== undefined;
      number++;
    });
  }
  return match;
}

/** Joins runs that overlap. They have to be in the order of their first words. */
export function joined(runs: readonly Run[]): Run[] {
  const all: Run[] = [];
  for (const { first, last } of runs) {
    const open = all.at(-1);
    if (open && first <= open.last) open.last = Math.max(open.last, last);
    else all.push({ first, last });
  }
  return all;
}

export const numbersIn = ({ first, last }: Run): number[] =>
  Array.from({ length: last - first + 1 }, (_, at) => first + at);

/** Whether a run is one placeholder, no more and no less. */
export function isPlaceholder({ words }: Match, { first, last }: Run): boolean {
  const [from, to] = [words.get(first) as Word, words.get(last) as Word];
  return from.behind === last - first + 1 && from.segment === to.segment && from.start === to.start;
}

/** What a run covers of each segment. Keys stay, so that JSON keeps its shape, unless they are all there is. */
export function quotationsOf({ words, segments }: Match, run: Run, piece: Piece): Quotation[] {
  const all = numbersIn(run).map((number) => words.get(number) as Word);
  const values = all.filter(({ segment }) => !segments[segment].isKey);
  const quotations: Quotation[] = [];
  for (const { segment, start, end } of values.length > 0 ? values : all) {
    const open = quotations.at(-1);
    if (open?.segment === segment) open.end = end;
    else quotations.push({ segment, start, end, piece });
  }
  return quotations;
}

/** How many of each piece's phrases are among these. */
export function countsOf(lists: Iterable<readonly PhraseSource[]>): Map<Piece, number> {
  const counts = new Map<Piece, number>();
  for (const sources of lists) {
    for (const { piece, value } of sources) counts.set(piece, (counts.get(piece) ?? 0) + Number(!value));
  }
  return counts;
}
