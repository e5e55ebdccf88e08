import { xmlEscaped } from "../../base/escapes.ts";
import type { Draft } from "./draft.ts";

export const XML_NAME = /\.(?:xml|xsd|xslt?|svg|plist|resx|[a-z]{2,3}proj|props|targets|config)$/i;
/** Files of other formats have these endings too. */
const SHARED_NAME = /\.(?:props|config)$/i;
const MARKUP = /<[a-z]|^\s*[\w:]+=["']/i;
const VERBATIM = /<!\[CDATA\[.*?(?:\]\]>|$)|<!--.*?(?:-->|$)/gs;

export const isXml = (name: string, text: string): boolean =>
  text.startsWith("<?xml ") || (XML_NAME.test(name) && (!SHARED_NAME.test(name) || MARKUP.test(text)));

export const escapeXml = (text: string, draft: Draft): void => draft.rewrite(text.replace(VERBATIM, ""), xmlEscaped);
