import type { TenantKeys } from "../../../shared/base/crypto.ts";
import { toUnits, type Units } from "../../../shared/policy/price.ts";
import type { Tenant } from "./caller.ts";

/** What an object needs to know of the tenant. It holds no key of its own, so each call brings them. */
export interface TenantSettings {
  tenant: string;
  keys: TenantKeys;
  idleSeconds: number;
  lifetimeSeconds?: number;
  retentionDays: number;
  subjectBudget?: { limit: Units; periodSeconds: number };
}

export function settingsOf({ id, keys, policy }: Tenant): TenantSettings {
  const { sessions, audit, budget } = policy.settings;
  const subjectBudget = budget.subject && { ...budget.subject, limit: toUnits(budget.subject.limit) };
  const { idleSeconds, lifetimeSeconds } = sessions;
  return { tenant: id, keys, idleSeconds, lifetimeSeconds, retentionDays: audit.retentionDays, subjectBudget };
}
