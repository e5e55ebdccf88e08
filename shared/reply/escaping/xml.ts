import { xmlEscaped } from "../../base/escapes.ts";
import type { Draft } from "./draft.ts";

export const XML_NAME = /\.(?:xml|xsd|xslt?|svg|plist|resx|[a-z]{2,3}proj|props|targets|config)$/i;
/** Files of other formats have these endings too. */
const SHARED_NAME = /\.(?:props|config)$/i;
const MARKUP = /<[a-z]|^\s*[\w:]+=["']/i;
const VERBATIM = /<!\[CDATA\[.*?(?:\]\]>|$)|<!--.*?(?:-->|$)/gs;

export const isXml = (name: string, text: string): boolean =>
  text.startsWith("<?xml ") || (XML_NAME.test(name) && (!SHARED_NAME.test(name) || MARKUP.test(text)));

/** A line with no markup may lie in a CDATA section that an edit does not show. */
export function escapeXml(text: string, draft: Draft): void {
  for (const line of text.replace(VERBATIM, "").split("\n"))
    draft.rewrite(MARKUP.test(line) ? line : draft.withUnsureSettled(line), xmlEscaped);
}
