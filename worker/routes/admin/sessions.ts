import {
  refParamsSchema,
  refsInputSchema,
  type SessionView,
  type SubjectView,
  sessionChangeSchema,
  sessionViewSchema,
  subjectErasedSchema,
  subjectViewSchema,
} from "../../../shared/api/sessions.ts";
import { refOf } from "../../../shared/base/crypto.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { toPoints } from "../../../shared/policy/price.ts";
import { SessionClient } from "../../objects/session/client.ts";
import { subjectObject } from "../../objects/subject/client.ts";
import { loadTenant } from "../../objects/tenant/authenticate.ts";
import type { Env } from "../../platform/env.ts";
import { eraseSession, eraseSubject } from "./erasure.ts";
import { tenantRoute } from "./route.ts";

const sessionOf = async (env: Env, tenant: string, ref: string): Promise<SessionClient> =>
  new SessionClient(env, await loadTenant(env, tenant), ref);

async function viewSession(session: SessionClient): Promise<SessionView> {
  const view = await session.view();
  if (!view) throw new Refusal("not_found", "There is no such session. It may have expired or been erased.");
  return view;
}

export async function viewSubject(env: Env, tenant: string, ref: string): Promise<SubjectView> {
  const budget = (await loadTenant(env, tenant)).policy.settings.budget.subject;
  const { spent, ...held } = await subjectObject(env, tenant, ref).view(budget?.periodSeconds ?? 0);
  return { ref, ...held, budget: budget && { ...budget, spent: toPoints(spent) } };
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
    handle: async ({ env, account, params }) => viewSession(await sessionOf(env, account.id, params.ref)),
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
      const session = await sessionOf(env, account.id, ref);
      await session.amend({ status: body.status, expiresAt });
      return viewSession(session);
    },
  }),
  tenantRoute({
    id: "eraseSession",
    method: "DELETE",
    path: "/sessions/{ref}",
    summary: "Erase a session's vault, ledger and copy of its evidence, and those of its forks",
    role: "admin",
    params: refParamsSchema,
    async handle({ env, account, params: { ref }, note }) {
      const forks = await eraseSession(env, await loadTenant(env, account.id), ref);
      note({ session: ref, forks: forks || undefined });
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
    handle: ({ env, account, params }) => viewSubject(env, account.id, params.ref),
  }),
  tenantRoute({
    id: "eraseSubject",
    method: "DELETE",
    path: "/subjects/{ref}",
    summary: "Erase a subject, their sessions and all evidence about them; call again until `done`",
    role: "admin",
    params: refParamsSchema,
    response: subjectErasedSchema,
    async handle({ env, account, params: { ref }, note }) {
      const result = await eraseSubject(env, await loadTenant(env, account.id), ref);
      note({ subject: ref, erasedSessions: result.erasedSessions });
      return result;
    },
  }),
];
