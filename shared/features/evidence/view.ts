import * as z from "zod";
import { timestamp } from "../../base/time-schema.ts";

export const consentsSchema = z.array(z.object({ purpose: z.string(), status: z.enum(["granted", "withdrawn"]) }));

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
  consents: consentsSchema,
});
export type EvidenceView = z.infer<typeof evidenceViewSchema>;
