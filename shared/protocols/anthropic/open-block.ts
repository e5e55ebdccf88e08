import type { JsonNode } from "../../base/json/node.ts";
import { type Members, object, structural } from "../../base/json/shape.ts";
import type { Reply, ReplyShape } from "../../reply/reply.ts";
import { SIGNED_REASONING, TEXT } from "../../reply/use.ts";
import { type Handed, handedMembers } from "../signed.ts";
import { StreamedTexts } from "../streamed-text.ts";
import { CONTENT_KEYS, signatureOf } from "./blocks.ts";
import { citation } from "./citations.ts";
import { block, inputUse, NAMES } from "./reply.ts";

const DELTA_TYPES = { text: "text_delta", thinking: "thinking_delta", partial_json: "input_json_delta" };
type TextKey = keyof typeof DELTA_TYPES;

export const KNOWN_DELTAS = new Set([...Object.values(DELTA_TYPES), "signature_delta", "citations_delta"]);

/** A content block between its start and its stop. */
export class OpenBlock {
  signature: string | undefined;
  readonly #reply: Reply;
  readonly #start: JsonNode;
  readonly #texts: StreamedTexts<TextKey>;
  readonly #citations: Handed[] = [];
  #summary: Handed = ["", ""];
  #givenStart = "{}";
  readonly delta: ReplyShape;

  constructor(reply: Reply, start: JsonNode) {
    this.#reply = reply;
    this.#start = start;
    this.#texts = new StreamedTexts(reply);
    this.signature = signatureOf(start);
    this.delta = object<Reply>({
      ...this.#prose(),
      type: structural,
      partial_json: (node) => this.#texts.push(node, "partial_json", inputUse(start)),
      signature: (node) => {
        this.signature = node.string || undefined;
        structural(node, reply);
      },
      citation: (node) => {
        const given = reply.rewrite(node, citation);
        this.#citations.push([node.raw, given]);
        reply.replace(node, given);
      },
    });
  }

  /** The block as its start event carries it. Text that it already holds is the first piece. */
  start(): string {
    const type = this.#start.get("type")?.string;
    const shape = type === "text" || type === "thinking" ? object<Reply>({ ...NAMES, ...this.#prose() }) : block;
    this.#givenStart = this.#reply.rewrite(this.#start, shape);
    return this.#givenStart;
  }

  /** Deltas with what was held back. */
  flush(): object[] {
    return this.#texts.flush().map(([key, rest]) => ({ type: DELTA_TYPES[key], [key]: rest }));
  }

  /** Notes a delta that was rewritten elsewhere, in case it is a signed summary. */
  summarized(original: JsonNode | undefined, given: JsonNode | undefined): void {
    if (original?.get("type")?.string !== "compaction_delta") return;
    this.signature ??= original.get("encrypted_content")?.string || undefined;
    const [before, after] = [original, given].map((delta) => delta?.get("content")?.string ?? "");
    this.#summary = [this.#summary[0] + before, this.#summary[1] + after];
  }

  /** Its values as the client will have put them together. */
  handed(): Handed[] {
    const quoted = ([original, given]: Handed): Handed => [JSON.stringify(original), JSON.stringify(given)];
    const values = handedMembers(this.#start, this.#givenStart, CONTENT_KEYS);
    const listed = (side: number): string => `[${this.#citations.map((pair) => pair[side])}]`;
    return [...values, ...this.#texts.handed(), quoted(this.#summary), [listed(0), listed(1)]];
  }

  #prose(): Members<Reply> {
    return {
      text: (node) => this.#texts.push(node, "text", TEXT),
      thinking: (node) => this.#texts.push(node, "thinking", SIGNED_REASONING),
    };
  }
}
