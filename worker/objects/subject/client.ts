import type { SubjectStore } from "../../../shared/decide/settle.ts";
import type { Env } from "../../platform/env.ts";
import type { Client } from "../../platform/rpc.ts";
import { objectOf } from "../fleet/address.ts";
import type { TenantSettings } from "../tenant/settings.ts";
import type { SubjectObject } from "./subject-object.ts";

/** Objects are named by refs, which are keyed hashes: an id may be personal data, and names are logged. */
export const subjectObject = (env: Env, tenant: string, ref: string): Client<SubjectObject> =>
  objectOf(env, "SUBJECTS", tenant, ref);

/** The subject's part in deciding one call. A dry run changes nothing. */
export function subjectStore(
  env: Env,
  { tenant, keys, subjectBudget }: TenantSettings,
  subject: string,
  { dryRun, session }: { dryRun: boolean; session?: string },
): SubjectStore {
  const object = subjectObject(env, tenant, subject);
  return {
    reserve: subjectBudget && ((id, cost, granted) => object.reserve({ id, cost, granted, dryRun, ...subjectBudget })),
    recall: (placeholders) => object.recall(keys, placeholders, dryRun ? undefined : session),
    keep: async (values) => (dryRun ? undefined : object.keep(keys, values)),
  };
}
