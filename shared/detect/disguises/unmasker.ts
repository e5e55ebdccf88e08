import { Buffer } from "node:buffer";
import type { Span } from "../../base/text.ts";
import { FOREIGN_LETTER, INVISIBLE, plainChar, VARIANT } from "./look-alikes.ts";

const HEX = "[0-9A-Fa-f]";
const TRAILING = `%[89ABab]${HEX}`;
const PERCENT = `%(?:[0-7]${HEX}|[CDcd]${HEX}${TRAILING}|[Ee]${HEX}${TRAILING}${TRAILING})`;
const ESCAPE = `${PERCENT}|\\\\(?:u${HEX}{4}|x${HEX}{2}|[nrt"/])|&#(?:\\d{1,5}|x${HEX}{1,4});`;

// None of these can backtrack further than one escape, so the native engine is safe.
const MASK = new RegExp(`${ESCAPE}|${INVISIBLE}|${VARIANT}|${FOREIGN_LETTER}`, "g");
const UNFINISHED = /(?:%[%0-9A-Fa-f]{0,7}|\\(?:[ux][0-9A-Fa-f]{0,3})?|&(?:#[x0-9A-Fa-f]{0,5})?|[\ud800-\udbff])$/;
const LONGEST_ESCAPE = 9;
const MAY_MASK = /[\ufe00-\ufeff%&\\\u00a0-\u2017\u202a-\u24ea\ud800-\udbff＃-＆＊＋－-９＝＠-ｚ]/;
const IS_INVISIBLE = new RegExp(`^(?:${INVISIBLE})$`);
const IS_LOOK_ALIKE = new RegExp(`^(?:${VARIANT}|${FOREIGN_LETTER})$`);
const IS_FOREIGN = new RegExp(`^${FOREIGN_LETTER}$`);
const CONTROLS: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** A longer run of invisible characters reads as a space, so that a stream's held text stays bounded. */
export const MAX_INVISIBLE_RUN = 64;

function unescaped(mask: string): string {
  const unit = (digits: string, radix: number): string => String.fromCharCode(Number.parseInt(digits, radix));
  switch (mask[0]) {
    case "%":
      return mask.length === 3 ? unit(mask.slice(1), 16) : Buffer.from(mask.replaceAll("%", ""), "hex").toString();
    case "&":
      return mask[2] === "x" ? unit(mask.slice(3), 16) : unit(mask.slice(2), 10);
    case "\\":
      return mask.length === 2 ? (CONTROLS[mask[1]] ?? mask[1]) : unit(mask.slice(2), 16);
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
  if (IS_FOREIGN.test(mask)) return /[A-Za-z]/.test(text.charAt(at - 1) + text.charAt(at + 1));
  return mask[0] !== "\\" || mask.length > 2;
}

export const mayBeMasked = (text: string): boolean => MAY_MASK.test(text);

/** Rewrites text without its escapes, invisible characters and look-alikes, and maps offsets back. */
export class Unmasker {
  /** Whether the unmasked text has differed from the original so far. */
  changed = false;
  /** The end of the last piece, kept because it may be the start of an escape. */
  unfinished = "";
  #read = 0;
  #written = 0;
  #invisibleRun = 0;
  /** Offsets that correspond. From one such pair to the next, the two texts run in step. */
  readonly #unmasked = [0];
  readonly #original = [0];

  /** Adds to `inWords` the offset of each change that may have hidden part of a word. */
  push(piece: string, last: boolean, inWords?: number[]): string {
    const text = this.unfinished + piece;
    let output = "";
    let copied = 0;
    let end = text.length;
    if (mayBeMasked(text)) {
      MASK.lastIndex = 0;
      for (let found = MASK.exec(text); found; found = MASK.exec(text)) {
        const [mask] = found;
        if (found.index > copied) this.#invisibleRun = 0;
        output += text.slice(copied, found.index);
        copied = found.index + mask.length;
        if (inWords && masksWord(text, found.index, mask)) inWords.push(this.#written + output.length);
        output += this.#replace(mask, this.#read + found.index, this.#written + output.length);
      }
      if (!last) end -= UNFINISHED.exec(text.slice(Math.max(copied, end - LONGEST_ESCAPE)))?.[0].length ?? 0;
    }
    if (end > copied) this.#invisibleRun = 0;
    output += text.slice(copied, end);
    this.unfinished = text.slice(end);
    this.#read += end;
    this.#written += output.length;
    return output;
  }

  originalStart(start: number): number {
    const pair = this.#pairAtOrBefore(start);
    return this.#original[pair] + start - this.#unmasked[pair];
  }

  /** Invisible characters on either side stay outside the span. */
  original({ start, end }: Span): Span {
    const pair = this.#pairAtOrBefore(end - 1);
    const lastWasMasked = this.#unmasked[pair + 1] === end;
    return {
      start: this.originalStart(start),
      end: lastWasMasked ? this.#original[pair + 1] : this.originalStart(end - 1) + 1,
    };
  }

  /** No offset before this one will be asked about again. */
  forget(before: number): void {
    const count = this.#pairAtOrBefore(before);
    if (count * 2 < this.#unmasked.length) return;
    this.#unmasked.splice(0, count);
    this.#original.splice(0, count);
  }

  #replace(mask: string, from: number, at: number): string {
    let plain = unmasked(mask);
    if (plain === "" && this.#invisibleRun >= MAX_INVISIBLE_RUN) plain = " ";
    this.#invisibleRun = plain === "" ? this.#invisibleRun + 1 : 0;
    this.changed = true;
    if (plain.length === mask.length) return plain;
    if (plain === "") {
      this.#unmasked.push(at);
      this.#original.push(from);
    }
    this.#unmasked.push(at + plain.length);
    this.#original.push(from + mask.length);
    return plain;
  }

  #pairAtOrBefore(offset: number): number {
    let low = 0;
    for (let high = this.#unmasked.length - 1; low < high; ) {
      const middle = (low + high + 1) >> 1;
      if (this.#unmasked[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}
