import { matchesOf } from "../../base/text.ts";
import { keyKind, subjectOf } from "../context/keys.ts";
import { isLower, LABEL_LIMIT_CHARS, labelEnd, labelStart } from "../context/labels.ts";
import { findValue, type ValueKind } from "../context/values.ts";
import { byLine, type Report } from "./field.ts";
import { valueAfter } from "./pair-values.ts";

const TAG_LIMIT_CHARS = 80;
const NEIGHBOURHOOD_CHARS = 120;

const NEIGHBOUR_KEYS = /([A-Za-z_\u00c0-\u045f]{2,24}|[\u3041-\ud7a3]{2,4})["'*\\]{0,2} ?[:：=>]/g;

/** `:`, `=`, `>` and `：`. */
const isSeparator = (unit: number): boolean => unit === 0x3a || unit === 0x3d || unit === 0x3e || unit === 0xff1a;

/** Where the name of an XML tag ends, given where the tag does. */
function beforeAttributes(text: string, close: number): number {
  if (text[close - 1] !== '"') return close;
  let space = close;
  for (let at = close - 1; at >= 0 && close - at < TAG_LIMIT_CHARS; at--) {
    if (text[at] === "<") return space;
    if (text[at] === " ") space = at;
  }
  return close;
}

/** A bare `name` is a person's among a person's other labels, or where a form would put it: `Name: Ada Okafor`. */
function kindOfName(text: string, start: number, end: number): ValueKind | undefined {
  const before = text.slice(Math.max(0, start - NEIGHBOURHOOD_CHARS), start);
  const after = text.slice(end, end + NEIGHBOURHOOD_CHARS);
  const record = `${before.slice(before.lastIndexOf("{") + 1)}\n${after.split("}", 1)[0]}`;
  const siblings = matchesOf(NEIGHBOUR_KEYS, record).map((match) => match[1]);
  const parent = /(\w{2,24})["']?(?:: ?\[?\{|:\n|>)\s{0,12}["'<]?$/.exec(before.slice(-LABEL_LIMIT_CHARS))?.[1];
  const subject = subjectOf({ parent, siblings });
  if (subject === "person") return "person";
  return subject === undefined && !isLower(text.charCodeAt(start)) ? "role" : undefined;
}

function readPair(text: string, separator: number, report: Report): void {
  const end = labelEnd(text, text[separator] === ">" ? beforeAttributes(text, separator) : separator);
  if (end === undefined) return;
  const start = labelStart(text, end);
  if (text[separator] === ">" && text[start - 1] !== "<" && text[start - 1] !== ":") return;
  const field = text.slice(start, end);
  const declared = keyKind(field);
  const span = declared && valueAfter(text, separator, declared === "name" ? "person" : declared);
  // Most names in code are ruled out by their value, which costs less than reading their neighbours.
  if (!span || (declared === "name" && !findValue("person", text, span, "label"))) return;
  const kind = declared === "name" ? kindOfName(text, start, end) : declared;
  if (kind) report(span, { field, kind });
}

/** Values after their labels: forms, YAML, XML, query strings, and fragments of JSON or Python. */
export const readPairs = byLine((text, { start, end }, report) => {
  for (let at = start; at < end; at++) {
    if (isSeparator(text.charCodeAt(at))) readPair(text, at, report);
  }
  return end;
});
