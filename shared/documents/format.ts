import { Buffer } from "node:buffer";
import type { FileLabel } from "./types.ts";

/** `unsupported` holds text that Weir has no reader for. `plain` is anything else: a text, or media. */
export type Format = "pdf" | "zip" | "compound" | "mail" | "unsupported" | "plain";

/** So much of a file's start tells its format. */
export const HEAD_BYTES = 6144;

const TEXT_TYPE =
  /^text\/|[/+](json|jsonl|ndjson|xml|yaml|x-yaml|toml|csv|javascript|typescript|sql|x-sh|rfc822)\s*(;|$)/i;

export const isTextType = (mediaType: string): boolean => TEXT_TYPE.test(mediaType);

export const bufferOf = ({ buffer, byteOffset, length }: Uint8Array): Buffer => Buffer.from(buffer, byteOffset, length);

/** The start of a file, with one character for each byte. */
export const headOf = (bytes: Uint8Array): string => bufferOf(bytes).toString("latin1", 0, HEAD_BYTES);

/** Readers of PDF allow a kilobyte of anything before the header. A text that only mentions it has no object after it. */
const PDF = /^%PDF-|^[\s\S]{1,1024}%PDF-\d\.\d\s+(?:%.*[\r\n]+){0,4}\d+ \d+ obj/;
/** How files start, and at which offset, that are no media and that their recipient could read. */
const UNSUPPORTED = Object.values<[start: string, offset?: number]>({
  gzip: ["\x1f\x8b\x08"],
  bzip2: ["1AY&SY", 4],
  xz: ["\xfd7zXZ\0"],
  zstd: ["\x28\xb5\x2f\xfd"],
  lz4: ["\x04\x22\x4d\x18"],
  sevenZip: ["7z\xbc\xaf\x27\x1c"],
  rar: ["Rar!\x1a\x07"],
  tar: ["ustar\0", 257],
  gnuTar: ["ustar  \0", 257],
  sqlite: ["SQLite format 3\0"],
  access: ["\0\x01\0\0Standard "],
  parquet: ["PAR1\x15"],
  arrow: ["ARROW1\0"],
  avro: ["Obj\x01"],
  outlookFolders: ["!BDN"],
  outlookAttachments: ["\x78\x9f\x3e\x22"],
  // It looks like text, but its escapes and control words cut through names.
  rtf: ["{\\rtf1"],
});
/** What an editor or a script may leave before a mail: a byte order mark, and empty lines. */
export const BEFORE_MAIL = /^(?:\xef\xbb\xbf)?[\r\n]*/;
/** Mail programs save this before the headers. */
const MBOX_LINE = /^From .*\r?\n/;
const HEADER_LINE = /^(?:[!-9;-~]+:|[ \t])/;
const MAIL_HEADERS = [/^(?:from|received|return-path):/im, /^(?:mime-version|received|dkim-signature):/im];

function isMail(start: string, { name = "", type = "" }: FileLabel): boolean {
  const head = start.replace(MBOX_LINE, "");
  if (!HEADER_LINE.test(head)) return false;
  if (/^message\/rfc822/i.test(type) || /\.eml$/i.test(name)) return true;
  const [headers] = head.split(/\r?\n\r?\n/, 1);
  // A patch from Git starts like a mailbox, and has not been delivered.
  if (head !== start && !/^received:/im.test(headers)) return false;
  // The last line may have been cut.
  const lines = headers.split("\n").slice(0, -1);
  return MAIL_HEADERS.every((header) => header.test(headers)) && lines.every((line) => HEADER_LINE.test(line));
}

/** Goes by the content. Only mail, which has no signature, is also known by its label. */
export function formatOf(head: string, label: FileLabel): Format {
  if (head.startsWith("PK\x03\x04")) return "zip";
  if (head.startsWith("\xd0\xcf\x11\xe0")) return "compound";
  if (UNSUPPORTED.some(([start, offset]) => head.startsWith(start, offset))) return "unsupported";
  if (head.includes("%PDF-") && PDF.test(head)) return "pdf";
  return isMail(head.replace(BEFORE_MAIL, ""), label) ? "mail" : "plain";
}
