import { detach, type Edit } from "../base/text.ts";
import type { Earlier, Finding } from "../detect/types.ts";
import type { Files } from "./files.ts";
import type { MediaReader } from "./media-reader.ts";
import type { Reader } from "./reader.ts";
import type { Origin, Rewrite, Segment } from "./types.ts";

export type Counts = Pick<Reader, "texts" | "distinct" | "chars" | "copied" | "dropped"> &
  Pick<MediaReader, "unscanned" | "withheld">;

/** What has been worked out about a passage. It outlives the call, so nothing in it may be a slice of the body. */
export interface PassageNotes {
  readonly origin: Origin;
  readonly counts: Counts;
  readonly rules: string;
  /** The documents in it, without which it could not be read again. */
  readonly files: Files | undefined;
  digest: string | undefined;
  /** Of each segment. */
  findings: Finding[][] | undefined;
  segments: Segment[] | undefined;
  edits: PackedEdits | undefined;
  takesNote: boolean | undefined;
  /** What it says about later passages. */
  leaves: Earlier | undefined;
  /** What it holds that looks like a placeholder, and its URLs, a line each. */
  markers: string | undefined;
  urls: string | undefined;
}

/** The edits that a rewrite came to, which take less memory than a rewritten copy. */
export class PackedEdits {
  readonly rewrite: Rewrite;
  /** The start, the end and the length of the new text, for each. */
  readonly #numbers: number[];
  readonly #texts: string;

  constructor(rewrite: Rewrite, edits: readonly Edit[]) {
    this.rewrite = rewrite;
    this.#numbers = new Array(edits.length * 3);
    for (const [index, { start, end, text }] of edits.entries()) {
      this.#numbers[index * 3] = start;
      this.#numbers[index * 3 + 1] = end;
      this.#numbers[index * 3 + 2] = text.length;
    }
    this.#texts = detach(edits.map(({ text }) => text).join(""));
  }

  unpack(offset: number): Edit[] {
    const numbers = this.#numbers;
    const edits: Edit[] = [];
    for (let at = 0, from = 0; at < numbers.length; from += numbers[at + 2], at += 3) {
      const text = this.#texts.slice(from, from + numbers[at + 2]);
      edits.push({ start: offset + numbers[at], end: offset + numbers[at + 1], text });
    }
    return edits;
  }
}

/** Where a passage's notes are kept between calls. It takes what it has room for. */
export interface Keeper {
  keepScan(segments: Segment[]): void;
  keepEdits(rewrite: Rewrite, edits: readonly Edit[]): void;
  keepLeaves(leaves: Earlier): void;
  keepLines(kind: "markers" | "urls", lines: string): void;
}
