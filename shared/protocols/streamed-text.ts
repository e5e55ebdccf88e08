import type { JsonNode } from "../base/json/node.ts";
import { parseJson } from "../base/json/parse.ts";
import { Refusal } from "../base/refusal.ts";
import { Channel } from "../reply/channel.ts";
import type { Reply } from "../reply/reply.ts";
import type { Use } from "../reply/use.ts";
import type { Handed } from "./signed.ts";

function isJson(source: string): boolean {
  try {
    return Boolean(parseJson(source));
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

/** A text that comes in deltas. It keeps what the model wrote and what the client got, in case a signature follows. */
class StreamedText {
  readonly channel: Channel;
  readonly #reply: Reply;
  readonly #use: Use;
  #original = "";
  #given = "";

  constructor(reply: Reply, use: Use) {
    this.#reply = reply;
    this.#use = use;
    this.channel = new Channel(reply.context, use);
  }

  /** Rewrites the string that holds the next piece. */
  push(node: JsonNode): void {
    const piece = node.string;
    if (piece === undefined) {
      this.#reply.value(node, this.#use);
      return;
    }
    const given = this.channel.push(piece);
    this.#original += piece;
    this.#given += given;
    if (given !== piece) this.#reply.replace(node, JSON.stringify(given));
  }

  /** Ends the text, and returns what was held back. */
  flush(): string {
    const rest = this.channel.push("", true);
    this.#given += rest;
    return rest;
  }

  /** Its value as the client will have put it together. */
  handed(): Handed[] {
    if (!this.#use.json) return [[JSON.stringify(this.#original), JSON.stringify(this.#given)]];
    return isJson(this.#original) && isJson(this.#given) ? [[this.#original, this.#given]] : [];
  }
}

/** The texts of one block, each under the name of its kind. */
export class StreamedTexts<Kind> {
  readonly #reply: Reply;
  readonly #texts = new Map<Kind, StreamedText>();

  constructor(reply: Reply) {
    this.#reply = reply;
  }

  push(node: JsonNode, kind: Kind, use: Use): void {
    const text = this.#texts.get(kind) ?? new StreamedText(this.#reply, use);
    this.#texts.set(kind, text);
    text.push(node);
  }

  /** Ends them, and returns what was held back of each. */
  flush(): [Kind, string][] {
    return [...this.#texts]
      .map(([kind, text]): [Kind, string] => [kind, text.flush()])
      .filter(([, rest]) => rest !== "");
  }

  handed(): Handed[] {
    return [...this.#texts.values()].flatMap((text) => text.handed());
  }

  channelOf(kind: Kind): Channel | undefined {
    return this.#texts.get(kind)?.channel;
  }
}
