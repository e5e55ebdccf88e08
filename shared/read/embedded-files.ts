import { isEncodedBinary } from "../base/base64.ts";
import type { Span } from "../base/text.ts";
import { type Inline, inlineFile, MEDIA_START, UNKNOWN_TYPE } from "./media.ts";

/** A picture or a document in base64, with other text around it. */
export interface EmbeddedFile extends Span {
  /** As seen from its own start. */
  file: Inline;
}

/** Less is a spacer, or the start of a file in an example. */
const SHORTEST_FILE_CHARS = 200;
const OPENING = new RegExp(String.raw`data:([\w/+.;=-]{0,100});base64,|${MEDIA_START}`, "g");
const IN_RUN = /[\w+/-]/;
/** JSON that was not parsed may have escaped its slashes. */
const END_OF_RUN = /[^\w+/\\-]|\\(?!\/)/g;
const PADDING = /={1,2}/y;
/** Mail, vCards and the `base64` command wrap at 64 to 76 characters. */
const [SHORTEST_LINE, LONGEST_LINE] = [40, 128];
const NEXT_LINE = /\r?\n[ \t]*(?=[A-Za-z\d+/]{1,128}={0,2}(?:[\r\n"')<]|$))/y;
const MORE_BASE64 = /[\w+/-]{40}/;

function endOf(pattern: RegExp, text: string, from: number): number | undefined {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

function endOfBase64(text: string, start: number): number {
  for (let line = start; ; ) {
    const end = (endOf(END_OF_RUN, text, line) ?? text.length + 1) - 1;
    const isWrapped = end - line >= SHORTEST_LINE && end - line <= LONGEST_LINE;
    const next = isWrapped ? endOf(NEXT_LINE, text, end) : undefined;
    if (next === undefined) return endOf(PADDING, text, end) ?? end;
    line = next;
  }
}

/** As against a text. A PDF may start like one. */
function holdsFile(text: string, start: number, end: number): boolean {
  const head = text.slice(start, Math.min(end, start + SHORTEST_FILE_CHARS)).replace(/[\s\\]/g, "");
  return inlineFile(head) !== undefined || isEncodedBinary(head, 1);
}

/** The file that a text starts with, if words follow it. Base64 with a flaw in it is still one file. */
function leadingFile(text: string, file: Inline): EmbeddedFile | undefined {
  const end = endOfBase64(text, file.start);
  const goesOn = text[end - 1] !== "=" && MORE_BASE64.test(text.slice(end, end + SHORTEST_FILE_CHARS));
  if (goesOn || text.slice(end).trim() === "" || !holdsFile(text, file.start, end)) return undefined;
  return { start: 0, end, file };
}

/**
 * The files among a text's words, as in `![](data:image/png;base64,…)` or `{'content': 'JVBERi0…'}`. There are none in a string
 * that is one file. Base64 of a text is left to the detectors, which decode it.
 */
export function embeddedFiles(text: string): EmbeddedFile[] | undefined {
  const whole = inlineFile(text);
  const first = whole && leadingFile(text, whole);
  if (whole ? !first : text.length < SHORTEST_FILE_CHARS) return undefined;
  let files = first && [first];
  OPENING.lastIndex = first?.end ?? 0;
  for (let match = OPENING.exec(text); match; match = OPENING.exec(text)) {
    const { index: start, 0: opening, 1: mediaType } = match;
    const isUrl = mediaType !== undefined;
    if (!isUrl && IN_RUN.test(text[start - 1] ?? "")) continue;
    const header = isUrl ? opening.length : 0;
    const end = endOfBase64(text, start + header);
    OPENING.lastIndex = end;
    if (end - start - header < SHORTEST_FILE_CHARS || (isUrl && !holdsFile(text, start + header, end))) continue;
    files ??= [];
    files.push({ start, end, file: { mediaType: mediaType || UNKNOWN_TYPE, start: header } });
  }
  return files;
}
