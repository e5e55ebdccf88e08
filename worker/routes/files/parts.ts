import { Buffer } from "node:buffer";
import { createHash, randomBytes } from "node:crypto";
import * as z from "zod";
import { Refusal } from "../../../shared/base/refusal.ts";
import { type PartHead, plainType } from "../../../shared/read/multipart.ts";
import { respondItself } from "../../pipeline/finish.ts";
import { relayDescribed } from "./described.ts";
import { sendForm } from "./form.ts";
import {
  MAX_UPLOAD_BYTES,
  noSuchUpload,
  openSpool,
  type Spool,
  startSpool,
  UPLOAD_SECONDS,
  uploadTooLarge,
} from "./spool.ts";
import { type Chunks, joined, requestJson, requestParts } from "./streams.ts";
import type { Transfer } from "./transfer.ts";

// OpenAI's upload in parts. Weir answers for it until it is complete, and then sends the provider one file.

const startSchema = z.object({
  bytes: z.int().min(0),
  filename: z.string().max(1000),
  mime_type: z.string().max(200),
  purpose: z.string().max(200),
  expires_after: z.object({ anchor: z.string().max(200), seconds: z.int() }).optional(),
});
const completeSchema = z.object({ part_ids: z.array(z.string()).max(10_000), md5: z.string().optional() });

type Upload = z.infer<typeof startSchema> & { id: string; created_at: number };

const newId = (kind: string): string =>
  `${kind}_weir${randomBytes(8)
    .toString("hex")
    .replace(/\d/g, (digit) => "ghijklmnop"[+digit])}`;
const nowInSeconds = (): number => Math.floor(Date.now() / 1000);

function describe({ id, bytes, created_at, filename, purpose }: Upload, status: string): string {
  const expires_at = created_at + UPLOAD_SECONDS;
  return JSON.stringify({ id, object: "upload", bytes, created_at, expires_at, filename, purpose, status });
}

async function open({ call, place }: Transfer): Promise<[Spool, Upload]> {
  const opened = await openSpool<Upload>(call, `${place.route.name} ${place.resource}`);
  if (!opened) throw noSuchUpload();
  return opened;
}

export async function startParts({ call, place }: Transfer): Promise<Response> {
  const upload = { ...(await requestJson(call, startSchema)), id: newId("upload"), created_at: nowInSeconds() };
  if (upload.bytes > MAX_UPLOAD_BYTES) throw uploadTooLarge();
  await startSpool(call, `${place.route.name} uploads/${upload.id}`, upload);
  return respondItself(call, describe(upload, "pending"));
}

export async function addPart(transfer: Transfer): Promise<Response> {
  const [spool, upload] = await open(transfer);
  const id = newId("part");
  let count = 0;
  for await (const [{ name }, content] of requestParts(transfer.call)) {
    if (name !== "data" || ++count > 1) throw new Refusal("invalid_request", 'A part has one field, named "data".');
    await spool.put(id, content);
  }
  const part = { id, object: "upload.part", created_at: nowInSeconds(), upload_id: upload.id };
  return respondItself(transfer.call, JSON.stringify(part));
}

/** It fails before its end if the parts are not what the caller announced, so the provider gets no file. */
async function* contentOf(spool: Spool, upload: Upload, { part_ids, md5 }: z.infer<typeof completeSchema>): Chunks {
  const hash = createHash("md5");
  let bytes = 0;
  for (const id of part_ids) {
    for await (const chunk of bytes > upload.bytes ? [] : spool.read(id)) {
      hash.update(chunk);
      bytes += chunk.length;
      yield chunk;
    }
  }
  if (bytes !== upload.bytes || (md5 !== undefined && md5.toLowerCase() !== hash.digest("hex"))) {
    throw new Refusal("invalid_request", "The parts do not have the length or the md5 that was given for the upload.");
  }
}

export async function completeParts(transfer: Transfer): Promise<Response> {
  const [spool, upload] = await open(transfer);
  const content = contentOf(spool, upload, await requestJson(transfer.call, completeSchema));
  const expiry = Object.entries(upload.expires_after ?? {}).map(([key, value]) => [
    `expires_after[${key}]`,
    `${value}`,
  ]);
  const parts: [PartHead, Chunks][] = [["purpose", upload.purpose], ...expiry].map(([name, value]) => [
    { name },
    joined([Buffer.from(value)]),
  ]);
  parts.push([{ name: "file", filename: upload.filename, type: plainType(upload.mime_type) }, content]);
  const target = transfer.target.replace(/^[^?]*/, `${transfer.place.prefix}/files`);
  const upstream = await sendForm(transfer, parts, target);
  if ((await upstream.response).ok) await spool.erase();
  return relayDescribed(transfer, upstream, (file) => `${describe(upload, "completed").slice(0, -1)},"file":${file}}`);
}

export async function cancelParts(transfer: Transfer): Promise<Response> {
  const [spool, upload] = await open(transfer);
  await spool.erase();
  return respondItself(transfer.call, describe(upload, "cancelled"));
}
