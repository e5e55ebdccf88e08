import { data } from "../base/json/shape.ts";
import { MAX_EVENT_CHARS } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import type { StreamRewriter } from "../reply/event-stream.ts";
import type { Reply } from "../reply/reply.ts";
import { SEALED } from "../reply/use.ts";
import type { Operation } from "./protocol.ts";

const OPENING = /"(?:embedding|values)" ?: ?["[]/g;
const MAX_OPENING_CHARS = 16;
const NUMBERS = /[\d\s,.eE+-]*/y;
const BASE64 = /[A-Za-z\d+/=\\]*"?/y;
/** What stands between two vectors has no room for a secret. */
const BETWEEN_VECTORS =
  /^(?:[\s{}[\],:]|"(?:object|embedding|embeddings|index|values|data|list)"|\d{1,5}(?!\d)){0,200}$/;

/** A batch of vectors can be larger than an isolate's memory. They pass unparsed; what lies between them is scanned. */
class VectorStream implements StreamRewriter {
  /** Any character could land inside a number. */
  readonly keepAlive = "";
  broken = false;
  readonly #reply: Reply;
  #between = "";
  /** The end of what lies between, in case an opening is cut in two. */
  #tail = "";
  #vector: RegExp | undefined;

  constructor(reply: Reply) {
    this.#reply = reply;
  }

  get closed(): boolean {
    return this.broken;
  }

  push(piece: string): string {
    const text = this.#tail + piece;
    let [output, at] = ["", 0];
    this.#tail = "";
    while (at < text.length) {
      if (this.#vector) {
        this.#vector.lastIndex = at;
        this.#vector.test(text);
        const end = this.#vector.lastIndex;
        output += text.slice(at, end);
        if (end < text.length || text[end - 1] === '"') this.#vector = undefined;
        at = end;
        continue;
      }
      OPENING.lastIndex = at;
      if (!OPENING.test(text)) return output + this.#hold(text.slice(at));
      const bracket = OPENING.lastIndex - 1;
      this.#vector = text[bracket] === "[" ? NUMBERS : BASE64;
      output += this.#release(text.slice(at, bracket)) + text[bracket];
      at = bracket + 1;
    }
    return output;
  }

  end(): string {
    return this.#release(this.#tail);
  }

  /** The JSON stays unfinished, which no client takes for a reply. Whoever looks at it finds the cause at its end. */
  fail({ code, message }: Refusal): string {
    this.broken = true;
    return `\n${code}: ${message}`;
  }

  #hold(text: string): "" {
    this.#between += text.slice(0, -MAX_OPENING_CHARS);
    this.#tail = text.slice(-MAX_OPENING_CHARS);
    if (this.#between.length > MAX_EVENT_CHARS) {
      throw new Refusal("upstream_failed", "The upstream's reply holds no vectors that Weir can read.");
    }
    return "";
  }

  #release(last: string): string {
    const text = this.#between + last;
    this.#between = "";
    return BETWEEN_VECTORS.test(text) ? text : this.#reply.filter(text, { ...SEALED, json: true });
  }
}

export const VECTOR_REPLY: Pick<Operation, "reply" | "stream" | "alwaysStreams" | "heldChars"> = {
  reply: data,
  stream: (reply) => new VectorStream(reply),
  alwaysStreams: true,
  heldChars: 250_000,
};
