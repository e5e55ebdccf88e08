import { DurableObject } from "cloudflare:workers";
import type { BaseList, StoredBase } from "../../../shared/api/bases.ts";
import type { VersionList } from "../../../shared/api/policies.ts";
import type { Placement } from "../../../shared/api/tenants.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { ChangeRecord } from "../../../shared/features/audit/entry.ts";
import type { Env } from "../../platform/env.ts";
import { logFailure } from "../../platform/failures.ts";
import { PUBLISH_RETRY_MS } from "../../platform/kv.ts";
import { returnErrors } from "../../platform/rpc.ts";
import { rowKey, rowNumber } from "../../platform/sealed-rows.ts";
import { sealWithMaster } from "../../platform/secrets.ts";
import { Turns } from "../../platform/turns.ts";
import { type BaseRef, BaseStore, baseKey, type PublishedBase } from "./base-store.ts";
import { Directory } from "./directory.ts";
import { baseIsChanging, Holds } from "./holds.ts";
import type { Home } from "./homes.ts";
import { notLive } from "./versions.ts";

/** A base with the tenants that a change of it has to be checked against. */
export interface BaseWithMembers {
  live?: PublishedBase;
  members: { tenant: string; home: Home }[];
}

/** A rollout asks each of them, and a Worker may make 10,000 subrequests. */
const MAX_TENANTS_PER_BASE = 5000;
const UNPUBLISHED = "unpublished:v1:";
const CHANGE = "change:v1:";

/** What belongs to the operator and to no tenant. Calls read its base policies from KV. */
export class FleetObject extends DurableObject<Env> {
  static {
    returnErrors(FleetObject);
  }

  readonly #store = this.ctx.storage.kv;
  readonly #bases = new BaseStore(this.ctx.storage, this.env);
  readonly #publishing = new Turns();
  readonly #directory = new Directory(this.#store);
  readonly #holds = new Holds();

  homeOf(tenant: string): Home {
    return this.#directory.homeOf(tenant);
  }

  place(tenant: string, placement: Placement): Home {
    return this.#directory.place(tenant, placement);
  }

  vacate(tenant: string, home: Home): void {
    if (this.#directory.vacate(tenant, home)) this.#bases.leave(tenant);
  }

  record(change: Omit<ChangeRecord, "requestId" | "at">): void {
    const [last] = this.#store.list({ prefix: CHANGE, reverse: true, limit: 1 });
    const record: ChangeRecord = { requestId: crypto.randomUUID(), at: Date.now(), ...change };
    this.#store.put(rowKey(CHANGE, last ? rowNumber(last[0]) + 1 : 1), record);
  }

  /** Newest first. */
  changes(limit: number, before?: number): (ChangeRecord & { seq: number })[] {
    const end = before === undefined ? undefined : rowKey(CHANGE, before);
    const rows = this.#store.list<ChangeRecord>({ prefix: CHANGE, reverse: true, limit, end });
    return Array.from(rows, ([key, record]) => ({ seq: rowNumber(key), ...record }));
  }

  bases(): BaseList["bases"] {
    return this.#bases.list();
  }

  liveBase(name: string): PublishedBase {
    return this.#bases.published(name);
  }

  readBase(name: string, version?: number): StoredBase {
    return this.#bases.read(name, version);
  }

  baseVersions(name: string, limit: number, before?: number): VersionList {
    return { live: this.#bases.require(name).version, versions: this.#bases.versions(name, limit, before) };
  }

  /** A tenant's object asks this before each release, so that no policy goes live unchecked against its base. */
  joinBase({ name, revision }: BaseRef, tenant: string): void {
    this.#holds.requireFree(name);
    if (this.#bases.require(name).revision !== revision) throw baseIsChanging();
    if (this.#bases.isMember(name, tenant)) return;
    if (this.#bases.members(name).length >= MAX_TENANTS_PER_BASE) {
      throw new Refusal("too_large", `A base policy may have ${MAX_TENANTS_PER_BASE} tenants. Make a copy for more.`);
    }
    this.#bases.join(name, tenant);
  }

  leaveBases(tenant: string, except?: string): void {
    this.#bases.leave(tenant, except);
  }

  baseWithMembers(name: string): BaseWithMembers {
    return this.#withMembers(name);
  }

  holdBase(name: string, id: string, baseVersion?: number): BaseWithMembers {
    this.#holds.requireFree(name);
    const live = this.#bases.find(name)?.version ?? 0;
    if (baseVersion !== undefined && baseVersion !== live) throw notLive(live, baseVersion);
    const base = this.#withMembers(name);
    this.#holds.take(name, id);
    return base;
  }

  renewHold(name: string, id: string): void {
    this.#holds.renew(name, id);
  }

  dropHold(name: string, id: string): void {
    this.#holds.drop(name, id);
  }

  async releaseBase(name: string, hold: string, policy: string | number, author: string): Promise<PublishedBase> {
    this.#holds.renew(name, hold);
    this.#bases.release(name, policy, author);
    await this.#publish([name]);
    return this.#bases.published(name);
  }

  async deleteBase(name: string): Promise<void> {
    this.#bases.require(name);
    this.#holds.requireFree(name);
    const { length } = this.#bases.members(name);
    if (length > 0) throw new Refusal("conflict", `The base policy has ${length} tenants. Give them another first.`);
    this.#bases.delete(name);
    await this.#publish([name]);
  }

  async rewrapBases(): Promise<void> {
    const names = this.#bases.names();
    for (const name of names) this.#bases.reseal(name);
    if (names.length > 0) await this.#publish(names);
  }

  override alarm(): Promise<void> {
    return this.#publish([]);
  }

  #withMembers(name: string): BaseWithMembers {
    const members = this.#bases.members(name).map((tenant) => ({ tenant, home: this.#directory.homeOf(tenant) }));
    return { live: this.#bases.find(name) && this.#bases.published(name), members };
  }

  /** Copies bases to KV, one write at a time. The alarm is set first, so a refused write or a crash is retried. */
  #publish(names: string[]): Promise<void> {
    const { storage } = this.ctx;
    for (const name of names) this.#store.put(UNPUBLISHED + name, name);
    return this.#publishing.take(async () => {
      await storage.setAlarm(Date.now() + PUBLISH_RETRY_MS);
      try {
        for (const [key, name] of [...this.#store.list<string>({ prefix: UNPUBLISHED })]) {
          const revision = this.#bases.find(name)?.revision;
          await this.#copyToKv(name);
          if (this.#bases.find(name)?.revision === revision) this.#store.delete(key);
        }
        await storage.deleteAlarm();
      } catch (error) {
        logFailure("KV refused a base policy, which will be published again", error);
        await storage.setAlarm(Date.now() + PUBLISH_RETRY_MS);
      }
    });
  }

  #copyToKv(name: string): Promise<void> {
    const key = baseKey(name);
    if (!this.#bases.find(name)) return this.env.POLICIES.delete(key);
    return this.env.POLICIES.put(
      key,
      sealWithMaster(this.env, "bases", key, JSON.stringify(this.#bases.published(name))),
    );
  }
}
