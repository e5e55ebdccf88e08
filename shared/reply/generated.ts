import { isEncodedBinary } from "../base/base64.ts";
import type { JsonNode } from "../base/json/node.ts";
import { inlineFile } from "../read/media.ts";

/** No key, certificate or token is this long. */
const MIN_BARE_FILE_CHARS = 16_384;
const MIN_FILE_CHARS = 64;

/** JSON source with a string that starts like a file in base64. */
export const MAY_HOLD_FILE = /"(?:data:[^,"]{0,200},)?[\w+/\\-]{64}/;

/**
 * Whether a value is an image, a sound or the like that the provider made. It holds nothing that could be read, and
 * over a megabyte of random letters some pattern would match by chance.
 */
export function isGeneratedFile({ start, end, string }: JsonNode): boolean {
  if (end - start < MIN_FILE_CHARS || string === undefined) return false;
  const file = inlineFile(string);
  return file
    ? isEncodedBinary(string.slice(file.start), MIN_FILE_CHARS)
    : isEncodedBinary(string, MIN_BARE_FILE_CHARS);
}
