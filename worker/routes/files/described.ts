import type { JsonNode } from "../../../shared/base/json/node.ts";
import { embeddedJson } from "../../../shared/base/json/parse.ts";
import { describedIn, describedReply, inlineResultsIn } from "../../../shared/protocols/files/shapes.ts";
import { storeRouteOf } from "../../../shared/protocols/files/stores.ts";
import { Reply } from "../../../shared/reply/reply.ts";
import { gatewayBase } from "../../pipeline/addresses.ts";
import { type ReplyBody, respond } from "../../pipeline/finish.ts";
import { replyHeaders } from "../../pipeline/reply-headers.ts";
import { putLink, sourceOf } from "../../pipeline/sources.ts";
import type { UpstreamCall } from "../../pipeline/upstream.ts";
import { textOf } from "../../platform/body.ts";
import { noteInStore } from "../models/file-stores.ts";
import { writePending } from "../models/pending-writes.ts";
import { noteLastReply, replyContextOf, rewriteWhole } from "../models/reply.ts";
import { keepLabels, restoredLabels } from "./labels.ts";
import { BatchResults } from "./results.ts";
import { headOf, sendWhole } from "./send.ts";
import type { Transfer } from "./transfer.ts";

/** Says whether results had their values back. */
export const BATCH_HEADER = "x-weir-batch";

/** Made from the id, since the provider's own address may not be under the one that the policy names. */
function addressOf({ call, place }: Transfer, described: JsonNode, key: string): string {
  const base = gatewayBase(call.request, place.route);
  if (key === "results_url") {
    return `${base}${place.prefix}/messages/batches/${encodeURIComponent(described.get("id")?.string ?? "")}/results`;
  }
  return `${base}${place.prefix.replace("/upload", "")}/${described.get("name")?.string}:download?alt=media`;
}

/** Notes where what was just created, and each file of results, came from. */
async function putLinks({ call, place: { api, route }, link }: Transfer, root: JsonNode): Promise<void> {
  const into = storeRouteOf(call.request.method, route.target);
  const created = link && api.nameOf(root);
  await Promise.all([
    into?.does === "add" && link && "kind" in link && noteInStore(call, route, into.store, [[call.requestId, link]]),
    created && putLink(call, route, created, link),
    ...describedIn(root).flatMap((batch) =>
      api.outputsOf(batch).map(([output, from]) => putLink(call, route, output, { from })),
    ),
  ]);
}

/** Asks the provider which batch a file of results is from, if no description of that batch has come through. */
export async function findBatchOfResults(transfer: Transfer): Promise<void> {
  const { call, place, target } = transfer;
  const { api, route, prefix, resource } = place;
  if (!api.latestBatches || (await sourceOf(call, route, resource))) return;
  // Azure wants its `api-version` on every route.
  const query = target.replace(/^[^?]*\??/, (path) => (path.endsWith("?") ? "&" : ""));
  const upstream = await sendWhole(transfer, { ...headOf(transfer), target: prefix + api.latestBatches + query });
  const outputs = await upstream.withBody((bytes) => {
    const list = embeddedJson(textOf(bytes) ?? "");
    return list ? describedIn(list).flatMap((batch) => api.outputsOf(batch)) : [];
  });
  const [, from] = outputs.find(([output]) => output === resource) ?? [];
  if (from) await putLink(call, route, resource, { from });
}

async function rewriteInlineResults(
  transfer: Transfer,
  root: JsonNode,
  headers: Headers,
): Promise<Map<number, string>> {
  const rewritten = new Map<number, string>();
  for (const batch of describedIn(root)) {
    let last: { lines: readonly JsonNode[]; texts: string[] } | undefined;
    for (const lines of inlineResultsIn(batch).filter(({ length }) => length > 0)) {
      if (!last || lines.some(({ raw }, index) => raw !== last?.lines[index]?.raw)) {
        const results = await BatchResults.open(transfer, transfer.place.api.nameOf(batch) ?? "");
        if (!results.isKnown) headers.set(BATCH_HEADER, "unknown");
        last = { lines, texts: await results.rewrite(lines) };
      }
      for (const [index, { start }] of lines.entries()) rewritten.set(start, last.texts[index]);
    }
  }
  return rewritten;
}

/** Answers with what `rewrite` makes of a reply that came whole. Where it gives nothing, the reply is treated like any other. */
export async function respondWhole(
  transfer: Transfer,
  response: Response,
  bytes: Uint8Array,
  rewrite?: (reply: Reply, headers: Headers) => Promise<string | undefined>,
): Promise<Response> {
  const { turn } = transfer;
  const context = replyContextOf(turn);
  const headers = replyHeaders(response.headers, context.rules.detector);
  const body: ReplyBody =
    (await rewrite?.(new Reply(context), headers)) ?? rewriteWhole(response, bytes, turn.operation, context);
  if (context.unusable) throw context.unusable;
  await writePending(turn, context.pendingWrites);
  noteLastReply(turn, context);
  return respond(transfer.call, body, response.status, headers);
}

/** Relays a reply that describes files or batches. `wrap` may put it into another. */
export async function relayDescribed(
  transfer: Transfer,
  upstream: UpstreamCall,
  wrap = (json: string): string => json,
): Promise<Response> {
  const response = await upstream.response;
  if (!response.ok) await transfer.rows?.erase();
  return upstream.withBody((bytes) =>
    respondWhole(transfer, response, bytes, async (reply, headers) => {
      const root = response.ok ? embeddedJson(textOf(bytes) ?? "") : undefined;
      if (!root) return undefined;
      await putLinks(transfer, root);
      const results = await rewriteInlineResults(transfer, root, headers);
      const rewritten = new Map([...results, ...(transfer.link ? [] : await restoredLabels(transfer, root))]);
      const text = reply.rewrite(root, describedReply(addressOf.bind(null, transfer), rewritten));
      if (transfer.link) await keepLabels(transfer, root, text);
      return wrap(text);
    }),
  );
}
