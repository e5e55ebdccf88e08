import { MAX_CHARS_PER_BODY } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";

const MIB = 1024 * 1024;

/** For one file, with all the files inside it. */
export const LIMITS = {
  pages: 1000,
  unpackedBytes: 32 * MIB,
  /** For all the new documents of one call, with the streams of PDFs. */
  callBytes: 256 * MIB,
  /** The members of an Office file's archive, and attachments. */
  parts: 10_000,
  /** An attachment of an attachment is two deep. */
  depth: 8,
  chars: MAX_CHARS_PER_BODY,
  /** Of an Office file, whose table of columns ends here. */
  columns: 16_384,
};

const EXCESSES: Readonly<Record<keyof typeof LIMITS, string>> = {
  pages: `has more than ${LIMITS.pages} pages`,
  unpackedBytes: `unpacks to more than ${LIMITS.unpackedBytes / MIB} MiB`,
  callBytes: `unpacks, with the others of its call, to more than ${LIMITS.callBytes / MIB} MiB`,
  parts: `has more than ${LIMITS.parts} parts or attachments`,
  depth: `has attachments more than ${LIMITS.depth} deep`,
  chars: `holds, with the others of its call, more than ${LIMITS.chars} characters of text`,
  columns: `has a table of more than ${LIMITS.columns} columns`,
};

export function requireWithin(limit: keyof typeof LIMITS, amount: number): void {
  if (amount > LIMITS[limit]) throw new Refusal("too_large", `A document ${EXCESSES[limit]}. Send it in parts.`);
}
