import { noteOf } from "./causes.ts";
import { requireWithin } from "./limits.ts";
import type { Cause, Content, DocumentText, FieldSpan } from "./types.ts";

/** Text from a place in a file that can be written again. */
export interface Sourced {
  text: string;
}

/** A value, with the field that it is known to belong to. */
export interface Field {
  field: string;
  runs: readonly Run[];
}

/** A piece of a line. */
export type Run = string | Sourced | Field;

export const textOf = (runs: readonly Run[]): string =>
  runs.reduce<string>(
    (text, run) => text + (typeof run === "string" ? run : "runs" in run ? textOf(run.runs) : run.text),
    "",
  );

/** Libraries sign the files that they write. */
const NO_PERSON = /^(?:python-\w+|openpyxl|xlsxwriter|pptxgenjs|sheetjs|apache poi|un-?named|anonymous|author|owner)$/i;

/** Programs fill an author in from the account, so one word is likely a login. */
export function author(name: string | Sourced): Run {
  const text = textOf([name]).trim();
  return NO_PERSON.test(text) ? name : { field: text.includes(" ") ? "full_name" : "username", runs: [name] };
}

const PIECES_PER_CHUNK = 4096;

/** The text of a document, as it is put together. */
export class Transcript {
  length = 0;
  readonly #chunks: string[] = [];
  readonly #pieces: string[] = [];
  readonly #fields: FieldSpan[] = [];
  readonly #withheld: Cause[] = [];
  readonly #onSourced: ((run: Sourced, at: number) => void) | undefined;
  #heading = "";

  constructor(onSourced?: (run: Sourced, at: number) => void) {
    this.#onSourced = onSourced;
  }

  /** Starts a page, a sheet or the like. Its heading is written only if a line follows. */
  section(heading?: string): void {
    this.#heading = (this.length > 0 ? "\n" : "") + (heading ? `## ${heading}\n` : "");
  }

  /** An empty line, if another follows. */
  gap(): void {
    if (this.#heading === "") this.section();
  }

  line(...runs: readonly Run[]): void {
    this.lineOf(runs);
  }

  /** `shown` may change characters, and must keep the length. */
  lineOf(runs: readonly Run[], shown?: (text: string) => string): void {
    if (this.#heading !== "") this.#write(this.#heading);
    this.#heading = "";
    this.#add(runs, shown);
    this.#write("\n");
  }

  withhold(cause: Cause, note = noteOf(cause)): void {
    this.#withheld.push(cause);
    this.line(note);
  }

  /** Adds a file that lies inside this one, and gives the offset of its text. */
  attach(name: string, content: Content): number {
    this.section(`Attached file: ${name}`);
    if (content.kind === "unreadable") {
      this.withhold(content.cause);
      return this.length;
    }
    this.line(content.text);
    const start = this.length - content.text.length - 1;
    if (content.kind === "text") return start;
    for (const span of content.fields) this.#fields.push({ ...span, start: start + span.start, end: start + span.end });
    this.#withheld.push(...content.withheld);
    return start;
  }

  end(): DocumentText {
    const text = [...this.#chunks, ...this.#pieces].join("");
    return { kind: "document", text, fields: this.#fields, withheld: this.#withheld };
  }

  #add(runs: readonly Run[], shown?: (text: string) => string): void {
    for (const run of runs) {
      const start = this.length;
      if (typeof run === "string") this.#write(run);
      else if ("runs" in run) {
        const inside = this.#fields.length;
        this.#add(run.runs, shown);
        this.#fields.splice(inside, Number.POSITIVE_INFINITY, { start, end: this.length, field: run.field });
      } else {
        this.#onSourced?.(run, start);
        this.#write(shown ? shown(run.text) : run.text);
      }
    }
  }

  /** Pieces are slices of their part of the file. Joining them as they come lets go of it. */
  #write(text: string): void {
    this.length += text.length;
    requireWithin("chars", this.length);
    if (this.#pieces.push(text) >= PIECES_PER_CHUNK) this.#chunks.push(this.#pieces.splice(0).join(""));
  }
}
