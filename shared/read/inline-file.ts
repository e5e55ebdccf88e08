import { Buffer } from "node:buffer";
import type { Span } from "../base/text.ts";
import { noteOf } from "../documents/causes.ts";
import { bufferOf } from "../documents/format.ts";
import type { DocumentText, PlainText } from "../documents/types.ts";
import { type Codec, plain, reencoding } from "./codecs.ts";
import type { FieldScope } from "./field-rules.ts";
import type { Inline } from "./media.ts";
import type { Reader } from "./reader.ts";
import { rewrittenFile } from "./rewritten-file.ts";

/** Reads a file's text, which is the whole source. `staysFile` says that it is written back into the file. */
export function readFileText(
  reader: Reader,
  content: PlainText | DocumentText,
  scope: FieldScope | undefined,
  staysFile = false,
): void {
  const { text } = content;
  const read = (start: number, end: number, field?: string): void =>
    reader.encoded({ start, end }, plain, text.slice(start, end), field ? { field } : undefined, scope);
  let from = 0;
  for (const { start, end, field } of content.kind === "document" ? content.fields : []) {
    read(from, start);
    read(start, end, field);
    from = end;
  }
  read(from, text.length);
  if (content.kind === "document") reader.leftOut(content.withheld, staysFile);
  // A codec runs only where there is an edit.
  reader.edit({ start: text.length, end: text.length, text: "" });
}

/**
 * A string that holds a file, where no shape has said what it is. The string is the whole source. A document gives way to its
 * text, except among a tool's arguments, where it has to stay a file.
 */
export function readInlineFile(reader: Reader, source: string, file: Inline, scope: FieldScope | undefined): void {
  const staysFile = reader.readsArguments();
  const encoded = source.slice(file.start);
  const content = reader.open(encoded, { type: file.mediaType }, staysFile ? "rewrite" : "show");
  const whole: Span = { start: 0, end: source.length };
  if (content.kind === "unreadable") {
    if (!reader.admitsMedia(content.cause)) reader.edit({ ...whole, text: noteOf(content.cause) });
  } else if (content.kind === "text" && !content.transcoded) reader.textFile(source, file.start, content.text, scope);
  else {
    const keepsMedia = staysFile && reader.keepsMedia();
    const asFile: Codec = (edits) => {
      const bytes = rewrittenFile(content, Buffer.from(encoded, "base64"), edits, keepsMedia);
      return [{ start: file.start, end: source.length, text: bufferOf(bytes).toString("base64") }];
    };
    reader.nest(whole, staysFile ? asFile : reencoding(String), content.text, () =>
      readFileText(reader, content, scope, staysFile),
    );
  }
}
