import type { JsonNode } from "../../../shared/base/json/node.ts";
import { parseJson } from "../../../shared/base/json/parse.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { Outcome } from "../../../shared/features/audit/record.ts";
import { messageOf } from "../../../shared/protocols/protocol.ts";
import { LineSplitter } from "../../../shared/read/splitters.ts";
import { afterStart, type Send, streamResponse } from "../../pipeline/relay.ts";
import { replyHeaders } from "../../pipeline/reply-headers.ts";
import type { UpstreamCall } from "../../pipeline/upstream.ts";
import { requireText } from "../../platform/body.ts";
import { BATCH_HEADER, findBatchOfResults, respondWhole } from "./described.ts";
import { BatchResults } from "./results.ts";
import { headOf, sendWhole } from "./send.ts";
import { type Chunks, chunksOf, groupsOf, sniff, withWhole } from "./streams.ts";
import type { Transfer } from "./transfer.ts";

/** So much of the results is held back, so that most failures get their status. */
const HELD_CHARS = 250_000;

function parseResult(bytes: Uint8Array): JsonNode {
  try {
    return parseJson(requireText(bytes));
  } catch (error) {
    throw new Refusal("upstream_failed", "A line of the upstream's results is not JSON that Weir can read.").because(
      error,
    );
  }
}

/** Gemini redirects the path that its SDKs ask for to the same one under /download, which Weir asks for by itself. */
async function ask(transfer: Transfer): Promise<UpstreamCall> {
  const head = headOf(transfer);
  const upstream = await sendWhole(transfer, head);
  await Promise.allSettled([upstream.response]);
  const hasTwin = upstream.wasRedirected && /^\/v\d\w*\/files\/[^/]+:download/.test(head.target);
  return hasTwin ? sendWhole(transfer, { ...head, target: `/download${head.target}` }) : upstream;
}

async function relayResults(transfer: Transfer, upstream: UpstreamCall, chunks: Chunks): Promise<Response> {
  const { call, place } = transfer;
  call.recorder.describe({ operation: "batch_results" });
  const { status, headers: sent } = await upstream.response;
  await findBatchOfResults(transfer);
  const results = await BatchResults.open(transfer, place.resource);
  const headers = replyHeaders(sent, call.tenant.policy.detector);
  if (!results.isKnown) headers.set(BATCH_HEADER, "unknown");
  const produce = async (send: Send): Promise<Outcome> => {
    try {
      for await (const group of groupsOf(call.tenant.id, chunks, new LineSplitter())) {
        await send(`${(await results.rewrite(group.map(parseResult))).join("\n")}\n`);
        upstream.heard();
      }
      return "completed";
    } finally {
      upstream.cancel();
    }
  };
  // The runtime ends even an aborted stream cleanly, so the last line is one that no JSON parser takes.
  const wording = { keepAlive: "", fail: messageOf };
  return streamResponse(call, { status, headers }, await afterStart(HELD_CHARS, produce), wording);
}

/** The results of a batch stream. Any other file is checked whole. */
export async function download(transfer: Transfer): Promise<Response> {
  const { tenant } = transfer.call;
  const upstream = await ask(transfer);
  try {
    const message = await upstream.response;
    const arriving = chunksOf({
      message,
      broken: (cause) => upstream.failure().because(cause),
      onChunk: () => upstream.heard(),
    });
    const [areResults, chunks] = await sniff(
      tenant.id,
      arriving,
      (line) => message.ok && transfer.place.api.isResult(line),
    );
    if (areResults) return await relayResults(transfer, upstream, chunks);
    return await withWhole(tenant.id, chunks, (bytes) => {
      upstream.done();
      return respondWhole(transfer, message, bytes);
    });
  } catch (error) {
    upstream.cancel();
    throw error;
  }
}
