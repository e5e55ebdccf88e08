import { PhraseIndex } from "./phrase-index.ts";
import type { Piece } from "./piece.ts";

export type Consent = { purpose: string; status: "granted" | "withdrawn" };
/** A subject's consents. `version` counts the changes, which may reach a session out of order. */
export type Consents = { consents: Consent[]; version: number };
export type Ruling = [topic: string, status: "granted" | "denied"];

/** In a withdrawal it stands for every purpose. */
export const ALL_PURPOSES = "*";

/** Where the instruction to cite was added: the end of a segment of the session's first user message. */
export interface InstructionPlace {
  passage: string;
  /** The segment's index, under its stored name. */
  slot: number;
  at: number;
}

/** One addition to a book. Those about a subject say so, and go when the subject is erased. */
export type Note =
  | { kind: "piece"; subject: string; piece: Piece }
  | ({ kind: "consents"; subject: string } & Consents)
  | { kind: "sent"; subject: string; id: string; upstream: string }
  | { kind: "ruling"; ruling: Ruling }
  | { kind: "instruction"; place: InstructionPlace };

let books = 0;

/** A session's evidence, and what has been granted, refused and sent of it. */
export class EvidenceBook {
  /** Tells books apart in caches. */
  readonly serial = ++books;
  readonly pieces = new Map<string, Piece>();
  readonly index = new PhraseIndex();
  readonly consents = new Map<string, Consents>();
  readonly rulings = new Map<Ruling[0], Ruling[1]>();
  /** The ids of what each model has been sent, and may have stored. */
  readonly sent = new Map<string, Set<string>>();
  instruction: InstructionPlace | undefined;

  apply(note: Note): void {
    switch (note.kind) {
      case "piece":
        this.pieces.set(note.piece.id, note.piece);
        this.index.add(note.piece);
        break;
      case "consents":
        if (note.version >= (this.consents.get(note.subject)?.version ?? 0)) this.consents.set(note.subject, note);
        break;
      case "sent":
        this.sent.set(note.upstream, (this.sent.get(note.upstream) ?? new Set<string>()).add(note.id));
        break;
      case "ruling":
        this.rulings.set(...note.ruling);
        break;
      case "instruction":
        this.instruction = note.place;
    }
  }

  /** A word on one purpose is always later than one on all, which replaces the rest. */
  consentOf({ subject }: Piece, purpose: string | undefined): Consent["status"] | undefined {
    return this.consents
      .get(subject)
      ?.consents.findLast((consent) => consent.purpose === purpose || consent.purpose === ALL_PURPOSES)?.status;
  }
}

export const withConsent = ({ consents, version }: Consents, next: Consent): Consents => ({
  consents: [...consents.filter(({ purpose }) => purpose !== next.purpose && next.purpose !== ALL_PURPOSES), next],
  version: version + 1,
});
