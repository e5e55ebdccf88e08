import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { sharedCache } from "../base/memory.ts";
import { bytesOfText } from "../base/text.ts";
import { unreadable } from "../documents/causes.ts";
import { type CallTotals, extract } from "../documents/extract.ts";
import { bufferOf, formatOf, HEAD_BYTES, headOf } from "../documents/format.ts";
import { requireWithin } from "../documents/limits.ts";
import { isBinary, readPlain } from "../documents/plain.ts";
import type { Content, FileLabel, InputFile, Purpose } from "../documents/types.ts";
import { extractionBytesOf } from "./cost.ts";
import { Digest } from "./digest.ts";

/** The documents that a reading has met, by their hash. */
export type Files = ReadonlyMap<string, Content>;

interface Lookup {
  get(key: string): Content | undefined;
  /** Asks for a document to be extracted before the next try. */
  want?(key: string, file: () => InputFile, purpose: Purpose): void;
}

const ENTRY_BYTES = 300;
const FIELD_BYTES = 50;

export const bytesOfContent = (content: Content): number =>
  ENTRY_BYTES +
  (content.kind === "unreadable" ? 0 : bytesOfText(content.text)) +
  (content.kind === "document" ? FIELD_BYTES * content.fields.length : 0);

/** By tenant too, or the time of a call would tell one tenant what another has sent. */
const extracted = sharedCache<string, Content>("documents", bytesOfContent);

/** Set for the length of one synchronous reading, so no other call can see it. */
let lookup: Lookup | undefined;

/** Runs a reading that can open these documents and no others. */
export function withKnownFiles<T>(files: Lookup | undefined, read: () => T): T {
  const outer = lookup;
  lookup = files;
  try {
    return read();
  } finally {
    lookup = outer;
  }
}

type Scheduler = (tenant: string, workBytes: number, work: () => Promise<Content>) => Promise<Content>;
let schedule: Scheduler = (_tenant, _workBytes, work) => work();

/** Lets a host with little memory make room for each extraction, and have them take turns. */
export function scheduleExtractionsWith(scheduler: Scheduler): void {
  schedule = scheduler;
}

async function extractOnce(
  tenant: string,
  key: string,
  file: () => InputFile,
  purpose: Purpose,
  totals?: CallTotals,
): Promise<Content> {
  const known = extracted.get(`${tenant} ${key}`);
  if (known) return known;
  const input = file();
  const content = await schedule(tenant, extractionBytesOf(input.bytes.length), () => extract(input, purpose, totals));
  // History resends what a model is shown. A file to be rewritten comes once.
  if (purpose === "show") extracted.set(`${tenant} ${key}`, content);
  return content;
}

/**
 * Runs a synchronous reading. Extracting a document has to be awaited, so a reading that meets new ones is thrown away, and
 * run again once they are there. A call with no document pays nothing for this.
 */
export async function withFiles<T>(tenant: string, read: () => T): Promise<T> {
  const files = new Map<string, Content>();
  const totals = { callBytes: 0, chars: 0 };
  for (;;) {
    const wanted = new Map<string, [() => InputFile, Purpose]>();
    const get = (key: string): Content | undefined => files.get(key) ?? extracted.get(`${tenant} ${key}`);
    const result = withKnownFiles({ get, want: (key, ...how) => wanted.set(key, how) }, read);
    if (wanted.size === 0) return result;
    for (const [key, [file, purpose]] of wanted) {
      const content = await extractOnce(tenant, key, file, purpose, totals);
      files.set(key, content);
      // A small file can hold much text, so the reader's own count would come too late.
      totals.chars += content.kind === "unreadable" ? 0 : content.text.length;
      requireWithin("chars", totals.chars);
    }
  }
}

/** Reads a file that came as bytes. */
export async function readFile(tenant: string, file: InputFile, purpose: Purpose): Promise<Content> {
  if (formatOf(headOf(file.bytes), file) === "plain") return readPlain(file);
  const key = createHash("sha256").update(bufferOf(file.bytes)).digest("base64");
  return extractOnce(tenant, `${purpose} ${key}`, () => file, purpose);
}

export interface Opened {
  content: Content;
  /** The hash of a document. */
  key?: string;
  /** It is a document that has not been extracted, and `content` only stands in for it. */
  isMissing?: true;
}

const AWAITED: Content = { kind: "document", text: "", fields: [], withheld: [] };
/** The decoder skips what is not base64, and stops at padding: both would pass unread. */
const NOT_BASE64 = /[^\w+/\r\n=-]|=[\r\n]*[^=\r\n]/;

/** Reads a file in base64. Of a picture only the start is decoded. */
export function openBase64(encoded: string, label: FileLabel, purpose: Purpose): Opened {
  const file = (): InputFile => ({ ...label, bytes: Buffer.from(encoded, "base64") });
  const head = headOf(Buffer.from(encoded.slice(0, (HEAD_BYTES * 4) / 3), "base64"));
  if (formatOf(head, label) === "plain") {
    if (isBinary(head, label.type)) return { content: unreadable("media") };
    const content = readPlain(file());
    return { content: content.kind === "text" && NOT_BASE64.test(encoded) ? unreadable("damaged") : content };
  }
  const key = `${purpose} ${new Digest().add(encoded).end()}`;
  const content = lookup?.get(key);
  if (content) return { content, key };
  lookup?.want?.(key, file, purpose);
  return { content: lookup?.want ? AWAITED : unreadable("unopened"), key, isMissing: true };
}
