import * as z from "zod";
import {
  refParamsSchema,
  refsInputSchema,
  type SessionView,
  sessionChangeSchema,
  sessionViewSchema,
  subjectViewSchema,
} from "../../shared/api/sessions.ts";
import { refOf } from "../../shared/base/crypto.ts";
import { Refusal } from "../../shared/base/refusal.ts";
import { toPoints } from "../../shared/policy/price.ts";
import type { Env } from "../env.ts";
import { forgetSubject } from "../evidence/subjects.ts";
import { reviewObject } from "../oversight/approvals.ts";
import { ownerOf, sessionObject, subjectObject } from "../sessions/objects.ts";
import { loadTenant } from "../tenants/authenticate.ts";
import { fromStorage, unwrap } from "../tenants/storage.ts";
import { tenantRoute } from "./route.ts";

/** Well inside a Worker's allowance of subrequests. */
const SESSIONS_ERASED_AT_ONCE = 900;

async function viewSession(env: Env, tenant: string, ref: string): Promise<SessionView> {
  const view = await unwrap(sessionObject(env, tenant, ref).view(ownerOf(await loadTenant(env, tenant))));
  if (!view) throw new Refusal("not_found", "There is no such session. It may have expired or been erased.");
  return view;
}

export const sessionRoutes = [
  tenantRoute({
    id: "getRefs",
    method: "POST",
    path: "/refs",
    summary: "Turn a session's or subject's id, which may be personal data, into the ref that URLs and records use",
    role: "reviewer",
    readOnly: true,
    body: refsInputSchema,
    response: refsInputSchema,
    async handle({ env, account, body: { session, subject } }) {
      const { keys } = await loadTenant(env, account.id);
      return {
        session: session && refOf(keys, "session", session),
        subject: subject && refOf(keys, "subject", subject),
      };
    },
  }),
  tenantRoute({
    id: "getSession",
    method: "GET",
    path: "/sessions/{ref}",
    summary: "Read a session's budget and state",
    role: "reviewer",
    params: refParamsSchema,
    response: sessionViewSchema,
    handle: ({ env, account, params }) => viewSession(env, account.id, params.ref),
  }),
  tenantRoute({
    id: "changeSession",
    method: "PUT",
    path: "/sessions/{ref}",
    summary: "Close, freeze or thaw a session, or give it a lifetime",
    role: "admin",
    params: refParamsSchema,
    body: sessionChangeSchema,
    response: sessionViewSchema,
    async handle({ env, account, params: { ref }, body, note }) {
      note({ session: ref, ...body });
      const expiresAt = body.lifetimeSeconds && Date.now() + body.lifetimeSeconds * 1000;
      await unwrap(sessionObject(env, account.id, ref).amend({ status: body.status, expiresAt }));
      return viewSession(env, account.id, ref);
    },
  }),
  tenantRoute({
    id: "eraseSession",
    method: "DELETE",
    path: "/sessions/{ref}",
    summary: "Erase a session's vault, ledger and evidence",
    role: "admin",
    params: refParamsSchema,
    async handle({ env, account, params: { ref }, note }) {
      note({ session: ref });
      await unwrap(sessionObject(env, account.id, ref).erase());
      await fromStorage(reviewObject(env, account.id).forget("session", [ref]));
    },
  }),
  tenantRoute({
    id: "getSubject",
    method: "GET",
    path: "/subjects/{ref}",
    summary: "Read a subject's budget and sessions",
    role: "reviewer",
    params: refParamsSchema,
    response: subjectViewSchema,
    async handle({ env, account, params: { ref } }) {
      const subject = subjectObject(env, account.id, ref);
      const budget = (await loadTenant(env, account.id)).policy.settings.budget.subject;
      const [sessions, keptValues, spent] = await fromStorage(
        Promise.all([subject.sessions(), subject.keptValues(), subject.spent(budget?.periodSeconds ?? 0)]),
      );
      return { ref, sessions, keptValues, budget: budget && { ...budget, spent: toPoints(spent) } };
    },
  }),
  tenantRoute({
    id: "eraseSubject",
    method: "DELETE",
    path: "/subjects/{ref}",
    summary: "Erase a subject, their sessions and all evidence about them; call again until `done`",
    role: "admin",
    params: refParamsSchema,
    response: z.object({ erasedSessions: z.number(), done: z.boolean() }),
    async handle({ env, account, params: { ref }, note }) {
      const subject = subjectObject(env, account.id, ref);
      const sessions = await fromStorage(subject.sessions());
      const batch = sessions.slice(0, SESSIONS_ERASED_AT_ONCE);
      await Promise.all(batch.map((session) => unwrap(sessionObject(env, account.id, session).erase())));
      const reviews = reviewObject(env, account.id);
      await fromStorage(Promise.all([reviews.forget("session", batch), reviews.forget("subject", [ref])]));
      const forgotten = await forgetSubject(
        env,
        await loadTenant(env, account.id),
        ref,
        SESSIONS_ERASED_AT_ONCE - batch.length,
      );
      const done = forgotten && batch.length === sessions.length;
      if (done) await fromStorage(subject.erase());
      note({ subject: ref, erasedSessions: batch.length });
      return { erasedSessions: batch.length, done };
    },
  }),
];
