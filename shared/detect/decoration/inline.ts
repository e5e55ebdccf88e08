import { decodeHTMLStrict } from "entities/decode";
import { CharClass } from "../char-class.ts";
import type { Sequences } from "./replacer.ts";

/** The escape character, and the ways in which logs, JSON and `cat -v` spell it. */
const ESCAPE = String.raw`(?:\x1b|␛|\^\[|\\(?:u001[bB]|x1[bB]|033|e))`;
/** Colours, and erasing to the end of the line. Codes that move the cursor part words, so they stay. */
const COLOUR = String.raw`${ESCAPE}(?:\[[\d;:]{0,40}[mK]|\(B)`;
const ENTITY = String.raw`&(?:[A-Za-z][A-Za-z\d]{1,9}|#\d{1,7}|#[xX][\dA-Fa-f]{1,6});`;
/** Decoded, these would end the tag, cell or line that they stand in. They are read as a disguise instead. */
const SYNTAX = /[<>"&\n\r]/;

function plain(sequence: string): string {
  if (sequence[0] !== "&") return "";
  const char = decodeHTMLStrict(sequence);
  return SYNTAX.test(char) ? sequence : char.replace(/\s/, " ");
}

/** Decoration that can stand anywhere in a line: colour codes and entities. */
export const INLINE: Sequences = {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes start with one.
  starts: new CharClass(/[\x1b␛^\\&]/),
  pattern: new RegExp(`${COLOUR}|${ENTITY}`, "g"),
  unfinished: new RegExp(
    String.raw`(?:${ESCAPE}(?:\[[\d;:]{0,40}|\()?|\^|\\(?:u0{0,2}|u001|x1?|03?)?|&#?[A-Za-z\d]{0,10})$`,
  ),
  longest: 48,
  plain,
};
