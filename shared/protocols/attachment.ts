import { removeChildren } from "../base/json/edit.ts";
import type { JsonNode } from "../base/json/node.ts";
import type { Members } from "../base/json/shape.ts";
import { noteOf, unreadable } from "../documents/causes.ts";
import { isTextType } from "../documents/format.ts";
import type { Content, DocumentText, FileLabel, PlainText } from "../documents/types.ts";
import { jsonString, reencoding } from "../read/codecs.ts";
import { readBase64Text, readFileText } from "../read/inline-file.ts";
import { inlineFile } from "../read/media.ts";
import type { Reader, RequestShape } from "../read/reader.ts";
import { fileIdOf } from "./files/references.ts";
import { CACHE_MARKERS } from "./shapes.ts";

export interface InlineFile extends FileLabel {
  /** Base64, bare or as a data URL. A part with another URL, or with none, refers to a file that Weir cannot see. */
  data: JsonNode | undefined;
}

/** How a protocol attaches a file to a message. */
interface AttachmentForm {
  file(part: JsonNode): InlineFile;
  /** The part that takes its place, with a document's text or with the note that it was withheld. */
  asText(text: string): object;
  /** Reads the part where the file stays in it: a text file, or media that may pass. It leaves the file's bytes alone. */
  around: RequestShape;
  /** The members that stay beside a document's text, as cache markers always do. */
  kept?: Members<Reader>;
}

const MEDIA_TYPE = /^(?:image|audio|video)\//i;
const URL_START = /^[a-z][a-z\d+.-]{0,20}:/i;

function named(content: PlainText | DocumentText, name: string | undefined): DocumentText {
  const lead = name ? `File: ${name}\n\n` : "";
  const { fields, withheld } = content.kind === "document" ? content : { fields: [], withheld: [] };
  const moved = fields.map(({ start, end, field }) => ({ start: lead.length + start, end: lead.length + end, field }));
  return { kind: "document", text: lead + content.text, fields: moved, withheld };
}

/** The first member that is not kept becomes those of the text part, and the others go. */
function readAsText(
  part: JsonNode,
  reader: Reader,
  content: DocumentText,
  { asText, kept: own }: AttachmentForm,
): void {
  const kept: Members<Reader> = { ...CACHE_MARKERS, ...own };
  const isKept = ({ key }: JsonNode): boolean => Object.hasOwn(kept, key as string);
  const [first, ...others] = part.children.filter((member) => !isKept(member));
  const members = reencoding((text) => JSON.stringify(asText(text)).slice(1, -1));
  reader.nest({ start: first.keyStart, end: first.end }, members, content.text, () =>
    reader.payloadWith(content.text, (scope) => readFileText(reader, content, scope)),
  );
  for (const edit of removeChildren(part, new Set(others))) reader.edit(edit);
  for (const member of part.children) if (isKept(member)) kept[member.key as string](member, reader);
}

/** What a URL that is not base64 stands for. One that spells a text out would pass unread. */
const behindUrl = (url: string): Content => unreadable(/^data:(?!image\/)/i.test(url) ? "encoding" : "media");

/** A part that may hold a file. What the file is goes by its content, so pictures are declared with this too. */
export const attachment =
  (form: AttachmentForm): RequestShape =>
  (part, reader) => {
    const { data, name, type: declared } = form.file(part);
    const source = data?.string ?? "";
    const url = /^data:/i.test(source) ? inlineFile(source) : undefined;
    const [start, type] = [url?.start ?? 0, url?.mediaType ?? declared ?? "text/plain"];
    const isInline = url !== undefined || (source !== "" && !URL_START.test(source));
    const opened = isInline ? reader.media.open(source.slice(start), { name, type }, "show") : behindUrl(source);
    // A text that is labelled as a picture is withheld like one. Where pictures pass, it is read.
    const isPicture = opened.kind === "text" && MEDIA_TYPE.test(type);
    const content = isPicture && !isTextType(type) && !reader.media.isKept() ? unreadable("media") : opened;

    if (content.kind === "unreadable") {
      if (reader.media.wasUploaded(fileIdOf(part)) || reader.media.admits(content.cause)) form.around(part, reader);
      else reader.replace(part, JSON.stringify(form.asText(noteOf(content.cause))));
    } else if (content.kind === "text" && !content.transcoded && (isPicture || isTextType(type))) {
      reader.nest(data as JsonNode, jsonString, source, () => readBase64Text(reader, source, start, content.text));
      form.around(part, reader);
    } else readAsText(part, reader, named(content, name), form);
  };
