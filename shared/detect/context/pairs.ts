import type { Finding } from "../types.ts";
import { canEndKey, keyKind, subjectOf } from "./keys.ts";
import { valueAfter } from "./pair-values.ts";
import { findValue, type ValueKind } from "./values.ts";

const LABEL_LIMIT_CHARS = 40;
const REMARK_LIMIT_CHARS = 16;
const TAG_LIMIT_CHARS = 80;
const NEIGHBOURHOOD_CHARS = 120;

const SEPARATORS = /[:：=>]/g;
/** What may stand between a label's last word and its separator: `"name" :`, `**Name**:`, `Tel. #:`, `address1=`. */
const TRAILING = new Set([..." \"'*\\.#]_0123456789"].map((char) => char.charCodeAt(0)));
const TRAILING_LIMIT_CHARS = 5;
const NEIGHBOUR_KEYS = /([A-Za-z_]{2,24}|[\u4e00-\u9fff]{2,4})["'*\\]{0,2} ?[:：=>]/g;

const isLower = (unit: number): boolean => (unit >= 0x61 && unit <= 0x7a) || (unit >= 0xdf && unit <= 0xff);
const isUpper = (unit: number): boolean => unit >= 0x41 && unit <= 0x5a;
const isHan = (unit: number): boolean => unit >= 0x4e00 && unit <= 0x9fff;
const isLetter = (unit: number): boolean => isLower(unit) || isUpper(unit) || isHan(unit);
const joinsWords = (unit: number): boolean => " _-'\u3000".includes(String.fromCharCode(unit));

/** Skips a remark after a label: `Phone (home)`, `电话（手机）`. */
function beforeRemark(text: string, end: number): number {
  for (let at = end - 2; at > 0 && end - at < REMARK_LIMIT_CHARS; at--) {
    if (text[at] === "（") return at;
    if (text[at] === "(") return text[at - 1] === " " ? at - 1 : end;
  }
  return end;
}

/** Where the label before a separator ends, if its last word is one that a known key can end in. */
function labelEnd(text: string, separator: number): number | undefined {
  let end = separator;
  while (separator - end < TRAILING_LIMIT_CHARS && TRAILING.has(text.charCodeAt(end - 1))) end--;
  if (text[end - 1] === ")" || text[end - 1] === "）") end = beforeRemark(text, end);
  if (isHan(text.charCodeAt(end - 1))) return canEndKey(text[end - 1]) ? end : undefined;
  let start = end;
  while (isLower(text.charCodeAt(start - 1))) start--;
  if (start === end) while (isUpper(text.charCodeAt(start - 1))) start--;
  else if (isUpper(text.charCodeAt(start - 1))) start--;
  if (end - start < 2 || !canEndKey(text.slice(start, end).toLowerCase())) return undefined;
  return /\d/.test(text[end]) ? end + 1 : end;
}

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

function labelStart(text: string, end: number): number {
  let start = end - 1;
  while (end - start < LABEL_LIMIT_CHARS) {
    const unit = text.charCodeAt(start - 1);
    if (!isLetter(unit) && !(joinsWords(unit) && isLetter(text.charCodeAt(start - 2)))) break;
    start--;
  }
  // The n of an escaped line break is no part of the label after it.
  return text[start - 1] === "\\" ? start + 1 : start;
}

/** A bare `name` is a person's among a person's other labels, or where a form would put it: `Name: Ada Okafor`. */
function kindOfName(text: string, start: number, end: number): ValueKind | undefined {
  const before = text.slice(Math.max(0, start - NEIGHBOURHOOD_CHARS), start);
  const after = text.slice(end, end + NEIGHBOURHOOD_CHARS);
  const record = `${before.slice(before.lastIndexOf("{") + 1)}\n${after.split("}", 1)[0]}`;
  const siblings = Array.from(record.matchAll(NEIGHBOUR_KEYS), (match) => match[1]);
  const parent = /(\w{2,24})["']?(?:: ?\[?\{|:\n|>)\s{0,12}["'<]?$/.exec(before.slice(-LABEL_LIMIT_CHARS))?.[1];
  const subject = subjectOf({ parent, siblings });
  if (subject === "person") return "person";
  return subject === undefined && !isLower(text.charCodeAt(start)) ? "role" : undefined;
}

/** Finds values after their labels: forms, YAML, XML, query strings, and fragments of JSON or Python. */
export function findInPairs(text: string): Finding[] {
  const findings: Finding[] = [];
  SEPARATORS.lastIndex = 0;
  while (SEPARATORS.test(text)) {
    const separator = SEPARATORS.lastIndex - 1;
    const end = labelEnd(text, text[separator] === ">" ? beforeAttributes(text, separator) : separator);
    if (end === undefined) continue;
    const start = labelStart(text, end);
    if (text[separator] === ">" && text[start - 1] !== "<" && text[start - 1] !== ":") continue;
    const declared = keyKind(text.slice(start, end));
    const span = declared && valueAfter(text, separator, declared === "name" ? "person" : declared);
    // Most names in code are ruled out by their value, which costs less than reading their neighbours.
    if (!span || (declared === "name" && !findValue("person", text, span, "label"))) continue;
    const kind = declared === "name" ? kindOfName(text, start, end) : declared;
    const finding = kind && findValue(kind, text, span, "label");
    if (finding) findings.push(finding);
  }
  return findings;
}
