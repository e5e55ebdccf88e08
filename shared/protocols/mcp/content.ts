import { Buffer } from "node:buffer";
import type { JsonNode } from "../../base/json/node.ts";
import { all, list, object, structural, variants } from "../../base/json/shape.ts";
import { noteOf } from "../../documents/causes.ts";
import { CUT_NOTE } from "../../read/cap-length.ts";
import { reencoding } from "../../read/codecs.ts";
import { readFileText } from "../../read/inline-file.ts";
import { WITHHELD_NOTE } from "../../read/media.ts";
import type { Reader, RequestShape } from "../../read/reader.ts";
import { attachment } from "../attachment.ts";
import { definition, prose, toolResult } from "../shapes.ts";

const OWN_META = "io.modelcontextprotocol/";

/** What a client or server says of itself names a product, and the ids of a call are its own. */
export const meta: RequestShape = object<Reader>({
  ...all(structural, `progressToken traceparent ${OWN_META}protocolVersion ${OWN_META}subscriptionId`),
  ...all(definition, `${OWN_META}clientInfo ${OWN_META}serverInfo ${OWN_META}clientCapabilities`),
  [`${OWN_META}related-task`]: object(all(structural, "taskId")),
});

const COMMON = { ...all<Reader>(structural, "type mimeType"), annotations: definition, _meta: meta };

const textBlock = (text: string): object => ({ type: "text", text });
const textMember = (text: string): string => `"text":${JSON.stringify(text)}`;
const base64String = reencoding((text) => `"${Buffer.from(text).toString("base64")}"`);

const resourceMembers = object<Reader>({ ...COMMON, text: toolResult, blob: structural });

/** Returns whether the blob became text. A text file stays in it. A document gives way to its text, and what cannot be read to a note. */
function readBlob(blob: JsonNode, type: JsonNode | undefined, reader: Reader): boolean {
  const file = reader.media.open(blob.string as string, { type: type?.string ?? "text/plain" }, "show");
  const member = { start: blob.keyStart, end: blob.end };
  if (file.kind === "unreadable") {
    if (reader.media.admits(file.cause)) return false;
    reader.edit({ ...member, text: textMember(noteOf(file.cause)) });
  } else if (file.kind === "text" && !file.transcoded) {
    reader.payloadText(blob, base64String, file.text);
    return false;
  } else {
    reader.nest(member, reencoding(textMember), file.text, () =>
      reader.payloadWith(file.text, (scope) => readFileText(reader, file, scope)),
    );
  }
  return true;
}

const resource: RequestShape = (node, reader) => {
  resourceMembers(node, reader);
  const type = node.get("mimeType");
  for (const blob of node.children.filter(({ key, kind }) => key === "blob" && kind === "string")) {
    const becameText = readBlob(blob, type, reader);
    if (becameText && type?.kind === "string" && blob === node.get("blob")) reader.replace(type, '"text/plain"');
  }
};

const binary = attachment({
  file: (block) => ({ data: block.get("data"), type: block.get("mimeType")?.string ?? "image/*" }),
  asText: textBlock,
  around: object({ ...COMMON, data: structural }),
});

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
