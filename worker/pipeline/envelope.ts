import { type Document, documentOf, type ReadingContext } from "../../shared/read/document.ts";
import { type HeaderList, joinHeaders, needsScanning, readHeaders, splitHeaders } from "../../shared/read/headers.ts";
import { ReadPassage } from "../../shared/read/passage.ts";
import { cachedPassage } from "../../shared/read/passage-cache.ts";
import type { Reader } from "../../shared/read/reader.ts";
import { type IsName, readTarget } from "../../shared/read/url.ts";
import { KEY_HEADERS } from "./identify.ts";

/** Weir's own, the connection's, and what tells of the client or the way that it came. */
const NOT_FORWARDED = new RegExp(
  `^(?:${KEY_HEADERS.join("|")}|(?:x-weir|cf|mf|x-forwarded|sec|proxy|if)-.*|host|connection|keep-alive|te|trailer|upgrade|expect|` +
    "transfer-encoding|content-(?:length|encoding|md5|digest)|accept-encoding|range|cookie|origin|referer|forwarded|via|cdn-loop|" +
    "x-real-ip|true-client-ip|x-(?:http-method|method)(?:-override)?|x-(?:original|rewrite)-url)$",
);

/** A call's path, query and headers, read for deciding beside its body. */
export interface Envelope {
  documents: [target: Document, headers: Document];
  /** The headers to send, given the second document's text. */
  headers(rewritten: string): HeaderList;
}

export const forwardedHeaders = (headers: Headers): HeaderList =>
  [...headers].filter(([name]) => !NOT_FORWARDED.test(name));

export function readEnvelope(target: string, headers: HeaderList, context: ReadingContext, isName?: IsName): Envelope {
  const read = (kind: string, text: string, walk: (source: string, reader: Reader) => void): Document =>
    documentOf(
      cachedPassage(`${context.cacheScope} ${kind}`, text, (source) =>
        ReadPassage.read(source, "envelope", context.rulesFor(), (reader) => walk(source, reader)),
      ),
    );
  const [scanned, inert]: HeaderList[] = [[], []];
  for (const header of headers) (needsScanning(header) ? scanned : inert).push(header);
  return {
    documents: [
      read("target", target, (source, reader) => readTarget(source, reader, isName)),
      read("headers", joinHeaders(scanned), readHeaders),
    ],
    headers: (rewritten) => [...inert, ...splitHeaders(rewritten)],
  };
}
