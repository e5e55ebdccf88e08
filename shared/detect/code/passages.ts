import type { Span } from "../../base/text.ts";
import { Line } from "./line.ts";

/**
 * Where a passage stands: in `prose` alone; `beside-code`, as a question about a program and a tool's output do; or
 * `in-code`, as a comment or a string.
 */
export type Setting = "prose" | "beside-code" | "in-code";

export interface Passage extends Span {
  setting: Setting;
}

/** What a text no longer shows of where it stood. */
export interface Surroundings {
  /** The end of the decoration before the line that starts at this offset, such as `// `. */
  marginAt?(lineStart: number): string;
  /** It is a piece of a stream, with code shortly before it. */
  followsCode?: boolean;
}

type LineKind = "code" | "maybe-code" | "comment" | "output" | "inset" | "mention" | "text";

interface ReadLine extends Span {
  kind: LineKind;
  literals: readonly Span[];
}

/** How much each kind of line says that there is a program or its output around it. */
const EVIDENCE: Record<LineKind, number> = {
  code: 2,
  "maybe-code": 1,
  comment: 1,
  output: 1,
  mention: 1,
  inset: 0,
  text: 0,
};
const ENOUGH_EVIDENCE = 3;
/** Evidence counts for this far on either side. A comment can be a page long. */
const REACH_CHARS = 4000;
const SURE_SIGNS = 4;
const NO_LITERALS: readonly Span[] = [];

function kindOf({ syntax, identifiers, words, leader, isIndented }: Line): LineKind {
  if (leader) return leader === "comment" ? "comment" : "inset";
  const signs = 2 * syntax + identifiers;
  if (syntax > 0 && signs >= words) return signs >= SURE_SIGNS + words / 2 ? "code" : "maybe-code";
  if (isIndented && 2 * signs <= Math.max(0, words)) return "inset";
  if (2 * signs > words && signs > 0) return "output";
  return signs > 0 ? "mention" : "text";
}

function readLines(text: string, { marginAt }: Surroundings): ReadLine[] {
  const lines: ReadLine[] = [];
  const line = new Line();
  let wasHashed = false;
  for (let start = 0; start < text.length; ) {
    const lineBreak = text.indexOf("\n", start);
    const end = lineBreak < 0 ? text.length : lineBreak;
    const margin = marginAt?.(start) ?? "";
    line.read(text, start, end, margin);
    // Headings do not come one under another, as the lines of a `#` comment do.
    const isHashed = line.leader === "doubtful" && (margin.endsWith("# ") || text[start] === "#");
    const kind = isHashed && wasHashed ? "comment" : kindOf(line);
    wasHashed = isHashed;
    const literals = (kind === "code" || kind === "maybe-code") && line.literals.length > 0 ? [...line.literals] : NO_LITERALS;
    lines.push({ start, end: Math.min(end + 1, text.length), kind, literals });
    start = end + 1;
  }
  return lines;
}

/** The parts of a text that are written for people, in order. What lies between them is code. */
export function passagesOf(text: string, surroundings: Surroundings = {}): Passage[] {
  const passages: Passage[] = [];
  const add = ({ start, end }: Span, setting: Setting): void => {
    const last = passages.at(-1);
    if (last?.end === start && last.setting === setting) last.end = end;
    else passages.push({ start, end, setting });
  };
  const lines = readLines(text, surroundings);
  let evidence = surroundings.followsCode ? ENOUGH_EVIDENCE : 0;
  let behind = 0;
  let ahead = 0;
  for (const line of lines) {
    while (ahead < lines.length && lines[ahead].start < line.end + REACH_CHARS)
      evidence += EVIDENCE[lines[ahead++].kind];
    while (lines[behind].end < line.start - REACH_CHARS) evidence -= EVIDENCE[lines[behind++].kind];
    const isAmidCode = evidence >= ENOUGH_EVIDENCE;
    const { kind } = line;
    if (kind === "code" || (kind === "maybe-code" && isAmidCode))
      for (const literal of line.literals) add(literal, "in-code");
    else if (!isAmidCode) add(line, kind === "maybe-code" || kind === "comment" ? "beside-code" : "prose");
    else add(line, kind === "comment" || kind === "inset" ? "in-code" : "beside-code");
  }
  return passages;
}

/** Follows a stream line by line, to tell whether the next one is amid code. */
export class CodeTrail {
  #evidence = 0;
  #charsSince = 0;

  get followsCode(): boolean {
    return this.#evidence >= ENOUGH_EVIDENCE;
  }

  add(text: string): void {
    const [line] = readLines(text, {});
    const evidence = line ? EVIDENCE[line.kind] : 0;
    this.#charsSince = evidence > 0 ? 0 : this.#charsSince + text.length;
    this.#evidence = this.#charsSince > REACH_CHARS ? 0 : this.#evidence + evidence;
  }
}

/** One line with none of these is prose, which spares most short strings the reading. */
const MAY_BE_CODE = /[\n=({}[;$/*#>]|::|&&|^\s*(?:["']|from |import )/;

export const mayHoldCode = (text: string, surroundings?: Surroundings): boolean =>
  surroundings?.followsCode === true || surroundings?.marginAt !== undefined || MAY_BE_CODE.test(text);
