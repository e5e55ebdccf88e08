import { Refusal } from "../base/refusal.ts";
import { unreadable } from "./causes.ts";
import { bufferOf, type Format, formatOf, headOf } from "./format.ts";
import { requireWithin } from "./limits.ts";
import { readMail } from "./mail.ts";
import { readOffice } from "./office/office.ts";
import { readPdf } from "./pdf/pdf.ts";
import { readPlain } from "./plain.ts";
import type { Content, Extraction, InputFile, Purpose } from "./types.ts";

/** The streams of a mail, a text, a sheet and slides, any of which may have a locked file attached. */
const OPEN_STREAMS = ["__substg1.0_", "WordDocument", "Workbook", "PowerPoint Document"];

/** Office's container from before 2007. It also wraps a newer file that has a password. */
function readCompound({ bytes }: InputFile): Content {
  const has = (stream: string): boolean => bufferOf(bytes).includes(stream, 0, "utf16le");
  return unreadable(has("EncryptedPackage") && !OPEN_STREAMS.some(has) ? "locked" : "format");
}

const READERS: Readonly<Record<Format, (file: InputFile, extraction: Extraction) => Content | Promise<Content>>> = {
  pdf: readPdf,
  zip: readOffice,
  compound: readCompound,
  mail: readMail,
  unsupported: () => unreadable("format"),
  plain: (file) => readPlain(file),
};

/** What the documents of one call have used together. */
export interface CallTotals {
  callBytes: number;
}

/** Reads any file. Each format's library is loaded when it is first needed. Throws a refusal past a limit. */
export function extract(
  outermost: InputFile,
  purpose: Purpose,
  totals: CallTotals = { callBytes: 0 },
): Promise<Content> {
  const spent = { pages: 0, unpackedBytes: 0, parts: 0 };
  const spend: Extraction["spend"] = (what, amount) => {
    if (what !== "callBytes") {
      spent[what] += amount;
      requireWithin(what, spent[what]);
    }
    if (what === "callBytes" || what === "unpackedBytes") {
      totals.callBytes += amount;
      requireWithin("callBytes", totals.callBytes);
    }
  };
  async function read(file: InputFile, depth: number): Promise<Content> {
    requireWithin("depth", depth);
    spend("parts", 1);
    const extraction: Extraction = { purpose, spend, inner: (inner) => read(inner, depth + 1) };
    try {
      return await READERS[formatOf(headOf(file.bytes), file)](file, extraction);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      // The libraries' errors quote the file, so only the cause is passed on.
      return unreadable("damaged");
    }
  }
  return read(outermost, 0);
}
