import { Buffer } from "node:buffer";

/** Decodes into a buffer of its own, so that wider views of it are aligned. The model is little-endian. */
export function unpack(base64: string): ArrayBuffer {
  const buffer = new ArrayBuffer(Buffer.byteLength(base64, "base64"));
  Buffer.from(buffer).write(base64, "base64");
  return buffer;
}
