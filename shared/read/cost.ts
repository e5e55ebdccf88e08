import { isAscii } from "node:buffer";
import { MAX_CHARS_PER_BODY } from "../base/limits.ts";

/** The figures here were measured in workerd, and test/limits holds them against what calls really take. */
export const DECISION_BYTES_PER_FINDING = 400;
export const DECISION_BYTES_PER_PASSAGE = 500;
/** Scanning a text that is nothing but findings, up to where it is refused. */
export const scanBytesOf = (chars: number): number => Math.min(10 * chars, 45_000_000);
/** A document is packed, and its text is held as bytes, as XML or drawn items, and as lines. */
export const extractionBytesOf = (fileBytes: number): number => Math.min(30 * fileBytes, 45_000_000);
/** Writing a body takes this much for each character of its rewrites. */
export const BYTES_PER_REWRITE_CHAR = 5;
/** Its node, segment and place in the source. */
const BYTES_PER_VALUE = 150;
/** An object may be a message, and so a passage. */
const BYTES_PER_OBJECT = 400;
/** Text is decoded, and copied by the detectors or on its way to the session. */
const COPIES_OF_TEXT = 2;

/** Looking at a body this short would take longer than it is worth. */
export const UNSAMPLED_BODY_BYTES = 100_000;
const UNSAMPLED_BODY_FACTOR = 10;
const MAX_WINDOWS = 256;
const BYTES_PER_WINDOW = 2048;
const WINDOW_BYTES = 128;

const [SPACE, QUOTE, PERCENT, AMPERSAND, COMMA, BRACE, LINE_FEED] = [...' "%&,{\n'].map((mark) => mark.charCodeAt(0));
const isContinuation = (byte: number): boolean => byte >> 6 === 2;

/** What a body consists of, going by short windows spread over it. One with no space or punctuation is in a file. */
function sample(
  bytes: Uint8Array,
  bodyBytes: number,
): { chars: number; textChars: number; values: number; objects: number } {
  const windows = Math.min(MAX_WINDOWS, Math.ceil(bodyBytes / BYTES_PER_WINDOW));
  const stride = Math.floor(bytes.length / windows);
  let [chars, textChars, values, objects] = [0, 0, 0, 0];
  for (let window = 0; window < windows; window++) {
    // At an uneven place in each stretch, so that rows of one length are not all met at the same column.
    const start = window * stride + ((window * 7919) % (stride - WINDOW_BYTES));
    let [length, isText] = [0, false];
    for (let at = start; at < start + WINDOW_BYTES; at++) {
      const byte = bytes[at];
      if (!isContinuation(byte)) length++;
      if (byte === COMMA || byte === AMPERSAND || byte === LINE_FEED) values++;
      else if (byte === BRACE) objects++;
      isText ||= byte === SPACE || byte === QUOTE || byte === PERCENT || byte === COMMA || byte > 0x7f;
    }
    chars += length;
    if (isText) textChars += length;
  }
  const scale = bodyBytes / (windows * WINDOW_BYTES);
  return { chars: chars * scale, textChars: textChars * scale, values: values * scale, objects: objects * scale };
}

/**
 * The memory that reading and rewriting a body will take, before anything is parsed. Its findings come on top. `bytes` may
 * be only the start of a body of `length` bytes, if it is more than a short body.
 */
export function workBytesOf(bytes: Uint8Array, length = bytes.length): number {
  if (bytes.length <= UNSAMPLED_BODY_BYTES) return length * UNSAMPLED_BODY_FACTOR;
  const { chars, textChars, values, objects } = sample(bytes, length);
  // One character outside ASCII makes V8 take two bytes for all of them.
  const width = length === bytes.length && isAscii(bytes) ? 1 : 2;
  const copied = textChars + (COPIES_OF_TEXT - 1) * Math.min(textChars, MAX_CHARS_PER_BODY);
  return length + width * (chars + copied) + values * BYTES_PER_VALUE + objects * BYTES_PER_OBJECT;
}
