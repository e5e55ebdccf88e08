import { Buffer } from "node:buffer";
import { bufferOf } from "../format.ts";
import { LIMITS, requireWithin } from "../limits.ts";
import type { Extraction } from "../types.ts";

/** Deflate packs a thousand to one at most, so a shorter stream cannot unpack to much. */
const SHORT_STREAM_BYTES = 8192;
const DICTIONARY_BYTES = 1024;
/** A stream may have several, which are undone in their order. */
const FILTER = /\/(?:FlateDecode|Fl|ASCII85Decode|A85|ASCIIHexDecode|AHx)\b/g;

const fromHex = (data: Buffer): Buffer => Buffer.from(data.toString("latin1").replace(/\s+/g, ""), "hex");

/** Five characters from `!` up are a number of four bytes, and `z` is zero. A short last group is left out. */
function fromAscii85(data: Buffer): Buffer {
  const zeros = data.reduce((count, byte) => count + Number(byte === 0x7a), 0);
  const size = 4 * (zeros + Math.floor((data.length - zeros) / 5));
  requireWithin("unpackedBytes", size);
  const bytes = Buffer.alloc(size);
  let [length, value, digits] = [0, 0, 0];
  for (const byte of data) {
    if (byte === 0x7a) length += 4;
    else if (byte >= 0x21 && byte <= 0x75) {
      value = value * 85 + byte - 0x21;
      if (++digits % 5 === 0) [length, value] = [bytes.writeUInt32BE(value >>> 0, length), 0];
    }
  }
  return bytes.subarray(0, length);
}

/**
 * Looks at a PDF's streams before PDF.js does, which unpacks each one whole and has no limit. A stream's dictionary is never
 * packed or encrypted, so pictures are found here too, without the cost of drawing a page.
 */
export async function surveyStreams(bytes: Uint8Array, spend: Extraction["spend"]): Promise<{ hasPictures: boolean }> {
  const { inflateSync, constants } = await import("node:zlib");
  const inflate = (data: Buffer): Buffer => {
    try {
      return inflateSync(data, { maxOutputLength: LIMITS.unpackedBytes, finishFlush: constants.Z_SYNC_FLUSH });
    } catch (error) {
      // Any other error means a stream that is packed in another way, or not at all.
      if (error instanceof RangeError) requireWithin("unpackedBytes", Number.POSITIVE_INFINITY);
      return Buffer.alloc(0);
    }
  };
  const file = bufferOf(bytes);
  let hasPictures = false;
  for (let from = 0, at = file.indexOf("stream"); at >= 0; at = file.indexOf("stream", from)) {
    const end = file.indexOf("endstream", at + 1);
    if (end < 0) break;
    const before = file.toString("latin1", Math.max(from, at - DICTIONARY_BYTES), at);
    const dictionary = before.slice(before.lastIndexOf(" obj") + 1);
    const isPicture = /\/Subtype\s*\/Image/.test(dictionary);
    hasPictures ||= isPicture;
    from = end + "endstream".length;
    const filters = dictionary.match(FILTER) ?? ["/Fl"];
    const isPackedOnce = filters.filter((filter) => filter.startsWith("/Fl")).length <= 1;
    if (isPicture || (isPackedOnce && end - at < SHORT_STREAM_BYTES)) continue;
    let data = file.subarray(at + "stream".length + (file[at + "stream".length] === 0x0d ? 2 : 1), end);
    for (const filter of filters) {
      data = filter.startsWith("/Fl") ? inflate(data) : filter.includes("85") ? fromAscii85(data) : fromHex(data);
      spend("callBytes", data.length);
    }
  }
  return { hasPictures };
}
