import type { Rewrite, SegmentEdit } from "../read/types.ts";

const EDITS_PER_BATCH = 1000;

/** Writes a passage's edits as they come. As text they take a fifth of the memory that they do as arrays. */
export class RewriteWriter {
  readonly #batches: string[] = [];
  #edits: SegmentEdit[] = [];

  add(edit: SegmentEdit): void {
    if (this.#edits.length === EDITS_PER_BATCH) {
      this.#batches.push(JSON.stringify(this.#edits).slice(1, -1), ",");
      this.#edits = [];
    }
    this.#edits.push(edit);
  }

  finish(rules: string): Rewrite {
    if (this.#batches.length === 0)
      return rules === "" && this.#edits.length === 0 ? "" : JSON.stringify([rules, this.#edits]);
    return [`[${JSON.stringify(rules)},[`, ...this.#batches, JSON.stringify(this.#edits).slice(1), "]"].join("");
  }
}
