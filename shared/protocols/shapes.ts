import { appendChild } from "../base/json/edit.ts";
import type { JsonNode } from "../base/json/node.ts";
import { all, list, object, type Shape, structural, type Visitor } from "../base/json/shape.ts";
import type { Edit } from "../base/text.ts";
import { cutsIn } from "../read/cuts.ts";
import { WITHHELD_NOTE } from "../read/media.ts";
import type { Reader, RequestShape } from "../read/reader.ts";
import type { Origin } from "../read/types.ts";
import type { Asked } from "../reply/context.ts";
import type { ServerEvent } from "../reply/event-stream.ts";

/** Makes the value a passage of its own. */
export const passage =
  (origin: Origin, shape: RequestShape): RequestShape =>
  (node, reader) =>
    reader.passage(node, origin, shape);

export const prose: RequestShape = (node, reader) => reader.prose(node);

export const definition: RequestShape = (node, reader) => reader.definition(node);

/** A local tool's result, to which the policy's rules for that tool's fields apply. */
export const toolResult: RequestShape = (node, reader) => reader.payload(node);

/** A part that cannot be read. It gives way to the text part that `note` makes, or is read as `allowed` says. */
export const media =
  (note: (text: string) => object, allowed: RequestShape): RequestShape =>
  (node, reader) => {
    if (reader.media.admits()) allowed(node, reader);
    else reader.replace(node, JSON.stringify(note(WITHHELD_NOTE)));
  };

/** Reads the parts of one message, whose texts a model takes for one. */
export function eachPart(
  parts: readonly JsonNode[],
  reader: Reader,
  read: (part: JsonNode, index: number) => void,
): void {
  const cuts = cutsIn(parts);
  for (const [index, part] of parts.entries()) {
    reader.cuts = cuts[index];
    read(part, index);
  }
  reader.cuts = undefined;
}

/** A list of such parts. */
export const partsOf =
  (part: RequestShape, otherwise: RequestShape): RequestShape =>
  (node, reader) =>
    node.kind === "array" ? eachPart(node.children, reader, (child) => part(child, reader)) : otherwise(node, reader);

export const itemsOf = (node: JsonNode | undefined): readonly JsonNode[] =>
  node?.kind === "array" ? node.children : [];

/** Clients move these from turn to turn, so they must add no text to a passage. */
const cacheMarker = object<Reader>(all(structural, "type ttl scope mode"));

export const CACHE_MARKERS = { cache_control: cacheMarker, prompt_cache_breakpoint: cacheMarker };

/** What any part or block may carry beside its content. */
export const MARKERS = { type: structural, ...CACHE_MARKERS };

/** The same shape for one value or a list of them. */
export const oneOrMany = <V extends Visitor>(shape: Shape<V>): Shape<V> => list(shape, shape);

export const asksForStream = (body: JsonNode): boolean => body.get("stream")?.raw === "true";

/** For a protocol that stores a reply unless it is told not to. */
export const storageAsked = (body: JsonNode): Asked => ({
  stored: body.get("store")?.raw !== "false",
  background: body.get("background")?.raw === "true",
});

/** Adds a user's message to the end of `messages`. */
export function withUserMessage(body: JsonNode, content: string): Edit[] {
  const messages = body.get("messages");
  return messages?.kind === "array" ? [appendChild(messages, JSON.stringify({ role: "user", content }))] : [];
}

/** An event that is named after its `type`. */
export const typedEvent = (payload: { type: string; [key: string]: unknown }): ServerEvent => ({
  event: payload.type,
  data: JSON.stringify(payload),
});
