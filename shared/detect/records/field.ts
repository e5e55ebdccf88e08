import { matchesOf, type Span } from "../../base/text.ts";
import { withNameLabel } from "../context/fields.ts";
import { keyKind, kindAt } from "../context/keys.ts";
import { findValue, type ValueKind } from "../context/values.ts";
import { isCredentialVariable, isExpression } from "../secrets/code.ts";
import { secretInField } from "../secrets/fields.ts";
import type { Finding, Place } from "../types.ts";
import { isTelling } from "./telling.ts";

/** What a layout says about a value. */
export interface Label extends Place {
  field: string;
  /** The kind of value, where the layout had to know it already. */
  kind?: ValueKind;
  /** Code or prose could be laid out the same way, so a plain word or a phrase does not count as a value. */
  loose?: boolean;
}

/** Takes a value with its label. Returns whether that made a finding. */
export type Report = (value: Span, label: Label) => boolean;

/** A line that may hold a label. */
export interface LabelLine extends Span {
  /** Where its words end that may close a label which says by itself what its value is, as a bare `name` does not. */
  clearEnds: number[];
}

/** Reports each labelled value that a text holds in one way of laying records out. */
export type Layout = (text: string, report: Report, labelLines: readonly LabelLine[]) => void;

/** A layout that starts at a line with a label. `read` returns how far it got, and those lines are not tried again. */
export const byLine =
  (read: (text: string, line: LabelLine, report: Report) => number): Layout =>
  (text, report, labelLines) => {
    let done = 0;
    for (const line of labelLines) if (line.start >= done) done = read(text, line, report);
  };

/** A layout that reads the whole text. That is worth it only if a line with a label has the `sign` of it. */
export const whereLabelled =
  (sign: RegExp, read: Layout): Layout =>
  (text, report, labelLines) => {
    if (labelLines.some(({ start }) => isAt(sign, text, start))) read(text, report, labelLines);
  };

const VALUE_LIMIT_CHARS = 16_384;

/** What a schema or an empty cell has where a record has its value. */
export const NO_VALUE =
  /^(?:\\N|<?na>?|nan|nat|null|nil|none|undefined|true|false|required|optional|object|(?:n?var)?char(?:acter)?2?(?: varying)?|(?:tiny|medium|long|ci)?text|str(?:ing)?|(?:big|small|tiny|u)?int(?:eger|\d*)|float\d*|numeric|decimal|date(?:time\d*)?|timestamp(?:tz)?|bool(?:ean)?|blob|bytea|uuid|jsonb?)(?: ?[([][\w, ]*[)\]])?(?: (?:not )?null)?(?:[)\]](?: -> .*)?)?$|^\d{1,3} to \d{1,5}$/i;
/** Variables, members and calls. */
const CODE_LIKE =
  /^[a-z_$][\w$]*(?:\.[a-z_]\w*)*(?:\(.*\)|\[.*\])?[;,]?$|^[A-Z_]+[;,]?$|^(?:[A-Z][a-z]+){2,}(?<!^Ma?c[A-Z][a-z]+)[;,]?$/;

/** A call, a regular expression, a constant, or the end of an item or a statement. */
const EXPRESSION =
  /^[@$]?[\w.:]+\(.*\)$|^\/.*\/[a-z]*$|^0x|[,;]$|^[a-z_]+(?:\.\w+)+$|^[A-Za-z]+(?:_[A-Za-z]+)+\d*(?:$|,)|^[\w.]+\[[\w'":-]*\]$/;

const isLooseSecret = (value: string): boolean =>
  !/\s/.test(value) &&
  /[\d!@#%^*]/.test(value) &&
  !EXPRESSION.test(value) &&
  !isCredentialVariable(value) &&
  !(/^[a-z_#]{1,40}[.([]/.test(value) && /[([]/.test(value) && isExpression(value));
const isLooseValue = (value: string): boolean =>
  /\d/.test(value) || !(CODE_LIKE.test(value) || /^(?!(?:d[aeiou]|van|von|l[ae]|bin|al) .*[A-Z])[a-z]/.test(value));

/** The finding for a labelled value, if its label is one of the table's and the value is of that kind. */
export function findInField(text: string, span: Span, label: Label, rule: string): Finding | undefined {
  const finding = findOfKind(text, span, label, rule);
  return finding && label.unsure && !isTelling(finding.type, textOf(text, finding)) ? undefined : finding;
}

function findOfKind(text: string, span: Span, label: Label, rule: string): Finding | undefined {
  if (label.kind && !label.loose) return withNameLabel(findValue(label.kind, text, span, rule), label);
  const written = text.slice(span.start, span.end);
  const value = written.trim();
  if (value === "" || value.length > VALUE_LIMIT_CHARS || NO_VALUE.test(value)) return undefined;
  // A form's `Name` has no neighbours to say whose it is, so it takes a whole name.
  const kind =
    label.kind ??
    kindAt(label) ??
    (!label.siblings && /^[A-Z名]/.test(label.field) && keyKind(label.field) === "name" ? "role" : undefined);
  if (kind)
    return label.loose && !isLooseValue(value) ? undefined : withNameLabel(findValue(kind, text, span, rule), label);
  const secret = label.loose && !isLooseSecret(value) ? undefined : secretInField(value, label);
  const start = span.start + written.indexOf(value);
  return secret && { ...secret, start: start + secret.start, end: start + secret.end, rule };
}

/** A span without the space, and the quotes or emphasis, around its text. */
export function unwrapped(text: string, span: Span): Span {
  const written = text.slice(span.start, span.end);
  const value = written.trim();
  const mark = /^(\*\*|["'`]).+\1$/.exec(value)?.[1].length ?? 0;
  const start = span.start + written.indexOf(value);
  return { start: start + mark, end: start + value.length - mark };
}

export const textOf = (text: string, { start, end }: Span): string => text.slice(start, end).trim();

/** Where a global pattern matches in a line that starts at `offset`. */
export const spansOf = (pattern: RegExp, line: string, offset = 0): Span[] =>
  matchesOf(pattern, line).map(({ 0: { length }, index }) => ({
    start: offset + index,
    end: offset + index + length,
  }));

/** The line that holds this offset, without its line break. */
export function lineAt(text: string, at: number): Span {
  const end = text.indexOf("\n", at);
  return { start: at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1, end: end < 0 ? text.length : end };
}

/** Whether a sticky pattern matches at this offset. */
export function isAt(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}
