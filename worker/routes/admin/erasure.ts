import { reviewObject } from "../../objects/review/client.ts";
import { SessionClient } from "../../objects/session/client.ts";
import { subjectObject } from "../../objects/subject/client.ts";
import type { Tenant } from "../../objects/tenant/caller.ts";
import type { Env } from "../../platform/env.ts";

/** Well inside a Worker's allowance of subrequests. */
const SESSIONS_AT_ONCE = 900;

/**
 * Erases all that was held of a subject when this began. Each session takes itself off the subject's lists, and only once
 * it is erased, so a run that fails or stops at its limit leaves the rest for the next.
 */
export async function eraseSubject(
  env: Env,
  tenant: Tenant,
  ref: string,
): Promise<{ erasedSessions: number; done: boolean }> {
  const subject = subjectObject(env, tenant.id, ref);
  const reviews = reviewObject(env, tenant.id);
  const holders = await subject.beginErasure();
  const own = holders.own.slice(0, SESSIONS_AT_ONCE);
  const watching = holders.watching.slice(0, SESSIONS_AT_ONCE - own.length);

  await reviews.forget("session", own);
  await Promise.all(own.map((session) => new SessionClient(env, tenant, session).eraseAsOwn(ref)));
  await Promise.all(watching.map((session) => new SessionClient(env, tenant, session).eraseEvidence(ref)));
  await reviews.forget("subject", [ref]);

  const done = own.length === holders.own.length && watching.length === holders.watching.length;
  if (done) await subject.finishErasure();
  return { erasedSessions: own.length, done };
}
