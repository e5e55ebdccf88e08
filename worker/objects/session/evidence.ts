import { refOf } from "../../../shared/base/crypto.ts";
import type { Call } from "../../../shared/decide/call.ts";
import type { Settled } from "../../../shared/decide/settle.ts";
import type { SessionState } from "../../../shared/decide/state.ts";
import type { EvidenceBook, Note, Ruling } from "../../../shared/features/evidence/book.ts";
import { checkReply, type ReplyStep } from "../../../shared/features/evidence/check-reply.ts";
import type { EvidenceCall } from "../../../shared/features/evidence/check-request.ts";
import type { Consents } from "../../../shared/features/evidence/consent.ts";
import { derivedFrom, echoesIn } from "../../../shared/features/evidence/derive.ts";
import { type Description, describe } from "../../../shared/features/evidence/describe.ts";
import { erasedValuesIn, remainsOf } from "../../../shared/features/evidence/erased.ts";
import { type JudgeCase, judgeCaseOf } from "../../../shared/features/evidence/judge-case.ts";
import { namesOf, type Screening } from "../../../shared/features/evidence/outcome.ts";
import type { PieceNote } from "../../../shared/features/evidence/piece-set.ts";
import { newPieces, notesOf, type Registration, withSubject } from "../../../shared/features/evidence/register.ts";
import { screen, vaultOf } from "../../../shared/features/evidence/screen.ts";
import type { Setting } from "../../../shared/features/evidence/trace.ts";
import type { EffectivePolicy } from "../../../shared/policy/effective.ts";
import type { Env } from "../../platform/env.ts";
import { subjectObject } from "../subject/client.ts";
import { type SharedNote, YIELDS } from "../subject/evidence.ts";
import { EvidenceRows } from "./evidence-rows.ts";
import { type Place, Subjects, sharedNoteOf } from "./subjects.ts";

export interface ReplyToCheck {
  policy: EffectivePolicy;
  purpose?: string;
  step: ReplyStep;
  rulings?: Ruling[];
  /** The judge is to be shown the reply. */
  forJudge?: boolean;
}

export interface CheckedReply {
  screening: Screening;
  judgeCase?: JudgeCase;
}

/** Inside the allowance of subrequests. Any further subjects keep a ref that leads to nothing. */
const SUBJECTS_LEFT_AT_ONCE = 900;

/** The evidence of one session. It changes only in the turn of the session's object. */
export class SessionEvidence {
  readonly subjects: Subjects;
  readonly #env: Env;
  readonly #rows: EvidenceRows;

  constructor(ctx: DurableObjectState, env: Env) {
    this.#env = env;
    this.#rows = new EvidenceRows(ctx);
    this.subjects = new Subjects(ctx, env);
  }

  get isUnused(): boolean {
    return this.#rows.isUnused;
  }

  bearsOn({ use, policy }: EvidenceCall): boolean {
    const brings = Boolean(use?.cited ?? use?.collected ?? use?.rulings);
    return !this.#rows.isUnused || this.subjects.follows || policy.evidence.citations || brings;
  }

  /** Registers what a call brings, checks it, and has `settle` decide the rest. */
  async screen(
    place: Place,
    state: SessionState,
    call: EvidenceCall,
    settle: (call: Call) => Promise<Settled>,
  ): Promise<Settled> {
    // The decision refuses another subject's call, which must learn nothing of this session.
    if (call.subject && state.subject && call.subject !== state.subject) return settle(call);
    const { tenant, keys } = place.settings;
    const subject = state.subject ?? call.subject;
    return this.#withBook(place, state, subject, call.use?.rulings, async (book) => {
      const registered = await this.#register(place, book, state, call);
      const recalled = new Map<string, string>();
      const ofPrompts: PieceNote[] = [];
      const setting: Setting = {
        state,
        vault: vaultOf(state, call.policy, book, recalled),
        brought: new Map(registered.map(({ piece, position = 0 }) => [piece, position])),
        keep: (notes) => {
          for (const note of notes) if (note.kind === "old" && note.everywhere) ofPrompts.push(note);
          // What the conversation had before is a fact, whatever becomes of this call.
          this.#rows.add(keys.sealing, book, place.dryRun ? notes.filter(({ kind }) => kind === "old") : notes);
        },
        recall: async (placeholders) => {
          const kept = subject ? await subjectObject(this.#env, tenant, subject).recall(keys, placeholders) : [];
          for (const { entry } of kept) recalled.set(entry.placeholder, entry.value);
        },
      };
      const { decision, changes } = await screen(book, setting, call, Date.now(), settle);
      await this.subjects.share(place, ofPrompts, book);
      if (decision.kind !== "incomplete" && call.use?.collected)
        decision.registered = registered.map(({ piece }) => ({
          ...namesOf(piece),
          place: "registration",
          action: "registered",
        }));
      if (decision.kind !== "incomplete") decision.droppedEvidence = this.subjects.takeDropped() || undefined;
      return { decision, changes };
    });
  }

  /** By the time that it answers, what the model wrote is known in every session of the subjects that it saw. */
  checkReply(place: Place, state: SessionState, reply: ReplyToCheck): Promise<CheckedReply> {
    const { policy, purpose, step, rulings, forJudge } = reply;
    return this.#withBook(place, state, state.subject, rulings, async (book) => {
      const around = { book, settings: policy.evidence, purpose, now: Date.now() };
      const vault = vaultOf(state, policy, book);
      const { notes, hasOwnWords } = derivedFrom(step, book, state, vault, around.now);
      await this.#add(place, book, [...echoesIn(step, book, vault), ...notes]);
      return {
        screening: checkReply(step, hasOwnWords, around, vault),
        judgeCase: forJudge ? judgeCaseOf(step, around, vault, state.known) : undefined,
      };
    });
  }

  list(sealing: string): Description[] {
    const book = this.#rows.book(sealing);
    const pieces = [...book.own.byId.values()].filter((piece) => !book.isErased(piece));
    return pieces.map((piece) => describe(piece, book.consentsOf(piece.subject)));
  }

  about(sealing: string, subject: string): SharedNote[] {
    const pieces = [...this.#rows.book(sealing).own.byId.values()].filter((piece) => piece.subject === subject);
    // No agent is there to be refused if the subject has no room.
    return pieces.map((piece) => ({ ...sharedNoteOf({ kind: "piece", subject, piece }), yields: YIELDS.result }));
  }

  /** What a fork of the session has to start with. */
  copy(sealing: string): string[] {
    return [...this.#rows.notes(sealing)];
  }

  async inherit(place: Place, copy: readonly string[]): Promise<void> {
    if (copy.length === 0) return;
    const { sealing } = place.settings.keys;
    const notes = copy.map((json): Note => JSON.parse(json)).filter(({ kind }) => kind !== "ruling");
    const subjects = new Set(notes.flatMap((note) => (note.kind === "consents" ? [note.subject] : [])));
    const consents = await this.subjects.watch(place, [...subjects]);
    this.#rows.add(sealing, this.#rows.book(sealing), [...notes, ...consents]);
  }

  updateConsents(sealing: string, subject: string, consents: Consents): void {
    const book = this.#rows.book(sealing);
    if (book.consents.has(subject))
      this.#rows.add(sealing, book, [{ kind: "consents", subject, ...consents, at: Date.now() }]);
    else if (this.subjects.follows) this.subjects.noteNewEvidence();
  }

  /** From here on the subject's evidence goes nowhere. Returns the values that have to leave the vault. */
  async erase(place: Place, state: SessionState, subject: string): Promise<ReadonlySet<string>> {
    const { sealing } = place.settings.keys;
    if (this.#rows.isUnused) return new Set();
    this.#rows.replace(sealing, subject, (notes) => {
      const remains = notes.filter(({ kind }) => kind !== "erased").flatMap(remainsOf);
      return remains.length > 0 ? [...remains, { kind: "erased", subject }] : [];
    });
    if (!this.#rows.book(sealing).erased.has(subject)) return new Set();
    return this.#withBook(place, state, state.subject, [], async (book) => {
      const { texts, notes } = erasedValuesIn(state.vault, book);
      this.#rows.add(sealing, book, notes);
      return texts;
    });
  }

  /** Lets `erase` delete the session's storage, and takes the session off its subjects' lists. */
  async close(tenant: string, ref: string, erase: () => Promise<void>): Promise<void> {
    const subjects = this.#rows.subjects().slice(0, SUBJECTS_LEFT_AT_ONCE);
    await erase();
    this.#rows.unload();
    this.subjects.reset();
    // A failure has been logged, and leaves only a ref that leads to nothing.
    await Promise.allSettled(subjects.map((subject) => subjectObject(this.#env, tenant, subject).unwatch(ref)));
  }

  /** Lends the book its subject's evidence, which it must not keep alive once that has had to give way. */
  async #withBook<Result>(
    place: Place,
    { passageCount: after }: SessionState,
    subject: string | undefined,
    rulings: readonly Ruling[] = [],
    work: (book: EvidenceBook) => Promise<Result>,
  ): Promise<Result> {
    const { sealing } = place.settings.keys;
    const followed = await this.subjects.evidenceOf(place, subject);
    const book = this.#rows.book(sealing);
    const notes = rulings.flatMap((ruling): Note[] =>
      book.rulings.has(ruling[0]) ? [] : [{ kind: "ruling", ruling }],
    );
    if (followed && !place.dryRun) {
      const { subject, upTo, consents } = followed;
      if (upTo > (book.followed.at(-1)?.upTo ?? 0)) notes.push({ kind: "followed", subject, upTo, after });
      if (consents.version > (book.consents.get(subject)?.version ?? -1))
        notes.push({ kind: "consents", subject, ...consents, at: Date.now() });
    }
    this.#rows.add(sealing, book, notes);
    book.subjects = followed;
    try {
      return await work(book);
    } finally {
      book.subjects = undefined;
    }
  }

  async #register(place: Place, book: EvidenceBook, state: SessionState, call: EvidenceCall): Promise<Registration[]> {
    const { use, policy } = call;
    if (!use?.collected) return [];
    const vault = vaultOf(state, policy, book);
    const refFor = (subject: string): string => refOf(place.settings.keys, "subject", subject);
    const ownSubject = state.subject ?? call.subject ?? place.ref;
    const submissions = use.collected.map((submission) => withSubject(submission, ownSubject, vault, refFor));
    const registered = newPieces(submissions, book, state, vault, Date.now());
    if (place.dryRun) return [];
    // A tool that returns an erased record again puts its values back into the vault, where the next erasure must find them.
    const returned = policy.kind === "agent" ? [...book.erased] : [];
    await this.subjects.watch(
      place,
      returned.filter((erased) => submissions.some(({ subject }) => subject === erased)),
    );
    await this.#add(
      place,
      book,
      registered.flatMap((registration) => notesOf(registration, book, state)),
    );
    return registered;
  }

  /** The subjects learn of the session first, so that neither a withdrawal nor an erasure can miss it. */
  async #add(place: Place, book: EvidenceBook, notes: readonly PieceNote[]): Promise<void> {
    const consents = await this.subjects.share(
      place,
      notes.filter(({ kind }) => kind === "piece"),
      book,
    );
    const unheard = consents.filter((note) => "subject" in note && !book.consents.has(note.subject));
    this.#rows.add(place.settings.keys.sealing, book, [...unheard, ...notes]);
  }
}
