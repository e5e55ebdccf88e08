import { MAX_KEPT_CHARS } from "../../../shared/protocols/signed.ts";
import type { Asked, ReplyOptions } from "../../../shared/reply/context.ts";
import { putInStash, readStash, toStash } from "../../objects/stash/client.ts";
import { type CallContext, later } from "../../pipeline/context.ts";
import { stashWithOwner } from "../../pipeline/owned-stash.ts";
import { refsOfMarkers } from "./earlier-mentions.ts";

/** What a reply has to know of the part of its request that lies in a cache. */
export interface CachedRequest {
  toolSchemas: [tool: string, schema: string][];
  markerRefs: string[];
}

const stashName = (id: string): string => `request ${id}`;

export async function keepCachedRequest(call: CallContext, id: string, options: ReplyOptions): Promise<void> {
  const { asked, mentions, values } = options;
  const toolSchemas = [...(asked?.toolSchemas ?? [])];
  const markerRefs = mentions ? refsOfMarkers(call, mentions) : [];
  const json = JSON.stringify({ toolSchemas, markerRefs } satisfies CachedRequest);
  if (toolSchemas.length + markerRefs.length === 0 || json.length > MAX_KEPT_CHARS) return;
  const stashed = toStash(call.tenant, stashName(id), json);
  // Using the cache keeps its session open only if that has values. One without would expire, and erase this.
  await (values?.size ? stashWithOwner(call, stashed) : putInStash(call.env, stashed));
}

/** Each use keeps it for longer. */
export async function cachedRequest(call: CallContext, id: string): Promise<CachedRequest | undefined> {
  const { env, tenant } = call;
  const json = await readStash(env, tenant, stashName(id));
  if (json === undefined) return undefined;
  later(call, putInStash(env, toStash(tenant, stashName(id), json)));
  return JSON.parse(json);
}

export const withCachedTools = (asked: Asked | undefined, cached: CachedRequest | undefined): Asked | undefined =>
  asked && cached ? { ...asked, toolSchemas: new Map([...cached.toolSchemas, ...(asked.toolSchemas ?? [])]) } : asked;
