import { escapeForJson } from "../../base/json/edit.ts";
import type { Refusal } from "../../base/refusal.ts";
import { applyEdits } from "../../base/text.ts";
import { holdsPlaceholder } from "../../decide/placeholders/placeholder.ts";
import type { Release, ReplyEdit } from "../editor.ts";
import { unescaped } from "../json-escapes.ts";
import { Draft, withoutMarks } from "./draft.ts";
import { JsonEnd } from "./json-end.ts";
import { PLAIN, type ShownLines, sidesOf } from "./shown.ts";

/** More than a model writes in one reply. */
const MAX_PROGRAM_CHARS = 1_000_000;
const OPENING_CHARS = 500;

/** A part of a text that a program will read: a tool's call, or a code block that is written to a file. */
export interface ProgramText {
  /** It has no end until the model has written that far. */
  span: { start: number; end?: number };
  isJson: boolean;
  escapeValues(text: string, draft: Draft): void;
  refusal(): Refusal;
}

/** The program's text that a value lies in, if any. `opening` is the start of the whole text, up to that value. */
export type ProgramFinder = (edit: ReplyEdit, opening: string) => ProgramText | undefined;

/** Not a removal, a marker that stays, or a value outside any string of JSON, which has been given quotes. */
const isValue = ({ text }: ReplyEdit): boolean =>
  text !== "" && text[0] !== '"' && !holdsPlaceholder(text) && !text.endsWith("_REDACTED]");

/**
 * A model escapes what it sees, and it does not see the `&` or the space behind a placeholder, so this does it in the
 * model's place. What follows a value can decide how, as a file's name after its content does. So from the first value
 * with punctuation, the rest of the call or block is held and read as a whole. No agent can act on a part of one.
 */
export class Escaper {
  readonly #programAt: ProgramFinder;
  readonly #mayRefuse: boolean;
  readonly #shown: ShownLines | undefined;
  #opening = "";
  /** The model's text from `#start` on, and its edits. Those before `#next` have been let out. */
  #source = "";
  #start = 0;
  #edits: ReplyEdit[] = [];
  #next = 0;
  #released = 0;
  #awaited: ProgramText | undefined;
  #jsonEnd: JsonEnd | undefined;

  constructor(programAt: ProgramFinder, mayRefuse: boolean, shown: ShownLines | undefined) {
    this.#shown = shown;
    this.#programAt = programAt;
    this.#mayRefuse = mayRefuse;
  }

  push(release: Release, final: boolean): Release {
    const start = this.#start + this.#source.length;
    const length = start + release.text.length;
    if (this.#opening.length < OPENING_CHARS) this.#opening += release.text.slice(0, OPENING_CHARS);
    this.#source += release.text;
    if (!this.#awaited && release.edits.length === 0) {
      this.#advance(length);
      return release;
    }
    this.#jsonEnd?.read(release.text);
    const shift = start - release.offset;
    for (const edit of release.edits) this.#edits.push({ ...edit, start: edit.start + shift, end: edit.end + shift });

    const [offset, first] = [this.#released, this.#next];
    this.#escapeComplete(length, final);
    const end = this.#awaited ? this.#edits[this.#next].start : length;
    // Slicing the whole source for each piece would copy it each time.
    const [text, from] = offset === start ? [release.text, start] : [end > offset ? this.#source : "", this.#start];
    const output = { offset, text: text.slice(offset - from, end - from), edits: this.#edits.slice(first, this.#next) };
    this.#advance(end);
    return output;
  }

  /** Goes through the new edits, as far as the first that waits for the end of its program's text. */
  #escapeComplete(length: number, final: boolean): void {
    while (this.#next < this.#edits.length) {
      const edit = this.#edits[this.#next];
      if (!this.#awaited && !PLAIN.test(edit.text) && isValue(edit))
        this.#awaited = this.#programAt(edit, this.#opening.slice(0, Math.min(edit.start, OPENING_CHARS)));
      const program = this.#awaited;
      if (!program) {
        this.#next++;
        continue;
      }
      const { start, end = this.#endOfJson(program, edit) ?? Number.POSITIVE_INFINITY } = program.span;
      if (Math.min(end, length) - start > MAX_PROGRAM_CHARS) throw program.refusal();
      if (end > length && !final) return;
      this.#escape(program, Math.min(end, length));
      this.#awaited = undefined;
    }
  }

  /** The call is followed only once it has a value that waits. One after its end waits for the text's end. */
  #endOfJson({ isJson }: ProgramText, edit: ReplyEdit): number | undefined {
    if (isJson && !this.#jsonEnd) {
      this.#jsonEnd = new JsonEnd();
      this.#jsonEnd.read(this.#source);
    }
    const end = this.#jsonEnd?.offset;
    return end !== undefined && end > edit.start ? end : undefined;
  }

  #escape(program: ProgramText, end: number): void {
    const { span, isJson } = program;
    const edits = this.#edits;
    const draft = new Draft();
    const firstHeld = this.#next;
    let first = firstHeld;
    while (edits[first - 1]?.start >= span.start) first--;
    do this.#next++;
    while (edits[this.#next]?.start < end);

    const source = withoutMarks(this.#source.slice(span.start - this.#start, end - this.#start));
    const own = edits.slice(first, this.#next);
    const restored = applyEdits(source, own, span.start);
    const marks = new Map<ReplyEdit, string>();
    let shift = -span.start;
    for (const [index, edit] of own.entries()) {
      const start = edit.start + shift;
      shift += edit.text.length - (edit.end - edit.start);
      if (first + index < firstHeld || !isValue(edit)) continue;
      const value = isJson ? unescaped(edit.text) : edit.text;
      const place = { start, end: start + edit.text.length };
      const provenance = PLAIN.test(value)
        ? "moved"
        : this.#shown?.provenanceOf(value, sidesOf(restored, place, isJson));
      // With no mark, a copied value is read as the syntax that it may hold.
      if (provenance !== "copied") marks.set(edit, draft.add(value, provenance === "unsure"));
    }

    const marked = own.map((edit) => ({ ...edit, text: marks.get(edit) ?? withoutMarks(edit.text) }));
    program.escapeValues(applyEdits(source, marked, span.start), draft);
    if (draft.isBroken && this.#mayRefuse) throw program.refusal();
    for (const [edit, mark] of marks) {
      const value = draft.filled(mark);
      if (!isJson) edit.text = value;
      else if (value !== unescaped(edit.text)) edit.text = escapeForJson(value);
    }
  }

  /** Notes how far the text has been let out, and forgets what no program's text can reach back to. */
  #advance(released: number): void {
    this.#released = released;
    const start = released - MAX_PROGRAM_CHARS;
    if (start - this.#start < MAX_PROGRAM_CHARS) return;
    const kept = this.#edits.filter((edit) => edit.start >= start);
    this.#next -= this.#edits.length - kept.length;
    [this.#source, this.#start, this.#edits] = [this.#source.slice(start - this.#start), start, kept];
  }
}
