import { bufferOf } from "../format.ts";
import { LIMITS, requireWithin } from "../limits.ts";
import type { Extraction } from "../types.ts";

/** Deflate packs a thousand to one at most, so a shorter stream cannot unpack to much. */
const SHORT_STREAM_BYTES = 8192;
const DICTIONARY_BYTES = 1024;

/**
 * Looks at a PDF's streams before PDF.js does, which unpacks each one whole and has no limit. A stream's dictionary is never
 * packed or encrypted, so pictures are found here too, without the cost of drawing a page.
 */
export async function surveyStreams(bytes: Uint8Array, spend: Extraction["spend"]): Promise<{ hasPictures: boolean }> {
  const { inflateSync, constants } = await import("node:zlib");
  const file = bufferOf(bytes);
  let hasPictures = false;
  for (let from = 0, at = file.indexOf("stream"); at >= 0; at = file.indexOf("stream", from)) {
    const end = file.indexOf("endstream", at + 1);
    if (end < 0) break;
    const before = file.toString("latin1", Math.max(from, at - DICTIONARY_BYTES), at);
    const isPicture = /\/Subtype\s*\/Image/.test(before.slice(before.lastIndexOf(" obj") + 1));
    hasPictures ||= isPicture;
    from = end + "endstream".length;
    if (isPicture || end - at < SHORT_STREAM_BYTES) continue;
    const start = at + "stream".length + (file[at + "stream".length] === 0x0d ? 2 : 1);
    let unpacked = 0;
    try {
      const options = { maxOutputLength: LIMITS.unpackedBytes, finishFlush: constants.Z_SYNC_FLUSH };
      unpacked = inflateSync(file.subarray(start, end), options).length;
    } catch (error) {
      // Any other error means a stream that is packed in another way, or not at all.
      if (error instanceof RangeError) requireWithin("unpackedBytes", Number.POSITIVE_INFINITY);
    }
    spend("callBytes", unpacked);
  }
  return { hasPictures };
}
