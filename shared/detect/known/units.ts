import { decodedChar, encodedCharAt, percentDecoded } from "../disguises/percent.ts";
import { ACCENT, letterOf } from "../tagger/letters.ts";

const PERCENT = 0x25;
const BACKSLASH = 0x5c;
/** No-break space to ¿, × and ÷, general punctuation to arrows and boxes, and the punctuation of Chinese. */
const isPunctuation = (code: number): boolean =>
  code < 0xc0 ||
  code === 0xd7 ||
  code === 0xf7 ||
  (code >= 0x2000 && code < 0x2c00) ||
  (code >= 0x3000 && code <= 0x3004) ||
  (code >= 0x3008 && code <= 0x3020) ||
  (code >= 0xfe00 && code <= 0xff0f) ||
  (code >= 0xff1a && code <= 0xff20);

/** A letter or digit in its plainest form, without case or accent. Anything else gives 0. */
export function plainOf(code: number): number {
  const letter = letterOf(code);
  if (letter !== 0) return letter === ACCENT ? 0 : letter >> 3;
  return isPunctuation(code) ? 0 : code;
}

/** Reads a text one character at a time, taking `%40` and a written-out `\n` for the characters that they stand for. */
export class UnitReader {
  /** Where the next character starts. */
  at = 0;

  read(text: string): number {
    const code = text.charCodeAt(this.at++);
    if (code === PERCENT) {
      const encoded = encodedCharAt(text, this.at - 1);
      if (!encoded) return code;
      this.at += encoded.length - 1;
      return decodedChar(encoded).charCodeAt(0);
    }
    if (code !== BACKSLASH || !isEscapeLetter(text[this.at])) return code;
    this.at++;
    return 0x0a;
  }
}

export const isEscapeLetter = (char: string | undefined): boolean => char === "n" || char === "r" || char === "t";

/** The letters and digits of a text, each in its plainest form. */
export function lettersOf(text: string): string {
  const decoded = percentDecoded(text);
  if (/^[ -~]*$/.test(decoded)) return decoded.toLowerCase().replace(/[^a-z\d]+/g, "");
  let letters = "";
  for (let at = 0; at < decoded.length; at++) {
    const plain = plainOf(decoded.charCodeAt(at));
    if (plain !== 0) letters += String.fromCharCode(plain);
  }
  return letters;
}
