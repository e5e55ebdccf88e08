import { bufferOf } from "../format.ts";
import type { Extraction } from "../types.ts";
import { undo } from "./filters.ts";

/** Deflate and LZW pack some thousands to one at most, so a shorter stream cannot unpack to much. */
const SHORT_STREAM_BYTES = 8192;
const DICTIONARY_BYTES = 1024;
/** A stream may have several, which are undone in their order. */
const FILTER =
  /\/(?:FlateDecode|Fl|LZWDecode|LZW|RunLengthDecode|RL|BrotliDecode|ASCII85Decode|A85|ASCIIHexDecode|AHx)\b/g;

/**
 * Looks at a PDF's streams before PDF.js does, which unpacks each one whole and has no limit. A stream's dictionary is never
 * packed or encrypted, so pictures are found here too, without the cost of drawing a page.
 */
export async function surveyStreams(bytes: Uint8Array, spend: Extraction["spend"]): Promise<{ hasPictures: boolean }> {
  const zlib = await import("node:zlib");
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
    const isPackedOnce =
      filters.filter((filter) => !filter.startsWith("/A")).length <= 1 && !filters.includes("/BrotliDecode");
    if (isPicture || (isPackedOnce && end - at < SHORT_STREAM_BYTES)) continue;
    let data = file.subarray(at + "stream".length + (file[at + "stream".length] === 0x0d ? 2 : 1), end);
    for (const filter of filters) {
      data = undo(filter, data, dictionary, zlib);
      spend("callBytes", data.length);
    }
  }
  return { hasPictures };
}
