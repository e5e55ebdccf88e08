import { Buffer } from "node:buffer";
import { unreadable } from "./causes.ts";
import { headOf, isTextType } from "./format.ts";
import type { InputFile, PlainText, Unreadable } from "./types.ts";

export const CHARSET = /;\s*charset\s*=\s*"?([\w-]+)"?/i;

const BYTE_ORDER_MARKS = [
  ["\xef\xbb\xbf", "utf-8"],
  ["\xff\xfe", "utf-16le"],
  ["\xfe\xff", "utf-16be"],
];
/** One that could be read as ASCII is not in UTF-16, whatever it says. */
const DECLARED_IN_MARKUP =
  /^\s*<(?:\?xml[^>]{0,100}?encoding|(?:[\s\S]{0,1024}?<)?meta[^>]{0,100}?charset)\s*=\s*["']?(?!utf-16)([\w-]+)/i;

const charsetOf = (head: string, type: string): string =>
  BYTE_ORDER_MARKS.find(([mark]) => head.startsWith(mark))?.[1] ??
  CHARSET.exec(type)?.[1] ??
  DECLARED_IN_MARKUP.exec(head)?.[1] ??
  "utf-8";

const PICTURE = /^(?:\x89PNG|\xff\xd8\xff)/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: the bytes that no text has, by the MIME Sniffing standard.
const BINARY = /[\0-\x08\x0b\x0e-\x19\x1c-\x1f]/;

/** UTF-16 or UTF-32, with NULs between its letters. */
const isWide = (start: string): boolean =>
  /(?:[a-z]\0{1,3}){4}/i.test(start) && !BINARY.test(start.replaceAll("\0", ""));

/** UTF-16 in any script: it has lines, and nothing but characters. The last one may have been cut. */
function hasWideLines(head: string): boolean {
  const bytes = Buffer.from(head.slice(0, head.length & ~1), "latin1");
  return [bytes.toString("utf16le"), bytes.swap16().toString("utf16le")].some(
    (text) => text.includes("\n") && !/[^\P{C}\p{Cf}\t\r\n]/u.test(text.slice(0, -1)),
  );
}

/** For a file that does not decode: whether it is a text all the same, which its recipient could read. */
function seemsText(head: string, type: string): boolean {
  if (PICTURE.test(head)) return false;
  if (isTextType(type) || isWide(head.slice(0, 64)) || hasWideLines(head)) return true;
  // A text may have a stray one. A binary format has one in its header, or many.
  const hasMany = BINARY.test(head.slice(0, 32)) || head.split(BINARY, 100).length - 1 > head.length / 100;
  return !hasMany && /[\n\r\t ,;]/.test(head);
}

/** Whether the start of a file is enough to show that it is no text, so that the rest need not be looked at. */
export function isBinary(head: string, type = ""): boolean {
  if (PICTURE.test(head)) return true;
  if (charsetOf(head, type) !== "utf-8" || seemsText(head, type)) return false;
  // The last character may have been cut.
  return /[\0\ufffd]/.test(Buffer.from(head, "latin1").toString().slice(0, -1));
}

/**
 * Decodes by what the file declares: a byte order mark, its type's charset, or its markup's. Nothing is guessed.
 * `allowsNul` is for logs, which may hold one after a crash.
 */
export function readPlain({ bytes, type = "" }: InputFile, { allowsNul = false } = {}): PlainText | Unreadable {
  const head = headOf(bytes);
  try {
    const charset = charsetOf(head, type);
    // A mark in UTF-8 stays, so that the file is written back as it came.
    const isUtf8 = /^utf-?8$/i.test(charset);
    const text = new TextDecoder(charset, { fatal: true, ignoreBOM: isUtf8 }).decode(bytes);
    // UTF-16 with no mark decodes too, with a NUL beside each letter that hides it from any pattern.
    if (!(allowsNul ? text.slice(0, 2) : text).includes("\0")) return { kind: "text", text, transcoded: !isUtf8 };
  } catch (error) {
    if (!(error instanceof TypeError || error instanceof RangeError)) throw error;
  }
  return unreadable(seemsText(head, type) ? "encoding" : "media");
}

/** An XML file that is written again in UTF-8 has to say so. */
export const declaringUtf8 = (text: string): string =>
  text.replace(/^(<\?xml[^>]{0,100}?encoding\s*=\s*["'])(?!utf-8)[\w-]+/i, "$1UTF-8");

/** In UTF-8. A text that was not gets a byte order mark, which outranks whatever else it declares. */
export const writePlain = ({ transcoded }: PlainText, text: string): Uint8Array =>
  new TextEncoder().encode(transcoded ? `\ufeff${declaringUtf8(text)}` : text);
