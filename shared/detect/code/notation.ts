import { isGenerated } from "../secrets/words.ts";
import type { Finding } from "../types.ts";

const LINE_CHARS = 160;
const NOTICE_CHARS = 500;

/** Resource names have fields like `secret:` and twelve-digit accounts. */
const RESOURCE_NAME = /\barn:[\w${}*-]+:[^\s"',;&]*$/;
const REGEX_SYNTAX = /\(\?[:i]\)?[a-z]{3}|\[\^?[\w\\-]*?(?:a-z|A-Z|0-9)/;
const IMPORT = /(?:^|\n)[ \t]*(?:import|package|using)(?: static)? [\w.]*$/;
/** The GNU licences end with where to write for a copy. */
const LICENCE = /Free\W+Software\W+(?:dnl )?Foundation/;

/**
 * Whether a guess is only a piece of some fixed notation: a resource name, a regular expression, an import or a
 * licence's notice. It looks at nothing after the finding, so a stream decides as a whole text does.
 */
export function isNotation({ type, rule, generic, start, end }: Finding, text: string): boolean {
  if (type === "address") return LICENCE.test(text.slice(Math.max(0, start - NOTICE_CHARS), start));
  if (!generic && type !== "phone" && type !== "internal_host" && rule !== "tagger") return false;
  const before = text.slice(Math.max(0, start - LINE_CHARS), start);
  if (type === "internal_host") return IMPORT.test(before);
  const value = text.slice(start, end);
  if (rule === "tagger") return value === "arn" || REGEX_SYNTAX.test(before.slice(-3) + value);
  return RESOURCE_NAME.test(before) || REGEX_SYNTAX.test(value) || (/^\^.*\$$/.test(value) && !isGenerated(value));
}
