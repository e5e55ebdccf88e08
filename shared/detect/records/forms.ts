import { isLabel } from "../context/labels.ts";
import type { Report } from "./field.ts";

const ENCODED_FIELD = /(?<=^|[?&\s'"])([\w+%.[\]-]{2,80})=([^&\s"'<>#]+)(?<![.,;)])/g;
const MULTIPART_FIELD = /; name="([^"\n]{1,80})"\r?\n(?:[\w-]+: [^\n]{1,200}\n)?\r?\n([^\r\n]+)/g;

/** A query string, or the body of a form. */
export function readEncodedForm(text: string, report: Report): void {
  if (!/&[\w+%.[\]-]{1,80}=/.test(text)) return;
  for (const { 0: whole, 1: name, 2: value, index } of text.matchAll(ENCODED_FIELD)) {
    const end = index + whole.length;
    if (text[index - 1] !== "&" && text[end] !== "&") continue;
    const [field] = /[+%]/.test(name) ? new URLSearchParams(name).keys() : [name];
    if (isLabel(field)) report({ start: end - value.length, end }, { field });
  }
}

/** The parts of a multipart form in a dump of HTTP. */
export function readMultipart(text: string, report: Report): void {
  for (const { 0: whole, 1: field, 2: value, index } of text.matchAll(MULTIPART_FIELD)) {
    report({ start: index + whole.length - value.length, end: index + whole.length }, { field });
  }
}
