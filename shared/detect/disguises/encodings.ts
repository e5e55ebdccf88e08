import { Buffer } from "node:buffer";
import type { Disguise } from "./disguise.ts";

const NOT_TEXT = /[^\t\n\r -~\u00a0-\ufffc]/g;
/** A stray last byte or a separator is no reason to stop reading. */
const MAX_SHARE_NOT_TEXT = 0.1;

function asText(bytes: Buffer): string[] {
  const text = bytes.toString();
  const notText = text.length - text.replace(NOT_TEXT, "").length;
  return notText > text.length * MAX_SHARE_NOT_TEXT ? [] : [text];
}

const ANY = "[A-Za-z0-9+/_-]";
/** Three bytes of ASCII text. Few words begin so, which keeps streams from holding every word. */
const ASCII_GROUP = `[CDI-Za-f][A-HQ-Xg-nw-z0-3][ABEFIJMNQRUVYZcdghklopstwx014589]${ANY}`;
/** A group with the start of a Chinese character in its first, second or third byte. */
const CHINESE_GROUP =
  "[56][I-Za-z0-9+/_-][CGKOSWaeimquy26+-]|[I-Za-f][Oeu+-][SWaeim]|[I-Za-f][A-HQ-Xg-nw-z0-3][DHLPTXbfjnrvz37/_][k-p][g-v]";
const TEXT_HEAD = `(?:${ASCII_GROUP}){3}${ANY}{2}|(?:${ASCII_GROUP}){0,2}(?:${CHINESE_GROUP})${ANY}{5}`;
// Long binary data looks like text here and there by chance. Such a match must end soon, or a stream would redact it
// as too long to check: so lines are counted, and one that starts after a sign of base64 stops at that alphabet's next sign.
const WRAPPED_LINES = `${ANY}{46,}(?:\\r?\\n${ANY}+={0,2}$){1,150}`;
const BASE64 = [
  `(?<![\\w+/-])(?:${TEXT_HEAD})(?:${WRAPPED_LINES}|${ANY}*={0,2})`,
  `(?<=/)(?:${TEXT_HEAD})[\\w-]*={0,2}`,
  `(?<=[_-])(?:${TEXT_HEAD})[A-Za-z0-9+/]*={0,2}`,
];

const BYTE = "[2-7][0-9a-f]";

export const ENCODINGS: Disguise[] = [
  {
    name: "base64",
    pattern: BASE64.join("|"),
    hidesSecrets: true,
    readings: (text) => asText(Buffer.from(text, "base64")),
  },
  {
    name: "hex",
    pattern: `(?<![a-z0-9])(?:0x)?(?<value>(?:${BYTE}){6}(?:[0-9a-f]{2}){2,}|(?:${BYTE}[ :]){7}${BYTE}(?:[ :][0-9a-f]{2}\\b)*)`,
    ignoreCase: true,
    hidesSecrets: true,
    readings: (text) => asText(Buffer.from(text.replace(/[ :]/g, ""), "hex")),
  },
];
