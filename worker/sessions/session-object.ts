import { DurableObject } from "cloudflare:workers";
import { LRUCache } from "lru-cache";
import type { SessionView } from "../../shared/api/sessions.ts";
import { Refusal } from "../../shared/base/refusal.ts";
import type { Decision } from "../../shared/decide/call.ts";
import { type SubjectStore, settle } from "../../shared/decide/settle.ts";
import { type Change, SessionState } from "../../shared/decide/state.ts";
import type { CallRecord } from "../../shared/features/audit/record.ts";
import { addDecision } from "../../shared/features/audit/summarize.ts";
import type { EvidenceCall } from "../../shared/features/evidence/check-request.ts";
import type { EffectivePolicy } from "../../shared/policy/effective.ts";
import { toPoints, type Units } from "../../shared/policy/price.ts";
import { appendRecords } from "../audit/writer.ts";
import type { Env } from "../env.ts";
import { EvidenceKeeper, type Task } from "../evidence/keeper.ts";
import { type Answer, answer } from "../tenants/answer.ts";
import { fromStorage } from "../tenants/storage.ts";
import { Journal } from "./journal.ts";
import { type Owner, subjectObject, subjectStore } from "./objects.ts";
import { type PackedPassage, unpack } from "./packing.ts";

/** A place in a session's life. `epoch` is new whenever its state is loaded or erased. */
export interface Bookmark {
  epoch: string;
  touches: number;
}

export interface SessionAnswer {
  decision: Decision;
  /** If its epoch is that of the call's bookmark, the decision has only the reply values that came after that. */
  bookmark: Bookmark;
}

export interface SessionCall {
  bookmark?: Bookmark;
  owner: Owner;
  ref: string;
  call: Omit<EvidenceCall, "policy" | "passages"> & { passages: PackedPassage[] };
  /** Kept with the charge, in case the Worker does not live to write its own. A dry run has none, and changes nothing. */
  record?: CallRecord;
}

/** What the alarm needs, which has no key to unseal anything with. */
interface Meta extends Pick<Owner, "tenant" | "idleSeconds" | "lifetimeSeconds" | "retentionDays"> {
  version: 1;
  ref: string;
  subject?: string;
  createdAt: number;
  limit: Units;
  status: SessionView["status"];
  /** Set by the operator, over the policy's lifetime. */
  expiresAt?: number;
  /** The row up to which audit records have been passed on. */
  forwarded?: string;
}

/** Long enough for nearly every call to have written its own record, which then makes the copy needless. */
const FORWARD_AFTER_MS = 15 * 60_000;
const FORWARD_BATCH = 500;
const RETRY_AFTER_MS = 60_000;

const parsedTerms = new LRUCache<string, EffectivePolicy>({
  maxSize: 1_000_000,
  sizeCalculation: (_, json) => json.length,
  memoMethod: (json) => JSON.parse(json),
});

const ENDED = {
  closed: "This session has been closed. Start a new one.",
  frozen: "This session is frozen until an operator has looked at it.",
};

/** One session's vault and budget. Its calls take turns, and each is durable before it is answered. */
export class SessionObject extends DurableObject<Env> {
  #meta = this.ctx.storage.kv.get<Meta>("meta");
  #journal = this.#openJournal();
  #state: SessionState | undefined;
  readonly #evidence = new EvidenceKeeper(this.ctx, this.env);
  #epoch = "";
  #alarmAt: number | null | undefined;
  #turn: Promise<unknown> = Promise.resolve();

  /** Takes a `SessionCall` and its `EffectivePolicy`, and gives a `SessionAnswer`, all as JSON: that crosses faster than structures do. */
  decide(callJson: string, termsJson: string): Promise<Answer<string>> {
    return this.#inTurn(async () => {
      const { owner, ref, call, record, bookmark }: SessionCall = JSON.parse(callJson);
      const terms = parsedTerms.memo(termsJson);
      const state = await this.#open(owner);
      const storeOf = (subject: string): SubjectStore => subjectStore(this.env, owner, subject, !record);
      const { decision, changes } = await this.#evidence.screen(
        { owner, ref, dryRun: !record },
        state,
        {
          ...call,
          policy: terms,
          passages: call.passages.map(unpack),
          valuesSince: bookmark?.epoch === this.#epoch ? bookmark.touches : 0,
        },
        (screened) => settle(state, screened, owner.keys, storeOf),
      );
      if (record && decision.kind !== "incomplete") {
        addDecision(record, decision);
        await this.#commit(owner, ref, terms.limit, changes, record);
      }
      return JSON.stringify({
        decision,
        bookmark: { epoch: this.#epoch, touches: state.touches },
      } satisfies SessionAnswer);
    });
  }

  evidence(owner: Owner, task: Task): Promise<Answer<unknown>> {
    return this.#inTurn(async () => this.#evidence.perform(owner, await this.#load(owner), task));
  }

  /** Starts the session from what a call without one has already decided. */
  adopt(owner: Owner, ref: string, limit: Units, changes: Change[]): Promise<Answer<void>> {
    return this.#inTurn(async () => {
      const state = await this.#open(owner);
      if (state.scope === undefined) await this.#commit(owner, ref, limit, changes, undefined);
    });
  }

  view(owner: Owner): Promise<Answer<SessionView | undefined>> {
    return this.#inTurn(async () => {
      const state = await this.#load(owner);
      const { spent, granted } = state;
      if (!this.#meta) return undefined;
      const { ref, subject, status, createdAt, limit } = this.#meta;
      const values: Record<string, number> = Object.create(null);
      for (const { type } of state.entries()) values[type] = (values[type] ?? 0) + 1;
      const remaining = toPoints(Math.max(0, limit + granted - spent));
      const budget = { limit: toPoints(limit), spent: toPoints(spent), granted: toPoints(granted), remaining };
      const times = { createdAt, lastCallAt: this.#journal.lastAt, expiresAt: this.#expiry(this.#meta) };
      return { ref, subject, status, ...times, budget, values: { ...values } };
    });
  }

  /** Closing erases the vault. The session keeps refusing calls until it expires, so its budget cannot start again. */
  amend(change: Partial<Pick<Meta, "status" | "expiresAt">>): Promise<Answer<void>> {
    return this.#inTurn(async () => {
      const meta = this.#meta;
      if (!meta) throw new Refusal("not_found", "There is no such session.");
      if (meta.status === "closed") throw new Refusal("conflict", ENDED.closed);
      const expiresAt = change.expiresAt ?? (change.status === "closed" ? this.#expiry(meta) : meta.expiresAt);
      if (change.status === "closed") await this.#erase(meta);
      this.#saveMeta({ ...meta, forwarded: undefined, status: change.status ?? meta.status, expiresAt });
      await this.#wakeBy(this.#expiry(this.#meta as Meta));
    });
  }

  erase(): Promise<Answer<void>> {
    return this.#inTurn(() => this.#erase(this.#meta));
  }

  override async alarm(): Promise<void> {
    await this.#inTurn(async () => {
      this.#alarmAt = null;
      const meta = this.#meta;
      if (!meta) return;
      try {
        if (Date.now() >= this.#expiry(meta)) return await this.#erase(meta);
        const oldest = await this.#forwardRecords(meta, Date.now() - FORWARD_AFTER_MS);
        await this.#wakeBy(
          Math.min(this.#expiry(meta), Math.max(oldest + FORWARD_AFTER_MS, Date.now() + RETRY_AFTER_MS)),
        );
      } catch {
        // The runtime gives up on an alarm that keeps throwing, and the session would then never expire.
        await this.#wakeBy(Date.now() + RETRY_AFTER_MS);
      }
    });
  }

  /** A decision may wait for the subject's object, and nothing else may change the session meanwhile. */
  #inTurn<T>(work: () => Promise<T>): Promise<Answer<T>> {
    const result = this.#turn.then(() => answer(work));
    this.#turn = result.catch(() => undefined);
    return result;
  }

  #openJournal(): Journal {
    return new Journal(this.ctx.storage, `session ${this.ctx.id}`);
  }

  async #load(owner: Owner): Promise<SessionState> {
    if (this.#meta && Date.now() >= this.#expiry(this.#meta)) await this.#erase(this.#meta);
    if (!this.#state) {
      const state = new SessionState();
      for (const change of this.#journal.changes(owner.keys.sealing)) state.apply(change);
      this.#state = state;
      this.#epoch = crypto.randomUUID();
    }
    return this.#state;
  }

  async #open(owner: Owner): Promise<SessionState> {
    const state = await this.#load(owner);
    const status = this.#meta?.status ?? "open";
    if (status !== "open") throw new Refusal("blocked", ENDED[status]);
    return state;
  }

  async #commit(
    owner: Owner,
    ref: string,
    limit: Units,
    changes: Change[],
    record: CallRecord | undefined,
  ): Promise<void> {
    const { tenant, keys, idleSeconds, lifetimeSeconds, retentionDays } = owner;
    const before = this.#meta;
    const subject = before?.subject ?? changes.find((change) => change[0] === "subject")?.[1];
    // The subject learns of the session first, so that erasing the subject cannot miss it.
    if (subject && !before?.subject) await fromStorage(subjectObject(this.env, tenant, subject).join(ref));
    const current = { tenant, ref, subject, limit, idleSeconds, lifetimeSeconds, retentionDays };
    if (!before || Object.entries(current).some(([key, value]) => before[key as keyof Meta] !== value)) {
      this.#saveMeta({ version: 1, createdAt: Date.now(), status: "open", ...before, ...current });
    }
    this.#journal.append(keys.sealing, changes, record);
    for (const change of changes) this.#state?.apply(change);
    await this.#wakeBy(Math.min(Date.now() + FORWARD_AFTER_MS, this.#expiry(this.#meta as Meta)));
  }

  #saveMeta(meta: Meta): void {
    this.ctx.storage.kv.put("meta", meta);
    this.#meta = meta;
  }

  #expiry({ createdAt, idleSeconds, lifetimeSeconds, expiresAt }: Meta): number {
    const idle = Math.max(createdAt, this.#journal.lastAt) + idleSeconds * 1000;
    return expiresAt ?? Math.min(idle, createdAt + (lifetimeSeconds ?? Number.POSITIVE_INFINITY) * 1000);
  }

  /** Setting an alarm is a write, so one that comes early enough is left alone. */
  async #wakeBy(time: number): Promise<void> {
    if (this.#alarmAt === undefined) this.#alarmAt = await this.ctx.storage.getAlarm();
    if (this.#alarmAt !== null && this.#alarmAt <= time) return;
    this.#alarmAt = time;
    await this.ctx.storage.setAlarm(time);
  }

  /** Passes on the records of calls made up to `until`, and returns the time of the oldest that is left. */
  async #forwardRecords(meta: Meta, until: number): Promise<number> {
    for (;;) {
      const waiting = this.#journal.records(this.#meta?.forwarded, FORWARD_BATCH);
      const due = waiting.slice(0, waiting.findLastIndex(({ record }) => record.at <= until) + 1);
      if (due.length === 0) return waiting[0]?.record.at ?? Number.POSITIVE_INFINITY;
      await fromStorage(
        appendRecords(
          this.env,
          meta.tenant,
          meta.retentionDays,
          due.map(({ record }) => record),
        ),
      );
      for (const { key } of due) this.#journal.release(key);
      this.#saveMeta({ ...meta, forwarded: due[due.length - 1].key });
    }
  }

  async #erase(meta: Meta | undefined): Promise<void> {
    if (!meta) return;
    await this.#forwardRecords(meta, Number.POSITIVE_INFINITY);
    await this.#evidence.close(meta.tenant, meta.ref, () => this.ctx.storage.deleteAll());
    this.#meta = this.#state = undefined;
    this.#alarmAt = null;
    this.#journal = this.#openJournal();
    if (meta.subject) await fromStorage(subjectObject(this.env, meta.tenant, meta.subject).leave(meta.ref));
  }
}
