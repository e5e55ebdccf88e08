import type { Span } from "../base/text.ts";

/** The value of a match of the pattern or literal with this index. */
export interface Match extends Span {
  index: number;
  /** Part of a value that grew too long to hold. It can no longer be checked, so it counts. */
  overlong?: true;
}

/** One pass over one text, which may arrive in pieces. Offsets are in the whole text. */
export interface Search {
  /** Adds the matches that have become certain. */
  push(piece: string, last: boolean, matches: Match[]): void;
  /** No later match starts before this offset. */
  readonly held: number;
  /** A copy that can go on with different text. */
  fork(): Search;
}

/** Patterns that are searched for together, in time linear in the text. */
export interface Patterns {
  /** Chooses the patterns that a search reports. */
  select(wanted: (index: number) => boolean): Int32Array;
  /** The matches in a whole text. Those of one pattern are in order. */
  find(text: string, selection: Int32Array): Match[];
  stream(selection: Int32Array): Search;
}

/** The longest value that a stream holds back: a PGP key block, or five RSA-4096 keys. */
export const MAX_HELD_CHARS = 16_384;
