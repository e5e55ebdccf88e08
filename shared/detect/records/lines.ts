import type { Span } from "../../base/text.ts";
import { wordSet } from "../context/key-words.ts";
import { keyKind } from "../context/keys.ts";
import { asLabel, isLabel } from "../context/labels.ts";
import { isNobodysName } from "../known/everyday.ts";
import { byLine, lineAt, type Report, textOf, unwrapped } from "./field.ts";
import { roleOf } from "./key-roles.ts";

/** A line that is a key and its value, or a few words alone. */
const ENTRY =
  /^([ \t│]{0,80}(?:[-|] |[├└]── )?)["*]{0,2}([A-Za-z\u00c0-\u045f\u3041-\ud7a3][\w\u00c0-\u045f\u3041-\ud7a3.#'-]{0,60}(?: [\w\u00c0-\u045f#()]{1,20}){0,3})["*]{0,2}(?:( {0,40}= | {0,40}: {1,40}|=(?=[^=\n&;]+$))(?=\S)|([:：]\**)? {0,80}\r?$)/my;
/** What opens a block: `db_password:`, `variable "db_password" {`, `[db.password]`. */
const BLOCK_NAME = /^(?:\w+ )?["[]?([\w./-]+)["\]]?(?::|(?: =)? \{|(?<=\]))$/;
const NAMING_LINE = /^(?:- )?"?(\w+)"? *[:=] *["']?([^"']+?)["']?,?$/;
const STATEMENT =
  /^pass$|^(?:if|elif|for|while|with|class|def|case|return|import|from|del|except|and|or|not|the|a|an) /;
const BLOCK_SCALAR = /^[|>][+-]?\r?$/;
const AFTER_VALUE = /(?<=["']),\s*$| # .*$|\r$/;
/** With no colon, a word like "Diagnosis" or "Contact" is the title of a section. */
const TITLE_KINDS = wordSet("health religion politics sexuality role name street");
/** Git's configuration names its user so. */
const USER_SECTION = /\[user\]\r?\n[^[]*$/;
const SECTION_CHARS = 200;
const NEIGHBOUR_LINES = 5;
const MORE_ADDRESS_LINES = 3;

/** The name beside a `value:` line in YAML, TOML or HCL, or else the name of the block that holds it. */
function nameOfValue(text: string, line: Span, indent: number): string | undefined {
  const startsItem = text[line.start + indent - 2] === "-";
  let other = line;
  for (let count = 0; count < NEIGHBOUR_LINES && (startsItem ? other.end < text.length : other.start > 0); count++) {
    other = lineAt(text, startsItem ? other.end + 1 : other.start - 1);
    const written = textOf(text, other);
    const isItem = written.startsWith("- ");
    if (written === "" || written.length > 200 || (startsItem && isItem)) return undefined;
    const [, key, name] = NAMING_LINE.exec(written) ?? [];
    if (roleOf(key) === "label" && isLabel(name)) return name;
    // A diff has the old value right above the new one.
    if (isItem || (roleOf(key) === "value" && count > 0)) return undefined;
    const block = BLOCK_NAME.exec(written)?.[1];
    if (block !== undefined) return !startsItem && isLabel(block) ? block : undefined;
  }
  return undefined;
}

/** Values that stand under their label, one to a line. Returns where they end. */
function readBelow(text: string, top: Span, field: string, report: Report): number {
  const isAddress = keyKind(field) === "address";
  const isBareName = keyKind(field) === "person" && !/[:：]/.test(textOf(text, top));
  let end = top.end;
  for (let found = 0, blanks = 0; end < text.length; ) {
    const line = lineAt(text, end + 1);
    const written = text.slice(line.start, line.end);
    if (written.trim() === "" && found === 0 && blanks++ === 0) {
      end = line.end;
      continue;
    }
    const bullet = /^\s*[-*•] /.exec(written)?.[0].length ?? 0;
    const value = unwrapped(text, { start: line.start + bullet, end: line.end });
    const shown = textOf(text, value);
    if (/[:：](?:\s|$)| = /.test(shown) || (asLabel(shown) && !/\d/.test(shown))) break;
    const goesOn = isAddress && found > 0 && found <= MORE_ADDRESS_LINES && /^(?=.*\d)[\p{Lu}\d#].{2,48}$/u.test(shown);
    // An empty form goes on with its next field, or with a button.
    if (isBareName && isNobodysName(shown)) break;
    // A second line of words is more often the next label than another name.
    if (found > 0 && bullet === 0 && !/\d/.test(shown) && !/^[a-z_]+$/.test(field)) break;
    if (!report(value, goesOn ? { field, kind: "street" } : { field, loose: true })) break;
    found++;
    end = line.end;
  }
  return end;
}

/** Records with a line for each part: a label over its value, `name:` beside `value:`, and `label = value`. */
export const readLines = byLine((text, line, report) => {
  const { start } = line;
  ENTRY.lastIndex = start;
  const entry = ENTRY.exec(text);
  if (!entry) return start;
  const { 0: whole, 1: indent, 2: key, 3: separator, 4: colon } = entry;
  const holdsValue = separator !== undefined && key.length > 1 && roleOf(key) === "value";
  if (!holdsValue && (!isLabel(key) || STATEMENT.test(key))) return start;
  const rest = text.slice(start + whole.length, line.end);
  const field = holdsValue ? nameOfValue(text, line, indent.length) : key;
  if (field === undefined) return start;
  if (separator === undefined || BLOCK_SCALAR.test(rest)) {
    const isTitle = !colon && !separator && TITLE_KINDS.has(keyKind(key) ?? "") && !/^[a-z_]+$/.test(key);
    return isTitle ? start : readBelow(text, line, field, report);
  }
  const written = {
    start: line.end - rest.length,
    end: line.end - (AFTER_VALUE.exec(rest.slice(-200))?.[0].length ?? 0),
  };
  const value = unwrapped(text, written);
  const isBare = value.start === written.start;
  const isAssigned = separator.includes("=");
  // The rules know secrets in env files, and what follows them on the line.
  if (separator === "=" && !holdsValue && !keyKind(key)) return start;
  // A quoted value after its own label, and personal data after a colon that is not set off, are read as pairs.
  if (key === "name" && isAssigned && USER_SECTION.test(text.slice(Math.max(0, start - SECTION_CHARS), start)))
    report(value, { field: key, kind: "person" });
  else if (holdsValue || separator.startsWith("  ") || (isBare && (isAssigned || !keyKind(key))))
    report(value, { field, loose: isBare && (isAssigned || !holdsValue) });
  return start;
});
