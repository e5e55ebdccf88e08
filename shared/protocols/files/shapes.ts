import type { JsonNode } from "../../base/json/node.ts";
import { type Shape, structural, type Visitor } from "../../base/json/shape.ts";
import { Refusal } from "../../base/refusal.ts";
import type { ReplyShape } from "../../reply/reply.ts";
import { itemsOf } from "../shapes.ts";
import type { InlineList } from "./api.ts";

/** Gives some values a shape each, and `rest` to every member that does not lead to one of them. */
export function around<V extends Visitor>(spots: [JsonNode | undefined, Shape<V>][], rest: Shape<V>): Shape<V> {
  const walk: Shape<V> = (node, visitor) => {
    const inside = spots.filter(([spot]) => spot && spot.start >= node.start && spot.end <= node.end);
    const own = inside.find(([spot]) => spot?.start === node.start);
    if (own) own[1](node, visitor);
    else if (inside.length === 0) rest(node, visitor);
    else for (const member of node.children) walk(member, visitor);
  };
  return walk;
}

/** Requests anywhere but in the list that was split would be read as plain data, and their media would pass. */
export function requireNoRequests(node: JsonNode, path: InlineList["path"]): void {
  if (path.length > 0) {
    for (const member of node.children) if (path[0].test(member.key ?? "")) requireNoRequests(member, path.slice(1));
  } else if (node.children.length > 0) {
    throw new Refusal(
      "invalid_request",
      "A batch must list its requests once, as an array under a plainly spelled key.",
    );
  }
}

/** Ids, cursors and hashes, in which a pattern for secrets must not match by chance. */
const NAMES = /^(?:(?:\w+_)?id|name|uri|sha256Hash|next_page|nextPageToken|responsesFile|fileName)$/;
const ADDRESSES = /^(?:results_url|downloadUri)$/;

/** The description of a file or batch, or a list of them. `rewritten` has inline results and restored labels, by where they start. */
export function describedReply(
  addressOf: (described: JsonNode, key: string) => string,
  rewritten: ReadonlyMap<number, string>,
): ReplyShape {
  const walk: ReplyShape = (node, reply) => {
    const json = rewritten.get(node.start);
    if (json !== undefined) return reply.replace(node, json);
    if (node.children.length === 0) return reply.data(node);
    for (const member of node.children) {
      const { key = "" } = member;
      if (ADDRESSES.test(key) && member.string) reply.replace(member, JSON.stringify(addressOf(node, key)));
      else (NAMES.test(key) ? structural : walk)(member, reply);
    }
  };
  return walk;
}

/** The batches or files that a reply describes. */
export function describedIn(root: JsonNode): readonly JsonNode[] {
  const list = root.get("data") ?? root.get("operations") ?? root.get("files");
  return list ? itemsOf(list) : [root];
}

/** The id of a file or batch, and the strings that its owner labelled it with: its name and metadata. */
export function labelsIn(described: JsonNode): { id: string | undefined; labels: JsonNode[] } {
  const object = described.get("file") ?? described;
  const id = object.get("id") ?? object.get("name");
  const own = [object.get("filename"), object.get("displayName"), ...(object.get("metadata")?.children ?? [])];
  return { id: id?.string, labels: own.filter((node): node is JsonNode => node?.kind === "string") };
}

/** Gemini gives the results of a small batch in its description, twice. */
export const inlineResultsIn = (batch: JsonNode): (readonly JsonNode[])[] =>
  [batch.get("metadata")?.get("output"), batch.get("response")].flatMap((output) =>
    ["inlinedResponses", "inlinedEmbedContentResponses"].map((key) =>
      itemsOf(output?.get(key)?.get("inlinedResponses")),
    ),
  );
