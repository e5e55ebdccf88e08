import { isEncodedBinary } from "../base/base64.ts";
import { removeChildren } from "../base/json/edit.ts";
import type { JsonNode } from "../base/json/node.ts";
import { type Members, object } from "../base/json/shape.ts";
import { Refusal } from "../base/refusal.ts";
import type { Channel } from "../reply/channel.ts";
import type { Reply, ReplyShape } from "../reply/reply.ts";
import { SEALED, type Use } from "../reply/use.ts";

export const sealed: ReplyShape = (node, reply) => reply.data(node, SEALED);

export const textFor =
  (use: Use): ReplyShape =>
  (node, reply) => {
    reply.text(node, use);
  };

/** What a text would become, for one that is rewritten elsewhere too. It is not counted, and does not stop the reply. */
export function preview(reply: Reply, text: string, use: Use): string {
  const { stopped } = reply.context;
  const rewritten = reply.repeat(() => reply.filter(text, use));
  reply.context.stopped = stopped;
  return rewritten;
}

/** An object of the provider's own, in whose unlisted members nothing is restored. */
export const sealedObject = (members: Members<Reply>): ReplyShape =>
  object(members, (member, reply) => reply.unlisted(member, SEALED));

/** A piece of sound or of an image is longer, and a key that a provider might put in its place is not. */
const MIN_PIECE_CHARS = 256;

/** Base64 that the model made, in which a pattern must not match by chance. */
export const generatedMedia: ReplyShape = (node, reply) => {
  const isMedia =
    node.kind === "string" && (reply.context.options.media || isEncodedBinary(node.string ?? "", MIN_PIECE_CHARS));
  if (!isMedia) sealed(node, reply);
};

/** Usage, which some streams repeat in every event, holds only counts and words like TEXT. */
const COUNTS = /^[\d\s,{}[\]]*(?:(?:"[A-Za-z_]{1,32}":|"[A-Z_]{1,16}")[\d\s,{}[\]]*){0,64}$/;
export const tallies: ReplyShape = (node, reply) => {
  if (!COUNTS.test(node.raw)) reply.data(node);
};

/** An offset into the text that went through `channel`. */
export const movedIn =
  (channel: Channel | undefined, edge: "start" | "end"): ReplyShape =>
  (node, reply) => {
    if (node.number === undefined) reply.data(node);
    else if (channel) reply.replace(node, `${channel.shift(node.number, edge)}`);
  };

/** Rewrites the blocks of a whole reply in order. After a stop, what follows is left out, and so is every tool call. */
export function rewriteBlocks(
  list: JsonNode,
  reply: Reply,
  rewrite: (block: JsonNode, index: number) => string,
  isCall: (block: JsonNode) => boolean,
): void {
  const { context } = reply;
  const given = list.children.map((block, index) => (context.stopped ? undefined : rewrite(block, index)));
  const removed = new Set<JsonNode>();
  for (const [index, block] of list.children.entries()) {
    const json = given[index];
    if (json === undefined || (context.stopped && isCall(block))) removed.add(block);
    else if (json !== block.raw) reply.replace(block, json);
  }
  for (const edit of removeChildren(list, removed)) reply.edit(edit);
}

/** Notes that the provider keeps this reply, if the call asked it to. */
export const storedId: ReplyShape = (node, reply) => {
  const { options, pendingWrites } = reply.context;
  if (node.string === undefined) reply.data(node);
  else if (options.asked?.stored) {
    pendingWrites.push({ kind: "link", id: node.string });
    reply.context.noteStored({ id: node.string });
  }
};

export const callsTooLong = (): Refusal => new Refusal("upstream_failed", "The tool calls are too long to hold.");
