/** A character takes up to three bytes. */
const scratch = new Uint8Array(3 * 2500);
const utf8 = new TextEncoder();

/** The bytes of a text, until the next call. Making a buffer for a short text costs more than hashing it does. */
export const borrowedUtf8 = (text: string): Uint8Array =>
  3 * text.length > scratch.length ? utf8.encode(text) : scratch.subarray(0, utf8.encodeInto(text, scratch).written);
