import * as z from "zod";
import { timestamp } from "../base/time-schema.ts";
import { useSchema } from "../features/evidence/use.ts";
import { consentsSchema, evidenceViewSchema } from "../features/evidence/view.ts";
import { term } from "../policy/purpose-schema.ts";
import { logCursor, pageSize, period } from "./common.ts";

export const evidenceListSchema = z.object({ evidence: z.array(evidenceViewSchema) });
export type EvidenceList = z.infer<typeof evidenceListSchema>;

export const consentInputSchema = z.strictObject({
  purpose: term.describe("* withdraws every purpose, earlier grants included."),
  status: z.enum(["granted", "withdrawn"]),
});
export const consentListSchema = z.object({ consents: consentsSchema });
export type ConsentList = z.infer<typeof consentListSchema>;

export const trailQuerySchema = z.strictObject({
  evidence: term.optional().describe("An id, as it was registered."),
  subject: term.optional(),
  session: term.optional(),
  evidenceRef: term.optional().describe("As records show it."),
  subjectRef: term.optional(),
  sessionRef: term.optional(),
  limit: pageSize(50, 1000),
  cursor: logCursor,
});

export const trailSchema = z.object({
  calls: z.array(
    z.object({
      at: timestamp,
      requestId: z.string(),
      keyId: z.string(),
      session: z.string().optional(),
      upstream: z.string(),
      operation: z.string(),
      purpose: z.string().optional(),
      verdict: z.string(),
      observed: z.literal(true).optional().describe("The actions are what would have been done."),
      evidence: z.array(useSchema),
      values: z
        .array(z.object({ type: z.string(), action: z.string(), count: z.int() }))
        .describe("What was detected in the subject's own calls."),
    }),
  ),
  cursor: z.string().optional().describe("Send the same query with it for the next page."),
});
export type Trail = z.infer<typeof trailSchema>;

export const reportQuerySchema = z.strictObject(period);

const share = z.number().nullable().describe("Of attempts; null if there were none.");

export const reportSchema = z.object({
  from: timestamp,
  to: timestamp,
  attempts: z.int().describe("Calls with a conflict."),
  correctedShare: share,
  personShare: share,
  stoppedShare: share,
  recordedShare: share,
  byKind: z.record(z.string(), z.int()),
  uses: z.int(),
  uncitedUses: z.int(),
});
export type EvidenceReport = z.infer<typeof reportSchema>;
