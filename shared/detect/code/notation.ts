import { isUnderOtherKey } from "../secrets/other-keys.ts";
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

/** A paper on the web is named after its author. */
const WEB_ADDRESS = /https?:\/\/\S*$/;
const HEX_BYTES = /\b(?=[\d ]{0,4}[a-f])[\da-f]{2} [\da-f]{2} $/;
const LANGUAGE_TAG = /xml:lang="[\w@-]+"|^[A-Z]\w+\[[a-z]{2}[\w@]*\]=/gm;
const MANY_LANGUAGES = 3;

/** One of a message's many translations, as desktop files and policies list them. Nobody's name is translated so often. */
function isTranslation(text: string, start: number): boolean {
  const before = text.slice(Math.max(0, start - NOTICE_CHARS), start);
  if (!before.includes("xml:lang") && !before.includes("]=")) return false;
  const line = before.slice(before.lastIndexOf("\n") + 1);
  return (
    !/name\b[^>]*>/i.test(line) &&
    line.search(LANGUAGE_TAG) >= 0 &&
    new Set(before.match(LANGUAGE_TAG)).size >= MANY_LANGUAGES
  );
}

/**
 * Whether a guess is only a piece of some fixed notation: a resource name, a regular expression, an import, a hex
 * dump, a list of translations or a licence's notice. It looks at nothing after the finding, so a stream decides as a whole text does.
 */
export function isNotation({ type, rule, generic, start, end }: Finding, text: string): boolean {
  if (type === "address") return LICENCE.test(text.slice(Math.max(0, start - NOTICE_CHARS), start));
  if (rule === "file-name") return WEB_ADDRESS.test(text.slice(Math.max(0, start - LINE_CHARS), start));
  if (!generic && type !== "phone" && type !== "internal_host" && rule !== "tagger") return false;
  const before = text.slice(Math.max(0, start - LINE_CHARS), start);
  if (type === "internal_host") return IMPORT.test(before);
  const value = text.slice(start, end);
  if (rule === "tagger")
    return value === "arn" || REGEX_SYNTAX.test(before.slice(-3) + value) || isTranslation(text, start);
  if (type === "phone" && HEX_BYTES.test(before) && /^\d\d(?: \d\d)+$/.test(value)) return true;
  if (generic && isUnderOtherKey(before, value)) return true;
  return RESOURCE_NAME.test(before) || REGEX_SYNTAX.test(value) || (/^\^.*\$$/.test(value) && !isGenerated(value));
}
