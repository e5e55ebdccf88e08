import { Buffer } from "node:buffer";
import { unitAt } from "./text.ts";

export const BLOCK_UNITS = 16_384;
/** Up to this length, a loop is done before a native copy has started. */
const SHORT_UNITS = 64;

/**
 * A part of a text as UTF-16 units, with a 0 after it. A loop reads these in a third of the steps that `charCodeAt`
 * takes, since that asks at every call how the string is stored. All readers share it, so it lasts until the next load.
 *
 * A hot loop is made by a function that runs once and holds its tables. V8 then builds them into the loop's code, which
 * it cannot do with imports, or with a module's constants once they are bundled.
 */
export const block = new Uint16Array(BLOCK_UNITS + 1);
const bytes = Buffer.from(block.buffer);

/** Fills the block from this offset of a text, and returns how many units it took. */
export function loadBlock(text: string, from: number): number {
  const count = Math.min(BLOCK_UNITS, text.length - from);
  if (count > SHORT_UNITS) bytes.write(text.slice(from, from + count), "utf16le");
  else for (let at = 0; at < count; at++) block[at] = unitAt(text, from + at);
  block[count] = 0;
  return count;
}
