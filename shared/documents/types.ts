import type { Edit, Span } from "../base/text.ts";

/** What a sender says of a file. Neither is trusted to say what the file is. */
export interface FileLabel {
  name?: string;
  /** A media type, with its parameters. */
  type?: string;
}

export interface InputFile extends FileLabel {
  bytes: Uint8Array;
}

/** Why a file, or a part of one, was not read. */
export type Cause = "media" | "scanned" | "locked" | "format" | "encoding" | "damaged" | "unopened";

/** A stretch of a document's text that is known to be the value of a field, like an author. */
export interface FieldSpan extends Span {
  field: string;
}

export interface Rewriting {
  keepsMedia: boolean;
  /** Called for a workbook that has formulas, if a number or a date in it has become text. */
  onFormulasAtRisk?(): void;
}

export interface PlainText {
  kind: "text";
  text: string;
  /** Its bytes were not UTF-8. */
  transcoded: boolean;
}

export interface DocumentText {
  kind: "document";
  text: string;
  /** In order. */
  fields: FieldSpan[];
  /** What it holds that is not in the text. The text says so too. */
  withheld: Cause[];
  /** Carries edits of the text out in the file itself. Only a file that was read for rewriting has it. */
  rewrite?(bytes: Uint8Array, edits: readonly Edit[], how: Rewriting): Uint8Array;
}

export interface Unreadable {
  kind: "unreadable";
  cause: Cause;
}

export type Content = PlainText | DocumentText | Unreadable;

/** A file as a model is shown it, or with all the text that a rewritten copy would carry, shown or not. */
export type Purpose = "show" | "rewrite";

/** What the reader of one format is given. */
export interface Extraction {
  purpose: Purpose;
  /** Counts towards a limit, which a file shares with those inside it. Throws a refusal past it. */
  spend(what: "pages" | "unpackedBytes" | "callBytes" | "parts", amount: number): void;
  /** Reads a file that lies inside this one. */
  inner(file: InputFile): Promise<Content>;
}
