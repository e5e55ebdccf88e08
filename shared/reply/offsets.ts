import { Buffer } from "node:buffer";
import { lastAtOrBefore } from "../base/sorted.ts";
import type { Release } from "./editor.ts";
import type { Use } from "./use.ts";

type Unit = NonNullable<Use["offsets"]>;

export const MEASURES: Record<Unit, (text: string) => number> = {
  utf16: (text) => text.length,
  codePoints: (text) => text.length - (text.match(/[\udc00-\udfff]/g)?.length ?? 0),
  bytes: (text) => Buffer.byteLength(text),
};

/** An edit's place in the model's text, and how far the text before and after it has moved. */
type Move = [start: number, end: number, before: number, after: number];

/** Tells where an offset into the model's text, like a citation's, lies in the rewritten text. */
export class OffsetMap {
  readonly #measure: (text: string) => number;
  readonly #moves: Move[] = [];
  readonly #starts: number[] = [];
  #read = 0;

  constructor(unit: Unit) {
    this.#measure = MEASURES[unit];
  }

  add({ offset, text, edits }: Release): void {
    let copied = 0;
    for (const edit of edits) {
      const start = this.#read + this.#measure(text.slice(copied, edit.start - offset));
      copied = edit.end - offset;
      this.#read = start + this.#measure(text.slice(edit.start - offset, copied));
      const before = this.#moves.at(-1)?.[3] ?? 0;
      this.#starts.push(start);
      this.#moves.push([start, this.#read, before, before + this.#measure(edit.text) - (this.#read - start)]);
    }
    this.#read += this.#measure(text.slice(copied));
  }

  /** An offset inside an edit moves outwards, so that a range still holds the whole value. */
  shift(offset: number, edge: "start" | "end"): number {
    const move = this.#moves[lastAtOrBefore(this.#starts, Math.ceil(offset) - 1)];
    if (!move || offset <= move[0]) return offset;
    const [start, end, before, after] = move;
    if (offset >= end) return offset + after;
    return edge === "start" ? start + before : end + after;
  }
}
