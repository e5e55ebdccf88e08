import * as z from "zod";
import { HOUR_SECONDS, name, seconds } from "./common-schema.ts";
import { baseUrl } from "./upstream-schema.ts";

const share = z.number().min(0).max(1);

export const approvalsSchema = z.strictObject({
  expirySeconds: seconds.default(HOUR_SECONDS).describe("How long a request waits for a ruling, and a ruling holds."),
  replyWaitSeconds: z.number().positive().max(600).default(240).describe("How long a reply waits for its review."),
  sample: z
    .strictObject({
      share: share.default(0.05).describe("The share of costly sessions that goes to the queue."),
      spentAbove: share.default(0.8).describe("A session is costly once it has spent this share of its budget."),
    })
    .prefault({}),
});

export const webhookSchema = z.strictObject({
  url: baseUrl,
  secret: name.describe("The name in the encrypted store of the key that signs each message."),
});

export const alertsSchema = z.strictObject({
  secretsPerMinute: z.int().positive().optional().describe("More secret findings than this raise an alert."),
  refusalsPerMinute: z.int().positive().optional().describe("More refusals by policy than this raise an alert."),
});

export const judgeSchema = z.strictObject({
  upstream: name.describe("A model upstream of this policy."),
  model: z.string().min(1),
  path: z.string().startsWith("/").optional().describe("The protocol's usual path if left out."),
  when: z.enum(["inline", "after"]).default("inline").describe("inline holds each reply; after only raises alerts."),
  timeoutSeconds: z.number().positive().max(25).default(10),
  freeze: z.boolean().default(false).describe("A hit after the reply also freezes the session."),
});

export type JudgeSettings = z.infer<typeof judgeSchema>;
