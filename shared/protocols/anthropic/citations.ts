import type { JsonNode } from "../../base/json/node.ts";
import { all, object, opaque, structural } from "../../base/json/shape.ts";
import { MEASURES } from "../../reply/offsets.ts";
import type { Reply, ReplyShape } from "../../reply/reply.ts";
import { TEXT } from "../../reply/use.ts";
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

function nearest(document: string, quote: string, near: number): number {
  const [before, after] = [document.lastIndexOf(quote, near), document.indexOf(quote, near)];
  return before >= 0 && (after < 0 || near - before < after - near) ? before : after;
}

const NAMES = all<Reply>(structural, "type encrypted_index file_id");
const plainCitation = object<Reply>(NAMES);
const aroundQuote = object<Reply>({ ...NAMES, cited_text: opaque });

/** The provider counts in the masked document, so the restored quote is looked up in the client's own. */
export const citation: ReplyShape = (node, reply) => {
  const document = reply.context.options.asked?.documents?.[node.get("document_index")?.number ?? -1];
  const [quote, start, end] = ["cited_text", "start_char_index", "end_char_index"].map((key) => node.get(key));
  if (!document || !quote?.string || start?.number === undefined || !end) return plainCitation(node, reply);
  const json = reply.filter(quote.raw, { ...TEXT, json: true }) || '""';
  const restored: string = JSON.parse(json);
  reply.replace(quote, json);
  aroundQuote(node, reply);
  const at = nearest(document, restored, start.number);
  if (at < 0) return;
  const from = MEASURES.codePoints(document.slice(0, at));
  const growth = MEASURES.codePoints(restored) - MEASURES.codePoints(quote.string);
  reply.replace(start, `${from}`);
  reply.replace(end, `${from + (end.number ?? 0) - start.number + growth}`);
};
