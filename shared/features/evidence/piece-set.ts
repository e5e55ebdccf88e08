import type { Consents } from "./consent.ts";
import { PhraseIndex } from "./phrase-index.ts";
import { keyOf, type Piece } from "./piece.ts";

/** What a session and a subject both store. */
export type PieceNote =
  /** `after` is how many passages its session had sent by then. `subjects` are all those of a text that a model wrote. */
  | { kind: "piece"; subject: string; piece: Piece; after?: number; subjects?: string[] }
  /** Phrases of a piece that the conversation had before it came. `everywhere` for those of a system prompt. */
  | { kind: "old"; subject: string; key: string; prints: number[]; everywhere?: boolean };

/** Pieces, with the index of their phrases. */
export class PieceSet {
  readonly byKey = new Map<string, Piece>();
  /** The latest registered under each id. */
  readonly byId = new Map<string, Piece>();
  readonly index = new PhraseIndex();
  readonly old = new Map<string, Set<number>>();
  /** The place of each key in the order of arrival, in a session's or a subject's own count. */
  readonly arrivals = new Map<string, number>();
  readonly expiries: number[] = [];
  /** The keys of the evidence that a model has written something from. */
  readonly answered = new Set<string>();

  add(note: PieceNote, arrival: number): void {
    if (note.kind === "old") {
      const prints = this.old.get(note.key) ?? new Set();
      for (const print of note.prints) prints.add(print);
      this.old.set(note.key, prints);
      return;
    }
    const { piece } = note;
    // Release 0.1.0 stored none.
    piece.key ??= keyOf(piece);
    if (this.byKey.has(piece.key)) return;
    this.byKey.set(piece.key, piece);
    if (!piece.from) this.byId.set(piece.id, piece);
    for (const key of piece.from ?? []) this.answered.add(key);
    this.index.add(piece);
    if (piece.expiresAt !== undefined) this.expiries.push(piece.expiresAt);
    this.arrivals.set(piece.key, arrival);
  }
}

/** How far a subject's evidence has been read. `epoch` is new after each erasure. */
export interface Cursor {
  epoch: string;
  upTo: number;
}

/** All the evidence about one subject, which each of their sessions obeys. */
export class SubjectEvidence extends PieceSet implements Cursor {
  readonly subject: string;
  readonly epoch: string;
  upTo = 0;
  consents: Consents = { consents: [], version: 0 };
  /** Of its notes as JSON. */
  bytes = 0;

  constructor(subject: string, epoch: string) {
    super();
    this.subject = subject;
    this.epoch = epoch;
  }

  /** Two sessions may bring the same notes, in either order. */
  update(notes: readonly [number: number, json: string][], consents: Consents): void {
    for (const [number, json] of notes) {
      if (number <= this.upTo) continue;
      this.add(JSON.parse(json), number);
      this.upTo = number;
      this.bytes += json.length;
    }
    if (consents.version >= this.consents.version) this.consents = consents;
  }
}
