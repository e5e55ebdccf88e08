import { Buffer } from "node:buffer";
import { byStart, type Edit, type Span } from "../base/text.ts";
import { noteOf } from "../documents/causes.ts";
import { bufferOf } from "../documents/format.ts";
import type { DocumentText, PlainText } from "../documents/types.ts";
import { base64, type Codec, plain, reencoding } from "./codecs.ts";
import type { EmbeddedFile } from "./embedded-files.ts";
import type { DeclaredSpan, FieldScope } from "./field-rules.ts";
import { type Inline, inlineFile } from "./media.ts";
import type { Reader } from "./reader.ts";
import { rewrittenFile } from "./rewritten-file.ts";
import type { ReadSegment } from "./segments.ts";

/** In stored digests, the header of a data URL is followed by an empty text for each layer up to this one. */
const HEADER_LAYERS = 8;

/** A text file in base64, which starts at `start` of the source. */
export function readBase64Text(reader: Reader, source: string, start: number, text: string, scope?: FieldScope): void {
  const [header, span] = [source.slice(0, start), { start: 0, end: start }];
  if (!inlineFile(header)) reader.encoded(span, plain, header);
  else {
    reader.add(span, plain, { text: header, place: {}, form: "string", scope: undefined });
    for (let layer = reader.layers; layer < HEADER_LAYERS; layer++) reader.passOver("");
  }
  reader.encoded({ start, end: source.length }, base64, text, undefined, scope);
}

/** Reads a file's text, which is the whole source. `staysFile` says that it is written back into the file. */
export function readFileText(
  reader: Reader,
  content: PlainText | DocumentText,
  scope: FieldScope | undefined,
  staysFile = false,
): void {
  const { text } = content;
  const labelled = content.kind === "document" ? content.fields : [];
  // A labelled cell is read by itself, which would part the rows below it from their header.
  const declared =
    scope && labelled.length > 0 ? reader.declaredIn({ start: 0, end: text.length }, plain, text, scope) : [];
  if (!declared) return;
  let next = 0;
  const read = (start: number, end: number, field?: string): void => {
    const [piece, place] = [text.slice(start, end), field ? { field } : {}];
    const fields: DeclaredSpan[] = [];
    while (declared[next]?.end <= start) next++;
    for (let at = next; start < end && declared[at]?.start < end; at++) {
      const value = declared[at];
      fields.push({ ...value, start: Math.max(0, value.start - start), end: Math.min(end, value.end) - start });
    }
    if (declared.length > 0 && piece !== "")
      reader.add({ start, end }, plain, { text: piece, place, form: "string", scope, fields });
    else reader.encoded({ start, end }, plain, piece, place, scope);
  };
  let from = 0;
  for (const { start, end, field } of labelled) {
    read(from, start);
    read(start, end, field);
    from = end;
  }
  read(from, text.length);
  if (content.kind === "document") reader.media.leftOut(content.withheld, staysFile);
  // A codec runs only where there is an edit.
  reader.edit({ start: text.length, end: text.length, text: "" });
}

/**
 * A string that holds a file, where no shape has said what it is. The string is the whole source. A document gives way to its
 * text, except among a tool's arguments, where it has to stay a file.
 */
export function readInlineFile(reader: Reader, source: string, file: Inline, scope: FieldScope | undefined): void {
  const { staysFile } = reader.media;
  const encoded = source.slice(file.start);
  const content = reader.media.open(encoded, { type: file.mediaType }, staysFile ? "rewrite" : "show");
  const whole: Span = { start: 0, end: source.length };
  if (content.kind === "unreadable") {
    if (!reader.media.admits(content.cause)) reader.edit({ ...whole, text: noteOf(content.cause) });
  } else if (content.kind === "text" && !content.transcoded)
    readBase64Text(reader, source, file.start, content.text, scope);
  else {
    const keepsMedia = staysFile && reader.media.isKept();
    const asFile: Codec = (edits) => {
      const onFormulasAtRisk = (): void => void reader.media.formulasAtRisk++;
      const bytes = rewrittenFile(content, Buffer.from(encoded, "base64"), edits, { keepsMedia, onFormulasAtRisk });
      return [{ start: file.start, end: source.length, text: bufferOf(bytes).toString("base64") }];
    };
    reader.nest(whole, staysFile ? asFile : reencoding(String), content.text, () =>
      readFileText(reader, content, scope, staysFile),
    );
  }
}

/** Moves the edits of a text that lacks these spans into the text that has them. One that runs over a span leaves it alone. */
const around =
  (spans: readonly Span[]): Codec =>
  (edits) => {
    const moved: Edit[] = [];
    let [next, shift] = [0, 0];
    const skip = (): void => {
      shift += spans[next].end - spans[next].start;
      next++;
    };
    for (const { start, end, text } of edits.toSorted(byStart)) {
      while (next < spans.length && spans[next].start <= start + shift) skip();
      let piece = { start: start + shift, text };
      while (next < spans.length && spans[next].start < end + shift) {
        moved.push({ ...piece, end: spans[next].start });
        piece = { start: spans[next].end, text: "" };
        skip();
      }
      moved.push({ ...piece, end: end + shift });
    }
    return moved;
  };

/** A text with files in it, which is the whole source. Its words stay one text, so a table with a picture keeps its header. */
export function readAroundFiles(reader: Reader, segment: ReadSegment, files: readonly EmbeddedFile[]): void {
  const { text, scope } = segment;
  const starts = [0, ...files.map(({ end }) => end)];
  const words = starts.map((start, index) => text.slice(start, files[index]?.start)).join("");
  reader.addText({ start: 0, end: text.length }, around(files), { ...segment, text: words });
  for (const { file, ...span } of files) {
    const source = text.slice(span.start, span.end);
    reader.nest(span, plain, source, () => readInlineFile(reader, source, file, scope));
  }
}
