import type { Row } from "../../decide/vault/vault.ts";
import { type Consent, type Consents, statusOf } from "./consent.ts";
import type { PhraseIndex, PhraseSource } from "./phrase-index.ts";
import type { Piece } from "./piece.ts";
import { type PieceNote, PieceSet, type SubjectEvidence } from "./piece-set.ts";
import type { HashedWord } from "./words.ts";

export type Ruling = [topic: string, status: "granted" | "denied"];

/** Where the instruction to cite was added: the end of a segment of the session's first user message. */
export interface InstructionPlace {
  passage: string;
  /** The segment's index, under its stored name. */
  slot: number;
  at: number;
}

/** The keys of what a model saw and did not see in one call. */
export interface Turn {
  seen: string[];
  withheld: string[];
}

export type NamedTurn = [name: string, turn: Turn];

/** One addition to a book. Those about a subject say so, for the subject's erasure to find them. */
export type Note =
  | PieceNote
  | ({ kind: "consents"; subject: string; at?: number } & Consents)
  /** `id` is a key, or from release 0.1.0 an id. */
  | { kind: "sent"; subject: string; id: string; upstream: string }
  | { kind: "turns"; turns: NamedTurn[] }
  /** The subject's evidence up to this number reached the session `after` so many passages. */
  | { kind: "followed"; subject: string; upTo: number; after: number }
  | { kind: "erased"; subject: string }
  /** The words of the values that an erasure took out of the vault, so that their placeholders still read as they did. */
  | { kind: "erasedValues"; words: [Row, HashedWord[]][] }
  | { kind: "ruling"; ruling: Ruling }
  | { kind: "instruction"; place: InstructionPlace };

let books = 0;

/** A session's evidence, and what has been granted, refused and sent of it. */
export class EvidenceBook {
  /** Tells books apart in caches. */
  readonly serial = ++books;
  readonly own = new PieceSet();
  /** That of the session's subject, from all their sessions. It is lent for one call at a time. */
  subjects: SubjectEvidence | undefined;
  readonly consents = new Map<string, Consents>();
  /** When the session first heard of a withdrawal by each subject. */
  readonly withdrawnAt = new Map<string, number>();
  /** The subjects that were erased while the session had evidence about them. */
  readonly erased = new Set<string>();
  readonly erasedWords = new Map<Row, HashedWord[]>();
  readonly rulings = new Map<Ruling[0], Ruling[1]>();
  /** What each model has been sent, and may have stored. */
  readonly sent = new Map<string, Set<string>>();
  readonly turns = new Map<string, Turn>();
  readonly followed: { upTo: number; after: number }[] = [];
  /** The names under which the words of its latest requests are in memory. */
  readonly requests: string[] = [];
  instruction: InstructionPlace | undefined;
  /** Counts the changes that can make a difference to what a passage is a use of. */
  revision = 0;

  apply(note: Note): void {
    switch (note.kind) {
      case "piece":
        this.own.add(note, note.after ?? 0);
        break;
      case "old":
        this.own.add(note, 0);
        this.revision++;
        break;
      case "consents":
        if (note.version >= (this.consents.get(note.subject)?.version ?? 0)) this.consents.set(note.subject, note);
        if (!this.withdrawnAt.has(note.subject) && note.consents.some(({ status }) => status === "withdrawn"))
          this.withdrawnAt.set(note.subject, note.at ?? 0);
        this.revision++;
        break;
      case "sent":
        this.sent.set(note.upstream, (this.sent.get(note.upstream) ?? new Set<string>()).add(note.id));
        break;
      case "turns":
        for (const turn of note.turns) this.turns.set(...turn);
        break;
      case "followed":
        this.followed.push(note);
        break;
      case "erased":
        this.erased.add(note.subject);
        this.revision++;
        break;
      case "erasedValues":
        for (const words of note.words) this.erasedWords.set(...words);
        break;
      case "ruling":
        this.rulings.set(...note.ruling);
        this.revision++;
        break;
      case "instruction":
        this.instruction = note.place;
    }
  }

  get isEmpty(): boolean {
    return this.own.byKey.size + (this.subjects?.byKey.size ?? 0) === 0;
  }

  /** Changes when history has to be matched again. What a model writes here cannot be in what came before it. */
  get edition(): string {
    return `${this.own.byId.size} ${this.subjects?.epoch} ${this.subjects?.upTo}`;
  }

  get indexes(): PhraseIndex[] {
    return this.subjects ? [this.subjects.index, this.own.index] : [this.own.index];
  }

  sourcesOf(print: number): readonly PhraseSource[] {
    const own = this.own.index.sourcesOf(print);
    const others = this.subjects?.index.sourcesOf(print).filter(({ piece }) => !this.own.byKey.has(piece.key));
    return others?.length ? [...others, ...own] : own;
  }

  withKey(key: string): Piece | undefined {
    return this.own.byKey.get(key) ?? this.subjects?.byKey.get(key);
  }

  /** Those that the book has. */
  withKeys(keys: readonly string[]): Piece[] {
    return keys.flatMap((key) => this.withKey(key) ?? []);
  }

  withId(id: string): Piece | undefined {
    const piece = this.own.byId.get(id) ?? this.subjects?.byId.get(id);
    return piece && this.withKey(piece.key);
  }

  /** The pieces whose limits a piece has: itself, or what its model had seen. */
  originsOf(piece: Piece): Piece[] {
    return piece.from ? this.withKeys(piece.from) : [piece];
  }

  /** The pieces that a model has written something from. */
  get answered(): Piece[] {
    return this.withKeys([...this.own.answered, ...(this.subjects?.answered ?? [])]);
  }

  /** All but what models wrote. */
  *registered(): Generator<Piece> {
    yield* this.own.byId.values();
    for (const piece of this.subjects?.byKey.values() ?? []) {
      if (!piece.from && !this.own.byKey.has(piece.key)) yield piece;
    }
  }

  /** How many passages the session had sent when a piece reached it. */
  passagesBefore({ key }: Piece): number {
    const number = this.subjects?.arrivals.get(key) ?? 0;
    return this.own.arrivals.get(key) ?? this.followed.find(({ upTo }) => upTo >= number)?.after ?? 0;
  }

  /** How many pieces have expired. */
  expiredBy(now: number): number {
    return this.own.expiries.concat(this.subjects?.expiries ?? []).filter((time) => time <= now).length;
  }

  isErased({ subject }: Piece): boolean {
    return this.erased.has(subject);
  }

  isOld({ key }: Piece, print: number): boolean {
    return this.own.old.get(key)?.has(print) || this.subjects?.old.get(key)?.has(print) === true;
  }

  consentsOf(subject: string): Consent[] {
    const followed = this.subjects?.subject === subject ? this.subjects.consents.consents : [];
    return this.consents.get(subject)?.consents ?? followed;
  }

  consentOf({ subject }: Piece, purpose: string | undefined): Consent["status"] | undefined {
    return statusOf(this.consentsOf(subject), purpose);
  }
}
