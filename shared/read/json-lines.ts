import { embeddedJson } from "../base/json/parse.ts";
import type { Span } from "../base/text.ts";

/** Servers label NDJSON as plain text or as JSON, and tools not at all. Its first line tells. */
export function isJsonLines(text: string): boolean {
  const [, first] = /^\s*([[{].*[\]}])[ \t\r]*\n\s*[[{]/.exec(text) ?? [];
  return first !== undefined && embeddedJson(first) !== undefined;
}

/** Each line of JSON. Other lines in a row come as one span, since a private key or a table may run over them. */
export function* jsonLinesOf(text: string): Generator<Span> {
  let other: Span | undefined;
  for (const { 0: line, index } of text.matchAll(/\S[^\r\n]*/g)) {
    const span = { start: index, end: index + line.length };
    if (/^[[{"]/.test(line) && embeddedJson(line)) {
      if (other) yield other;
      other = undefined;
      yield span;
    } else other = { start: other?.start ?? span.start, end: span.end };
  }
  if (other) yield other;
}
