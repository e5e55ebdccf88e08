import { Buffer } from "node:buffer";
import { MAX_EVENT_CHARS } from "../../base/limits.ts";
import { Refusal } from "../../base/refusal.ts";
import { crc32 } from "./crc32.ts";

/**
 * One message of `application/vnd.amazon.eventstream`. On the wire, in big-endian: its length (4 bytes), the length of its
 * headers (4), a CRC32 of those two (4), the headers, the payload, and a CRC32 of all before it (4).
 */
export interface Frame {
  /** Only those whose values are strings. */
  headers: ReadonlyMap<string, string>;
  payload: string;
}

const PRELUDE_BYTES = 12;
const CHECKSUM_BYTES = 4;
const [BYTES_TYPE, STRING_TYPE] = [6, 7];
/** The size of a header's value, by its type. Bytes and strings start with their own length, which this counts. */
const VALUE_BYTES = [0, 0, 1, 2, 4, 8, 2, 2, 8, 16];

const damaged = (): Refusal => new Refusal("upstream_failed", "The upstream sent a damaged frame.");

function readHeaders(bytes: Buffer): Map<string, string> {
  const headers = new Map<string, string>();
  for (let at = 0; at < bytes.length; ) {
    const nameEnd = at + 1 + bytes[at];
    const type = bytes[nameEnd];
    const start = nameEnd + 1 + VALUE_BYTES[type];
    if (!(start <= bytes.length)) throw damaged();
    const end = start + (type === STRING_TYPE || type === BYTES_TYPE ? bytes.readUInt16BE(start - 2) : 0);
    if (type === STRING_TYPE) headers.set(bytes.toString("utf8", at + 1, nameEnd), bytes.toString("utf8", start, end));
    at = end;
  }
  return headers;
}

/** Puts the frames of one stream together, however the network has cut them. */
export class FrameReader {
  #pieces: Uint8Array[] = [];
  #length = 0;
  #needed = PRELUDE_BYTES;
  /** Nearly every frame starts as the one before it does. */
  #last = { source: "", headers: new Map<string, string>() };

  push(piece: Uint8Array): Frame[] {
    this.#pieces.push(piece);
    this.#length += piece.length;
    if (this.#length < this.#needed) return [];
    const bytes = Buffer.concat(this.#pieces);
    const frames: Frame[] = [];
    let at = 0;
    for (this.#needed = lengthAt(bytes, at); at + this.#needed <= bytes.length; this.#needed = lengthAt(bytes, at)) {
      frames.push(this.#read(bytes, at, at + this.#needed - CHECKSUM_BYTES));
      at += this.#needed;
    }
    this.#pieces = at < bytes.length ? [bytes.subarray(at)] : [];
    this.#length = bytes.length - at;
    return frames;
  }

  /** The frame from `at`, whose checksum lies at `end`. */
  #read(bytes: Buffer, at: number, end: number): Frame {
    const headersStart = at + PRELUDE_BYTES;
    const start = headersStart + bytes.readUInt32BE(at + 4);
    if (start > end || crc32(bytes, at, end) !== bytes.readUInt32BE(end)) throw damaged();
    const source = bytes.toString("latin1", headersStart, start);
    if (source !== this.#last.source)
      this.#last = { source, headers: readHeaders(bytes.subarray(headersStart, start)) };
    return { headers: this.#last.headers, payload: bytes.toString("utf8", start, end) };
  }
}

/** How many bytes it takes to go on from `at`. */
function lengthAt(bytes: Buffer, at: number): number {
  if (at + PRELUDE_BYTES > bytes.length) return PRELUDE_BYTES;
  const length = bytes.readUInt32BE(at);
  const isIntact = crc32(bytes, at, at + 8) === bytes.readUInt32BE(at + 8);
  if (!isIntact || length < PRELUDE_BYTES + CHECKSUM_BYTES || length > MAX_EVENT_CHARS) throw damaged();
  return length;
}

/** Names and values are short, and in ASCII. */
export const writeHeaders = (headers: Record<string, string>): Buffer =>
  Buffer.concat(
    Object.entries(headers).flatMap(([name, value]) => [
      Buffer.of(name.length),
      Buffer.from(name),
      Buffer.of(STRING_TYPE, 0, value.length),
      Buffer.from(value),
    ]),
  );

export function writeFrames(frames: readonly [headers: Buffer, payload: string][]): Buffer {
  const lengths = frames.map(
    ([headers, payload]) => PRELUDE_BYTES + headers.length + Buffer.byteLength(payload) + CHECKSUM_BYTES,
  );
  const bytes = Buffer.alloc(lengths.reduce((sum, length) => sum + length, 0));
  let at = 0;
  for (const [index, [headers, payload]] of frames.entries()) {
    const end = at + lengths[index] - CHECKSUM_BYTES;
    bytes.writeUInt32BE(lengths[index], at);
    bytes.writeUInt32BE(headers.length, at + 4);
    bytes.writeUInt32BE(crc32(bytes, at, at + 8), at + 8);
    bytes.set(headers, at + PRELUDE_BYTES);
    bytes.write(payload, at + PRELUDE_BYTES + headers.length);
    at = bytes.writeUInt32BE(crc32(bytes, at, end), end);
  }
  return bytes;
}
