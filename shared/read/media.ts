import { Refusal } from "../base/refusal.ts";
import { isMedia, noteOf, reasonOf } from "../documents/causes.ts";
import type { Cause } from "../documents/types.ts";

export const WITHHELD_NOTE = noteOf("media");

const REMEDIES: Readonly<Partial<Record<Cause, string>>> = {
  format: "Send the files inside it, or save it as .docx, .xlsx, .pptx, .eml or text.",
  encoding: "Save it as UTF-8, or give its charset in its type.",
  damaged: "Save it again.",
  unopened: "Send it in the body.",
};

/** Where no note can take a file's place. */
export function unreadableMedia(cause: Cause = "media"): Refusal {
  const what =
    cause === "media"
      ? "Images, audio and other binary data cannot be checked. Leave them out"
      : `A file cannot be read, because ${reasonOf(cause)}. Leave it out`;
  const remedy = isMedia(cause) ? `, or set "media": "allow" on the upstream.` : `. ${REMEDIES[cause]}`;
  return new Refusal("unsupported_media", what + remedy);
}

const DATA_URL = /^data:([^,]{0,200});base64,/i;
/** How PNG, JPEG, GIF, PDF, RIFF, ZIP and Ogg files start in base64. */
export const MEDIA_START = "iVBORw0KGgo|/9j/|R0lGOD|JVBERi0|UklGR|UEsDB|T2dnUw";
/** Those, gzip and MP3. Inside a text the last two are more often the start of a cursor or a token. */
const BINARY_START = new RegExp(String.raw`^(?:${MEDIA_START}|H4sI|SUQz)[\w+/\r\n-]{60}`);
export const UNKNOWN_TYPE = "application/octet-stream";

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
  return BINARY_START.test(text) ? { mediaType: UNKNOWN_TYPE, start: 0 } : undefined;
}
