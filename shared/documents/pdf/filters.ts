import { Buffer } from "node:buffer";
import { LIMITS, requireWithin } from "../limits.ts";

type Zlib = typeof import("node:zlib");

const fromHex = (data: Buffer): Buffer => Buffer.from(data.toString("latin1").replace(/\s+/g, ""), "hex");

/** Five characters from `!` up are a number of four bytes, and `z` is zero. A short last group is left out. */
function fromAscii85(data: Buffer): Buffer {
  const zeros = data.reduce((count, byte) => count + Number(byte === 0x7a), 0);
  const size = 4 * (zeros + Math.floor((data.length - zeros) / 5));
  requireWithin("unpackedBytes", size);
  const bytes = Buffer.alloc(size);
  let [length, value, digits] = [0, 0, 0];
  for (const byte of data) {
    if (byte === 0x7a) length += 4;
    else if (byte >= 0x21 && byte <= 0x75) {
      value = value * 85 + byte - 0x21;
      if (++digits % 5 === 0) [length, value] = [bytes.writeUInt32BE(value >>> 0, length), 0];
    }
  }
  return bytes.subarray(0, length);
}

/** Gives the start and length of each run, and whether it repeats one byte. */
function* runsIn(data: Buffer): Generator<[start: number, length: number, repeats: boolean]> {
  for (let at = 0; at + 1 < data.length && data[at] !== 128; at += data[at] < 128 ? data[at] + 2 : 2)
    yield [at + 1, data[at] < 128 ? data[at] + 1 : 257 - data[at], data[at] > 128];
}

function fromRunLengths(data: Buffer): Buffer {
  let size = 0;
  for (const [, length] of runsIn(data)) size += length;
  requireWithin("unpackedBytes", size);
  const bytes = Buffer.alloc(size);
  let at = 0;
  for (const [start, length, repeats] of runsIn(data)) {
    if (repeats) bytes.fill(data[start], at, at + length);
    else data.copy(bytes, at, start, start + length);
    at += length;
  }
  return bytes;
}

const [CLEAR, END, FIRST_CODE, CODES] = [256, 257, 258, 4096];

/** Each code past `END` names a stretch of the output so far. With no `bytes` to fill, it only measures. */
function expandLzw(data: Buffer, earlyChange: number, bytes?: Buffer): number {
  const [starts, lengths] = [new Uint32Array(CODES), new Uint16Array(CODES)];
  let [size, next, last, held, bits] = [0, FIRST_CODE, 0, 0, 0];
  for (const byte of data) {
    [held, bits] = [(held << 8) | byte, bits + 8];
    const width = Math.min(12, 32 - Math.clz32(next + earlyChange));
    if (bits < width) continue;
    bits -= width;
    const code = (held >>> bits) & ((1 << width) - 1);
    if (code === END) break;
    if (code === CLEAR) {
      [next, last] = [FIRST_CODE, 0];
      continue;
    }
    if (last > 0 && next < CODES) [starts[next], lengths[next++]] = [size - last, last + 1];
    // PDF.js takes a code that is not defined yet for the newest.
    const known = Math.min(code, next - 1);
    last = code < CLEAR ? 1 : lengths[known];
    for (let at = 0; bytes && at < last; at++) bytes[size + at] = code < CLEAR ? code : bytes[starts[known] + at];
    size += last;
    requireWithin("unpackedBytes", size);
  }
  return size;
}

function fromLzw(data: Buffer, dictionary: string): Buffer {
  const earlyChange = /\/EarlyChange\s+0/.test(dictionary) ? 0 : 1;
  const bytes = Buffer.alloc(expandLzw(data, earlyChange));
  expandLzw(data, earlyChange, bytes);
  return bytes;
}

function withZlib(unpack: (limit: { maxOutputLength: number }) => Buffer): Buffer {
  try {
    return unpack({ maxOutputLength: LIMITS.unpackedBytes });
  } catch (error) {
    // Any other error means a stream that is packed in another way, or not at all.
    if (error instanceof RangeError) requireWithin("unpackedBytes", Number.POSITIVE_INFINITY);
    return Buffer.alloc(0);
  }
}

/** Undoes one filter of a stream, by its name in full or in short. Throws a refusal past the limit. */
export function undo(filter: string, data: Buffer, dictionary: string, zlib: Zlib): Buffer {
  const { Z_SYNC_FLUSH, BROTLI_OPERATION_FLUSH } = zlib.constants;
  if (filter.startsWith("/F"))
    return withZlib((limit) => zlib.inflateSync(data, { ...limit, finishFlush: Z_SYNC_FLUSH }));
  if (filter.startsWith("/B"))
    return withZlib((limit) => zlib.brotliDecompressSync(data, { ...limit, finishFlush: BROTLI_OPERATION_FLUSH }));
  if (filter.startsWith("/L")) return fromLzw(data, dictionary);
  if (filter.startsWith("/R")) return fromRunLengths(data);
  return filter.includes("85") ? fromAscii85(data) : fromHex(data);
}
