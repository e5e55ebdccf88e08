import * as z from "zod";
import { timestamp } from "../base/time-schema.ts";
import { usageSchema } from "../features/audit/usage-schema.ts";
import { pageSize } from "./common.ts";
import { usageQuerySchema } from "./usage.ts";

const cursor = z.string().optional().describe("Call again with it until none comes back.");

export const fleetUsageQuerySchema = usageQuerySchema.extend({ cursor, limit: pageSize(25, 50) });
export const fleetUsageSchema = z.object({
  tenants: z.array(
    usageSchema.pick({ calls: true, cost: true, results: true, tokens: true }).extend({ id: z.string() }),
  ),
  cursor,
});
export type FleetUsage = z.infer<typeof fleetUsageSchema>;

export const fleetChangesQuerySchema = z.strictObject({
  before: z.coerce.number().int().min(1).optional().describe("Only changes with a lower seq."),
  limit: pageSize(50, 1000),
});
export const fleetChangesSchema = z.object({
  changes: z.array(
    z.object({
      seq: z.int(),
      at: timestamp,
      keyId: z.string(),
      person: z.string().optional(),
      change: z.string(),
      details: z.record(z.string(), z.unknown()),
    }),
  ),
});
export type FleetChanges = z.infer<typeof fleetChangesSchema>;

export const exportQuerySchema = z.strictObject({
  cursor: z
    .string()
    .regex(/^\d:[\w:-]*$/, "use the cursor of the page before")
    .optional(),
});
export const exportPageSchema = z.object({
  entries: z.array(
    z.object({
      kind: z.enum(["tenant", "key", "credential", "base", "policy", "approval", "session", "subject"]),
      data: z.unknown().describe("As the route that reads one of that kind gives it."),
    }),
  ),
  cursor,
});
export type ExportPage = z.infer<typeof exportPageSchema>;
