import { Buffer } from "node:buffer";
import { Refusal } from "../../../shared/base/refusal.ts";
import { textDocument } from "../../../shared/read/document.ts";
import { LineSplitter } from "../../../shared/read/splitters.ts";
import { readUpload } from "../../../shared/read/upload.ts";
import { refFor } from "../../objects/tenant/caller.ts";
import { refuseByPolicy, withNames } from "../../pipeline/context.ts";
import { newRows } from "../../pipeline/sources.ts";
import { limitsOfFile } from "../models/file-evidence.ts";
import { VALUES_ROW } from "../models/uploaded-files.ts";
import { rewriteRequests } from "./requests.ts";
import { type Chunks, joined, sniff, withWhole } from "./streams.ts";
import type { Transfer } from "./transfer.ts";

export interface UploadedFile {
  name: string;
  type: string;
  content: Chunks;
}

async function* rewriteLines(transfer: Transfer, content: Chunks): Chunks {
  for await (const texts of rewriteRequests(transfer, content, new LineSplitter())) {
    yield Buffer.from(`${texts.join("\n")}\n`);
  }
}

async function rewriteDocument(
  transfer: Transfer,
  { name, type }: UploadedFile,
  bytes: Uint8Array,
): Promise<UploadedFile> {
  const { call } = transfer;
  const upload = await readUpload(call.tenant.id, { bytes, name, type }, "user", transfer.reading.rulesFor());
  if ("withheld" in upload) {
    refuseByPolicy(call, new Refusal("unsupported_media", upload.message));
    call.recorder.count("unscanned");
    return { name, type, content: joined([bytes]) };
  }
  // A session hands over only the values that are new to this isolate, so a file that has to keep its own gets a new one.
  const session = transfer.hasImpliedSession
    ? refFor(call.tenant, "session", `\nfile ${call.requestId}`)
    : call.session;
  // The name comes second, so that what the file holds is known in it.
  const documents = [upload.document, textDocument(name, "user", {})];
  const { texts, edits, decided } = await transfer.clear(documents, withNames(call, { session }));
  const written = upload.write(edits[0], () => call.recorder.withheld("formulas"));
  const keepsValues = session === undefined || transfer.hasImpliedSession;
  const values = keepsValues && decided.kind === "passed" ? decided.replyValues : undefined;
  const stash = values?.texts.length ? `file ${call.requestId}` : undefined;
  if (stash) {
    transfer.rows = await newRows(call, stash);
    await transfer.rows.put([[VALUES_ROW, JSON.stringify(values)]]);
  }
  const limits = await limitsOfFile(call, decided.exposure);
  transfer.link = { kind: "file", stash, ...limits, unread: Boolean(call.recorder.record.unscanned) };
  return {
    name: texts[1] + (written.name ?? name).slice(name.length),
    type: written.type ?? type,
    content: joined([written.bytes]),
  };
}

/** A file as it may leave. Its first line says whether it is a batch, since a form may name its purpose only after it. */
export async function rewriteFile(transfer: Transfer, file: UploadedFile): Promise<UploadedFile> {
  const { call, place } = transfer;
  const [isBatch, content] = await sniff(call.tenant.id, file.content, place.api.requestIn);
  if (!isBatch) return withWhole(call.tenant.id, content, (bytes) => rewriteDocument(transfer, file, bytes));
  call.recorder.describe({ operation: "batch" });
  const [name] = (await transfer.clear([textDocument(file.name, "user", {})])).texts;
  return { name, type: file.type, content: rewriteLines(transfer, content) };
}
