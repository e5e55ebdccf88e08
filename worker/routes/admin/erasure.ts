import type { SubjectErased } from "../../../shared/api/sessions.ts";
import { reviewObject } from "../../objects/review/client.ts";
import { SessionClient } from "../../objects/session/client.ts";
import { subjectObject } from "../../objects/subject/client.ts";
import type { Tenant } from "../../objects/tenant/caller.ts";
import type { Env } from "../../platform/env.ts";

/** Well inside a Worker's allowance of subrequests. */
const SESSIONS_AT_ONCE = 900;

/** Erases the forks of an erased session, and theirs. Each is added to `erased`. */
async function eraseForks(
  env: Env,
  tenant: Tenant,
  parent: string,
  forks: string[],
  erased: Set<string>,
): Promise<void> {
  if (forks.length === 0) return;
  const eraseFork = async (ref: string): Promise<void> => {
    const own = erased.has(ref) ? undefined : await new SessionClient(env, tenant, ref).erase(parent);
    if (own) await eraseForks(env, tenant, ref, own, erased.add(ref));
  };
  await Promise.all(forks.map(eraseFork));
  await reviewObject(env, tenant.id).forget(
    "session",
    forks.filter((ref) => erased.has(ref)),
  );
  await new SessionClient(env, tenant, parent).forgetForks(forks);
}

/** Erases a session and every session that began as a copy of it. Returns how many of those there were. */
export async function eraseSession(env: Env, tenant: Tenant, ref: string): Promise<number> {
  const erased = new Set([ref]);
  const forks = await new SessionClient(env, tenant, ref).erase();
  await reviewObject(env, tenant.id).forget("session", [ref]);
  await eraseForks(env, tenant, ref, forks ?? [], erased);
  return erased.size - 1;
}

/**
 * Erases all that was held of a subject when this began. Each session takes itself off the subject's lists, and only once
 * it is erased, so a run that fails or stops at its limit leaves the rest for the next.
 */
export async function eraseSubject(env: Env, tenant: Tenant, ref: string): Promise<SubjectErased> {
  const subject = subjectObject(env, tenant.id, ref);
  const reviews = reviewObject(env, tenant.id);
  const holders = await subject.beginErasure();
  const own = holders.own.slice(0, SESSIONS_AT_ONCE);
  const watching = holders.watching.slice(0, SESSIONS_AT_ONCE - own.length);

  await reviews.forget("session", own);
  const erased = new Set(own);
  const forks = await Promise.all(own.map((session) => new SessionClient(env, tenant, session).eraseAsOwn(ref)));
  await Promise.all(own.map((session, index) => eraseForks(env, tenant, session, forks[index], erased)));
  // An excerpt does not say whose record it shows. This comes first, since the next step takes the sessions off the list.
  if (watching.length > 0) await reviews.forgetExcerpts(tenant.keys, watching);
  await Promise.all(watching.map((session) => new SessionClient(env, tenant, session).eraseEvidence(ref)));
  await reviews.forget("subject", [ref]);

  const done = own.length === holders.own.length && watching.length === holders.watching.length;
  if (done) await subject.finishErasure();
  const others = watching.filter((session) => !erased.has(session));
  return { erasedSessions: erased.size, otherSessions: others.length > 0 ? others : undefined, done };
}
