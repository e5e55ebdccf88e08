import * as z from "zod";
import { moment } from "../base/time-schema.ts";
import { chainEndsSchema, shardSchema } from "../features/audit/chain-schema.ts";
import type { AuditEntry, AuditRecord } from "../features/audit/entry.ts";
import type { Flow, Match } from "../features/audit/flows.ts";
import { type CallRecord, RESULTS, VERDICTS } from "../features/audit/record.ts";
import { logCursor, pageSize } from "./common.ts";

/** Nine terabytes of records. */
const MAX_SHARDS = 1000;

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
  result: z.enum(RESULTS).optional(),
  verdict: z.enum(VERDICTS).optional(),
  key: id.describe("A key's id."),
  upstream: id,
  purpose: id,
  trace: id.describe("A W3C trace id."),
  from: moment.optional(),
  to: moment.optional().describe("Not included."),
  order: z.enum(["newest", "oldest"]).default("newest"),
  limit: pageSize(50, 1000),
  cursor: logCursor,
});
export type AuditQuery = z.input<typeof auditQuerySchema>;

export const auditPageSchema = z.object({
  entries: z.array(
    z.object({
      shard: shardSchema,
      seq: z.int(),
      hash: z.string(),
      record: z.custom<AuditRecord>().describe("The fields are listed in docs/audit.md."),
      matches: z.custom<Match[]>().optional().describe("What became of the value that was searched for."),
    }),
  ),
  cursor: z.string().optional().describe("Send the same query with it for the next page."),
});

export interface AuditPage<Kind extends AuditRecord = CallRecord> {
  entries: AuditEntry<Kind>[];
  cursor?: string;
}

export const flowQuerySchema = auditQuerySchema
  .pick({ subject: true, subjectRef: true, value: true, valueRef: true, from: true, to: true, cursor: true })
  .refine(
    ({ subject, subjectRef, value, valueRef }) => subject ?? subjectRef ?? value ?? valueRef,
    "name a subject or a value",
  );
export type FlowQuery = z.input<typeof flowQuerySchema>;

export const flowPageSchema = z.object({
  calls: z.int(),
  truncated: z.int().describe("Calls whose records could not list all of their values."),
  sessions: z.array(z.string()),
  flows: z.array(z.custom<Flow>()).describe("The fields are listed in docs/audit.md."),
  cursor: z.string().optional().describe("There are earlier calls. Send it for their sums, and add those."),
});
export type FlowPage = z.infer<typeof flowPageSchema>;

export const collectorStatusSchema = z.object({
  waiting: z.int().describe("Records that the collector has not taken yet."),
  fault: z.string().optional().describe("Why the last push failed."),
});
export type CollectorStatus = z.infer<typeof collectorStatusSchema>;

export const verifyInputSchema = z.strictObject({
  ends: z
    .array(chainEndsSchema)
    .max(MAX_SHARDS)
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
