import type { CharClass } from "../char-class.ts";
import { SourceMap } from "./source-map.ts";

/** Short sequences that stand for something shorter, or for nothing. */
export interface Sequences {
  /** The characters that one can start with. */
  starts: CharClass;
  /** Global. It must not backtrack further than one sequence. */
  pattern: RegExp;
  /** The start of one, at the end of a text. */
  unfinished: RegExp;
  longest: number;
  /** Never longer than the sequence. `text[at]` is its first character, and `offset` its place in the output. */
  plain(sequence: string, text: string, at: number, offset: number): string;
}

/** A string that is built by appending takes tens of bytes for each part, until it is joined. */
const PARTS_PER_JOIN = 4096;

/** Builds a long text from a great many parts, in memory that depends on its length alone. */
export class TextBuilder {
  length = 0;
  #joined = "";
  #parts: string[] = [];

  add(part: string): void {
    if (part === "") return;
    this.length += part.length;
    if (this.#parts.push(part) >= PARTS_PER_JOIN) this.toString();
  }

  toString(): string {
    this.#joined += this.#parts.join("");
    this.#parts = [];
    return this.#joined;
  }
}

/** A longer run of sequences that stand for nothing reads as a space, so that a stream's held text stays bounded. */
const MAX_EMPTY_RUN = 64;

/** Rewrites a text, whole or in pieces, with its sequences made plain. */
export class Replacer {
  readonly map = new SourceMap();
  /** Whether the output has differed from the source so far. */
  changed = false;
  /** The end of the last piece, kept because it may be the start of a sequence. */
  unfinished = "";
  readonly #sequences: Sequences;
  #read = 0;
  #written = 0;
  #emptyRun = 0;

  constructor(sequences: Sequences) {
    this.#sequences = sequences;
  }

  push(piece: string, last: boolean): string {
    const { starts, pattern, unfinished, longest } = this.#sequences;
    if (this.unfinished === "" && !starts.isIn(piece)) {
      this.pass(piece);
      return piece;
    }
    const text = this.unfinished + piece;
    let output: TextBuilder | undefined;
    let copied = 0;
    let scanned = 0;
    pattern.lastIndex = 0;
    for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
      if (found.index > scanned) this.#emptyRun = 0;
      const offset = this.#written + (output?.length ?? 0) + found.index - copied;
      const plain = this.#replace(found[0], text, found.index, offset);
      scanned = found.index + found[0].length;
      if (plain === found[0]) continue;
      output ??= new TextBuilder();
      output.add(text.slice(copied, found.index));
      output.add(plain);
      copied = scanned;
    }
    const held = last ? undefined : unfinished.exec(text.slice(Math.max(scanned, text.length - longest)))?.[0];
    const end = text.length - (held?.length ?? 0);
    if (end > scanned) this.#emptyRun = 0;
    const rest = text.slice(copied, end);
    output?.add(rest);
    this.unfinished = text.slice(end);
    this.#read += end;
    this.#written += (output ?? rest).length;
    return (output ?? rest).toString();
  }

  /** Takes a piece that starts no sequence, when none is unfinished. */
  pass({ length }: string): void {
    if (length > 0) this.#emptyRun = 0;
    this.#read += length;
    this.#written += length;
  }

  #replace(sequence: string, text: string, at: number, offset: number): string {
    let plain = this.#sequences.plain(sequence, text, at, offset);
    if (plain === "" && this.#emptyRun >= MAX_EMPTY_RUN) plain = " ";
    this.#emptyRun = plain === "" ? this.#emptyRun + 1 : 0;
    this.changed ||= plain !== sequence;
    const start = this.#read + at;
    if (plain.length < sequence.length) this.map.leaveOut(start + plain.length, start + sequence.length, plain !== "");
    return plain;
  }
}
