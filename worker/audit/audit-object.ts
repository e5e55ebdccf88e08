import { DurableObject } from "cloudflare:workers";
import type { Env } from "../env.ts";
import { loadAccount } from "../tenants/accounts.ts";
import { Log, type NewRecord } from "./log.ts";
import type { ShardName } from "./shards.ts";

/** One shard of a tenant's audit log. */
export class AuditObject extends DurableObject<Env> {
  async append(name: ShardName, _retentionDays: number, records: NewRecord[]): Promise<void> {
    const log = new Log(this.ctx.storage, name, (await loadAccount(this.env, name.tenant)).keys);
    this.ctx.storage.transactionSync(() => log.append(records, () => false));
  }
}
