import { MAX_PARTS_PER_VALUE } from "../../base/limits.ts";
import type { Span } from "../../base/text.ts";
import { type AddressRole, sectionsOfAddress } from "./address-sections.ts";
import { type NameRole, wordsOfName } from "./name-words.ts";

/** A stretch of a value that gets a placeholder of its own. What lies between parts stays as it is. */
export interface Part extends Span {
  role?: AddressRole | NameRole;
}

/** What a model must see in order to quote a value correctly. */
export const VISIBLE = "'\"\\$`\r\n’‘“”";

export const NEEDS_QUOTING = /['"\\$`\r\n’‘“”]/;
const BETWEEN_QUOTES = /[^'"\\$`\r\n’‘“”]+/g;
/** `\n` as a program writes it, in the place of a line break. */
const WRITTEN_BREAK = /\\{1,8}[nrt]/g;
/** `\/`, or a `\u00fc` by itself, which a model must see to copy or decode it. Several in a row would spell out the value. */
const LONE_ESCAPE = /(?<!\\|\\u[\da-f]{4})\\{1,8}(?:\/|u[\da-f]{4}(?!\\+u))/gi;
const KEY_ARMOUR = /-{4,5} ?(?:BEGIN|END) [A-Za-z\d ]{1,40}-{4,5}/g;
const LINE_NUMBER = /(?<=\n)[ \t]{0,12}\d{1,7}[:\t→|]/g;
/** No password is this long, so a text that is, and has lines, is a key or a document. */
const SHORTEST_KEY_CHARS = 64;
const LONGEST_ADDRESS_CHARS = 1000;
/** More words than a name has. Such a value is a declared field, or a mistake. */
const MAX_NAME_WORDS = 12;

const blank = (found: string): string => "\n".repeat(found.length);
const asQuotes = (found: string): string => '"'.repeat(found.length);

/** The runs of `span` between quotes and line breaks. `tidy` leaves out space around them, and bare punctuation. */
function runsOf(text: string, span: Part, tidy: boolean): Part[] {
  const runs: Part[] = [];
  for (const { 0: run, index } of text.slice(span.start, span.end).matchAll(BETWEEN_QUOTES)) {
    if (runs.length > MAX_PARTS_PER_VALUE) break;
    const start = span.start + index;
    if (!tidy) runs.push({ start, end: start + run.length });
    else if (/[\p{L}\p{N}=]/u.test(run)) {
      runs.push({ ...span, start: start + run.length - run.trimStart().length, end: start + run.trimEnd().length });
    }
  }
  return runs;
}

function split(type: string, value: string, cue: string): Part[] {
  const whole = { start: 0, end: value.length };
  if (type !== "person" && type !== "address" && !NEEDS_QUOTING.test(value)) return [whole];
  const text = value.replace(WRITTEN_BREAK, blank);
  if (type !== "secret" && value.length > LONGEST_ADDRESS_CHARS) return runsOf(text, whole, true);
  if (type === "person") {
    const words = wordsOfName(text, cue);
    return words.length <= MAX_NAME_WORDS ? words : runsOf(text, whole, true);
  }
  if (type === "address") {
    const sections = sectionsOfAddress(text);
    return NEEDS_QUOTING.test(text) ? sections.flatMap((section) => runsOf(text, section, true)) : sections;
  }
  if (value.length < SHORTEST_KEY_CHARS || !text.includes("\n")) return runsOf(value, whole, false);
  return runsOf(type === "secret" ? text.replace(KEY_ARMOUR, blank).replace(LINE_NUMBER, blank) : text, whole, true);
}

/**
 * Divides a value: `Siobhan O'Brien` into Siobhan, O and Brien; an address into street, town, state and postcode; a key
 * into its lines; `Xk9$4naIR` into Xk9 and 4naIR. A value of nothing but quotes is one part. Of one with more parts than
 * the limit, only the start is divided.
 */
export function partsOf(type: string, value: string, cue = ""): Part[] {
  const parts = split(type, value.includes("\\") ? value.replace(LONE_ESCAPE, asQuotes) : value, cue);
  return parts.length > 0 ? parts : [{ start: 0, end: value.length }];
}
