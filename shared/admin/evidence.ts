import * as z from "zod";
import { useSchema } from "../evidence/use.ts";
import { term } from "../policy/purpose-schema.ts";
import { moment, pageSize, timestamp } from "./common.ts";

const consents = z.array(z.object({ purpose: z.string(), status: z.enum(["granted", "withdrawn"]) }));

export const evidenceViewSchema = z.object({
  id: z.string().describe("Like a purpose or a tag, it is shown as its ref if it could be personal."),
  ref: z.string(),
  subject: z.string().describe("A ref."),
  source: z.string(),
  purpose: z.string(),
  secondaryPurposes: z.array(z.string()),
  tags: z.array(z.string()),
  types: z.array(z.string()).describe("What the detectors found in its content."),
  registeredAt: timestamp,
  expiresAt: timestamp.optional(),
  consents,
});
export type EvidenceView = z.infer<typeof evidenceViewSchema>;

export const evidenceListSchema = z.object({ evidence: z.array(evidenceViewSchema) });
export type EvidenceList = z.infer<typeof evidenceListSchema>;

export const consentInputSchema = z.strictObject({
  purpose: term.describe("* withdraws every purpose, earlier grants included."),
  status: z.enum(["granted", "withdrawn"]),
});
export const consentListSchema = z.object({ consents });
export type ConsentList = z.infer<typeof consentListSchema>;

export const trailQuerySchema = z.strictObject({
  evidence: term.optional().describe("An id, as it was registered."),
  subject: term.optional(),
  session: term.optional(),
  evidenceRef: term.optional().describe("As records show it."),
  subjectRef: term.optional(),
  sessionRef: term.optional(),
  limit: pageSize(50, 1000),
  cursor: z
    .string()
    .regex(/^\d{1,16}$/, "use the cursor of the page before")
    .optional(),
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

export const reportQuerySchema = z.strictObject({
  from: moment.optional().describe("Seven days before to, if left out."),
  to: moment.optional().describe("Not included. Now, if left out."),
});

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
