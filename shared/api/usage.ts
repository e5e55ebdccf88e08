import * as z from "zod";
import { timestamp } from "../base/time-schema.ts";
import { pageSize, period } from "./common.ts";
import { sessionStatusSchema } from "./sessions.ts";

export const usageQuerySchema = z.strictObject({
  ...period,
  interval: z.enum(["hour", "day"]).default("day").describe("The period is widened to whole intervals, in UTC."),
});

export const sessionListQuerySchema = z.strictObject({
  ...period,
  order: z.enum(["recent", "cost"]).default("recent"),
  limit: pageSize(20, 200),
  cursor: z
    .string()
    .regex(/^[\d.e+-]{1,30}~[\w-]{22}$/, "use the cursor of the page before")
    .optional(),
});

const sessionTotalSchema = z.object({
  session: z.string().describe("Its ref."),
  subject: z.string().nullable(),
  firstAt: timestamp,
  lastAt: timestamp,
  calls: z.int(),
  refused: z.int(),
  cost: z.number(),
  budgetRemaining: z.number().nullable(),
});
export type SessionTotal = z.infer<typeof sessionTotalSchema>;

export const sessionListSchema = z.object({
  sessions: z.array(
    sessionTotalSchema.extend({
      status: sessionStatusSchema.nullable().describe("Null if none of its calls got as far as opening it."),
    }),
  ),
  cursor: z.string().optional(),
});
export type SessionList = z.infer<typeof sessionListSchema>;
