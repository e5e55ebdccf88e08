import type { Consent } from "../../shared/features/evidence/book.ts";
import type { Env } from "../env.ts";
import { subjectObject } from "../sessions/objects.ts";
import type { Tenant } from "../tenants/caller.ts";
import { fromStorage } from "../tenants/storage.ts";
import { askKeeper } from "./tasks.ts";

const SESSIONS_AT_ONCE = 100;

/** Returns once every session with evidence about the subject has heard, so the next call of each obeys it. */
export async function recordConsent(env: Env, tenant: Tenant, subject: string, consent: Consent): Promise<Consent[]> {
  const object = subjectObject(env, tenant.id, subject);
  const { consents, version } = await fromStorage(object.consent(tenant.keys, consent));
  const sessions = await fromStorage(object.watchers());
  for (let first = 0; first < sessions.length; first += SESSIONS_AT_ONCE) {
    const batch = sessions.slice(first, first + SESSIONS_AT_ONCE);
    await Promise.all(
      batch.map((session) => askKeeper(env, tenant, session, "consents", { subject, consents, version })),
    );
  }
  return consents;
}

/** Erases the evidence about a subject from at most `limit` sessions, whoever's they are. Says whether that was all. */
export async function forgetSubject(env: Env, tenant: Tenant, subject: string, limit: number): Promise<boolean> {
  const object = subjectObject(env, tenant.id, subject);
  const sessions = await fromStorage(object.watchers());
  const batch = sessions.slice(0, limit);
  await Promise.all(batch.map((session) => askKeeper(env, tenant, session, "forget", { subject })));
  await fromStorage(object.unwatch(batch));
  return batch.length === sessions.length;
}
