import { xmlEscaped } from "../../base/escapes.ts";
import { writtenFile } from "./written-file.ts";

const XML_NAME = /\.(?:xml|xsd|xslt?|svg|plist|resx|[a-z]{2,3}proj|props|targets|config)$/i;
const DECLARES_XML = /:\s*"<\?xml /i;
const MARKUP = /<[a-z]|\w=\\?["']/i;

const isOpen = (text: string, opener: string, closer: string): boolean =>
  text.lastIndexOf(opener) > text.lastIndexOf(closer);

/** A value as it has to stand after `before`, if the call that starts with `opening` is writing XML there. */
export function forXml(value: string, opening: string, before: string): string {
  const escaped = xmlEscaped(value);
  if (escaped === value) return value;
  if (!DECLARES_XML.test(opening) && !XML_NAME.test(writtenFile(opening, before))) return value;
  const line = before.split(/\n|\\n/).at(-1) ?? "";
  return MARKUP.test(line) && !isOpen(before, "<![CDATA[", "]]>") && !isOpen(before, "<!--", "-->") ? escaped : value;
}
