import type { Consent } from "../../../shared/features/evidence/consent.ts";
import { SessionClient } from "../../objects/session/client.ts";
import { inBatches } from "../../objects/session/subjects.ts";
import { subjectObject } from "../../objects/subject/client.ts";
import type { Tenant } from "../../objects/tenant/caller.ts";
import type { Env } from "../../platform/env.ts";

/** Returns once every session with evidence about the subject has heard, so the next call of each obeys it. */
export async function recordConsent(env: Env, tenant: Tenant, subject: string, consent: Consent): Promise<Consent[]> {
  const { watching, ...all } = await subjectObject(env, tenant.id, subject).consent(tenant.keys, consent);
  await inBatches(watching, (session) => new SessionClient(env, tenant, session).updateConsents(subject, all));
  return all.consents;
}
