import type { Span } from "../../base/text.ts";

/** A string, which may be cut short. The count bounds the engine's stack. */
const STRING = /"[^"\\]*(?:\\.[^"\\]*){0,20000}"?|(?<!\w)'[^'\\]*(?:\\.[^'\\]*){0,20000}'?/g;
const HOLDS_RECORDS = /\\"[:,] ?[[{]*\\"|\\n\S|\\n +[-\w]/;
const SIGN_CHARS = 400;
/** Each takes the two characters of its escape, so that offsets stay as they are. */
const PLAIN: Record<string, string> = { n: "\r\n", r: "  ", t: " \t" };

function unescaped(string: string): string {
  let quotes = 0;
  return string.replace(/\\(.)/g, (written, char) => {
    if (char === '"') return quotes++ % 2 === 0 ? ' "' : '" ';
    return PLAIN[char] ?? written;
  });
}

/** The strings in these lines that may hold records of their own, as `body="{\"name\": …}"` in a log does. */
export function* escapedRecords(text: string, lines: readonly Span[]): Generator<[start: number, plain: string]> {
  for (const { start, end } of lines) {
    const line = text.slice(start, end);
    if (!line.includes("\\")) continue;
    for (const { 0: string, index } of line.matchAll(STRING)) {
      if (!string.includes("\\") || !HOLDS_RECORDS.test(string.slice(0, SIGN_CHARS))) continue;
      yield [start + index + 1, unescaped(string.slice(1, string.endsWith(string[0]) ? -1 : undefined))];
    }
  }
}
