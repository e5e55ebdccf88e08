import { Buffer } from "node:buffer";

export const SIGNED_HEADER = "x-toy-signature";

/** A byte that is never UTF-8, two of length, and the text. */
export function frame(text: string): Buffer {
  const bytes = Buffer.from(text);
  return Buffer.concat([Uint8Array.of(0xff, bytes.length >> 8, bytes.length), bytes]);
}

export function unframer(): (bytes: Uint8Array) => string[] {
  let held = Buffer.alloc(0);
  return (bytes) => {
    const texts: string[] = [];
    held = Buffer.concat([held, bytes]);
    while (held.length >= 3 && held.length >= 3 + held.readUInt16BE(1)) {
      const end = 3 + held.readUInt16BE(1);
      texts.push(held.subarray(3, end).toString());
      held = held.subarray(end);
    }
    return texts;
  };
}
