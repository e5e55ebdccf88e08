import { xmlEscaped } from "../../base/escapes.ts";

const EXTENSION = String.raw`\.(?:xml|xsd|xslt?|svg|plist|resx|[a-z]{2,3}proj|props|targets|config)`;
/** In a call's JSON: a field with the file's path, or a content that declares itself. */
const WRITES_XML = new RegExp(String.raw`"(?:\w*path|file\w*)"\s*:\s*"[^"]*${EXTENSION}"|:\s*"<\?xml `, "i");
/** In a patch, or before a here-document. */
const FILE_NAMED = /(?:\*\*\* (?:Add|Update) File: |\+\+\+ |> ?(?=[^\s<]+ <<))([^\s\\]+)/g;
const XML_NAME = new RegExp(`${EXTENSION}$`, "i");
const MARKUP = /<[a-z]|\w=\\?["']/i;

const isOpen = (text: string, opener: string, closer: string): boolean =>
  text.lastIndexOf(opener) > text.lastIndexOf(closer);

/** A value as it has to stand after `before`, if the call that starts with `opening` is writing XML there. */
export function forXml(value: string, opening: string, before: string): string {
  const escaped = xmlEscaped(value);
  if (escaped === value) return value;
  const [, named = ""] = [...before.matchAll(FILE_NAMED)].at(-1) ?? [];
  if (!WRITES_XML.test(opening) && !XML_NAME.test(named)) return value;
  const line = before.split(/\n|\\n/).at(-1) ?? "";
  return MARKUP.test(line) && !isOpen(before, "<![CDATA[", "]]>") && !isOpen(before, "<!--", "-->") ? escaped : value;
}
