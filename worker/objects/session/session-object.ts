import { DurableObject } from "cloudflare:workers";
import type { SessionStatus, SessionView } from "../../../shared/api/sessions.ts";
import { sharedCache } from "../../../shared/base/memory.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { Call } from "../../../shared/decide/call.ts";
import { type Settled, settle } from "../../../shared/decide/settle.ts";
import type { Change, SessionState } from "../../../shared/decide/state.ts";
import { addDecision } from "../../../shared/features/audit/summarize.ts";
import type { Consents } from "../../../shared/features/evidence/consent.ts";
import type { Description } from "../../../shared/features/evidence/describe.ts";
import type { EffectivePolicy } from "../../../shared/policy/effective.ts";
import { toPoints, type Units } from "../../../shared/policy/price.ts";
import type { Env } from "../../platform/env.ts";
import { returnErrors } from "../../platform/rpc.ts";
import { Turns } from "../../platform/turns.ts";
import { objectOf } from "../fleet/address.ts";
import type { Stashed } from "../stash/client.ts";
import { subjectObject, subjectStore } from "../subject/client.ts";
import type { SharedNote } from "../subject/evidence.ts";
import type { TenantSettings } from "../tenant/settings.ts";
import type { CheckedReply, ReplyToCheck } from "./evidence.ts";
import { type DecideAnswer, type DecideMessage, fromJson, type Json, toJson } from "./messages.ts";
import { unpack } from "./packing.ts";
import { type Meta, SessionStore } from "./store.ts";
import type { Sibling } from "./subjects.ts";

export type SessionChange = Partial<Pick<Meta, "status" | "expiresAt">>;

/** An erasure of a subject, as one of the sessions on their lists is told of it. */
export interface SubjectErasure {
  tenant: string;
  subject: string;
  ref: string;
}

interface SessionCopy extends Pick<Meta, "limit" | "subject"> {
  changes: Json<Change[]>;
  evidence: string[];
}

const BYTES_PER_POLICY_CHAR = 4;
const parsedPolicies = sharedCache<Json<EffectivePolicy>, EffectivePolicy>(
  "effectivePolicies",
  (_, json) => json.length * BYTES_PER_POLICY_CHAR,
  { memoMethod: fromJson },
);

const NOTED_USES_PER_IDLE_TIME = 100;

const ENDED = {
  closed: "This session has been closed. Start a new one.",
  frozen: "This session is frozen until an operator has looked at it.",
};

/**
 * One session's vault and budget. Each call is durable before it is answered. Calls take turns, because a decision may
 * wait for the subject's object, and nothing else may change the session meanwhile.
 */
export class SessionObject extends DurableObject<Env> implements Sibling {
  static {
    returnErrors(SessionObject);
  }

  #opened: SessionStore | undefined;
  readonly #turns = new Turns();

  get #store(): SessionStore {
    this.#opened ??= new SessionStore(this.ctx, this.env);
    return this.#opened;
  }

  decide(message: Json<DecideMessage>, strings: string[], policy: Json<EffectivePolicy>): Promise<Json<DecideAnswer>> {
    // Parsed out here, or the task would keep the JSON too.
    const parsed = fromJson(message);
    return this.#turns.take(async () => toJson(await this.#decide(parsed, strings, parsedPolicies.memo(policy))));
  }

  async #decide(
    { settings, ref, call: sent, record, bookmark }: DecideMessage,
    strings: string[],
    policy: EffectivePolicy,
  ): Promise<DecideAnswer> {
    const store = this.#store;
    const state = await this.#open(settings);
    const dryRun = !record;
    const restarted = store.hasExpired || undefined;
    const valuesSince = bookmark?.epoch === store.epoch ? bookmark.touches : 0;
    const call = { ...sent, policy, passages: unpack(sent.passages, strings), valuesSince, record };
    // The task keeps this list until it has ended.
    strings.length = 0;
    const settleCall = (checked: Call, letGo?: () => void): Promise<Settled> =>
      settle(
        state,
        checked,
        settings.keys,
        (subject) => subjectStore(this.env, settings, subject, { dryRun, session: ref }),
        letGo,
      );
    const place = { settings, ref, dryRun };
    if (call.subject && !state.subject) await store.join(place, call.subject);
    const { decision, changes } = await (store.evidence.bearsOn(call)
      ? store.evidence.screen(place, state, call, settleCall)
      : settleCall(call, () => call.passages.splice(0)));
    if (record && decision.kind !== "incomplete") {
      addDecision(record, decision, policy.kind);
      record.subject ??= state.subject;
      record.restarted ??= restarted;
      await store.commit(settings, { ref, limit: policy.limit }, state, changes, record);
    }
    return { decision, bookmark: { epoch: store.epoch, touches: state.touches }, subject: state.subject, restarted };
  }

  /** Starts the session from what a call without one has already decided. */
  adopt(settings: TenantSettings, ref: string, limit: Units, changes: Change[]): Promise<void> {
    return this.#turns.take(async () => {
      const state = await this.#open(settings);
      if (state.scope === undefined) await this.#store.commit(settings, { ref, limit }, state, changes);
    });
  }

  async inherit(settings: TenantSettings, ref: string, parent: string): Promise<boolean> {
    const isUnused = (state: SessionState): boolean => state.vault.size === 0 && state.spent === 0;
    // Noted first, so that an erasure of the parent that comes while the copy travels takes the note away.
    const mayInherit = await this.#withState(settings, (state) => {
      const { lineage, evidence } = this.#store;
      // A copy that brought only evidence has left the session unused.
      if (!isUnused(state) || (lineage.parent === parent && !evidence.isUnused)) return false;
      lineage.setParent(parent);
      return true;
    });
    if (!mayInherit) return this.#store.lineage.parent === parent;
    // Outside this session's turn, so that two sessions cannot wait for each other.
    const copy = await objectOf<SessionObject>(this.env, "SESSIONS", settings.tenant, parent).copy(settings, ref);
    await this.#turns.take(async () => {
      const state = await this.#open(settings);
      const { lineage } = this.#store;
      if (lineage.parent !== parent || !isUnused(state)) return;
      if (!copy || (copy.subject && (state.subject ?? copy.subject) !== copy.subject))
        return lineage.setParent(undefined);
      await this.#store.evidence.inherit({ settings, ref }, copy.evidence);
      await this.#store.commit(settings, { ref, limit: copy.limit }, state, fromJson(copy.changes));
    });
    return this.#store.lineage.parent === parent;
  }

  keepOpen(settings: TenantSettings): Promise<{ subject?: string; scope?: string } | undefined> {
    return this.#turns.take(async () => {
      const state = await this.#store.load(settings);
      const { meta, lastCallAt, evidence } = this.#store;
      if (meta?.status !== "open" || (state.vault.size === 0 && evidence.isUnused)) return undefined;
      // Each time is a row, so not every use is written down.
      if (Date.now() - lastCallAt > (meta.idleSeconds * 1000) / NOTED_USES_PER_IDLE_TIME)
        await this.#store.commit(settings, meta, state, []);
      return { subject: meta.subject, scope: state.scope };
    });
  }

  /** All that an open session has learned and spent. */
  copy(settings: TenantSettings, fork: string): Promise<SessionCopy | undefined> {
    return this.#withState(settings, () => {
      const { meta } = this.#store;
      if (meta?.status !== "open") return undefined;
      this.#store.lineage.addFork(fork);
      const evidence = this.#store.evidence.copy(settings.keys.sealing);
      return { limit: meta.limit, subject: meta.subject, changes: toJson(this.#store.changes(settings)), evidence };
    });
  }

  view(settings: TenantSettings): Promise<SessionView | undefined> {
    return this.#turns.take(async () => {
      const state = await this.#store.load(settings);
      const { meta, lastCallAt } = this.#store;
      if (!meta) return undefined;
      if (meta.erased) throw new Refusal("not_found", "This session has been erased, and its calls stay refused.");
      const { spent, granted } = state;
      const { ref, subject, status, createdAt, limit } = meta;
      const remaining = toPoints(Math.max(0, limit + granted - spent));
      const budget = { limit: toPoints(limit), spent: toPoints(spent), granted: toPoints(granted), remaining };
      return {
        ref,
        subject,
        status,
        createdAt,
        lastCallAt,
        expiresAt: this.#store.expiry(meta),
        budget,
        values: state.countsByType(),
      };
    });
  }

  /** Closing erases the vault. The session keeps refusing calls until it expires, so its budget cannot start again. */
  amend(change: SessionChange): Promise<void> {
    return this.#turns.take(async () => {
      const { meta } = this.#store;
      if (!meta) throw new Refusal("not_found", "There is no such session.");
      if (meta.status === "closed") throw new Refusal("conflict", ENDED.closed);
      const closes = change.status === "closed";
      const expiresAt = change.expiresAt ?? (closes ? this.#store.expiry(meta) : meta.expiresAt);
      if (closes) await this.#store.erase();
      await this.#store.amend({ ...meta, status: change.status ?? meta.status, expiresAt });
    });
  }

  /** A reply that ends after its session was erased leaves nothing behind. */
  stash(stashed: Stashed): Promise<void> {
    return this.#turns.take(async () => {
      if (this.#store.meta && this.#store.meta.status !== "closed") await this.#store.stashes.add(stashed);
    });
  }

  status(lastCallAt: number): SessionStatus {
    return this.#store.status(lastCallAt);
  }

  /** Returns its forks. Given a parent, it erases only a session that was in fact copied from that one. */
  erase(parent?: string): Promise<string[] | undefined> {
    return this.#turns.take(async () => {
      if (parent !== undefined && this.#store.lineage.parent !== parent) return undefined;
      await this.#store.eraseOnRequest();
      return this.#store.lineage.forks;
    });
  }

  /** Only once they are erased, so that an erasure which fails can be asked for again. */
  forgetForks(forks: string[]): Promise<void> {
    return this.#turns.take(async () => this.#store.lineage.forget(forks));
  }

  /** The session takes itself off the list within its turn, so that a call which opens it again is listed after that. */
  eraseAsOwn({ tenant, subject, ref }: SubjectErasure): Promise<string[]> {
    return this.#turns.take(async () => {
      const isListedInVain = this.#store.meta?.subject !== subject;
      await (isListedInVain ? subjectObject(this.env, tenant, subject).leave(ref) : this.#store.eraseOnRequest());
      return isListedInVain ? [] : this.#store.lineage.forks;
    });
  }

  /** Takes a subject out of a session that is not theirs. */
  eraseEvidence(settings: TenantSettings, ref: string, subject: string): Promise<void> {
    return this.#turns.take(async () => {
      const state = await this.#store.load(settings);
      // It has become theirs since the erasure began, and stays listed for the next.
      if (state.subject === subject) return;
      this.#store.eraseValues(settings, await this.#store.evidence.erase({ settings, ref }, state, subject));
      await subjectObject(this.env, settings.tenant, subject).unwatch(ref);
    });
  }

  listEvidence(settings: TenantSettings): Promise<Description[]> {
    return this.#withState(settings, () => this.#store.evidence.list(settings.keys.sealing));
  }

  updateConsents(settings: TenantSettings, subject: string, consents: Consents): Promise<void> {
    return this.#withState(settings, () =>
      this.#store.evidence.updateConsents(settings.keys.sealing, subject, consents),
    );
  }

  checkReply(settings: TenantSettings, ref: string, reply: ReplyToCheck): Promise<CheckedReply> {
    return this.#turns.take(async () =>
      this.#store.evidence.checkReply({ settings, ref }, await this.#store.load(settings), reply),
    );
  }

  noteNewEvidence(): void {
    this.#store.evidence.subjects.noteNewEvidence();
  }

  evidenceAbout(settings: TenantSettings, subject: string): SharedNote[] {
    return this.#store.evidence.about(settings.keys.sealing, subject);
  }

  override alarm(): Promise<void> {
    return this.#turns.take(() => this.#store.upkeep());
  }

  #withState<T>(settings: TenantSettings, work: (state: SessionState) => T): Promise<T> {
    return this.#turns.take(async () => work(await this.#store.load(settings)));
  }

  async #open(settings: TenantSettings): Promise<SessionState> {
    const state = await this.#store.load(settings);
    const status = this.#store.meta?.status ?? "open";
    if (status !== "open") throw new Refusal("blocked", ENDED[status]);
    return state;
  }
}
