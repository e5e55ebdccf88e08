import { isEncodedBinary } from "../base/base64.ts";
import type { Span } from "../base/text.ts";

const OPENING = /data:[\w/+.;=-]{0,100};base64,/gi;
const MAX_OPENING_CHARS = 120;
const NOT_BASE64 = /[^A-Za-z\d+/=]/g;
/** So much of each is scanned like any text, so a key does not pass by having `data:` put before it. */
const HEAD_CHARS = 256;

/**
 * Reads a text, however it is cut, and knows which of it is an image or the like in a `data:` URL. Over a megabyte of random
 * letters some pattern matches by chance, and an edit there would break the file.
 */
export class InlineFiles {
  readonly #files: Span[] = [];
  /** The base64 under way. */
  #open: (Span & { head: string }) | undefined;
  #tail = "";
  #length = 0;

  read(piece: string): void {
    const text = this.#tail + piece;
    const base = this.#length - this.#tail.length;
    this.#length += piece.length;
    let at = this.#open ? this.#extend(this.#open, text, 0) : 0;
    // Most pieces have no comma, and so end no opening.
    while (!this.#open && piece.includes(",")) {
      OPENING.lastIndex = at;
      if (!OPENING.test(text)) break;
      const start = base + OPENING.lastIndex;
      this.#open = { start, end: start, head: "" };
      at = this.#extend(this.#open, text, OPENING.lastIndex);
    }
    this.#tail = text.slice(Math.max(at, text.length - MAX_OPENING_CHARS));
  }

  /** Takes the base64 from `from` on, and returns where it stops. */
  #extend(open: Span & { head: string }, text: string, from: number): number {
    NOT_BASE64.lastIndex = from;
    const to = NOT_BASE64.exec(text)?.index ?? text.length;
    open.end += to - from;
    if (open.head.length < HEAD_CHARS) {
      open.head += text.slice(from, Math.min(to, from + HEAD_CHARS - open.head.length));
      if (isEncodedBinary(open.head, HEAD_CHARS)) this.#files.push(open);
    }
    if (to < text.length) this.#open = undefined;
    return to;
  }

  /** Spans are asked about in the order of the text. */
  holds({ start, end }: Span): boolean {
    const files = this.#files;
    while (files.length > 1 && files[1].start <= start) files.shift();
    return files.length > 0 && start >= files[0].start + HEAD_CHARS && end <= files[0].end;
  }
}
