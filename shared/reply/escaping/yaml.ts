import { writtenFile } from "./written-file.ts";

const YAML_NAME = /\.ya?ml$/i;
/** Without quotes, YAML would take it for a comment, a tag, a list or a map, or cut it short. */
const NEEDS_QUOTES = /^[#&*!|>%@[\]{},]|^[-?] |: | #/;
/** The file's own `&name` or `*name` may have been hidden, and has to come back as it was. */
const ANCHOR = /^[&*][\w-]+$/;
/** The start of a line up to its value: `  - key: `. A patch adds the line with a `+`. */
const BEFORE_VALUE = /^\+? *(?:(?:- )?[\w.-]+:|-) +$/;
const OPENS_BLOCK = /[:-] +[|>][+\d-]*\s*$/;
/** The text that an edit looks for has to match the file. */
const SOUGHT = /"(?:old|search|find|pattern)\w*"\s*:/i;
const OPEN_MEMBER = /("\w+"\s*:)\s*"((?:[^"\\]|\\.)*)$/s;

const indentOf = (line: string): number => line.search(/[^+ ]|$/);

/** Whether the last line is part of a block of text, in which quotes would be no more than characters. */
function isInBlock(lines: readonly string[]): boolean {
  let depth = indentOf(lines[lines.length - 1]);
  for (const line of lines.toReversed()) {
    if (indentOf(line) >= depth || indentOf(line) === line.length) continue;
    if (OPENS_BLOCK.test(line)) return true;
    depth = indentOf(line);
  }
  return false;
}

/** A value as it has to stand after `before`, if the call that starts with `opening` is writing YAML there. */
export function forYaml(value: string, opening: string, before: string): string {
  if (!NEEDS_QUOTES.test(value) || ANCHOR.test(value) || !YAML_NAME.test(writtenFile(opening, before))) return value;
  // Where the member began too far back, any that the call opened with may be the one.
  const [, member = opening, content = before] = OPEN_MEMBER.exec(before) ?? [];
  const lines = content.split(/\n|\\n/);
  const line = lines[lines.length - 1];
  // A patch's other lines have to match the file too.
  const isQuotedFromFile = SOUGHT.test(member) || (/\*\*\* Update File: |@@/.test(content) && line[0] !== "+");
  // No hidden value holds a quote.
  return BEFORE_VALUE.test(line) && !isQuotedFromFile && !isInBlock(lines) ? `'${value}'` : value;
}
