import { embeddedJson, parseJson } from "../../base/json/parse.ts";
import { isTextType } from "../../documents/format.ts";
import { CUT_MEMBER } from "../../read/cap-length.ts";
import { type Codec, plain } from "../../read/codecs.ts";
import { type Document, documentOf } from "../../read/document.ts";
import { isJsonLines, jsonLinesOf } from "../../read/json-lines.ts";
import { ReadPassage } from "../../read/passage.ts";
import type { Reader } from "../../read/reader.ts";
import type { ReadingRules } from "../../read/rules.ts";
import type { Origin } from "../../read/types.ts";
import { readForm } from "../../read/url.ts";
import { csvText, markupText } from "./codecs.ts";

export type BodyForm = "json" | "lines" | "form" | "markup" | "csv" | "text" | "multipart" | "binary";

const FORMS: [RegExp, BodyForm][] = [
  [/[/+](?:x-)?(?:ndjson|jsonl|jsonlines)$/, "lines"],
  [/[/+](?:x-amz-)?json(?:-[\d.]+)?$/, "json"],
  [/^application\/x-www-form-urlencoded$/, "form"],
  [/[/+](?:xml|html)$/, "markup"],
  [/^text\/csv$/, "csv"],
  [/^multipart\//, "multipart"],
  [/^(?:image|audio|video|font)\/|[/+](?:pdf|g?zip|(?:x-)?protobuf|grpc|(?:x-)?msgpack|cbor)$/, "binary"],
];

/** How a body is read, going by its content type. One of an unknown type is text, if it decodes as that. */
export function formOf(contentType: string): BodyForm {
  const type = contentType.split(";", 1)[0].trim().toLowerCase();
  return FORMS.find(([pattern]) => pattern.test(type))?.[1] ?? "text";
}

/** Whether it claims to be text, and so may never pass as media. */
export const claimsText = (contentType: string): boolean =>
  isTextType(contentType) || !["text", "binary", "multipart"].includes(formOf(contentType));

/** Whether the rules for fields can apply to it. */
export const hasFields = (form: BodyForm, text: string): boolean =>
  form === "json" || form === "lines" || form === "form" || isJsonLines(text) || embeddedJson(text) !== undefined;

const CODECS: Partial<Record<BodyForm, Codec>> = { markup: markupText, csv: csvText };

function readLines(text: string, reader: Reader): void {
  for (const span of jsonLinesOf(text)) {
    if (reader.isFull(span.start)) {
      reader.edit({ start: span.start, end: text.length, text: CUT_MEMBER });
      break;
    }
    reader.payloadText(span, plain, text.slice(span.start, span.end));
  }
}

function readBody(form: BodyForm, text: string, reader: Reader): void {
  if (isJsonLines(text)) {
    readLines(text, reader);
    return;
  }
  // curl labels JSON as a form, and fetch labels it as plain text.
  const json = form === "json" ? parseJson(text) : embeddedJson(text);
  if (json) reader.payload(json);
  else if (form === "form") reader.payloadWith(text, (scope) => readForm(text, 0, reader, scope));
  else if (form === "lines") readLines(text, reader);
  else reader.payloadSource(text, CODECS[form] ?? plain);
}

/** A tool's arguments or result as an HTTP body. */
export const bodyDocument = (form: BodyForm, text: string, origin: Origin, rules: ReadingRules): Document =>
  documentOf(ReadPassage.read(text, origin, rules, (reader) => text === "" || readBody(form, text, reader)));
