import { Buffer } from "node:buffer";
import type { JsonNode } from "../../base/json/node.ts";
import { list, object, opaque } from "../../base/json/shape.ts";
import type { Reply, ReplyShape } from "../../reply/reply.ts";
import { restoreQuote } from "../quotes.ts";
import { itemsOf } from "../shapes.ts";
import { isCitable } from "./content.ts";

/** The request's documents as the client wrote them, by their number. Empty for one that cannot be cited by offset. */
export function citableDocuments(body: JsonNode): string[] {
  const textOf = (document: JsonNode): string => {
    if (!isCitable(document)) return "";
    const source = document.get("source");
    const bytes = document.get("format")?.string === "txt" ? source?.get("bytes")?.string : undefined;
    return source?.get("text")?.string ?? Buffer.from(bytes ?? "", "base64").toString();
  };
  const documentsIn = (holder: JsonNode | undefined): JsonNode[] =>
    itemsOf(holder?.get("content")).flatMap((block) => block.get("document") ?? documentsIn(block.get("toolResult")));
  return itemsOf(body.get("messages")).flatMap(documentsIn).map(textOf);
}

const plainCitation = object<Reply>({});
const aroundQuote = object<Reply>({ sourceContent: list(object({ text: opaque })), location: opaque });

export const citation: ReplyShape = (node, reply) => {
  const range = node.get("location")?.get("documentChar");
  const quotes = itemsOf(node.get("sourceContent"));
  const [index, start, end] = ["documentIndex", "start", "end"].map((key) => range?.get(key));
  const isRestored = quotes.length === 1 && restoreQuote(reply, { index, quote: quotes[0].get("text"), start, end });
  (isRestored ? aroundQuote : plainCitation)(node, reply);
};
