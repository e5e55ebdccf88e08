import type { TenantKeys } from "../../shared/base/crypto.ts";
import type { SubjectStore } from "../../shared/decide/settle.ts";
import { toUnits, type Units } from "../../shared/policy/price.ts";
import type { Env } from "../env.ts";
import type { Tenant } from "../tenants/caller.ts";
import { fromStorage } from "../tenants/storage.ts";
import type { SessionObject } from "./session-object.ts";
import type { SubjectObject } from "./subject-object.ts";

/** What an object needs to know of the tenant. It holds no key of its own, so each call brings them. */
export interface Owner {
  tenant: string;
  keys: TenantKeys;
  idleSeconds: number;
  lifetimeSeconds?: number;
  retentionDays: number;
  subjectBudget?: { limit: Units; periodSeconds: number };
}

export function ownerOf({ id, keys, policy }: Tenant): Owner {
  const { sessions, audit, budget } = policy.settings;
  const subjectBudget = budget.subject && { ...budget.subject, limit: toUnits(budget.subject.limit) };
  const { idleSeconds, lifetimeSeconds } = sessions;
  return { tenant: id, keys, idleSeconds, lifetimeSeconds, retentionDays: audit.retentionDays, subjectBudget };
}

// Objects are named by refs, which are keyed hashes: an id may be personal data, and names are logged.
export const sessionObject = (env: Env, tenant: string, ref: string): DurableObjectStub<SessionObject> =>
  env.SESSIONS.getByName(`${tenant}/${ref}`);

export const subjectObject = (env: Env, tenant: string, ref: string): DurableObjectStub<SubjectObject> =>
  env.SUBJECTS.getByName(`${tenant}/${ref}`);

export function subjectStore(env: Env, owner: Owner, subject: string, dryRun: boolean): SubjectStore {
  const object = (): DurableObjectStub<SubjectObject> => subjectObject(env, owner.tenant, subject);
  const budget = owner.subjectBudget;
  return {
    reserve: budget && ((id, cost, granted) => fromStorage(object().reserve({ id, cost, granted, dryRun, ...budget }))),
    recall: (placeholders) => fromStorage(object().recall(owner.keys, placeholders)),
    keep: async (values) => (dryRun ? undefined : fromStorage(object().keep(owner.keys, values))),
  };
}
