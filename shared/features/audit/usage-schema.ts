import * as z from "zod";
import { timestamp } from "../../base/time-schema.ts";

const total = z.object({
  labels: z.record(z.string(), z.string()).describe("Empty for the rest, when there are too many to list."),
  count: z.int(),
  cost: z.number(),
});
export type UsageTotal = z.infer<typeof total>;

const percentile = z.number().nullable().describe("Rounded up to its band; null with no data or above the last band.");

const counts = z.record(z.string(), z.int());

export const usageSchema = z.object({
  from: timestamp,
  to: timestamp,
  calls: z.int().describe("Dry runs are not calls."),
  cost: z.number(),
  results: counts.describe("Calls by what became of them."),
  tokens: counts.describe("input, output and cached, as far as providers gave them."),
  series: z.array(z.object({ at: timestamp, calls: z.int(), cost: z.number(), results: counts, verdicts: counts })),
  by: z.record(z.string(), z.array(total)).describe("Totals by dimension, costliest first."),
  spread: z
    .object({
      bands: z.array(z.object({ upTo: z.number().nullable(), sessions: z.int(), loneCalls: z.int() })),
      p50: percentile,
      p90: percentile,
      p99: percentile,
    })
    .describe("The cost of sessions that began in the period. A call with no session counts as a session of one."),
});
export type Usage = z.infer<typeof usageSchema>;
