import {
  type AuditPage,
  auditPageSchema,
  auditQuerySchema,
  collectorStatusSchema,
  flowPageSchema,
  flowQuerySchema,
  verificationSchema,
  verifyInputSchema,
} from "../../../shared/api/audit.ts";
import { refOf } from "../../../shared/base/crypto.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { flowsOf } from "../../../shared/features/audit/flows.ts";
import { askShards, exportLog, verifyLog } from "../../objects/audit/reader.ts";
import { loadTenant } from "../../objects/tenant/authenticate.ts";
import { searchLog } from "./audit-search.ts";
import { tenantRoute } from "./route.ts";

const CALLS_PER_PAGE = 1000;
const JSON_LINES = "application/x-ndjson";

export const auditRoutes = [
  tenantRoute({
    id: "queryAudit",
    method: "POST",
    path: "/audit/query",
    summary: "Find records that match every filter given; a POST, so that no value stands in a URL",
    role: "reviewer",
    readOnly: true,
    body: auditQuerySchema,
    response: auditPageSchema,
    handle: ({ env, account, body }) => searchLog(env, account, body),
  }),
  tenantRoute({
    id: "traceData",
    method: "POST",
    path: "/audit/flows",
    summary: "Sum up where a subject's data or one value went, resent history included",
    role: "reviewer",
    readOnly: true,
    body: flowQuerySchema,
    response: flowPageSchema,
    async handle({ env, account, body }) {
      const query = { ...body, kind: "call", order: "newest", limit: CALLS_PER_PAGE } as const;
      const { entries, cursor } = (await searchLog(env, account, query)) as AuditPage;
      const calls = entries.filter(({ record }) => record.operation !== "dry-run");
      return {
        calls: new Set(calls.map(({ record }) => record.requestId)).size,
        truncated: calls.filter(({ record }) => record.truncated).length,
        sessions: [...new Set(calls.flatMap(({ record }) => record.session ?? []))],
        flows: flowsOf(calls, body.subject ? refOf(account.keys, "subject", body.subject) : body.subjectRef),
        cursor,
      };
    },
  }),
  tenantRoute({
    id: "getCollectorStatus",
    method: "GET",
    path: "/audit/collector",
    summary: "Say how many records have yet to reach the tenant's collector, and why",
    role: "reviewer",
    response: collectorStatusSchema,
    async handle({ env, account }) {
      if (!(await loadTenant(env, account.id)).policy.settings.audit.collector) {
        throw new Refusal("not_found", "The policy names no collector. Add audit.collector to it.");
      }
      const shards = await askShards(env, account.id, (object, name) => object.collectorStatus(name));
      const waiting = shards.reduce((sum, shard) => sum + shard.waiting, 0);
      return { waiting, fault: shards.find(({ fault }) => fault)?.fault };
    },
  }),
  tenantRoute({
    id: "verifyAudit",
    method: "POST",
    path: "/audit/verify",
    summary: "Follow every chain of the log, and report edits, gaps and cut ends",
    role: "reviewer",
    readOnly: true,
    body: verifyInputSchema,
    response: verificationSchema,
    handle: ({ env, account, body }) => verifyLog(env, account, body.ends),
  }),
  tenantRoute({
    id: "exportAudit",
    method: "GET",
    path: "/audit/export",
    summary: "Stream the whole log as JSON Lines",
    role: "reviewer",
    produces: JSON_LINES,
    handle: async ({ env, account }) =>
      new Response(await exportLog(env, account.id), { headers: { "content-type": JSON_LINES } }),
  }),
];
