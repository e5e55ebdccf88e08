import { Buffer } from "node:buffer";
import type { VersionView } from "../../../shared/api/policies.ts";
import { seal, unseal } from "../../../shared/base/crypto.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { partsOf } from "../../platform/sealed-rows.ts";
import { homeName } from "../fleet/homes.ts";
import { type Account, homeIn } from "./account.ts";

export const policyPrefix = (account: Account): string => `policy:v1:${homeName(account.id, homeIn(account))}:`;
export const policyKey = (account: Account, version: number): string => policyPrefix(account) + version;

const sealPolicy = (account: Account, version: number, text: string): Uint8Array =>
  seal(account.keys.sealing, policyKey(account, version), text);

export const openPolicy = (account: Account, version: number, sealed: Uint8Array): string =>
  unseal(account.keys.sealing, policyKey(account, version), sealed);

/** Every policy that a tenant has deployed, sealed. A version never changes. */
export class PolicyVersions {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
    sql.exec(`
      CREATE TABLE IF NOT EXISTS versions_v1 (version INTEGER PRIMARY KEY, parent, createdAt, author);
      CREATE TABLE IF NOT EXISTS policy_parts_v1 (version, part, sealed, PRIMARY KEY (version, part))`);
  }

  liveText(account: Account): string | undefined {
    const { policyVersion: live } = account;
    return live > 0 ? openPolicy(account, live, this.get(live).sealed) : undefined;
  }

  /** The live version if it has this text, or else a new one. */
  versionFor(account: Account, text: string, author: string): number {
    const { policyVersion: parent } = account;
    if (this.liveText(account) === text) return parent;
    const version = (this.list(1)[0]?.version ?? 0) + 1;
    this.#add({ version, parent, createdAt: Date.now(), author }, sealPolicy(account, version, text));
    return version;
  }

  #add({ version, parent, createdAt, author }: VersionView, sealed: Uint8Array): void {
    this.#sql.exec("INSERT INTO versions_v1 VALUES (?, ?, ?, ?)", version, parent, createdAt, author);
    for (const [index, part] of partsOf(sealed).entries()) {
      this.#sql.exec("INSERT INTO policy_parts_v1 VALUES (?, ?, ?)", version, index, part.sealed);
    }
  }

  list(limit: number, before = Number.MAX_SAFE_INTEGER): VersionView[] {
    const query = "SELECT * FROM versions_v1 WHERE version < ? ORDER BY version DESC LIMIT ?";
    return this.#sql.exec<VersionView>(query, before, limit).toArray();
  }

  get(version: number): VersionView & { sealed: Uint8Array } {
    const [view] = this.list(1, version + 1);
    if (view?.version !== version) throw new Refusal("not_found", `The tenant has no policy version ${version}.`);
    const query = "SELECT sealed FROM policy_parts_v1 WHERE version = ? ORDER BY part";
    const parts = this.#sql.exec<{ sealed: ArrayBuffer }>(query, version).toArray();
    return { ...view, sealed: Buffer.concat(parts.map(({ sealed }) => new Uint8Array(sealed))) };
  }
}
