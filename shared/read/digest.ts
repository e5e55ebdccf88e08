import { Buffer } from "node:buffer";
import { createHash, type Hash } from "node:crypto";
import { sha256 } from "@noble/hashes/sha2.js";
import { borrowedUtf8 } from "../base/borrowed-utf8.ts";
import { isHighSurrogate } from "../base/text.ts";

export const DIGEST_LENGTH = 22;
const CHUNK_CHARS = 65_536;
/** Up to here, hashing in JavaScript is quicker than setting up the native hash. */
const SHORT_CHARS = 2500;

const fresh = sha256.create();
const working = sha256.create();
const output = Buffer.alloc(sha256.outputLen);

function hashOfShort(bytes: Uint8Array): Buffer {
  fresh._cloneInto(working).update(bytes).digestInto(output);
  return output;
}

/** The SHA-256 of texts put end to end in UTF-8, with no copy of them all. */
export class Digest {
  #hash: Hash | undefined;
  #pending = "";

  /** A character must not be split between two texts. */
  add(text: string): this {
    let at = 0;
    while (this.#pending.length + text.length - at > CHUNK_CHARS) {
      let end = Math.min(text.length, at + CHUNK_CHARS);
      if (isHighSurrogate(text.charCodeAt(end - 1)) && end < text.length) end--;
      this.#update(this.#pending + text.slice(at, end));
      [this.#pending, at] = ["", end];
    }
    this.#pending += text.slice(at);
    return this;
  }

  end(): string {
    const isShort = !this.#hash && this.#pending.length <= SHORT_CHARS;
    const hash = isShort ? hashOfShort(borrowedUtf8(this.#pending)) : this.#update(this.#pending).digest();
    return hash.toString("base64url").slice(0, DIGEST_LENGTH);
  }

  #update(text: string): Hash {
    this.#hash ??= createHash("sha256");
    return this.#hash.update(borrowedUtf8(text));
  }
}
