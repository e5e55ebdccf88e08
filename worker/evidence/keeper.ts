import type { Call } from "../../shared/decide/call.ts";
import type { Settled } from "../../shared/decide/settle.ts";
import type { SessionState } from "../../shared/decide/state.ts";
import type { Consents, EvidenceBook, Note, Ruling } from "../../shared/features/evidence/book.ts";
import { checkReply, type ReplyStep } from "../../shared/features/evidence/check-reply.ts";
import type { EvidenceCall } from "../../shared/features/evidence/check-request.ts";
import { type Description, describe, type JudgeCase, judgeCaseOf } from "../../shared/features/evidence/describe.ts";
import { namesOf, type Screening } from "../../shared/features/evidence/outcome.ts";
import { newPieces } from "../../shared/features/evidence/register.ts";
import { screen, vaultOf } from "../../shared/features/evidence/screen.ts";
import type { EvidenceUse } from "../../shared/features/evidence/use.ts";
import type { EffectivePolicy } from "../../shared/policy/effective.ts";
import type { Env } from "../env.ts";
import { type Owner, subjectObject } from "../sessions/objects.ts";
import { fromStorage } from "../tenants/storage.ts";
import { Shelf } from "./shelf.ts";

/** What a session may be asked about its evidence beside a call's decision, and what each task answers. */
export interface Tasks {
  list: { given: undefined; result: Description[] };
  consents: { given: { subject: string } & Consents; result: undefined };
  forget: { given: { subject: string }; result: undefined };
  reply: {
    given: { terms: EffectivePolicy; purpose?: string; step: ReplyStep; rulings?: Ruling[]; forJudge?: string[] };
    result: { screening: Screening; judgeCase?: JudgeCase };
  };
}

export type Task = { [Name in keyof Tasks]: { name: Name; given: Tasks[Name]["given"] } }[keyof Tasks];

/** Inside the allowance of subrequests. Any further subjects keep a ref that leads to nothing. */
const SUBJECTS_LEFT_AT_ONCE = 900;

/** The evidence of one session. It lives in the session's object, and works only in that object's turn. */
export class EvidenceKeeper {
  readonly #env: Env;
  readonly #shelf: Shelf;

  constructor(ctx: DurableObjectState, env: Env) {
    this.#env = env;
    this.#shelf = new Shelf(ctx);
  }

  /** Registers what a call brings, checks it, and has `settle` decide the rest. A dry run keeps nothing. */
  async screen(
    { owner, ref, dryRun }: { owner: Owner; ref: string; dryRun: boolean },
    state: SessionState,
    call: EvidenceCall,
    settle: (call: Call) => Promise<Settled>,
  ): Promise<Settled> {
    // The decision refuses another subject's call, which must learn nothing of this session.
    if (call.subject && state.subject && call.subject !== state.subject) return settle(call);
    const book = this.#bookWith(owner, call.use?.rulings);
    const registered = await this.#register(owner, ref, dryRun, state, call);
    const { decision, changes, notes } = await screen(book, state, call, Date.now(), settle);
    if (!dryRun) this.#shelf.add(owner.keys.sealing, notes);
    if (decision.kind !== "incomplete" && call.use?.collected) decision.registered = registered;
    return { decision, changes };
  }

  perform(owner: Owner, state: SessionState, task: Task): Tasks[keyof Tasks]["result"] {
    const book = this.#bookWith(owner, task.name === "reply" ? task.given.rulings : undefined);
    switch (task.name) {
      case "list":
        return [...book.pieces.values()].map((piece) => describe(piece, book));
      case "consents":
        if (book.consents.has(task.given.subject))
          this.#shelf.add(owner.keys.sealing, [{ kind: "consents", ...task.given }]);
        return undefined;
      case "forget":
        return void this.#shelf.forget(task.given.subject);
      case "reply": {
        const { terms, purpose, step, forJudge } = task.given;
        const [around, vault] = [{ book, settings: terms.evidence, purpose, now: Date.now() }, vaultOf(state, terms)];
        return {
          screening: checkReply(step, around, vault),
          judgeCase: forJudge && judgeCaseOf(step, forJudge, around, vault),
        };
      }
    }
  }

  /** Takes the session off its subjects' lists, and lets `erase` delete its storage. */
  async close(tenant: string, ref: string, erase: () => Promise<void>): Promise<void> {
    const subjects = this.#shelf.subjects().slice(0, SUBJECTS_LEFT_AT_ONCE);
    await erase();
    this.#shelf.unload();
    await Promise.allSettled(subjects.map((subject) => subjectObject(this.#env, tenant, subject).unwatch([ref])));
  }

  #bookWith({ keys }: Owner, rulings: readonly Ruling[] = []): EvidenceBook {
    const book = this.#shelf.book(keys.sealing);
    const unheard = rulings.filter(([topic]) => !book.rulings.has(topic));
    this.#shelf.add(
      keys.sealing,
      unheard.map((ruling) => ({ kind: "ruling", ruling })),
    );
    return book;
  }

  async #register(
    { tenant, keys }: Owner,
    ref: string,
    dryRun: boolean,
    state: SessionState,
    { use, policy: terms }: EvidenceCall,
  ): Promise<EvidenceUse[]> {
    if (!use?.collected) return [];
    const book = this.#shelf.book(keys.sealing);
    const pieces = newPieces(use.collected, book, vaultOf(state, terms), Date.now());
    if (dryRun) return [];
    // The subject learns of the session first, so that neither a withdrawal nor an erasure can miss it.
    const strangers = [...new Set(pieces.map(({ subject }) => subject))].filter(
      (subject) => !book.consents.has(subject),
    );
    const consentsOf = async (subject: string): Promise<Note> => {
      return { kind: "consents", subject, ...(await subjectObject(this.#env, tenant, subject).watch(keys, ref)) };
    };
    const consents = await fromStorage(Promise.all(strangers.map(consentsOf)));
    this.#shelf.add(keys.sealing, [
      ...consents,
      ...pieces.map((piece): Note => ({ kind: "piece", subject: piece.subject, piece })),
    ]);
    return pieces.map((piece) => ({ ...namesOf(piece), place: "registration", action: "registered" }));
  }
}
