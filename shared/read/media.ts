import { Buffer } from "node:buffer";
import { Refusal } from "../base/refusal.ts";

export const WITHHELD_NOTE =
  "[Weir withheld an image, audio or document here, because it cannot be checked for personal data.]";

export const unreadableMedia = (): Refusal =>
  new Refusal(
    "unsupported_media",
    'Images, audio and other binary data cannot be checked. Leave them out, or set "media": "allow" on the upstream.',
  );

const TEXT_TYPE =
  /^text\/|[/+](json|jsonl|ndjson|xml|yaml|x-yaml|toml|csv|javascript|typescript|sql|x-sh|rfc822)\s*(;|$)/i;

export const isTextType = (mediaType: string): boolean => TEXT_TYPE.test(mediaType);

const DATA_URL = /^data:([^,]{0,200});base64,/i;
/** How PNG, JPEG, GIF, PDF, RIFF, ZIP, gzip, MP3 and Ogg files start in base64. */
const BINARY_START = /^(?:iVBORw0KGgo|\/9j\/|R0lGOD|JVBERi0|UklGR|UEsDB|H4sI|SUQz|T2dnUw)[\w+/-]{60}/;

export interface Inline {
  mediaType: string;
  /** Where the base64 starts. */
  start: number;
}

/** The file that a string holds, as a data URL or in bare base64. */
export function inlineFile(text: string): Inline | undefined {
  if (text.length < 16) return undefined;
  const url = DATA_URL.exec(text);
  if (url) return { mediaType: url[1] || "text/plain", start: url[0].length };
  return BINARY_START.test(text) ? { mediaType: "application/octet-stream", start: 0 } : undefined;
}

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** The text that base64 holds, if that is what it holds. UTF-16 decodes with NULs in it, and is not read. */
export function textOfBase64(encoded: string): string | undefined {
  // The decoder skips what is not base64, and stops at padding: both would pass unread.
  if (/[^\w+/\r\n=-]|=[\r\n]*[^=\r\n]/.test(encoded)) return undefined;
  try {
    const text = utf8.decode(Buffer.from(encoded, "base64"));
    return text.includes("\0") ? undefined : text;
  } catch {
    return undefined;
  }
}
