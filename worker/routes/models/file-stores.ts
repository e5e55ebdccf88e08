import type { JsonNode } from "../../../shared/base/json/node.ts";
import { embeddedJson } from "../../../shared/base/json/parse.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { storeRouteOf, storesNamedIn } from "../../../shared/protocols/files/stores.ts";
import type { Operation } from "../../../shared/protocols/protocol.ts";
import { Rows } from "../../objects/stash/rows-client.ts";
import { type CallContext, later, refuseByPolicy } from "../../pipeline/context.ts";
import type { Route } from "../../pipeline/route.ts";
import type { Delivery } from "../../pipeline/serve.ts";
import { type FileLimits, keepForAYear } from "../../pipeline/sources.ts";
import type { Outgoing } from "../../pipeline/upstream.ts";
import { objectionTo } from "./file-evidence.ts";
import { filesNamedIn } from "./uploaded-files.ts";

// A search may find any file of a store, so a store has the limits of all of them. Its stash has a row for each file with evidence.

/** Each is a call to an object. Providers search a handful at once. */
const MAX_STORES = 100;
const NO_LIMITS = "{}";

const stashOf = (route: Route, store: string): string => `store ${route.name} ${store}`;
const rowsOf = ({ env, tenant }: CallContext, route: Route, store: string): Rows =>
  new Rows(env, tenant, stashOf(route, store));

export async function noteInStore(
  call: CallContext,
  route: Route,
  store: string,
  files: readonly [id: string, limits: FileLimits][],
): Promise<void> {
  const rows = files.flatMap(([id, { onlyFor, subjects, expiresAt }]): [string, string][] => {
    const json = JSON.stringify({ onlyFor, subjects, expiresAt });
    return json === NO_LIMITS ? [] : [[id, json]];
  });
  if (rows.length === 0) return;
  await keepForAYear(call, stashOf(route, store));
  await rowsOf(call, route, store).put(rows);
}

async function admitStore(call: CallContext, route: Route, store: string): Promise<void> {
  const files = (await rowsOf(call, route, store).all()).map((json): FileLimits => JSON.parse(json));
  if (files.length === 0) return;
  later(call, keepForAYear(call, stashOf(route, store)));
  const objection = await objectionTo(call, files);
  if (!objection) return;
  const message = `A store that the call searches has a file that holds evidence ${objection}. Remove that file from the store through Weir, or search a store without it.`;
  refuseByPolicy(call, new Refusal("evidence_discordance", message));
}

/** Refuses a call that could find evidence in a store which it may not have. */
export async function admitStores(
  call: CallContext,
  route: Route,
  operation: Operation,
  body: JsonNode | undefined,
): Promise<void> {
  const isUnknown = operation.name === "other";
  if (!isUnknown && !(body && operation.readsMore?.(body))) return;
  const ofRoute = isUnknown ? storeRouteOf(call.request.method, route.target) : undefined;
  const stores = new Set([...(ofRoute?.does === "read" ? [ofRoute.store] : []), ...(body ? storesNamedIn(body) : [])]);
  if (stores.size > MAX_STORES) throw new Refusal("too_large", `A call searches at most ${MAX_STORES} stores.`);
  await Promise.all([...stores].map((store) => admitStore(call, route, store)));
}

/** On a route that changes which files a store has, notes that before the caller hears of it. */
export function notingStore(
  call: CallContext,
  route: Route,
  { body }: Outgoing,
  relay: Delivery["relay"],
): Delivery["relay"] {
  const change = storeRouteOf(call.request.method, route.target);
  if (!change || change.does === "read") return relay;
  const noteFiles = async (store: string): Promise<void> =>
    noteInStore(call, route, store, typeof body === "string" ? await filesNamedIn(call, route, body) : []);

  return async (upstream) => {
    // A provider that gave no answer may have taken the files all the same.
    const [answer] = await Promise.allSettled([upstream.response]);
    const status = answer.status === "fulfilled" ? answer.value.status : 500;
    if (change.does === "add" && (status < 400 || status >= 500)) await noteFiles(change.store);
    // A file that has been deleted is in no store.
    if (change.does === "remove" && (status < 300 || status === 404))
      await rowsOf(call, route, change.store).remove(change.file);
    const response = await relay(upstream);
    if (change.does !== "create" || !response.ok) return response;
    const text = await response.text();
    const created = embeddedJson(text)?.get("id")?.string;
    if (created) await noteFiles(created);
    return new Response(text, response);
  };
}
