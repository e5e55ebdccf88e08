import { Buffer } from "node:buffer";
import { execAt } from "../../base/text.ts";

export const HEX = "[0-9A-Fa-f]";
/** A URL inside a URL is encoded again: `%40`, then `%2540`, then `%252540`. */
const MARK = "%(?:25){0,2}";
const TRAILING = `${MARK}[89ABab]${HEX}`;
/** `%25` is a percent sign only once it is sure to begin no other character, so that a stream's cuts do not matter. */
const PERCENT_SIGN = `%25(?=${HEX}?[^0-9A-Fa-f])`;

/** One character of up to three bytes. */
export const PERCENT_ENCODED = `${MARK}(?:(?!25)[0-7]${HEX}|[CDcd]${HEX}${TRAILING}|[Ee]${HEX}${TRAILING}${TRAILING})|${PERCENT_SIGN}`;
export const LONGEST_PERCENT_ENCODED = 21;

const MARKS = new RegExp(MARK, "g");
/** In a whole text, a last `%25` is a percent sign too. */
const IN_WHOLE_TEXT = `${PERCENT_ENCODED}|%25`;
const ALL = new RegExp(IN_WHOLE_TEXT, "g");
const HERE = new RegExp(IN_WHOLE_TEXT, "y");

export const encodedCharAt = (text: string, at: number): string | undefined => execAt(HERE, text, at)?.[0];

/** Bytes that are no UTF-8, like the `%c0%af` in a server's log, give U+FFFD. */
export const decodedChar = (encoded: string): string =>
  encoded.length === 3
    ? String.fromCharCode(Number.parseInt(encoded.slice(1), 16))
    : Buffer.from(encoded.replace(MARKS, ""), "hex").toString()[0];

export const percentDecoded = (text: string): string => (text.includes("%") ? text.replace(ALL, decodedChar) : text);
