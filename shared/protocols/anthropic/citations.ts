import type { JsonNode } from "../../base/json/node.ts";
import { all, object, opaque, structural } from "../../base/json/shape.ts";
import type { Reply, ReplyShape } from "../../reply/reply.ts";
import { restoreQuote } from "../quotes.ts";
import { itemsOf } from "../shapes.ts";

/** The request's documents as the client wrote them, by their number. Empty for one that cannot be cited by offset. */
export function citableDocuments(body: JsonNode): string[] {
  const documents: string[] = [];
  const collect = (block: JsonNode): void => {
    itemsOf(block.get("content")).forEach(collect);
    if (block.get("type")?.string !== "document") return;
    const source = block.get("source");
    const citable = block.get("citations")?.get("enabled")?.raw === "true" && source?.get("type")?.string === "text";
    documents.push((citable && source?.get("data")?.string) || "");
  };
  itemsOf(body.get("messages")).forEach(collect);
  return documents;
}

const NAMES = all<Reply>(structural, "type encrypted_index file_id");
const plainCitation = object<Reply>(NAMES);
const aroundQuote = object<Reply>({ ...NAMES, cited_text: opaque });

export const citation: ReplyShape = (node, reply) => {
  const keys = ["document_index", "cited_text", "start_char_index", "end_char_index"];
  const [index, quote, start, end] = keys.map((key) => node.get(key));
  (restoreQuote(reply, { index, quote, start, end }) ? aroundQuote : plainCitation)(node, reply);
};
