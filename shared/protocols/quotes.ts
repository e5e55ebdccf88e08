import type { JsonNode } from "../base/json/node.ts";
import { MEASURES } from "../reply/offsets.ts";
import type { Reply } from "../reply/reply.ts";
import { TEXT } from "../reply/use.ts";

/** A citation's members: the number of a document of the request, what it quotes, and where that lies. */
type Quoted = Record<"index" | "quote" | "start" | "end", JsonNode | undefined>;

function nearest(document: string, quote: string, near: number): number {
  const [before, after] = [document.lastIndexOf(quote, near), document.indexOf(quote, near)];
  return before >= 0 && (after < 0 || near - before < after - near) ? before : after;
}

/**
 * The provider counts in the masked document, so the restored quote is looked up in the client's own. Returns false,
 * having done nothing, for a citation that has no such offsets.
 */
export function restoreQuote(reply: Reply, { index, quote, start, end }: Quoted): boolean {
  const document = reply.context.options.asked?.documents?.[index?.number ?? -1];
  if (!document || !quote?.string || start?.number === undefined || end?.number === undefined) return false;
  const json = reply.filter(quote.raw, { ...TEXT, json: true }) || '""';
  const restored: string = JSON.parse(json);
  reply.replace(quote, json);
  const at = nearest(document, restored, start.number);
  if (at < 0) return true;
  const from = MEASURES.codePoints(document.slice(0, at));
  const growth = MEASURES.codePoints(restored) - MEASURES.codePoints(quote.string);
  reply.replace(start, `${from}`);
  reply.replace(end, `${from + end.number - start.number + growth}`);
  return true;
}
