import { randomUUID } from "node:crypto";
import * as z from "zod";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { HeaderList } from "../../../shared/read/headers.ts";
import { plainType } from "../../../shared/read/multipart.ts";
import { gatewayBase } from "../../pipeline/addresses.ts";
import { respond } from "../../pipeline/finish.ts";
import type { UpstreamCall } from "../../pipeline/upstream.ts";
import { relayDescribed } from "./described.ts";
import { rewriteFile, type UploadedFile } from "./file.ts";
import { headOf, hold, JSON_TYPE, sendStream, sendWhole } from "./send.ts";
import { MAX_UPLOAD_BYTES, noSuchUpload, openSpool, type Spool, startSpool, uploadTooLarge } from "./spool.ts";
import { type Chunks, requestChunks, requestJson } from "./streams.ts";
import { hasTicket, openTicket, ticketQuery } from "./ticket.ts";
import type { Transfer } from "./transfer.ts";

// Gemini's resumable upload. Weir answers for it until the last piece, and then makes one of its own.

/** It travels in the upload's address. */
const MAX_METADATA_BYTES = 4000;
/** Weir states these anew, for the file that it sends. */
const RESTATED = /^(?:mime_?type|size_?bytes|display_?name)$/i;

const REWRITTEN = "rewritten";

const metadataSchema = z.record(z.string(), z.unknown());
type Metadata = z.infer<typeof metadataSchema>;

interface Upload extends Pick<UploadedFile, "name" | "type"> {
  id: string;
  metadata: Metadata;
}

const ofUpload = (values: Record<string, string | number | undefined>): HeaderList =>
  Object.entries(values).flatMap(([name, value]) =>
    value === undefined ? [] : [[`x-goog-upload-${name}`, `${value}`]],
  );

const answer = ({ call }: Transfer, values: Parameters<typeof ofUpload>[0]): Response =>
  respond(call, null, 200, new Headers(ofUpload(values)));

async function start(transfer: Transfer): Promise<Response> {
  const { env, request } = transfer.call;
  const header = (name: string): string | null => request.headers.get(`x-goog-upload-${name}`);
  if (header("command") !== "start") {
    throw new Refusal("invalid_request", "Weir takes only resumable uploads here, as Google's SDKs make them.");
  }
  if (Number(header("header-content-length")) > MAX_UPLOAD_BYTES) throw uploadTooLarge();
  const body = await requestJson(transfer.call, metadataSchema, MAX_METADATA_BYTES);
  const fields = metadataSchema.safeParse(body.file).data ?? body;
  const type = `${header("header-content-type") ?? fields.mimeType ?? fields.mime_type}`;
  const upload: Upload = {
    id: randomUUID(),
    name: `${fields.displayName ?? fields.display_name ?? header("file-name") ?? ""}`,
    // Google's guide to batches gives "jsonl" for a type.
    type: type === "jsonl" ? type : (plainType(type) ?? "application/octet-stream"),
    metadata: Object.fromEntries(Object.entries(fields).filter(([key]) => !RESTATED.test(key))),
  };
  const { route } = transfer.place;
  const url = gatewayBase(request, route) + route.target + ticketQuery(env, request, upload);
  return answer(transfer, { url, status: "active" });
}

/** Makes the upload at the provider, in one piece. It gives the last call that was made. */
async function sendUpload(
  transfer: Transfer,
  file: UploadedFile,
  metadata: Metadata,
  [body, length]: [Uint8Array | Chunks, number],
): Promise<UpstreamCall> {
  const { target, upstream } = transfer.place.route;
  const mimeType = file.type.split(";", 1)[0];
  const fields = { ...metadata, mimeType, displayName: file.name || undefined };
  const announced = { "header-content-type": mimeType, "header-content-length": length };
  const started = await sendWhole(transfer, {
    ...headOf(transfer, JSON_TYPE, ...ofUpload({ protocol: "resumable", command: "start", ...announced })),
    body: JSON.stringify(target.endsWith("/files") ? { file: fields } : fields),
  });
  const { ok, headers } = await started.response;
  if (!ok) return started;
  await started.withBody(() => undefined);
  const [base, address] = [upstream.url.replace(/\/+$/, ""), headers.get("x-goog-upload-url")];
  if (!address) throw started.failure("gave no address for the upload");
  // The content and the credential go to the policy's address, whichever host the provider names.
  const rest = address.startsWith(`${base}/`)
    ? address.slice(base.length)
    : transfer.target + address.replace(/^[^?]*/, "");
  const head = { ...headOf(transfer, ...ofUpload({ command: "upload, finalize", offset: 0 })), target: rest };
  return body instanceof Uint8Array ? sendWhole(transfer, { ...head, body }) : sendStream(transfer, head, body, length);
}

/** Where each stored piece starts, and where the last ends. */
async function offsetsIn(spool: Spool | undefined, until = Number.POSITIVE_INFINITY): Promise<number[]> {
  const offsets = [0];
  for (let offset = 0; offset < until; offsets.push(offset)) {
    const length = await spool?.lengthOf(`${offset}`);
    if (!length) break;
    offset += length;
  }
  return offsets;
}

async function finalize(
  transfer: Transfer,
  upload: Upload,
  spool: Spool | undefined,
  offset: number,
): Promise<Response> {
  const offsets = await offsetsIn(spool, offset);
  if (offsets.pop() !== offset) throw noSuchUpload();
  async function* content(): Chunks {
    for (const stored of offsets) yield* (spool as Spool).read(`${stored}`);
    yield* requestChunks(transfer.call);
  }
  const metadata = await transfer.clearFields(upload.metadata);
  const file = await rewriteFile(transfer, { ...upload, content: content() });
  const held = await hold(transfer, file.content);
  let measured: [Uint8Array | Chunks, number];
  if (held instanceof Uint8Array) measured = [held, held.length];
  else {
    // The provider is told the length first, so a long batch has to wait somewhere until that is known.
    spool ??= await startSpool(transfer.call, upload.id);
    measured = [spool.read(REWRITTEN), await spool.put(REWRITTEN, held)];
  }
  const upstream = await sendUpload(transfer, file, metadata, measured);
  if ((await upstream.response).ok) await spool?.erase();
  return relayDescribed(transfer, upstream);
}

export async function uploadResumable(transfer: Transfer): Promise<Response> {
  const { call } = transfer;
  if (!hasTicket(call.request)) return start(transfer);
  const upload = openTicket<Upload>(call.env, call.request)?.upload;
  if (!upload) throw noSuchUpload();
  const command = call.request.headers.get("x-goog-upload-command") ?? "";
  const offset = Number(call.request.headers.get("x-goog-upload-offset") ?? 0);
  if (!(offset <= MAX_UPLOAD_BYTES)) throw uploadTooLarge();
  const [spool] = (await openSpool(call, upload.id)) ?? [];

  if (command.includes("finalize")) return finalize(transfer, upload, spool, offset);
  if (command === "query")
    return answer(transfer, { status: "active", "size-received": (await offsetsIn(spool)).pop() });
  if (command === "cancel") {
    await spool?.erase();
    return answer(transfer, { status: "cancelled" });
  }
  if (command !== "upload" || (!spool && offset > 0)) throw noSuchUpload();
  await (spool ?? (await startSpool(call, upload.id))).put(`${offset}`, requestChunks(call));
  return answer(transfer, { status: "active" });
}
