import { Buffer } from "node:buffer";

/** What a character that is no letter or digit folds to. */
export const SEPARATOR = 0;
/** An accent or an invisible character, which neither counts nor ends a word. */
export const IGNORED = 1;

const UNKNOWN = 0xffff;
let folded: Uint16Array | undefined;

function foldAnew(code: number): number {
  const character = String.fromCharCode(code);
  if (/[\p{M}\p{Cf}]/u.test(character)) return IGNORED;
  // Half of a pair is taken for a letter of a rare script.
  if (!/[\p{L}\p{N}\p{Cs}]/u.test(character)) return SEPARATOR;
  const isHangul = code >= 0xac00 && code <= 0xd7af;
  return isHangul ? code : character.normalize("NFKD").toLowerCase().charCodeAt(0);
}

/** A letter or digit without its case, width or accent. */
export function fold(code: number): number {
  folded ??= new Uint16Array(0x10000).fill(UNKNOWN);
  if (folded[code] === UNKNOWN) folded[code] = foldAnew(code);
  return folded[code];
}

export const isDigit = (code: number): boolean => code >= 0x30 && code <= 0x39;
export const isHan = (code: number): boolean => code >= 0x3400 && code <= 0x9fff;

/** Han, kana and Thai are written without spaces, so each character is a word. */
export const standsAlone = (code: number): boolean =>
  code >= 0x0e00 && (isHan(code) || code <= 0x0e7f || (code >= 0x3040 && code <= 0x30ff));

const ESCAPE =
  /\\{1,8}(?:u([\da-f]{4})|[nrt])|&#(x[\da-f]{1,4}|\d{1,5});|(%[0-7][\da-f]|%[cd][\da-f]%[\da-f]{2}|%e[\da-f](?:%[\da-f]{2}){2})|&[a-z]{2,6};|<\/?[a-z]{1,6}\d?\/?>/iy;

export const mayOpenEscape = (code: number): boolean =>
  code === 0x5c || code === 0x26 || code === 0x25 || code === 0x3c;

/** Reads an escape of JSON, HTML or a URL. One that stands for no letter, and a bare tag, give a space. */
export function escapeAt(text: string, at: number): { code: number; end: number } | undefined {
  ESCAPE.lastIndex = at;
  const match = ESCAPE.exec(text);
  if (!match) return undefined;
  const [, unit, entity, bytes] = match;
  let code = 0x20;
  if (unit) code = Number.parseInt(unit, 16);
  else if (entity) code = Number(`0${entity}`) & 0xffff;
  else if (bytes) code = Buffer.from(bytes.replaceAll("%", ""), "hex").toString().charCodeAt(0);
  return { code, end: ESCAPE.lastIndex };
}
