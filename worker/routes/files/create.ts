import { Buffer } from "node:buffer";
import { parseJson } from "../../../shared/base/json/parse.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { allowsMedia } from "../../../shared/policy/media.ts";
import type { InlineList } from "../../../shared/protocols/files/api.ts";
import { requireNoRequests } from "../../../shared/protocols/files/shapes.ts";
import { ListSplitter } from "../../../shared/read/splitters.ts";
import { refuseByPolicy } from "../../pipeline/context.ts";
import { sourceOf } from "../../pipeline/sources.ts";
import { requestBody, requireText, withBody } from "../../platform/body.ts";
import { relayDescribed } from "./described.ts";
import { rewriteRequests } from "./requests.ts";
import { headOf, JSON_TYPE, sendPieces, sendWhole } from "./send.ts";
import { type Chunks, requestChunks } from "./streams.ts";
import type { Transfer } from "./transfer.ts";

/** A file that Weir has not read as a batch is media to it. */
async function useInput(transfer: Transfer, input: string): Promise<void> {
  const { call, place } = transfer;
  transfer.link = { from: input };
  const kind = (await sourceOf(call, place.route, input))?.kind;
  if (kind === "batch") return;
  if (!allowsMedia(call.tenant.policy.settings, place.route.name)) {
    const remedy =
      kind === "file"
        ? "Save it as JSON Lines in UTF-8, with a request on each line, and upload it again."
        : 'Upload it through Weir, or set "media": "allow" on the upstream.';
    refuseByPolicy(call, new Refusal("unsupported_media", `Weir has not read this batch's file. ${remedy}`));
  }
  call.recorder.count("unscanned");
}

/** Decides a body, or what stands on one side of its list of requests. `before` and `after` make that whole JSON. */
async function rewriteAround(transfer: Transfer, bytes: Uint8Array, before = "", after = ""): Promise<Uint8Array> {
  const { api } = transfer.place;
  const root = parseJson(before + requireText(bytes) + after);
  if (api.inline) requireNoRequests(root, api.inline.path);
  const input = api.inputOf(root);
  if (input !== undefined) await useInput(transfer, input);
  const text = await transfer.clearJson(root, api.request);
  return Buffer.from(text.slice(before.length, text.length - after.length));
}

/** Creates a batch from a file, or lists, describes, cancels or deletes files and batches. */
export async function callFileApi(transfer: Transfer): Promise<Response> {
  const { tenant, request } = transfer.call;
  const upstream = await withBody(requestBody(tenant.id, request), async (bytes) => {
    if (bytes.length === 0) return sendWhole(transfer, headOf(transfer));
    return sendWhole(transfer, { ...headOf(transfer, JSON_TYPE), body: await rewriteAround(transfer, bytes) });
  });
  return relayDescribed(transfer, upstream);
}

async function* rewriteInline(transfer: Transfer, { path, opening }: InlineList): Chunks {
  const splitter = new ListSplitter(path);
  const rewriteHead = (): Promise<Uint8Array> =>
    rewriteAround(transfer, splitter.head as Uint8Array, "", `]${"}".repeat(path.length)}`);
  let hasBegun = false;
  for await (const texts of rewriteRequests(transfer, requestChunks(transfer.call), splitter)) {
    yield Buffer.concat([hasBegun ? Buffer.from(",") : await rewriteHead(), Buffer.from(texts.join(","))]);
    hasBegun = true;
  }
  if (splitter.head && !hasBegun) yield await rewriteHead();
  yield await rewriteAround(transfer, splitter.tail as Uint8Array, splitter.head ? opening : "");
}

/** Creates a batch whose body may list its requests. */
export async function createInline(transfer: Transfer): Promise<Response> {
  const pieces = rewriteInline(transfer, transfer.place.api.inline as InlineList);
  return relayDescribed(transfer, await sendPieces(transfer, headOf(transfer, JSON_TYPE), pieces));
}
