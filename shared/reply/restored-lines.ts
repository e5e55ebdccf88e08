import type { Span } from "../base/text.ts";
import { mayHoldPlaceholder } from "../decide/placeholders/placeholder.ts";
import type { Detector, Finding } from "../detect/types.ts";
import type { Release } from "./editor.ts";
import { unescaped } from "./json-escapes.ts";

export type ValueKind = Pick<Finding, "type" | "rule">;
export type RestoredSpan = Span & ValueKind;

/** A line of a reply as the client got it, with the restored values in it that no detector would find again. */
export interface RestoredLine {
  text: string;
  spans: RestoredSpan[];
}

/** Quotes end a line too, so a string has the same lines inside JSON as it has decoded. */
const LINE = /[^\s"][^\n"]{0,1999}/g;
const SUBSTANCE = /[^\s"[\]](?:.*[^\s"[\]])?/s;
/** Text is gathered this far before its lines are looked at, so that a stream's events cost only an append. */
const GATHERED_CHARS = 8000;

export function* linesOf(text: string): Generator<{ text: string; start: number }> {
  for (const { 0: line, index } of text.matchAll(LINE)) yield { text: line.trimEnd(), start: index };
}

/** A licence's number, say, may look like a placeholder's id, but has no label. */
const isMarker = (text: string): boolean =>
  text.includes("_REDACTED]") || (text.includes("_") && mayHoldPlaceholder(text));

const PLAIN_EMAIL = /(?<=^|\s)[a-z\d][\w.+-]*@(?:[a-z\d][a-z\d-]*\.)+[a-z]{2,24}(?=[.,;!?]?(?:\s|$))/iy;

/** The rule that found an email address needs no label, and so finds it again wherever it is a word by itself. */
function findsItself({ start, end, rule }: RestoredSpan, line: string): boolean {
  PLAIN_EMAIL.lastIndex = start;
  return rule === "email" && PLAIN_EMAIL.test(line) && PLAIN_EMAIL.lastIndex === end;
}

/**
 * Follows one text of a reply on its way out. The user says `passport number: 533401372`, and the reply repeats the number
 * with no label. Once the client drops the first message, nothing in the conversation says what the number is. So the
 * reply's line is remembered, and the number is hidden when that line comes back.
 */
export class RestoredLines {
  readonly #detector: Detector;
  readonly #found: (line: RestoredLine) => void;
  readonly #kinds = new Map<string, ValueKind>();
  #lastKind: ValueKind | undefined;
  #text = "";
  #spans: RestoredSpan[] = [];

  constructor(detector: Detector, found: (line: RestoredLine) => void) {
    this.#detector = detector;
    this.#found = found;
  }

  /** Notes the values that are being restored, which later steps may still respell. */
  expect({ edits }: Release): void {
    for (const { restored } of edits) {
      if (!restored) continue;
      this.#lastKind = { type: restored.type, rule: restored.rule };
      this.#kinds.set(restored.value, this.#lastKind);
    }
  }

  push({ offset, text, edits }: Release, isJson: boolean): void {
    const decoded = isJson ? unescaped : String;
    let copied = 0;
    for (const edit of edits) {
      this.#text += decoded(text.slice(copied, edit.start - offset));
      this.#write(decoded(edit.text));
      copied = edit.end - offset;
    }
    this.#text += decoded(text.slice(copied));
    if (this.#text.length > GATHERED_CHARS) this.#takeLines(false);
  }

  end(): void {
    if (this.#spans.length > 0) this.#takeLines(true);
  }

  #write(written: string): void {
    const value = SUBSTANCE.exec(written);
    const kind = value && (this.#kinds.get(value[0]) ?? this.#lastKind);
    if (value && kind && (this.#kinds.has(value[0]) || !isMarker(written))) {
      const start = this.#text.length + value.index;
      this.#spans.push({ start, end: start + value[0].length, ...kind });
    }
    this.#text += written;
  }

  #takeLines(final: boolean): void {
    // With no value in them, the lines that have ended need not be told apart.
    if (this.#spans.length === 0) this.#text = this.#text.slice(this.#text.lastIndexOf("\n") + 1);
    const lines = [...linesOf(this.#text)];
    const rest = (final ? undefined : lines.pop()?.start) ?? this.#text.length;
    let next = 0;
    for (const [index, { text, start }] of lines.entries()) {
      const end = start + text.length;
      while (this.#spans[next]?.end <= start) next++;
      const spans: RestoredSpan[] = [];
      for (let at = next; this.#spans[at]?.start < end; at++) {
        const span = this.#spans[at];
        spans.push({ ...span, start: Math.max(span.start, start) - start, end: Math.min(span.end, end) - start });
      }
      // In JSON, a value's key stands two lines before it.
      if (spans.length > 0)
        this.#check({ text, spans }, lines[index - 1]?.text === ":" ? lines[index - 2]?.text : undefined);
    }
    this.#text = this.#text.slice(rest);
    this.#spans = this.#spans
      .filter(({ end }) => end > rest)
      .map((span) => ({ ...span, start: span.start - rest, end: span.end - rest }));
  }

  #check({ text, spans }: RestoredLine, field: string | undefined): void {
    const unsure = spans.filter((span) => !findsItself(span, text));
    const findings =
      unsure.length === 0 ? [] : this.#detector.scan(text, { field }).filter((finding) => !finding.public);
    const missed = unsure.filter((span) => !findings.some(({ start, end }) => start <= span.start && end >= span.end));
    this.#found({ text, spans: missed });
  }
}
