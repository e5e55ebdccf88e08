import * as z from "zod";
import { moment } from "../base/time-schema.ts";
import { chainEndsSchema, shardSchema } from "../features/audit/chain-schema.ts";
import { type AuditEntry, type AuditRecord, SHARD_COUNT } from "../features/audit/entry.ts";
import type { CallRecord } from "../features/audit/record.ts";
import { pageSize } from "./common.ts";

const plain = z.string().min(1).max(65_536).optional();
const id = z.string().min(1).max(256).optional();

export const auditQuerySchema = z.strictObject({
  kind: z.enum(["call", "change"]).default("call").describe("Agents' calls, or changes made through this API."),
  session: plain.describe("As the agent sent it. Weir hashes it, as it does subject and value."),
  subject: plain,
  value: plain,
  sessionRef: id.describe("As records show it."),
  subjectRef: id,
  valueRef: id,
  request: id.describe("The x-weir-request-id of a reply."),
  verdict: z
    .enum(["allowed", "degraded", "blocked", "budget_exceeded", "approval_required", "evidence_discordance", "refused"])
    .optional(),
  key: id.describe("A key's id."),
  upstream: id,
  purpose: id,
  trace: id.describe("A W3C trace id."),
  from: moment.optional(),
  to: moment.optional().describe("Not included."),
  order: z.enum(["newest", "oldest"]).default("newest"),
  limit: pageSize(50, 1000),
  cursor: z
    .string()
    .regex(/^\d{1,16}$/, "use the cursor of the page before")
    .optional(),
});
export type AuditQuery = z.input<typeof auditQuerySchema>;

export const auditPageSchema = z.object({
  entries: z.array(
    z.object({
      shard: shardSchema,
      seq: z.int(),
      hash: z.string(),
      record: z.custom<AuditRecord>().describe("The fields are listed in docs/audit.md."),
    }),
  ),
  cursor: z.string().optional().describe("Send the same query with it for the next page."),
});

export interface AuditPage<Kind extends AuditRecord = CallRecord> {
  entries: AuditEntry<Kind>[];
  cursor?: string;
}

export const verifyInputSchema = z.strictObject({
  ends: z
    .array(chainEndsSchema)
    .max(SHARD_COUNT)
    .default([])
    .describe("Those of an export. They must be genuine, and the stored log must still run through them."),
});

export const verificationSchema = z.object({
  ok: z.boolean(),
  records: z.int(),
  problems: z.array(
    z.object({
      shard: shardSchema,
      seq: z.int(),
      kind: z.enum(["edited", "gap", "cut", "forged"]),
      message: z.string(),
    }),
  ),
});
export type Verification = z.infer<typeof verificationSchema>;
