import type { Consent } from "../../../shared/features/evidence/book.ts";
import { SessionClient } from "../../objects/session/client.ts";
import { subjectObject } from "../../objects/subject/client.ts";
import type { Tenant } from "../../objects/tenant/caller.ts";
import type { Env } from "../../platform/env.ts";

const SESSIONS_AT_ONCE = 100;

/** Returns once every session with evidence about the subject has heard, so the next call of each obeys it. */
export async function recordConsent(env: Env, tenant: Tenant, subject: string, consent: Consent): Promise<Consent[]> {
  const { watching, ...all } = await subjectObject(env, tenant.id, subject).consent(tenant.keys, consent);
  for (let first = 0; first < watching.length; first += SESSIONS_AT_ONCE) {
    const batch = watching.slice(first, first + SESSIONS_AT_ONCE);
    await Promise.all(batch.map((session) => new SessionClient(env, tenant, session).updateConsents(subject, all)));
  }
  return all.consents;
}
