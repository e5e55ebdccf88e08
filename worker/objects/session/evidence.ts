import type { Call } from "../../../shared/decide/call.ts";
import type { Settled } from "../../../shared/decide/settle.ts";
import type { SessionState } from "../../../shared/decide/state.ts";
import type { Consents, EvidenceBook, Note, Ruling } from "../../../shared/features/evidence/book.ts";
import { checkReply, type ReplyStep } from "../../../shared/features/evidence/check-reply.ts";
import type { EvidenceCall } from "../../../shared/features/evidence/check-request.ts";
import { type Description, describe, type JudgeCase, judgeCaseOf } from "../../../shared/features/evidence/describe.ts";
import { namesOf, type Screening } from "../../../shared/features/evidence/outcome.ts";
import { newPieces } from "../../../shared/features/evidence/register.ts";
import { screen, vaultOf } from "../../../shared/features/evidence/screen.ts";
import type { EvidenceUse } from "../../../shared/features/evidence/use.ts";
import type { EffectivePolicy } from "../../../shared/policy/effective.ts";
import type { Env } from "../../platform/env.ts";
import { subjectObject } from "../subject/client.ts";
import type { TenantSettings } from "../tenant/settings.ts";
import { EvidenceRows } from "./evidence-rows.ts";

export interface ReplyToCheck {
  policy: EffectivePolicy;
  purpose?: string;
  step: ReplyStep;
  rulings?: Ruling[];
  /** The refs of the pieces that the judge is to be shown the reply with. */
  forJudge?: string[];
}

export interface CheckedReply {
  screening: Screening;
  judgeCase?: JudgeCase;
}

interface Place {
  settings: TenantSettings;
  ref: string;
  dryRun: boolean;
}

/** Inside the allowance of subrequests. Any further subjects keep a ref that leads to nothing. */
const SUBJECTS_LEFT_AT_ONCE = 900;

/** The evidence of one session. It works only in the turn of the session's object. */
export class SessionEvidence {
  readonly #env: Env;
  readonly #rows: EvidenceRows;

  constructor(ctx: DurableObjectState, env: Env) {
    this.#env = env;
    this.#rows = new EvidenceRows(ctx);
  }

  bearsOn({ use, policy }: EvidenceCall): boolean {
    return !this.#rows.isUnused || policy.evidence.citations || Boolean(use?.cited ?? use?.collected ?? use?.rulings);
  }

  /** Registers what a call brings, checks it, and has `settle` decide the rest. A dry run keeps nothing. */
  async screen(
    place: Place,
    state: SessionState,
    call: EvidenceCall,
    settle: (call: Call) => Promise<Settled>,
  ): Promise<Settled> {
    // The decision refuses another subject's call, which must learn nothing of this session.
    if (call.subject && state.subject && call.subject !== state.subject) return settle(call);
    const { sealing } = place.settings.keys;
    const book = this.#bookWith(sealing, call.use?.rulings);
    const registered = await this.#register(place, book, state, call);
    const { decision, changes, notes } = await screen(book, state, call, Date.now(), settle);
    if (!place.dryRun) this.#rows.add(sealing, book, notes);
    if (decision.kind !== "incomplete" && call.use?.collected) decision.registered = registered;
    return { decision, changes };
  }

  checkReply(
    sealing: string,
    state: SessionState,
    { policy, purpose, step, rulings, forJudge }: ReplyToCheck,
  ): CheckedReply {
    const around = { book: this.#bookWith(sealing, rulings), settings: policy.evidence, purpose, now: Date.now() };
    const vault = vaultOf(state, policy);
    return {
      screening: checkReply(step, around, vault),
      judgeCase: forJudge && judgeCaseOf(step, forJudge, around, vault),
    };
  }

  list(sealing: string): Description[] {
    const book = this.#rows.book(sealing);
    return [...book.pieces.values()].map((piece) => describe(piece, book));
  }

  updateConsents(sealing: string, subject: string, consents: Consents): void {
    const book = this.#rows.book(sealing);
    if (book.consents.has(subject)) this.#rows.add(sealing, book, [{ kind: "consents", subject, ...consents }]);
  }

  forget(subject: string): void {
    this.#rows.forget(subject);
  }

  /** Lets `erase` delete the session's storage, and takes the session off its subjects' lists. */
  async close(tenant: string, ref: string, erase: () => Promise<void>): Promise<void> {
    const subjects = this.#rows.subjects().slice(0, SUBJECTS_LEFT_AT_ONCE);
    await erase();
    this.#rows.unload();
    // A failure has been logged, and leaves only a ref that leads to nothing.
    await Promise.allSettled(subjects.map((subject) => subjectObject(this.#env, tenant, subject).unwatch(ref)));
  }

  #bookWith(sealing: string, rulings: readonly Ruling[] = []): EvidenceBook {
    const book = this.#rows.book(sealing);
    const unheard = rulings.filter(([topic]) => !book.rulings.has(topic));
    this.#rows.add(
      sealing,
      book,
      unheard.map((ruling) => ({ kind: "ruling", ruling })),
    );
    return book;
  }

  async #register(
    { settings: { tenant, keys }, ref, dryRun }: Place,
    book: EvidenceBook,
    state: SessionState,
    { use, policy }: EvidenceCall,
  ): Promise<EvidenceUse[]> {
    if (!use?.collected) return [];
    const pieces = newPieces(use.collected, book, vaultOf(state, policy), Date.now());
    if (dryRun) return [];
    // The subject learns of the session first, so that neither a withdrawal nor an erasure can miss it.
    const newSubjects = [...new Set(pieces.map(({ subject }) => subject))].filter(
      (subject) => !book.consents.has(subject),
    );
    const consentsOf = async (subject: string): Promise<Note> => {
      return { kind: "consents", subject, ...(await subjectObject(this.#env, tenant, subject).watch(keys, ref)) };
    };
    this.#rows.add(keys.sealing, book, [
      ...(await Promise.all(newSubjects.map(consentsOf))),
      ...pieces.map((piece): Note => ({ kind: "piece", subject: piece.subject, piece })),
    ]);
    return pieces.map((piece) => ({ ...namesOf(piece), place: "registration", action: "registered" }));
  }
}
