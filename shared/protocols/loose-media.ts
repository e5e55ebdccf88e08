import { isBase64, isEncodedBinary } from "../base/base64.ts";
import type { JsonNode } from "../base/json/node.ts";
import type { Picker } from "../base/json/pick.ts";
import { structural } from "../base/json/shape.ts";
import { Refusal } from "../base/refusal.ts";
import { wordsOf } from "../detect/context/key-words.ts";
import { type Codec, jsonString } from "../read/codecs.ts";
import { readBase64Text } from "../read/inline-file.ts";
import { inlineFile, unreadableMedia } from "../read/media.ts";
import type { Reader, RequestShape } from "../read/reader.ts";

/** The providers' words for what is not text, as a part's type or a member's key: `input_image`, `fileData`, `videos`. */
const MEDIA_NAME =
  /^(?:(?:input|reference|source|init|inline|container|training|validation)_?)?(?:image|audio|video|file|document|mask|upload|screenshot|reference|media)s?(?:_?(?:url|uri|id|ids|file|data|bytes|reference|mask|content))?$/i;
const POINTER_NAME = /(?:url|uri|ids?|_file|reference)$/i;
/** The last words of a key that leads to media, like `first_frame_image` or `pdfUrls`. */
const LEADS_TO_MEDIA =
  /(?:^| )(?:image|img|photo|picture|frame|audio|voice|video|file|document|pdf|attachment|mask|screenshot|media)s?(?: (?:url|uri|link|path)s?)?$/;
/** A provider fetches an address with spaces in its path as well. */
const ADDRESS = /^(?:https?:\/\/[^\s/]+(?:\/.*)?|(?:files\/|file[-_])\S+)$/i;
const MEDIA_FILE = /^[^\s?#]*\.(?:png|jpe?g|gif|webp|heic|tiff?|pdf|mp[34]|wav|m4a|flac|ogg|mov|webm)(?:[?#]|$)/i;
const CLOUD_STORAGE = /^(?:gs|s3|bq):\/\/[^\s/]+(?:\/.*)?$/i;
/** A word or two is no file. */
const MIN_CONTENT_CHARS = 24;
/** A shorter run of random letters is more likely a key than a file. */
const MIN_UNNAMED_FILE_CHARS = 4096;

export const isMediaType = (part: JsonNode | undefined): boolean => MEDIA_NAME.test(part?.get("type")?.string ?? "");

/** Claude's way to give a file: `"source": {"type": "url", …}`. */
const isSource = (node: JsonNode | undefined): boolean => node?.key === "source" && node.get("type") !== undefined;

/** Media for which no note can stand in, so that the call is refused unless it may pass. */
export const requiredMedia =
  (allowed: RequestShape): RequestShape =>
  (node, reader) => {
    if (node.kind === "literal") return;
    if (!reader.media.admits()) throw unreadableMedia();
    allowed(node, reader);
  };

const unread = requiredMedia(structural);

const refuse: Codec = () => {
  throw unreadableMedia();
};

/** A file that Weir read on its way up may be named. That is looked up after a first reading, so the refusal has to wait. */
const fileId: RequestShape = (node, reader) => {
  if (reader.media.wasUploaded(node.string) || reader.media.admits()) return;
  reader.nest(node, refuse, "", () => reader.edit({ start: 0, end: 0, text: "" }));
};

const leadsToMedia = (key: string): boolean => LEADS_TO_MEDIA.test(wordsOf(key).join(" "));

const typeBeside = (parent: JsonNode | undefined): string | undefined =>
  (parent?.get("mimeType") ?? parent?.get("mime_type") ?? parent?.get("media_type"))?.string;

const noPlaceForText = (): Refusal =>
  new Refusal("unsupported_media", "Weir knows no place for a document's text on this route. Send the text itself.");

/** Only a text file can be rewritten where it lies. */
const inline =
  (declared: string | undefined): RequestShape =>
  (node, reader) => {
    const source = node.string as string;
    const { start, mediaType: type } = inlineFile(source) ?? { start: 0, mediaType: declared };
    const content = reader.media.open(source.slice(start), { type }, "show");
    if (content.kind === "text" && !content.transcoded) {
      reader.nest(node, jsonString, source, () => readBase64Text(reader, source, start, content.text));
    } else if (content.kind !== "unreadable" || reader.media.missesFiles) throw noPlaceForText();
    else if (!reader.media.admits(content.cause)) throw unreadableMedia(content.cause);
  };

/** Picks the strings that hold a file or point to one, in JSON of no known form. */
export function mediaIn(parent: JsonNode | undefined, list = ""): Picker<Reader> {
  // An item of `documents` is a text, and its address only says where that came from.
  const holder = parent?.key ?? (list === "documents" ? "" : list);
  const mediaType = typeBeside(parent);
  const isInMedia =
    mediaType !== undefined || MEDIA_NAME.test(parent?.key ?? "") || isSource(parent) || isMediaType(parent);
  return ({ string: text, key = parent?.key ?? "" }) => {
    if (!text) return undefined;
    const isNamed = MEDIA_NAME.test(key);
    if (isNamed && (/file_?(?:ids?|uri)$/i.test(key) || /^file-[\w-]+$/.test(text))) return fileId;
    if (/^files\/[\w-]+$/.test(text)) return fileId;
    if (CLOUD_STORAGE.test(text)) return unread;
    if (ADDRESS.test(text.trim())) {
      const isLink = /^\s*http/i.test(text);
      const isMedia = isNamed || (isLink && (MEDIA_FILE.test(text) || leadsToMedia(key)));
      const isPointer = POINTER_NAME.test(key) && (isInMedia || (isLink && leadsToMedia(holder)));
      return isMedia || isPointer ? unread : undefined;
    }
    if (inlineFile(text) || isEncodedBinary(text, isNamed ? 64 : MIN_UNNAMED_FILE_CHARS)) return inline(mediaType);
    const isContent = /(?:data|bytes)$/i.test(key) || (/content$/i.test(key) && text.length >= MIN_CONTENT_CHARS);
    const isDeclared = isContent ? isNamed || isInMedia : /base64|b64/i.test(key);
    return isDeclared && isBase64(text) ? inline(mediaType) : undefined;
  };
}
