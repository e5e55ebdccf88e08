import * as z from "zod";
import { timestamp } from "../base/time-schema.ts";
import { pageSize } from "./common.ts";

const REVIEW_KINDS = ["budget", "reply", "evidence", "sample", "alert"] as const;

const status = z.enum(["pending", "granted", "denied", "used", "expired"]);

export const markSchema = z.discriminatedUnion("as", [
  z.strictObject({ as: z.literal("false_alarm"), excerpt: z.int().min(0).default(0) }),
  z.strictObject({
    as: z.literal("miss"),
    excerpt: z.int().min(0).default(0),
    text: z.string().min(1).max(320).describe("The part of the excerpt that should have been hidden."),
  }),
]);

export const reviewSchema = z.object({
  id: z.string(),
  kind: z.enum(REVIEW_KINDS),
  status,
  createdAt: timestamp,
  expiresAt: timestamp,
  reason: z.string(),
  requestId: z.string().optional(),
  keyId: z.string().optional(),
  keyName: z.string().optional().describe("Missing once the key has been revoked."),
  earlierDenials: z
    .int()
    .optional()
    .describe("Requests that a reviewer had denied before, for the same call or session."),
  session: z.string().optional(),
  subject: z.string().optional(),
  destination: z.string().optional(),
  types: z.record(z.string(), z.number()).optional(),
  cost: z.number().optional(),
  excerpts: z.array(z.string()).describe("With every value masked. The one in question stands between ▸ and ◂."),
  ruledBy: z.string().optional(),
  marks: z.array(markSchema),
});

export const reviewQuerySchema = z.object({
  status: z.enum(["pending", "all"]).default("pending"),
  limit: pageSize(50, 200),
  before: z.coerce.number().int().positive().optional().describe("The `next` of the page before."),
});

export const reviewListSchema = z.object({ approvals: z.array(reviewSchema), next: z.number().optional() });

export const reviewParamsSchema = z.object({ id: z.uuid() });

export const rulingSchema = z.strictObject({ ruling: z.enum(["grant", "deny"]) });

export const samplesQuerySchema = reviewQuerySchema.pick({ before: true });

export const samplesSchema = z.object({
  samples: z.array(z.object({ text: z.string(), note: z.string() })),
  next: z.int().optional().describe("There are older marks. Send this as `before` to get them."),
});

export type Review = z.infer<typeof reviewSchema>;
export type ReviewList = z.infer<typeof reviewListSchema>;
export type ReviewQuery = z.infer<typeof reviewQuerySchema>;
export type Mark = z.infer<typeof markSchema>;
export type Samples = z.infer<typeof samplesSchema>;
