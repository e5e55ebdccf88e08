import { execAt } from "../../base/text.ts";
import { type Draft, holdsMark, marksIn } from "./draft.ts";

/** Without quotes, YAML would take it for a comment, a tag, a list or a map, or cut it short. */
const NEEDS_QUOTES = /^[#&*!|>%@[\]{},]|^[-?](?: |$)|:(?: |$)| #/;
const FLOW_SIGN = /[,[\]{}]/;
/** YAML 1.1 takes these for signs anywhere in a flow collection. */
const OLDER_FLOW_SIGN = /\?|^:/;
/** The file's own `&name` or `*name` may have been hidden, and has to come back as it was. */
const ANCHOR = /^[&*][\w-]+$/;
const BEFORE_VALUE = /^ *(?:(?:- )?[\w.-]+:|-) +(?=\uFDD0)/;

const COMMENT = /#.*/y;
const QUOTED = /"[^"\\]*(?:\\.[^"\\]*)*"?|'[^']*'?/sy;
const PROPERTY = /[&!][\w!:/.-]*(?=\s)|---(?=\s)/y;
const INDICATOR = /[-?:](?=\s|$)/y;
const BLOCK_HEADER = /[|>][+\d-]*(?=[ \t]*(?:#.*)?$)/my;
const PLAIN_END = /:(?=\s|$)|[ \t]#|[\r\n]|$/g;
const PLAIN_END_IN_FLOW = /:(?=[\s,[\]{}]|$)|[ \t]#|[\r\n,[\]{}]|$/g;
const LINE = /\n( *)([^\n]*)/y;

/** Where a block of text ends. In one, quotes would be no more than characters. */
function endOfBlock(text: string, header: number, parentColumn: number): number {
  let at = text.indexOf("\n", header);
  if (at < 0) return text.length;
  for (let line = execAt(LINE, text, at); line; line = execAt(LINE, text, at)) {
    if (line[1].length <= parentColumn && line[2].trim() !== "") break;
    at += line[0].length;
  }
  return at;
}

/** The keys and values that have no quotes, and whether each is in a collection like `[a, b]` or `{a: b}`. */
function* plainScalarsIn(text: string): Generator<[scalar: string, inFlow: boolean]> {
  let [lineStart, scalarStart, parentColumn, flowDepth] = [0, 0, 0, 0];
  for (let at = 0; at < text.length; ) {
    const char = text[at];
    if (char === "\n") lineStart = at + 1;
    if (/\s/.test(char)) at++;
    else if (FLOW_SIGN.test(char) || (char === ":" && flowDepth > 0)) {
      if ("[{".includes(char)) flowDepth++;
      else if ("]}".includes(char) && flowDepth > 0) flowDepth--;
      at++;
    } else if (execAt(INDICATOR, text, at)) {
      parentColumn = (char === ":" ? scalarStart : at) - lineStart;
      at++;
    } else if (execAt(BLOCK_HEADER, text, at)) at = endOfBlock(text, at, parentColumn);
    else {
      scalarStart = at;
      const other = execAt(COMMENT, text, at) ?? execAt(QUOTED, text, at) ?? execAt(PROPERTY, text, at);
      if (other) at += other[0].length;
      else {
        at = execAt(flowDepth > 0 ? PLAIN_END_IN_FLOW : PLAIN_END, text, at + 1)?.index ?? text.length;
        yield [text.slice(scalarStart, at).trimEnd(), flowDepth > 0];
      }
    }
  }
}

/** Quotes go around a whole scalar, so it has to start and end with a value, as `[SECRET_…]$[SECRET_…]` does. */
function quote(scalar: string, draft: Draft): void {
  const marks = marksIn(scalar);
  const [first, last] = [marks[0], marks[marks.length - 1]];
  const written = draft.filled(scalar);
  const quotes = !written.includes("'") ? "'" : /["\\]/.test(written) ? undefined : '"';
  if (quotes && scalar.startsWith(first) && scalar.endsWith(last)) {
    draft.rewrite(first, (value) => quotes + value);
    draft.rewrite(last, (value) => value + quotes);
  } else draft.isBroken = true;
}

/** A part of a file may start in a block of text or in quotes. There, and where unsure, only `key: value` gets quotes. */
function withDoubtsSettled(text: string, draft: Draft, isPart: boolean): string {
  return text.replace(/.+/g, (line) => {
    if (!holdsMark(line)) return line;
    const key = BEFORE_VALUE.exec(line)?.[0];
    if (key && NEEDS_QUOTES.test(draft.filled(line.slice(key.length).split(" #", 1)[0]))) return line;
    return isPart ? draft.settled(line, () => true) : draft.withUnsureSettled(line);
  });
}

export function escapeYaml(text: string, draft: Draft, isPart: boolean): void {
  for (const [scalar, inFlow] of plainScalarsIn(withDoubtsSettled(text, draft, isPart))) {
    if (!holdsMark(scalar)) continue;
    const written = draft.filled(scalar);
    // A sign that the model wrote itself is meant.
    const gains = (sign: RegExp): boolean => sign.test(written) && !sign.test(scalar);
    const isMisread = gains(NEEDS_QUOTES) || (inFlow && (gains(FLOW_SIGN) || gains(OLDER_FLOW_SIGN)));
    if (isMisread && !ANCHOR.test(written)) quote(scalar, draft);
  }
}
