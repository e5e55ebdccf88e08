import { lastAtOrBefore } from "../../base/sorted.ts";
import type { Finding } from "../types.ts";

const LOCAL_ADDRESS =
  /^(?:localhost(?:\.localdomain)?|host\.docker\.internal|::1|f[cd][0-9a-f]{2}:[0-9a-f:]+|fe80:[0-9a-f:]+|(?:0|10|127|169\.254|192\.168|172\.(?:1[6-9]|2\d|3[01]))(?:\.\d{1,3}){2,3})$/i;
const FENCE_TICKS = 3;
const MID_LINE = -1;
const LINE_FEED = 0x0a;
const SPACE = 0x20;
const BACKTICK = 0x60;

/** Knows which parts of a reply are ``` code blocks, where a local address is an example and reveals nothing. */
export class CodeFences {
  #length = 0;
  /** How many backticks have begun the current line. */
  #ticks = 0;
  /** Offsets at which blocks open and close, by turns. */
  readonly #edges: number[] = [];

  push(piece: string): void {
    for (let at = 0; at < piece.length; at++) {
      const unit = piece.charCodeAt(at);
      if (unit === LINE_FEED) this.#ticks = 0;
      else if (unit === BACKTICK && this.#ticks !== MID_LINE) {
        if (++this.#ticks === FENCE_TICKS) this.#edges.push(this.#length + at);
      } else if (unit !== SPACE || this.#ticks > 0) this.#ticks = MID_LINE;
    }
    this.#length += piece.length;
  }

  excuses({ type, start }: Finding, value: string): boolean {
    if ((type !== "ip" && type !== "internal_host") || !LOCAL_ADDRESS.test(value)) return false;
    return this.#edges[0] < start && lastAtOrBefore(this.#edges, start - 1) % 2 === 0;
  }

  forget(before: number): void {
    let count = 0;
    while (count + 1 < this.#edges.length && this.#edges[count + 1] < before) count += 2;
    if (count > 0) this.#edges.splice(0, count);
  }
}
