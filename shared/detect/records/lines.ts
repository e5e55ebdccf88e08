import type { Span } from "../../base/text.ts";
import { keyKind } from "../context/keys.ts";
import { asLabel, isLabel } from "../context/labels.ts";
import { lineAt, type Report, textOf, unwrapped } from "./field.ts";
import { roleOf } from "./key-roles.ts";

/** A line that is a key and its value, or a few words alone. */
const ENTRY =
  /^([ \t]{0,80}(?:- )?)["*]{0,2}([A-Za-z\u00c0-\u00ff\u4e00-\u9fff][\w\u00c0-\u00ff\u4e00-\u9fff.#'-]{0,60}(?: [\w#()]{1,20}){0,3})["*]{0,2}(?:( {0,40}= |: {1,40})(?=\S)|([:：]\**(?: [|>][+-]?)?)? {0,80}\r?$)/gm;
/** What opens a block: `db_password:`, `variable "db_password" {`, `[db.password]`. */
const BLOCK_NAME = /^(?:\w+ )?["[]?([\w./-]+)["\]]?(?::|(?: =)? \{|(?<=\]))$/;
const NAMING_LINE = /^(?:- )?"?(\w+)"? *[:=] *["']?([^"']+?)["']?,?$/;
const STATEMENT =
  /^pass$|^(?:if|elif|for|while|with|class|def|case|return|import|from|del|except|and|or|not|the|a|an) /;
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
    if (isItem || roleOf(key) === "value") return undefined;
    const block = BLOCK_NAME.exec(written)?.[1];
    if (block !== undefined) return !startsItem && isLabel(block) ? block : undefined;
  }
  return undefined;
}

/** Values that stand under their label, one to a line. Returns where they end. */
function readBelow(text: string, top: Span, field: string, report: Report): number {
  const isAddress = keyKind(field) === "address";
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
    // A second line of words is more often the next label than another name.
    if (found > 0 && bullet === 0 && !/\d/.test(shown) && !/^[a-z_]+$/.test(field)) break;
    if (!report(value, goesOn ? { field, kind: "street" } : { field, loose: true })) break;
    found++;
    end = line.end;
  }
  return end;
}

/** Records with a line for each part: a label over its value, `name:` beside `value:`, and `label = value`. */
export function readLines(text: string, report: Report): void {
  ENTRY.lastIndex = 0;
  for (let entry = ENTRY.exec(text); entry; entry = ENTRY.exec(text)) {
    const [whole, indent, key, separator, colon] = entry;
    const holdsValue = separator !== undefined && key.length > 1 && roleOf(key) === "value";
    if (!holdsValue && (!isLabel(key) || STATEMENT.test(key))) continue;
    const line = lineAt(text, entry.index);
    const rest = text.slice(entry.index + whole.length, line.end);
    if (separator === undefined || /^[|>][+-]?\r?$/.test(rest)) {
      // Without a colon, a word like "Diagnosis" or "Contact" is a heading.
      if (
        colon ||
        separator ||
        !/^(?:health|religion|politics|sexuality|role|name|street)$/.test(keyKind(key) ?? "") ||
        /^[a-z_]+$/.test(key)
      ) {
        ENTRY.lastIndex = Math.max(ENTRY.lastIndex, readBelow(text, line, key, report));
      }
      continue;
    }
    const field = holdsValue ? nameOfValue(text, line, indent.length) : key;
    const written = {
      start: line.end - rest.length,
      end: line.end - (/(?<=["']),\s*$| +# .*$|\r$/.exec(rest.slice(-200))?.[0].length ?? 0),
    };
    const value = unwrapped(text, written);
    // A quoted value after its own label, and most after a colon, are read as pairs.
    if (holdsValue && field) report(value, { field, loose: separator.includes("=") && value.start === written.start });
    else if (field && value.start === written.start && (separator.includes("=") || !keyKind(key)))
      report(value, { field, loose: true });
  }
}
