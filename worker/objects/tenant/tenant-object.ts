import { DurableObject } from "cloudflare:workers";
import type { VersionView } from "../../../shared/api/policies.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { Link } from "../../../shared/features/audit/chain.ts";
import type { Env } from "../../platform/env.ts";
import { fromStorage, logFailure } from "../../platform/failures.ts";
import { PUBLISH_RETRY_MS } from "../../platform/kv.ts";
import { returnErrors } from "../../platform/rpc.ts";
import { Turns } from "../../platform/turns.ts";
import type { PublishedBase } from "../fleet/base-store.ts";
import { fleetObject } from "../fleet/client.ts";
import type { Home } from "../fleet/homes.ts";
import { type Account, accountKey, openAccount, sealAccount } from "./account.ts";
import { type BaseTrial, tryBase } from "./base-trial.ts";
import { type AccountChange, effectOf, newAccount, type PolicyRelease } from "./changes.ts";
import { PolicyVersions, policyKey } from "./policy-versions.ts";
import { type AccessToken, TokenStore } from "./token-store.ts";

/** Under the 2 MB of a row: room for some 8,000 keys. */
const MAX_ACCOUNT_BYTES = 1_900_000;
const RATE_WINDOW_MS = 60_000;
const ACCOUNT_ROW = "account";

const noSuchTenant = (): Refusal =>
  new Refusal("not_found", "There is no such tenant. The operator can create it with PUT.");

export interface Released {
  account: Account;
  changed: boolean;
}

/** The one writer of a tenant's account and policies. Calls read the copies that it publishes to KV. */
export class TenantObject extends DurableObject<Env> {
  static {
    returnErrors(TenantObject);
  }

  readonly #store = this.ctx.storage.kv;
  readonly #tokens = new TokenStore(this.#store);
  readonly #releases = new Turns();
  #versionTables?: PolicyVersions;
  #publishing: Promise<void> = Promise.resolve();

  /** Made on first use, so that asking about a tenant that does not exist stores nothing. */
  get #versions(): PolicyVersions {
    this.#versionTables ??= new PolicyVersions(this.ctx.storage.sql);
    return this.#versionTables;
  }

  read(id: string): Account {
    return this.#account(id);
  }

  /** Whether the tenant exists, and its deletion has not begun. */
  isInUse(id: string): boolean {
    return this.#store.get(ACCOUNT_ROW) !== undefined && !this.#account(id).deleting;
  }

  /** Given a home, it first creates a tenant that does not exist. */
  async change(id: string, change: AccountChange, home?: Home): Promise<Account> {
    const isNew = home && !this.#store.get(ACCOUNT_ROW);
    const account = this.#save(isNew ? newAccount(id, home, Date.now()) : this.#account(id), change);
    await this.#publish();
    return account;
  }

  /** Makes a policy live: a new one given as text, or a stored one given by version. */
  async release(id: string, policy: string | number, release: PolicyRelease): Promise<Released> {
    const { account, changed } = await this.#releases.take(() => this.#release(id, policy, release));
    const { policyVersion: version } = account;
    const sealed = version > 0 ? this.#versions.get(version).sealed : undefined;
    await this.#publish(sealed && (() => this.env.POLICIES.put(policyKey(account, version), sealed)));
    return { account, changed };
  }

  async #release(id: string, policy: string | number, release: PolicyRelease): Promise<Released> {
    if (release.base) await fleetObject(this.env).joinBase(release.base, id);
    const before = this.#account(id);
    const versions = this.#versions;
    const account = this.ctx.storage.transactionSync(() => {
      const version = typeof policy === "number" ? policy : versions.versionFor(before, policy, release.author);
      return this.#save(before, { kind: "release", version, release });
    });
    return { account, changed: account.policyVersion !== before.policyVersion };
  }

  /** It waits for a release that is under way, which the fleet may have let through just before it held the base. */
  tryBase(id: string, live: PublishedBase, candidate: string): Promise<BaseTrial | undefined> {
    return this.#releases.take(() => {
      const account = this.#store.get(ACCOUNT_ROW) ? this.#account(id) : undefined;
      if (account?.base?.name !== live.name || account.deleting) return undefined;
      return tryBase(account, JSON.parse(this.#versions.liveText(account) ?? "{}"), live.text, candidate);
    });
  }

  policy(version: number): VersionView & { sealed: Uint8Array } {
    return this.#versions.get(version);
  }

  versions(limit: number, before?: number): VersionView[] {
    return this.#versions.list(limit, before);
  }

  /** Hands out up to `wanted` of the calls that a key may make in its current minute. */
  lease(keyId: string, limit: number, wanted: number): { calls: number; lastsMs: number } {
    if (!this.#store.get(ACCOUNT_ROW)) throw noSuchTenant();
    const now = Date.now();
    const stored = this.#store.get<{ used: number; until: number }>(`rate:v1:${keyId}`);
    const { used, until } = stored && stored.until > now ? stored : { used: 0, until: now + RATE_WINDOW_MS };
    const calls = Math.max(0, Math.min(wanted, limit - used));
    if (calls > 0) this.#store.put(`rate:v1:${keyId}`, { used: used + calls, until });
    return { calls, lastsMs: until - now };
  }

  token(id: string, name: string, rejected?: string): Promise<AccessToken> {
    return this.#tokens.token(() => this.#account(id), name, rejected);
  }

  /** How far an audit shard's chain was last seen to reach. Kept here, it outlives a wipe or rewind of the shard. */
  witnessed(shard: number): Link | undefined {
    return this.#store.get(`witness:v1:${shard}`);
  }

  witness(shard: number, head: Link): void {
    if (this.#store.get(ACCOUNT_ROW) && head.seq > (this.witnessed(shard)?.seq ?? 0))
      this.#store.put(`witness:v1:${shard}`, head);
  }

  /** How far a deletion has read an audit shard, for the names of objects that release 0.1.0 did not list. */
  searched(shard: number, upTo?: number): number {
    if (upTo !== undefined) this.#store.put(`searched:v1:${shard}`, upTo);
    return this.#store.get(`searched:v1:${shard}`) ?? 0;
  }

  /** The last step of a deletion. With the account go the keys that everything else was sealed under. */
  async destroy(id: string): Promise<void> {
    await this.#publishing;
    await this.ctx.storage.deleteAlarm();
    await fromStorage(() => this.env.POLICIES.delete(accountKey(id)));
    await this.ctx.storage.deleteAll();
    this.#versionTables = undefined;
  }

  override alarm(): Promise<void> {
    return this.#publish();
  }

  #account(id: string): Account {
    const stored = this.#store.get<{ sealed: Uint8Array }>(ACCOUNT_ROW);
    if (!stored) throw noSuchTenant();
    return openAccount(this.env, id, stored.sealed);
  }

  #save(before: Account, change: AccountChange): Account {
    const account = { ...before, ...effectOf(change, before, Date.now()), revision: before.revision + 1 };
    const sealed = sealAccount(this.env, account);
    if (sealed.length > MAX_ACCOUNT_BYTES) {
      throw new Refusal("too_large", "A tenant's keys and credentials may take 1.9 MB in all. Remove unused ones.");
    }
    this.#store.put(ACCOUNT_ROW, { id: account.id, sealed });
    if (change.kind === "revoke-key") this.#store.delete(`rate:v1:${change.id}`);
    if ("name" in change && account.credentialsRevision > before.credentialsRevision) this.#tokens.forget(change.name);
    return account;
  }

  /**
   * Copies the newest account to KV, one write at a time so that none overtakes another. The alarm is set first and
   * cleared on success, so a refused write or a crash is retried. A policy that KV refuses is served from here.
   */
  async #publish(putPolicy?: () => Promise<void>): Promise<void> {
    await this.ctx.storage.setAlarm(Date.now() + PUBLISH_RETRY_MS);
    const turn = this.#publishing
      .then(async () => {
        await putPolicy?.().catch((error) =>
          logFailure("KV refused a policy, so its tenant's object serves it", error),
        );
        const stored = this.#store.get<{ id: string; sealed: Uint8Array }>(ACCOUNT_ROW);
        if (stored) await this.env.POLICIES.put(accountKey(stored.id), stored.sealed);
        if (this.#publishing === turn) await this.ctx.storage.deleteAlarm();
      })
      .catch((error) => {
        logFailure("KV refused a tenant's settings, which will be published again", error);
        return this.ctx.storage.setAlarm(Date.now() + PUBLISH_RETRY_MS);
      });
    this.#publishing = turn;
    return turn;
  }
}
