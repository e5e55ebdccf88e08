import { Buffer, isUtf8 } from "node:buffer";

const NOT_BASE64 = /[^A-Za-z\d+/=_\r\n-]/;
const SAMPLE_CHARS = 256;
/** The most that a sample can hold of a character that it cuts. */
const CUT_BYTES = [0, 1, 2, 3];

export const isBase64 = (text: string): boolean => !NOT_BASE64.test(text);

/** Whether a string is base64 of at least this length, for bytes that are not text. */
export function isEncodedBinary(text: string, minLength: number): boolean {
  if (text.length < minLength || !isBase64(text)) return false;
  const sample = Buffer.from(text.slice(0, SAMPLE_CHARS), "base64");
  return sample.includes(0) || !CUT_BYTES.some((cut) => isUtf8(sample.subarray(0, sample.length - cut)));
}
