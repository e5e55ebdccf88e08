import { Buffer } from "node:buffer";
import { Refusal } from "../../../shared/base/refusal.ts";
import { MultipartWriter, type PartHead } from "../../../shared/read/multipart.ts";
import type { UpstreamCall } from "../../pipeline/upstream.ts";
import { requireText } from "../../platform/body.ts";
import { relayDescribed } from "./described.ts";
import { rewriteFile } from "./file.ts";
import { headOf, sendPieces } from "./send.ts";
import { type Chunks, requestParts, withWhole } from "./streams.ts";
import type { Transfer } from "./transfer.ts";

const MAX_FIELDS = 20;

type Parts = AsyncIterable<[PartHead, Chunks]> | Iterable<[PartHead, Chunks]>;

async function* rewriteForm(transfer: Transfer, parts: Parts, writer: MultipartWriter): Chunks {
  let [files, fields] = [0, 0];
  for await (const [{ name = "", filename, type = "application/octet-stream" }, content] of parts) {
    if (filename === undefined ? ++fields > MAX_FIELDS : ++files > 1) {
      throw new Refusal("invalid_request", `An upload takes one file and up to ${MAX_FIELDS} fields.`);
    }
    const text = filename === undefined ? await withWhole(transfer.call.tenant.id, content, requireText) : "";
    const [[field, value]] = Object.entries(await transfer.clearFields({ [name]: text }));
    if (filename === undefined) yield Buffer.concat([writer.head({ name: field }), Buffer.from(value)]);
    else {
      const file = await rewriteFile(transfer, { name: filename, type, content });
      yield writer.head({ name: field, filename: file.name, type: file.type });
      yield* file.content;
    }
  }
  yield writer.end();
}

export function sendForm(transfer: Transfer, parts: Parts, target: string): Promise<UpstreamCall> {
  const writer = new MultipartWriter();
  const head = { ...headOf(transfer, ["content-type", writer.contentType]), target };
  return sendPieces(transfer, head, rewriteForm(transfer, parts, writer));
}

/** Uploads a file that comes in a multipart form. */
export const uploadForm = async (transfer: Transfer): Promise<Response> =>
  relayDescribed(transfer, await sendForm(transfer, requestParts(transfer.call), transfer.target));
