import { Buffer } from "node:buffer";

/*
 * JSON in which some values are typed arrays. A file is the length of a JSON header, that header, and the arrays that
 * it refers to. Those are used in place, so a file of megabytes takes no time to read and no more memory.
 */

const ARRAY_TYPES = { Int8Array, Uint8Array, Uint16Array, Int32Array };

/** What stands for a typed array in the header. The offset counts from the header's end. */
interface ArrayReference {
  type: keyof typeof ARRAY_TYPES;
  offset: number;
  length: number;
}

/** The bytes must start at a multiple of four in their buffer. */
export function readArrayFile<Content>(bytes: Uint8Array): Content {
  const buffer = bytes.buffer as ArrayBuffer;
  const headerEnd = 4 + new Int32Array(buffer, bytes.byteOffset, 1)[0];
  return JSON.parse(new TextDecoder().decode(bytes.subarray(4, headerEnd)), (_, value) => {
    if (value?.offset === undefined) return value;
    const { type, offset, length }: ArrayReference = value;
    return new ARRAY_TYPES[type](buffer, bytes.byteOffset + headerEnd + offset, length);
  });
}

const padded = (bytes: Buffer, fill: string): Buffer => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, fill)]);

export function writeArrayFile(content: object): Buffer {
  const arrays: Buffer[] = [];
  const json = JSON.stringify(content, (_, value) => {
    if (!ArrayBuffer.isView(value)) return value;
    const offset = arrays.reduce((sum, bytes) => sum + bytes.length, 0);
    arrays.push(padded(Buffer.from(value.buffer, value.byteOffset, value.byteLength), "\0"));
    return { type: value.constructor.name, offset, length: (value as Int32Array).length } as ArrayReference;
  });
  const header = padded(Buffer.from(json), " ");
  return Buffer.concat([Buffer.from(Int32Array.of(header.length).buffer), header, ...arrays]);
}
