import type { JsonNode } from "../../base/json/node.ts";
import { plainPath } from "../routes.ts";

/** What a route does to one of OpenAI's vector stores, or of Gemini's stores for file search. */
export type StoreRoute =
  { does: "create" } | { does: "add" | "read"; store: string } | { does: "remove"; store: string; file: string };

const STORE_PATH = /\/(?:vector_stores|fileSearchStores)(?:\/([^/:]+)(.*))?$/;
const ADDS = /^POST (?:\/files|\/file_batches|:importFile|:uploadToFileSearchStore)$/;
const READS = /^POST (?:\/search|.*:query)$|^GET \/files\/[^/]+\/content$/;
const REMOVES = /^DELETE \/files\/([^/]+)$/;
const NAMES_STORES = /^(?:vector_store_ids|file_?search_?store_?names)$/i;

export function storeRouteOf(method: string, target: string): StoreRoute | undefined {
  const [path, store, rest] = STORE_PATH.exec(plainPath(target.split("?", 1)[0])) ?? [];
  if (!store) return path && method === "POST" ? { does: "create" } : undefined;
  const call = `${method} ${rest}`;
  const file = REMOVES.exec(call)?.[1];
  if (file) return { does: "remove", store, file };
  if (ADDS.test(call)) return { does: "add", store };
  return READS.test(call) ? { does: "read", store } : undefined;
}

/** The stores that a body has a model search. Gemini writes `fileSearchStores/` before an id. */
export function storesNamedIn(node: JsonNode, isInList = false): string[] {
  const names = isInList || NAMES_STORES.test(node.key ?? "");
  if (node.kind !== "string") return node.children.flatMap((child) => storesNamedIn(child, names));
  return names ? (node.string as string).split("/").slice(-1) : [];
}
