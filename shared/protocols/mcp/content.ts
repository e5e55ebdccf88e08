import { Buffer } from "node:buffer";
import type { JsonNode } from "../../base/json/node.ts";
import { all, list, object, structural, variants } from "../../base/json/shape.ts";
import { CUT_NOTE } from "../../read/cap-length.ts";
import { reencoding } from "../../read/codecs.ts";
import { isTextType, textOfBase64, WITHHELD_NOTE } from "../../read/media.ts";
import type { Reader, RequestShape } from "../../read/reader.ts";
import { definition, media, prose, toolResult } from "../shapes.ts";

const OWN_META = "io.modelcontextprotocol/";

/** What a client or server says of itself names a product, and the ids of a call are its own. */
export const meta: RequestShape = object<Reader>({
  ...all(structural, `progressToken traceparent ${OWN_META}protocolVersion ${OWN_META}subscriptionId`),
  ...all(definition, `${OWN_META}clientInfo ${OWN_META}serverInfo ${OWN_META}clientCapabilities`),
  [`${OWN_META}related-task`]: object(all(structural, "taskId")),
});

const COMMON = { ...all<Reader>(structural, "type mimeType"), annotations: definition, _meta: meta };

const textBlock = (text: string): object => ({ type: "text", text });
const base64String = reencoding((text) => `"${Buffer.from(text).toString("base64")}"`);

const resourceMembers = object<Reader>({ ...COMMON, text: toolResult, blob: structural });

/** A resource's text, or its blob, which is read if it holds text. */
const resource: RequestShape = (node, reader) => {
  resourceMembers(node, reader);
  const type = node.get("mimeType");
  for (const blob of node.children.filter(({ key, kind }) => key === "blob" && kind === "string")) {
    const text = isTextType(type?.string ?? "text/plain") ? textOfBase64(blob.string as string) : undefined;
    if (text !== undefined) reader.payloadText(blob, base64String, text);
    else if (!reader.admitsMedia()) {
      reader.edit({ start: blob.keyStart, end: blob.end, text: `"text":${JSON.stringify(WITHHELD_NOTE)}` });
      if (type?.kind === "string" && blob === node.get("blob")) reader.replace(type, '"text/plain"');
    }
  }
};

const binary = media(textBlock, object({ ...COMMON, data: structural }));

const block: RequestShape = variants<Reader>("type", {
  text: object({ ...COMMON, text: toolResult }),
  image: binary,
  audio: binary,
  resource: object({ ...COMMON, resource }),
  resource_link: object({ ...COMMON, name: prose }),
  tool_use: object({ ...COMMON, ...all(structural, "id name") }),
  tool_result: object({ ...COMMON, toolUseId: structural, content: (node, reader) => content(node, reader) }),
});

/** What an item adds to a result's length. Media is withheld or allowed whole. */
function lengthOf(item: JsonNode): number {
  const holder = item.get("resource") ?? item;
  return (
    holder.get("text")?.string?.length ??
    (holder.get("data") || holder.get("blob") ? WITHHELD_NOTE.length : item.raw.length)
  );
}

/** A list that ends, with `note`, once its items have used up the result's `maxLength`. */
const bounded =
  (item: RequestShape, note: object): RequestShape =>
  (node, reader) => {
    let length = 0;
    for (const child of node.children) {
      if (reader.isFull(length)) {
        reader.edit({ start: child.start, end: node.end - 1, text: JSON.stringify(note) });
        break;
      }
      item(child, reader);
      length += Math.max(CUT_NOTE.length, lengthOf(child));
    }
  };

const blocks = bounded(block, textBlock(CUT_NOTE));
const resources = bounded(resource, { uri: "weir:cut", text: CUT_NOTE });

export const content: RequestShape = (node, reader) => (node.kind === "array" ? blocks : block)(node, reader);

export const contents: RequestShape = (node, reader) => (node.kind === "array" ? resources : resource)(node, reader);

export const messages: RequestShape = list(object<Reader>({ role: structural, content, _meta: meta }));

/** A result is usually sent twice, as text and as data, and each copy may be as long as the policy says. */
export const otherCopy: RequestShape = (node, reader) => {
  reader.anotherCopy();
  reader.payload(node);
  reader.anotherCopy();
};

/** An object whose keys are names of the sender's choosing. */
export const byName =
  (shape: RequestShape): RequestShape =>
  (node, reader) => {
    if (node.kind !== "object") reader.data(node);
    else for (const member of node.children) reader.named(member, shape);
  };
