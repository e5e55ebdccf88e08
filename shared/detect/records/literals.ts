import type { Span } from "../../base/text.ts";
import { isLabel } from "../context/labels.ts";
import type { Place } from "../types.ts";
import { arrange } from "./arrangements.ts";
import type { Layout, Report } from "./field.ts";
import { closerOf, isData, Literal } from "./literal.ts";

/** A short string that is an item or a value, or a quoted key whose value is in brackets. */
const SIGN = /["']([^"'\n\\]{2,80})["'](?=\s{0,24}(?:[,\])}]|$|(?::|=>) ?[[{]))/g;
const KEY_BEFORE = /(?:\w{1,20}|"[^"]{1,40}"|'[^']{1,40}') ?(?::|=>?) ?$/;
const LOOK_BACK_CHARS = 4000;
const STRING_LIMIT_CHARS = 400;
const LEVELS_UP = 4;
/** Each level reads its text once more. */
const MAX_DEPTH = 10;
/** A container is arranged by this many of its first items, so that a long one need not be held. */
const ITEMS_TO_ARRANGE = 1024;
/** What may stand between literals that belong together, like a header and rows that were printed one by one. */
const BETWEEN = /,?\s{1,40}(?:\w{1,20} ?[:=] ?)?(?=[[(])/y;

/** Where the string that a quote ends began, if it did so on the same line. */
function stringStart(text: string, close: number, limit: number): number {
  for (let at = close - 1; at >= Math.max(limit, close - STRING_LIMIT_CHARS) && text[at] !== "\n"; at--) {
    if (text[at] === text[close] && text[at - 1] !== "\\") return at;
  }
  return close;
}

/** The outermost of the few brackets that are open at an offset, short of a block of code. */
function openerBefore(text: string, offset: number, limit: number): number {
  let found = -1;
  for (let at = offset - 1, depth = 0, levels = 0; at >= limit && levels < LEVELS_UP; at--) {
    const char = text[at];
    if (char === '"' || char === "'") at = stringStart(text, at, limit);
    else if (char === ")" || char === "]" || char === "}") depth++;
    else if ((char === "(" || char === "[" || char === "{") && --depth < 0) {
      if (char === "{" && /(?:\)|else|try|do) $/.test(text.slice(Math.max(0, at - 5), at))) break;
      [found, depth] = [at, 0];
      levels++;
    }
  }
  return found;
}

function walk(text: string, container: Literal, place: Place, depth: number, report: Report): void {
  const first = container.firstItems(ITEMS_TO_ARRANGE);
  const arranged = arrange(first, place);
  let item: Literal | undefined = first[0];
  for (let index = 0; item; item = ++index < first.length ? first[index] : container.itemAfter(item)) {
    const own = item.key === undefined ? place : { field: item.key, parent: place.field };
    const at = arranged?.(item, index, own) ?? own;
    if (item.form === "brackets") {
      // The arguments of a call are not values of its key.
      const isCall = text[item.start - 1] === "(" && /\w/.test(text.charAt(item.start - 2)) && at.field === own.field;
      if (depth < MAX_DEPTH) walk(text, item, isCall ? {} : at, depth + 1, report);
    } else if (at.field !== undefined && at.field !== item.key && isData(text, item)) {
      report(item, { ...at, field: at.field, loose: at.field === place.field && item.key === undefined });
    }
  }
}

/** Reads the literal around a label, and those that go on from it. Returns where they end. */
function readAround(text: string, label: Span, limit: number, report: Report): number {
  const outer = openerBefore(text, label.start, Math.max(limit, label.start - LOOK_BACK_CHARS));
  // In an excerpt, the brackets around a key may have been cut off.
  const own = /^\s*(?::|=>) ?[[{]/.exec(text.slice(label.end, label.end + 28))?.[0].length;
  const open = outer < 0 && own ? label.end + own - 1 : outer;
  let end = label.end;
  if (open < 0) return end;
  for (let next = open; next >= 0; next = BETWEEN.test(text) ? BETWEEN.lastIndex : -1) {
    end = Math.max(end, Math.min(text.length, closerOf(text, next, text.length) + 1));
    BETWEEN.lastIndex = end;
  }
  const key = KEY_BEFORE.exec(text.slice(Math.max(0, open - 48), open))?.[0] ?? "";
  walk(text, new Literal(text, "brackets", open - key.length, end), {}, 0, report);
  return end;
}

/** JSON inside other text, and the literals of languages, where a label is not simply the key before its value. */
export const readLiterals: Layout = (text, report, labelLines) => {
  let done = 0;
  for (const { start, end } of labelLines) {
    const line = text.slice(start, end);
    SIGN.lastIndex = Math.max(0, done - start);
    for (let sign = SIGN.exec(line); sign; sign = SIGN.exec(line)) {
      if (!isLabel(sign[1])) continue;
      done = readAround(text, { start: start + sign.index, end: start + SIGN.lastIndex }, done, report);
      SIGN.lastIndex = done - start;
    }
  }
};
