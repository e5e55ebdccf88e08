import { createHash } from "node:crypto";
import { isHighSurrogate } from "../base/text.ts";

const DIGEST_LENGTH = 22;
const CHUNK_CHARS = 65_536;
const utf8 = new TextEncoder();

/** The SHA-256 of texts put end to end in UTF-8, with no copy of them all. */
export class Digest {
  readonly #hash = createHash("sha256");
  #pending = "";

  /** A character must not be split between two texts. */
  add(text: string): this {
    let at = 0;
    while (this.#pending.length + text.length - at > CHUNK_CHARS) {
      let end = Math.min(text.length, at + CHUNK_CHARS);
      if (isHighSurrogate(text.charCodeAt(end - 1)) && end < text.length) end--;
      this.#hash.update(utf8.encode(this.#pending + text.slice(at, end)));
      [this.#pending, at] = ["", end];
    }
    this.#pending += text.slice(at);
    return this;
  }

  end(): string {
    return this.#hash.update(utf8.encode(this.#pending)).digest("base64url").slice(0, DIGEST_LENGTH);
  }
}
