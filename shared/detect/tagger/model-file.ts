import { modelBytes } from "#model";

const ARRAY_TYPES = { Int8Array, Uint8Array, Uint16Array, Int32Array };

/** What stands for a typed array in a file's header. The offset counts from the header's end. */
export interface ArrayReference {
  type: keyof typeof ARRAY_TYPES;
  offset: number;
  length: number;
}

/** A file is the length of a JSON header, that header, and the arrays that it refers to, which are used in place. */
export function readModel<Content>(name: string): Content {
  const bytes = modelBytes(name);
  const [headerBytes] = new Int32Array(bytes, 0, 1);
  return JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, headerBytes)), (_, value) => {
    if (value?.offset === undefined) return value;
    const { type, offset, length }: ArrayReference = value;
    return new ARRAY_TYPES[type](bytes, 4 + headerBytes + offset, length);
  });
}
