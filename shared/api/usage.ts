import * as z from "zod";
import { moment, timestamp } from "../base/time-schema.ts";
import { pageSize } from "./common.ts";

const period = {
  from: moment.optional().describe("Seven days before to, if left out."),
  to: moment.optional().describe("Not included. Now, if left out."),
};

export const usageQuerySchema = z.strictObject({
  ...period,
  interval: z.enum(["hour", "day"]).default("day").describe("The period is widened to whole intervals, in UTC."),
});

export const sessionListQuerySchema = z.strictObject({
  ...period,
  order: z.enum(["recent", "cost"]).default("recent"),
  limit: pageSize(20, 200),
});

export const sessionTotalSchema = z.object({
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

export const sessionListSchema = z.object({ sessions: z.array(sessionTotalSchema) });
export type SessionList = z.infer<typeof sessionListSchema>;
