import { decodeHTMLStrict } from "entities/decode";
import { CharClass } from "../char-class.ts";
import { Replacer } from "../decoration/replacer.ts";
import { FOREIGN_LETTER, INVISIBLE, plainChar, VARIANT } from "./look-alikes.ts";
import { decodedChar, HEX, LONGEST_PERCENT_ENCODED, PERCENT_ENCODED } from "./percent.ts";

const ESCAPE = `${PERCENT_ENCODED}|\\\\(?:u${HEX}{4}|x${HEX}{2}|[nrt"/])|&(?:#\\d{1,5}|#x${HEX}{1,4}|amp|lt|gt|quot);`;

// None of these can backtrack further than one escape, so the native engine is safe.
const MASK = new RegExp(`${ESCAPE}|${INVISIBLE}|${VARIANT}|${FOREIGN_LETTER}`, "g");
const UNFINISHED =
  /(?:%[%0-9A-Fa-f]{0,19}|\\(?:[ux][0-9A-Fa-f]{0,3})?|&(?:#[x0-9A-Fa-f]{0,5}|[a-z]{1,4})?|[\ud800-\udbff])$/;
const MAY_MASK = new CharClass(/[\ufe00-\ufeff%&\\\u00a0-\u2017\u202a-\u24ea\ud800-\udbff＃-＆＊＋－-９＝＠-ｚ]/);
const IS_INVISIBLE = new RegExp(`^(?:${INVISIBLE})$`);
const IS_LOOK_ALIKE = new RegExp(`^(?:${VARIANT}|${FOREIGN_LETTER})$`);
const IS_FOREIGN = new RegExp(`^${FOREIGN_LETTER}$`);
const CONTROLS: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

function unescaped(mask: string): string {
  switch (mask[0]) {
    case "%":
      return decodedChar(mask);
    case "&":
      return decodeHTMLStrict(mask);
    case "\\":
      return mask.length === 2
        ? (CONTROLS[mask[1]] ?? mask[1])
        : String.fromCharCode(Number.parseInt(mask.slice(2), 16));
    default:
      return mask;
  }
}

function unmasked(mask: string): string {
  const char = unescaped(mask);
  if (char < "\x80") return char;
  if (IS_INVISIBLE.test(char)) return "";
  return IS_LOOK_ALIKE.test(char) ? plainChar(char) : char;
}

/** Whether a mask can be part of a word, as against a line break, a quote or a letter of a word that is simply Russian. */
function masksWord(text: string, at: number, mask: string): boolean {
  if (mask[0] === "\\") return mask.length > 2;
  return !IS_FOREIGN.test(mask) || /[A-Za-z]/.test(text.charAt(at - 1) + text.charAt(at + 1));
}

export const mayBeMasked = (text: string): boolean => MAY_MASK.isIn(text);

/**
 * Rewrites text without its escapes, invisible characters and look-alikes. `onMask` is told the offset of each change,
 * and whether it may have hidden part of a word.
 */
export const createUnmasker = (onMask?: (offset: number, inWord: boolean) => void): Replacer =>
  new Replacer({
    starts: MAY_MASK,
    pattern: MASK,
    unfinished: UNFINISHED,
    longest: LONGEST_PERCENT_ENCODED,
    plain(mask, text, at, offset) {
      onMask?.(offset, masksWord(text, at, mask));
      return unmasked(mask);
    },
  });
