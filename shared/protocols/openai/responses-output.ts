import { setMember } from "../../base/json/edit.ts";
import type { JsonNode } from "../../base/json/node.ts";
import { all, data, list, type Members, object, opaque, structural } from "../../base/json/shape.ts";
import { countPlaceholders } from "../../decide/placeholders/placeholder.ts";
import type { Channel } from "../../reply/channel.ts";
import type { Reply, ReplyShape } from "../../reply/reply.ts";
import { TEXT } from "../../reply/use.ts";
import { tokensMayPass } from "../logprobs.ts";
import { generatedMedia, movedIn, preview, rewriteBlocks, sealed, sealedObject, storedId } from "../reply-shapes.ts";
import { handedMembers, holdsRedaction, keepSigned } from "../signed.ts";
import { compactionNamed, ITEM_NAMES, inputUse, isClientCall, REASONING_KEYS, TEXT_KINDS } from "./responses-items.ts";
import type { Spot, Texts } from "./responses-texts.ts";

const NAMES = all<Reply>(structural, ITEM_NAMES);
const SETTINGS = all<Reply>(
  structural,
  "object model status previous_response_id service_tier truncation created_at completed_at first_id last_id",
);
export const FILTERED = { status: "incomplete", incomplete_details: { reason: "content_filter" } };

export const annotationIn = (channel: Channel | undefined): ReplyShape =>
  object({
    ...all(structural, "type file_id container_id"),
    start_index: movedIn(channel, "start"),
    ...all(movedIn(channel, "end"), "end_index index"),
  });

export const logprobs: ReplyShape = (node, reply) => {
  if (node.kind !== "array") reply.data(node);
  else if (node.children.length > 0 && !tokensMayPass(node.children, reply)) reply.replace(node, "[]");
};

/** In the event that opens a part or item, what it holds is the first piece of its text. */
export type Phase = "piece" | "whole";

/** Rewrites a response, and the parts and items of it that a stream sends ahead. */
export class Output {
  readonly #reply: Reply;
  readonly #texts: Texts;
  /** The last copy of each finished item and of each echoed setting, and what the client got for it. */
  readonly #copies = new Map<string | number, { original: string; given: string }>();
  readonly response: ReplyShape;

  constructor(reply: Reply, texts: Texts) {
    this.#reply = reply;
    this.#texts = texts;
    const output: ReplyShape = (node) => {
      if (node.kind !== "array") reply.data(node);
      else rewriteBlocks(node, reply, (item, index) => this.item(item, index, "whole"), isClientCall);
    };
    const echo: ReplyShape = (node) => {
      if (node.kind !== "string" && node.children.length === 0) return;
      const given = this.#once(node.key as string, node, () => reply.repeat(() => reply.rewrite(node, data)));
      if (given !== node.raw) reply.replace(node, given);
    };
    this.response = object<Reply>({
      ...SETTINGS,
      output,
      // A list of earlier items, whose calls are not there to be run.
      data: (node) => reply.repeat(() => output(node, reply)),
      ...all(echo, "instructions tools text prompt metadata reasoning usage user safety_identifier prompt_cache_key"),
      id: (node) => this.#once("id", node, () => reply.rewrite(node, storedId)),
      output_text: (node) =>
        reply.replace(node, node.string ? JSON.stringify(preview(reply, node.string, TEXT)) : '""'),
      conversation: object({ id: structural }),
      error: sealed,
    });
  }

  /** Returns the item as the client gets it. */
  item(node: JsonNode, index: number, phase: Phase): string {
    const rewrite = (): string => this.#reply.rewrite(node, this.#itemShape(node, index, phase));
    if (phase === "piece") return rewrite();
    return this.#once(index, node, () => {
      const given = rewrite();
      const signature = node.get("encrypted_content")?.string;
      if (signature && given !== node.raw && holdsRedaction(given)) {
        keepSigned(this.#reply, signature, handedMembers(node, given, REASONING_KEYS));
      }
      const compaction = compactionNamed(node);
      if (compaction) this.#reply.context.pendingWrites.push({ kind: "link", id: compaction, shared: true });
      if (node.get("type")?.string === "image_generation_call") this.#countDrawn(node);
      return given;
    });
  }

  /** Nothing can be restored in a picture. Without the prompt that it was drawn from, any placeholder may be in it. */
  #countDrawn(call: JsonNode): void {
    const { context } = this.#reply;
    const prompt = call.get("revised_prompt")?.string;
    const drawn = prompt ? countPlaceholders(prompt) : Math.min(1, context.values.size);
    if (call.get("result")?.kind === "string") for (let count = 0; count < drawn; count++) context.noteUnrestored();
  }

  part(node: JsonNode, place: Omit<Spot, "kind">, phase: Phase): void {
    const kind = TEXT_KINDS.get(node.get("type")?.string);
    if (!kind) {
      (place.item?.get("type")?.string === "reasoning" ? sealed : data)(node, this.#reply);
      return;
    }
    const spot = { ...place, kind };
    for (const member of node.children) if (member.key === kind.field) this.#texts[phase](member, spot);
    const annotations = list(annotationIn(this.#texts.at(spot)?.channel));
    object<Reply>({ type: structural, [kind.field]: opaque, annotations, logprobs })(node, this.#reply);
  }

  #once(name: string | number, node: JsonNode, rewrite: () => string): string {
    const copy = this.#copies.get(name);
    if (copy?.original === node.raw) return copy.given;
    const given = rewrite();
    this.#copies.set(name, { original: node.raw, given });
    return given;
  }

  #itemShape(item: JsonNode, index: number, phase: Phase): ReplyShape {
    const type = item.get("type")?.string;
    const kind = TEXT_KINDS.get(type);
    const each =
      (visit: (node: JsonNode, position: number) => void): ReplyShape =>
      (node, reply) =>
        node.kind === "array" ? node.children.forEach(visit) : reply.data(node);
    const parts = each((node, position) => this.part(node, { index, position, item }, phase));
    if (type === "message" || type === "reasoning") return object({ ...NAMES, content: parts, summary: parts });

    const input: ReplyShape = (node, reply) => reply.data(node, inputUse(item, true));
    const text = (node: JsonNode, position = 0): void => {
      if (kind) this.#texts[phase](node, { kind, index, position, item });
    };
    const members: Record<string, Members<Reply>> = {
      shell_call: { action: object({ commands: each(text) }) },
      apply_patch_call: { operation: object({ type: structural, path: input, diff: (node) => text(node) }) },
      image_generation_call: { result: generatedMedia },
    };
    const own = Object.hasOwn(members, `${type}`)
      ? members[`${type}`]
      : kind && { [kind.field]: (node: JsonNode) => text(node) };
    return sealedObject({ ...NAMES, ...all(input, "action actions arguments"), ...own });
  }
}

/** Marks a whole response as filtered. */
export function endFiltered(response: JsonNode, reply: Reply): void {
  for (const [key, value] of Object.entries(FILTERED)) reply.edit(setMember(response, key, JSON.stringify(value)));
}
