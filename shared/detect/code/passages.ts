import type { Span } from "../../base/text.ts";
import { CharClass } from "../char-class.ts";
import { Line } from "./line.ts";

/**
 * Where a passage stands: in `prose` alone; `beside-code`, as a question about a program and a tool's output do; or
 * `in-code`, as a comment or a string.
 */
export type Setting = "prose" | "beside-code" | "in-code";

export interface ProseSpan extends Span {
  setting: Setting;
}

/** What a text no longer shows of where it stood. */
export interface TextBefore {
  /** The end of the decoration before the line that starts at this offset, such as `// `. */
  marginAt?(lineStart: number): string;
  /** It is a piece of a stream, with code shortly before it. */
  followsCode?: boolean;
}

type LineKind = "code" | "maybe-code" | "comment" | "output" | "inset" | "mention" | "text";

interface ReadLine extends Span {
  kind: LineKind;
  evidence: number;
  literals: readonly Span[];
}

/** How much each kind of line says that there is a program or its output around it. */
const evidenceOf = (kind: LineKind): number => (kind === "code" ? 2 : kind === "inset" || kind === "text" ? 0 : 1);
const ENOUGH_EVIDENCE = 3;
/** Evidence counts for this far on either side. A comment can be a page long. */
const REACH_CHARS = 4000;
const SURE_SIGNS = 4;
/** Bounds memory. The rest of a text with more, which takes megabytes of code, is read whole. */
const MAX_PASSAGES = 50_000;

function kindOf({ syntax, identifiers, words, leader, isIndented }: Line): LineKind {
  if (leader) return leader === "comment" ? "comment" : "inset";
  const signs = 2 * syntax + identifiers;
  if (syntax > 0 && signs >= words) return signs >= SURE_SIGNS + words / 2 ? "code" : "maybe-code";
  if (isIndented && 2 * signs <= Math.max(0, words)) return "inset";
  if (2 * signs > words && signs > 0) return "output";
  return signs > 0 ? "mention" : "text";
}

/** Reads a text's lines one at a time, and gives nothing after the last. */
function lineReader(text: string, { marginAt }: TextBefore): () => ReadLine | undefined {
  const line = new Line();
  const { length } = text;
  let next = 0;
  let wasHashed = false;
  return () => {
    const start = next;
    if (start >= length) return undefined;
    const lineBreak = text.indexOf("\n", start);
    const end = lineBreak < 0 ? length : lineBreak;
    const margin = marginAt?.(start) ?? "";
    line.read(text, start, end, margin);
    // Headings do not come one under another, as the lines of a `#` comment do.
    const isHashed = line.leader === "doubtful" && (margin.endsWith("# ") || text[start] === "#");
    const kind = isHashed && wasHashed ? "comment" : kindOf(line);
    wasHashed = isHashed;
    next = Math.min(end + 1, length);
    return { start, end: next, kind, evidence: evidenceOf(kind), literals: line.literals };
  };
}

function addPassage(passages: ProseSpan[], { start, end }: Span, setting: Setting): void {
  const last = passages.length > 0 ? passages[passages.length - 1] : undefined;
  if (last?.end === start && last.setting === setting) last.end = end;
  else passages.push({ start, end, setting });
}

function addLine(passages: ProseSpan[], line: ReadLine, isAmidCode: boolean): void {
  const { kind } = line;
  if (kind === "code" || (kind === "maybe-code" && isAmidCode))
    for (const literal of line.literals) addPassage(passages, literal, "in-code");
  else if (isAmidCode) addPassage(passages, line, kind === "comment" || kind === "inset" ? "in-code" : "beside-code");
  else addPassage(passages, line, kind === "maybe-code" || kind === "comment" ? "beside-code" : "prose");
}

/** The parts of a text that are written for people, in order. What lies between them is code. */
export function passagesOf(text: string, surroundings: TextBefore = {}): ProseSpan[] {
  const passages: ProseSpan[] = [];
  const readLine = lineReader(text, surroundings);
  // The lines within reach of the current one are those from `behind` on.
  const lines: ReadLine[] = [];
  let behind = 0;
  let current = 0;
  let ahead = readLine();
  let evidence = surroundings.followsCode ? ENOUGH_EVIDENCE : 0;
  for (let line = ahead; line !== undefined; line = lines[++current] ?? ahead) {
    if (passages.length >= MAX_PASSAGES) {
      addPassage(passages, { start: line.start, end: text.length }, "beside-code");
      break;
    }
    for (; ahead !== undefined && ahead.start < line.end + REACH_CHARS; ahead = readLine()) {
      evidence += ahead.evidence;
      lines.push(ahead);
    }
    while (lines[behind].end < line.start - REACH_CHARS) evidence -= lines[behind++].evidence;
    addLine(passages, line, evidence >= ENOUGH_EVIDENCE);
    if (behind < REACH_CHARS) continue;
    lines.splice(0, behind);
    current -= behind;
    behind = 0;
  }
  return passages;
}

/** Follows a stream line by line, to tell whether the next one is amid code. */
export class CodeTrail {
  #evidence = 0;
  #charsSince = 0;

  get followsCode(): boolean {
    // The next line may be a comment that has lost its leader.
    return this.#evidence + evidenceOf("comment") >= ENOUGH_EVIDENCE;
  }

  add(text: string): void {
    const evidence = lineReader(text, {})()?.evidence ?? 0;
    this.#charsSince = evidence > 0 ? 0 : this.#charsSince + text.length;
    this.#evidence = this.#charsSince > REACH_CHARS ? 0 : this.#evidence + evidence;
  }
}

/** One line with none of these is prose, which spares most short strings the reading. */
const CODE_MARKS = new CharClass(/[\n=({}[;$/*#>:&]/);
const CODE_SIGN = /[\n=({}[;$/*#>]|::|&&/;
const CODE_START = /^\s*(?:["']|from |import )/;
const mayBeCode = (text: string): boolean => (CODE_MARKS.isIn(text) && CODE_SIGN.test(text)) || CODE_START.test(text);

export const mayHoldCode = (text: string, surroundings?: TextBefore): boolean =>
  surroundings?.followsCode === true || surroundings?.marginAt !== undefined || mayBeCode(text);
