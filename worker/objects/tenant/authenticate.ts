import type { Env } from "../../platform/env.ts";
import { requireSecrets } from "../../platform/secrets.ts";
import { findKey } from "./access-keys.ts";
import { loadAccount } from "./accounts.ts";
import type { Caller, Tenant } from "./caller.ts";
import { tenantOf } from "./live-policy.ts";

/** Who holds this agent key, if anyone does. Admins' and reviewers' keys make no calls. */
export async function authenticate(env: Env, token: string): Promise<Caller | undefined> {
  requireSecrets(env);
  const found = await findKey(env, token);
  if (found?.key.role !== "agent") return undefined;
  return { tenant: await tenantOf(env, found.account), key: { id: found.key.id, ...found.key.rights } };
}

export const loadTenant = async (env: Env, id: string): Promise<Tenant> => tenantOf(env, await loadAccount(env, id));

export async function retentionDaysOf(env: Env, id: string): Promise<number> {
  const account = await loadAccount(env, id);
  return account.base ? (await tenantOf(env, account)).policy.settings.audit.retentionDays : account.retentionDays;
}
