import {
  consentInputSchema,
  consentListSchema,
  evidenceListSchema,
  reportQuerySchema,
  reportSchema,
  trailQuerySchema,
  trailSchema,
} from "../../../shared/api/evidence.ts";
import { reportOf, trailEntryOf } from "../../../shared/api/evidence-report.ts";
import { refParamsSchema } from "../../../shared/api/sessions.ts";
import { refOf } from "../../../shared/base/crypto.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { AuditEntry } from "../../../shared/features/audit/entry.ts";
import type { CallRecord } from "../../../shared/features/audit/record.ts";
import { ALL_PURPOSES } from "../../../shared/features/evidence/piece.ts";
import type { EvidenceView } from "../../../shared/features/evidence/view.ts";
import { recordConsent } from "../../features/evidence/consents.ts";
import { shownConsents, shownDescription, shownTerm } from "../../features/evidence/names.ts";
import { findRecords } from "../../objects/audit/reader.ts";
import { SessionClient } from "../../objects/session/client.ts";
import { subjectObject } from "../../objects/subject/client.ts";
import { loadTenant } from "../../objects/tenant/authenticate.ts";
import type { Env } from "../../platform/env.ts";
import { tenantRoute } from "./route.ts";
import { readUsage } from "./usage.ts";

export async function evidenceAbout(env: Env, id: string, subject: string): Promise<EvidenceView[]> {
  const tenant = await loadTenant(env, id);
  const described = await subjectObject(env, id, subject).listEvidence(tenant.keys);
  return described.map((description) => shownDescription(tenant, description));
}

export const evidenceRoutes = [
  tenantRoute({
    id: "listEvidence",
    method: "GET",
    path: "/sessions/{ref}/evidence",
    summary: "List a session's evidence, without content",
    role: "reviewer",
    params: refParamsSchema,
    response: evidenceListSchema,
    async handle({ env, account, params }) {
      const tenant = await loadTenant(env, account.id);
      const described = await new SessionClient(env, tenant, params.ref).listEvidence();
      return { evidence: described.map((description) => shownDescription(tenant, description)) };
    },
  }),
  tenantRoute({
    id: "listSubjectEvidence",
    method: "GET",
    path: "/subjects/{ref}/evidence",
    summary: "List the evidence about a subject from all sessions, without content",
    role: "reviewer",
    params: refParamsSchema,
    response: evidenceListSchema,
    handle: async ({ env, account, params }) => ({ evidence: await evidenceAbout(env, account.id, params.ref) }),
  }),
  tenantRoute({
    id: "listConsents",
    method: "GET",
    path: "/subjects/{ref}/consents",
    summary: "List the purposes that a subject has granted or withdrawn",
    role: "reviewer",
    params: refParamsSchema,
    response: consentListSchema,
    async handle({ env, account, params }) {
      const tenant = await loadTenant(env, account.id);
      const { consents } = await subjectObject(env, account.id, params.ref).consents(tenant.keys);
      return { consents: shownConsents(tenant, consents) };
    },
  }),
  tenantRoute({
    id: "recordConsent",
    method: "POST",
    path: "/subjects/{ref}/consents",
    summary: "Grant or withdraw a subject's consent to a purpose, for all evidence about them",
    role: "admin",
    params: refParamsSchema,
    body: consentInputSchema,
    response: consentListSchema,
    async handle({ env, account, params, body, note }) {
      if (body.purpose === ALL_PURPOSES && body.status === "granted") {
        throw new Refusal("invalid_request", "Consent is granted to one purpose at a time. Name it.");
      }
      const tenant = await loadTenant(env, account.id);
      note({ subject: params.ref, purpose: shownTerm(tenant, body.purpose), status: body.status });
      return { consents: shownConsents(tenant, await recordConsent(env, tenant, params.ref, body)) };
    },
  }),
  tenantRoute({
    id: "traceEvidence",
    method: "POST",
    path: "/evidence/trail",
    summary: "Find where a piece of evidence or a subject's data went, and why; newest first",
    role: "reviewer",
    readOnly: true,
    body: trailQuerySchema,
    response: trailSchema,
    async handle({ env, account, body }) {
      const [evidence, subject, session] = (["evidence", "subject", "session"] as const).map((kind) => {
        const id = body[kind];
        return id === undefined ? body[`${kind}Ref`] : refOf(account.keys, kind, id);
      });
      if (!evidence && !subject && !session)
        throw new Refusal("invalid_request", "Name the evidence, the subject or the session to trace.");
      const keys = { kind: "call", evidence, subject, session };
      const high = Number(body.cursor ?? Number.MAX_SAFE_INTEGER);
      const { entries, cursor } = await findRecords(env, account.id, {
        keys,
        withParts: true,
        low: 0,
        high,
        order: "newest",
        limit: body.limit,
      });
      const calls = (entries as AuditEntry<CallRecord>[]).flatMap(({ record }) => {
        const entry = trailEntryOf(record, evidence, subject);
        return record.part && entry.evidence.length + entry.values.length === 0 ? [] : entry;
      });
      return { calls, cursor };
    },
  }),
  tenantRoute({
    id: "reportEvidence",
    method: "GET",
    path: "/evidence/report",
    summary: "Count attempted violations of purpose limits, and how they ended",
    role: "reviewer",
    query: reportQuerySchema,
    response: reportSchema,
    handle: async ({ env, account, query }) => reportOf(await readUsage(env, account.id, query, "day")),
  }),
];
