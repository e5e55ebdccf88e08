import type { ComponentChild, VNode } from "preact";

/** Placeholders, masks and redactions, and the stars of a partial form. */
const STAND_IN = String.raw`\[[A-Z][A-Z\d_]{0,80}(?:_[a-z]\d[a-z\d]{6})?\]|\*{3,}`;
/** Keeps the pattern within what a browser compiles. */
const MAX_VALUE_CHARS = 8000;

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** A text with its stand-ins highlighted, and each of `values` wherever it appears. */
export function Marked({ text, values = [] }: { text: string; values?: string[] }): VNode {
  const known = new Set(values.filter((value) => value && value.length <= MAX_VALUE_CHARS));
  const longestFirst = [...known].sort((a, b) => b.length - a.length).map(literal);
  const parts = text.split(new RegExp(`(${[...longestFirst, STAND_IN].join("|")})`));
  const mark = (part: string): ComponentChild => (
    <mark class={known.has(part) ? "value" : part.endsWith("_REDACTED]") ? "redaction" : "stand-in"}>{part}</mark>
  );
  return <>{parts.map((part, index) => (index % 2 === 1 ? mark(part) : part))}</>;
}
