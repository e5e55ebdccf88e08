import { createHash } from "node:crypto";
import type { JsonNode } from "../../base/json/node.ts";
import { all, list, type Members, object, structural } from "../../base/json/shape.ts";
import type { Reader, RequestShape } from "../../read/reader.ts";
import { attachment, type InlineFile } from "../attachment.ts";
import { mendedBy } from "../constrained.ts";
import { prose, toolResult } from "../shapes.ts";

/** Clients move it from turn to turn, so it must add no text to a passage. */
export const cachePoint = object<Reader>(all(structural, "type ttl"));

export const TOOL_NAMES = all<Reader>(structural, "toolUseId name type status");

const asText = (text: string): object => ({ text });
const source = object<Reader>({ bytes: structural, s3Location: object(all(structural, "uri bucketOwner")) });
const file = object<Reader>({ format: structural, source });

const mediaOf = (block: JsonNode): JsonNode | undefined =>
  block.get("image") ?? block.get("video") ?? block.get("audio") ?? block.get("guardContent")?.get("image");

const media = attachment({
  file: (block) => ({ data: mediaOf(block)?.get("source")?.get("bytes"), type: `${mediaOf(block)?.key}/*` }),
  asText,
  around: object({ ...all(file, "image video audio"), guardContent: object({ image: file }) }),
});

/** Bedrock takes letters, digits, single spaces, hyphens and brackets in a document's name, and so no underscore. */
const documentName = mendedBy((json) => {
  const name = `${JSON.parse(json)}`;
  return JSON.stringify(name.replace(/[^A-Za-z\d ()[\]-]+/g, "-").replace(/ {2,}/g, " "));
}, prose);

const documentWith = (from: RequestShape): RequestShape =>
  object({ document: object({ format: structural, name: documentName, context: prose, source: from }) });

const TEXT_TYPES = new Map([
  ["txt", "text/plain"],
  ["md", "text/markdown"],
  ["csv", "text/csv"],
  ["html", "text/html"],
]);

function documentFile(block: JsonNode): InlineFile {
  const document = block.get("document");
  return {
    data: document?.get("source")?.get("bytes"),
    type: TEXT_TYPES.get(document?.get("format")?.string ?? "") ?? "application/octet-stream",
    name: ["name", "context"].flatMap((key) => document?.get(key)?.string ?? []).join("\n"),
  };
}

export const isCitable = (document: JsonNode | undefined): boolean =>
  document?.get("citations")?.get("enabled")?.raw === "true";

/** One that may be cited stays a document. Its name heads its text, and a name of its own only has to be unlike the others. */
const attachedDocument: RequestShape = (block, reader) => {
  const asDocument = (text: string): object => {
    const name = `Document ${createHash("sha256").update(block.raw).digest("hex").slice(0, 8)}`;
    return { document: { format: "txt", name, source: { text }, citations: { enabled: true } } };
  };
  const form = { file: documentFile, around: documentWith(source) };
  attachment({ ...form, asText: isCitable(block.get("document")) ? asDocument : asText })(block, reader);
};

/** A block of a message, or of a tool's result. `text` reads what it says. */
function blockOf(text: RequestShape, more: Members<Reader>): RequestShape {
  const texts = list(object<Reader>({ text }));
  const textDocument = documentWith(object({ text, content: texts }));
  const other = object<Reader>({
    text,
    cachePoint,
    guardContent: object({ text: object({ text, qualifiers: list(structural) }) }),
    searchResult: object({ content: texts }),
    citationsContent: object({ content: texts, citations: list(object({ sourceContent: texts })) }),
    ...more,
  });
  return (node, reader) => {
    const from = node.get("document")?.get("source");
    if (mediaOf(node)) media(node, reader);
    else if (from?.get("bytes") ?? from?.get("s3Location")) attachedDocument(node, reader);
    else (from ? textDocument : other)(node, reader);
  };
}

const toolReference = object<Reader>({ tool: object(all(structural, "type name serverName")) });

export const block = blockOf(prose, {
  toolUse: object({ ...TOOL_NAMES, input: prose }),
  toolResult: object({ ...TOOL_NAMES, content: list(blockOf(toolResult, { json: toolResult })) }),
  reasoningContent: object({ reasoningText: object({ text: prose }) }),
  ...all(toolReference, "toolAddition toolRemoval"),
});
