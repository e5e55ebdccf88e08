import type { SessionStatus, SessionView } from "../../../shared/api/sessions.ts";
import { type Change, SessionState } from "../../../shared/decide/state.ts";
import { withoutValues } from "../../../shared/decide/without-values.ts";
import type { CallRecord } from "../../../shared/features/audit/record.ts";
import { DAY_SECONDS } from "../../../shared/policy/common-schema.ts";
import type { Units } from "../../../shared/policy/price.ts";
import type { Env } from "../../platform/env.ts";
import { logFailure } from "../../platform/failures.ts";
import { appendRecords } from "../audit/writer.ts";
import { reviewObject } from "../review/client.ts";
import { StashList } from "../stash/stash-list.ts";
import { subjectObject } from "../subject/client.ts";
import type { TenantSettings } from "../tenant/settings.ts";
import { SessionEvidence } from "./evidence.ts";
import { Journal } from "./journal.ts";
import { Lineage } from "./lineage.ts";
import { Loaded } from "./loaded.ts";
import type { Place } from "./subjects.ts";

/** What the alarm needs, which has no key to unseal anything with. */
export interface Meta extends Pick<TenantSettings, "tenant" | "idleSeconds" | "lifetimeSeconds" | "retentionDays"> {
  version: 1;
  ref: string;
  subject?: string;
  createdAt: number;
  limit: Units;
  status: SessionView["status"];
  /** It was frozen or closed when it was erased. Only this much is kept, so that its calls stay refused. */
  erased?: true;
  /** Set by the operator, over the policy's lifetime. */
  expiresAt?: number;
  /** The row up to which audit records have been passed on. */
  forwarded?: string;
}

/** Long enough for nearly every call to have written its own record, which then makes the copy needless. */
const FORWARD_AFTER_MS = 15 * 60_000;
const FORWARD_BATCH = 500;
const RETRY_AFTER_MS = 60_000;
/** All that is left of a session that expired, so that a call which goes on with it can be told. */
const EXPIRED_KEY = "expired:v1";
const EXPIRED_MS = 30 * DAY_SECONDS * 1000;

/** A session from its first call to its erasure. Its object lets one of these calls run at a time. */
export class SessionStore {
  readonly evidence: SessionEvidence;
  readonly stashes: StashList;
  readonly lineage: Lineage;
  #meta: Meta | undefined;
  /** The subject that the call under way has put the session on the list of. */
  #joined: string | undefined;
  #journal: Journal;
  #epoch = crypto.randomUUID();
  #alarmAt: number | null | undefined;
  readonly #state = new Loaded<SessionState>();
  readonly #ctx: DurableObjectState;
  readonly #env: Env;

  constructor(ctx: DurableObjectState, env: Env) {
    this.#ctx = ctx;
    this.#env = env;
    this.#meta = ctx.storage.kv.get<Meta>("meta");
    this.#journal = new Journal(ctx);
    this.evidence = new SessionEvidence(ctx, env);
    this.stashes = new StashList(ctx.storage, env);
    this.lineage = new Lineage(ctx.storage.kv);
  }

  get meta(): Readonly<Meta> | undefined {
    return this.#meta;
  }

  get epoch(): string {
    return this.#epoch;
  }

  get lastCallAt(): number {
    return this.#journal.lastAt;
  }

  get hasExpired(): boolean {
    return !this.#meta && this.#ctx.storage.kv.get(EXPIRED_KEY) !== undefined;
  }

  expiry({ createdAt, idleSeconds, lifetimeSeconds, expiresAt }: Meta): number {
    const idle = Math.max(createdAt, this.#journal.lastAt) + idleSeconds * 1000;
    return expiresAt ?? Math.min(idle, createdAt + (lifetimeSeconds ?? Number.POSITIVE_INFINITY) * 1000);
  }

  async load({ keys }: TenantSettings): Promise<SessionState> {
    if (this.#meta && Date.now() >= this.expiry(this.#meta)) await this.#expire();
    const loaded = this.#state.value;
    if (loaded) return loaded;
    const state = new SessionState();
    for (const change of this.#journal.changes(keys.sealing)) state.apply(change);
    this.#state.keep(state, state.bytes);
    return state;
  }

  changes({ keys }: TenantSettings): Change[] {
    return [...this.#journal.changes(keys.sealing)];
  }

  /** Comes before the decision of a call that first names the subject, since they may have evidence. */
  async join(place: Place, subject: string): Promise<void> {
    await this.evidence.subjects.join(place, subject);
    this.#joined = place.dryRun ? undefined : subject;
  }

  async commit(
    settings: TenantSettings,
    { ref, limit }: Pick<Meta, "ref" | "limit">,
    state: SessionState,
    changes: Change[],
    record?: CallRecord,
  ): Promise<void> {
    const { tenant, keys, idleSeconds, lifetimeSeconds, retentionDays } = settings;
    const before = this.#meta;
    const subject = before?.subject ?? changes.find((change) => change[0] === "subject")?.[1];
    // The subject learns of the session first, so that erasing the subject cannot miss it.
    if (subject && !before?.subject && subject !== this.#joined) await this.join({ settings, ref }, subject);
    // A call that is refused does not make the session its subject's.
    if (this.#joined && this.#joined !== subject) await subjectObject(this.#env, tenant, this.#joined).leave(ref);
    this.#joined = undefined;
    // Requests for approval outlast their session, and the earlier ones did not know whose it is.
    if (subject && before && !before.subject) await reviewObject(this.#env, tenant).claim(ref, subject);
    const current = { tenant, ref, subject, limit, idleSeconds, lifetimeSeconds, retentionDays };
    if (!before || Object.entries(current).some(([key, value]) => before[key as keyof Meta] !== value)) {
      this.#saveMeta({ version: 1, createdAt: Date.now(), status: "open", ...before, ...current });
    }
    this.#journal.append(keys.sealing, changes, record);
    for (const change of changes) state.apply(change);
    this.#state.keep(state, state.bytes);
    await this.#wakeBy(Math.min(Date.now() + FORWARD_AFTER_MS, this.expiry(this.#meta as Meta)));
  }

  async amend(meta: Meta): Promise<void> {
    this.#saveMeta({ ...meta, forwarded: undefined });
    await this.#wakeBy(this.expiry(meta));
  }

  async erase(): Promise<void> {
    const meta = this.#meta;
    if (!meta) return;
    await this.#forwardRecords(meta, Number.POSITIVE_INFINITY);
    await this.stashes.erase();
    await this.evidence.close(meta.tenant, meta.ref, () =>
      this.lineage.keptThrough(() => this.#ctx.storage.deleteAll()),
    );
    this.#meta = undefined;
    this.#state.drop();
    this.#epoch = crypto.randomUUID();
    this.#alarmAt = null;
    this.#journal = new Journal(this.#ctx);
    if (meta.subject) await subjectObject(this.#env, meta.tenant, meta.subject).leave(meta.ref);
  }

  /** The new epoch has every isolate replace its mirror before it restores anything again. */
  eraseValues({ keys }: TenantSettings, texts: ReadonlySet<string>): void {
    if (texts.size === 0) return;
    this.#journal.rewrite(keys.sealing, withoutValues(texts));
    this.#state.drop();
    this.#epoch = crypto.randomUUID();
  }

  /** Erasing must not give a session that was stopped a fresh budget. */
  async eraseOnRequest(): Promise<void> {
    const meta = this.#meta;
    const expiresAt = meta && this.expiry(meta);
    await this.erase();
    this.lineage.setParent(this.lineage.forks.length > 0 ? this.lineage.parent : undefined);
    if (meta && meta.status !== "open")
      await this.amend({ ...meta, subject: undefined, status: "closed", erased: true, expiresAt });
  }

  /** A session that is gone without the mark of expiry was erased, unless that mark has itself run out since its last call. */
  status(lastCallAt: number): SessionStatus {
    const meta = this.#meta;
    if (meta?.erased) return "erased";
    if (meta) return Date.now() < this.expiry(meta) ? meta.status : "expired";
    return this.hasExpired || Date.now() - lastCallAt > EXPIRED_MS ? "expired" : "erased";
  }

  async upkeep(): Promise<void> {
    this.#alarmAt = null;
    const meta = this.#meta;
    if (!meta) return this.#ctx.storage.deleteAll();
    try {
      if (Date.now() >= this.expiry(meta)) return await this.#expire();
      const oldest = await this.#forwardRecords(meta, Date.now() - FORWARD_AFTER_MS);
      await this.#wakeBy(Math.min(this.expiry(meta), Math.max(oldest + FORWARD_AFTER_MS, Date.now() + RETRY_AFTER_MS)));
    } catch (error) {
      // The runtime gives up on an alarm that keeps throwing, and the session would then never expire.
      logFailure("the upkeep of a session failed, and will be tried again", error);
      await this.#wakeBy(Date.now() + RETRY_AFTER_MS);
    }
  }

  async #expire(): Promise<void> {
    await this.erase();
    this.#ctx.storage.kv.put(EXPIRED_KEY, true);
    await this.#wakeBy(Date.now() + EXPIRED_MS);
  }

  #saveMeta(meta: Meta): void {
    this.#ctx.storage.kv.put("meta", meta);
    this.#meta = meta;
  }

  /** Setting an alarm is a write, so one that comes early enough is left alone. */
  async #wakeBy(time: number): Promise<void> {
    if (this.#alarmAt === undefined) this.#alarmAt = await this.#ctx.storage.getAlarm();
    if (this.#alarmAt !== null && this.#alarmAt <= time) return;
    this.#alarmAt = time;
    await this.#ctx.storage.setAlarm(time);
  }

  /** Passes on the records of calls made up to `until`, and returns the time of the oldest that is left. */
  async #forwardRecords(meta: Meta, until: number): Promise<number> {
    for (;;) {
      const waiting = this.#journal.records(this.#meta?.forwarded, FORWARD_BATCH);
      const due = waiting.slice(0, waiting.findLastIndex(({ record }) => record.at <= until) + 1);
      if (due.length === 0) return waiting[0]?.record.at ?? Number.POSITIVE_INFINITY;
      await appendRecords(
        this.#env,
        meta.tenant,
        meta.retentionDays,
        due.map(({ record }) => record),
      );
      for (const { key } of due) this.#journal.release(key);
      this.#saveMeta({ ...meta, forwarded: due[due.length - 1].key });
    }
  }
}
