import * as z from "zod";
import { timestamp } from "../base/time-schema.ts";
import { name } from "../policy/common-schema.ts";
import { problemSchema } from "./common.ts";
import { deployInputSchema, storedPolicySchema } from "./policies.ts";

export const baseParamsSchema = z.object({ base: name });
export const baseVersionParamsSchema = baseParamsSchema.extend({ version: z.coerce.number().int().min(1) });

const policy = deployInputSchema.shape.policy.describe("A policy as written, which may also have locked.");
export const basePreviewInputSchema = z.strictObject({ policy });
export const baseInputSchema = deployInputSchema.extend({ policy });

export const baseListSchema = z.object({
  bases: z.array(z.object({ name: z.string(), version: z.int(), updatedAt: timestamp, tenants: z.int() })),
});
export type BaseList = z.infer<typeof baseListSchema>;

export const storedBaseSchema = storedPolicySchema.extend({ name: z.string() });
export type StoredBase = z.infer<typeof storedBaseSchema>;

const affected = {
  tenants: z.int().describe("For how many tenants."),
  examples: z.array(z.string()).describe("The first few of them."),
};

export const basePreviewSchema = z.object({
  live: z.int().describe("The version that this was compared with; 0 for a new base."),
  checked: z.int().describe("How many tenants use the base."),
  changed: z.int().describe("How many of them would run under other settings."),
  changes: z.array(
    z.object({ path: z.string(), before: z.unknown().optional(), after: z.unknown().optional(), ...affected }),
  ),
  overruled: z
    .array(z.object({ path: z.string(), ...affected }))
    .describe("Tenants' own settings that are looser than a locked one, where the base's value would apply."),
  failures: z
    .array(problemSchema.extend(affected))
    .describe("Why the change would break a tenant. With any, it does not roll out."),
  truncated: z.literal(true).optional().describe("A list was cut to its most common entries."),
});
export type BasePreview = z.infer<typeof basePreviewSchema>;

export const rolloutSchema = basePreviewSchema.extend({ version: z.int().describe("The version that is live now.") });
export type Rollout = z.infer<typeof rolloutSchema>;
