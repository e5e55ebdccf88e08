import { auditPageSchema, auditQuerySchema, verificationSchema, verifyInputSchema } from "../../../shared/api/audit.ts";
import { refOf } from "../../../shared/base/crypto.ts";
import { valueRefs } from "../../../shared/decide/value-refs.ts";
import { POSITIONS_PER_MS } from "../../objects/audit/log.ts";
import { exportLog, findRecords, verifyLog } from "../../objects/audit/reader.ts";
import type { IndexKeys, RecordSearch } from "../../objects/audit/search-index.ts";
import { tenantRoute } from "./route.ts";

/** Each can be asked for by its plain text, or by its ref under this name with `Ref` added. */
const HASHED_KEYS = ["session", "subject"];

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
    handle({ env, account, body: { from = 0, to, order, limit, cursor, value: text, purpose, ...filters } }) {
      const keys: IndexKeys = {};
      for (const [filter, value] of Object.entries(filters)) {
        const name = filter.replace(/Ref$/, "");
        keys[name] = [keys[name] ?? [], HASHED_KEYS.includes(filter) ? refOf(account.keys, name, value) : value].flat();
      }
      const anyOf: RecordSearch["anyOf"] = text === undefined ? {} : { value: valueRefs(account.keys, text) };
      if (purpose !== undefined) anyOf.purpose = [purpose, refOf(account.keys, "term", purpose)];
      let low = from * POSITIONS_PER_MS;
      let high = to === undefined ? Number.MAX_SAFE_INTEGER : to * POSITIONS_PER_MS - 1;
      if (cursor && order === "newest") high = Math.min(high, Number(cursor));
      if (cursor && order === "oldest") low = Math.max(low, Number(cursor));
      return findRecords(env, account.id, { keys, anyOf, low, high, order, limit });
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
