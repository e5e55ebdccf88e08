import * as z from "zod";
import { timestamp } from "../base/time-schema.ts";
import { pageSize } from "./common.ts";

const policy = z.record(z.string(), z.unknown(), "use a policy, as a JSON object").describe("A policy as written.");
const baseVersion = z.int().min(0).optional().describe("Refused with 409 unless this version is the live one.");

export const deployInputSchema = z.strictObject({ policy, baseVersion });

export const rollbackInputSchema = z.strictObject({
  version: z.int().min(1).optional().describe("If left out, the version that the live one replaced."),
  baseVersion,
});

export const deploymentSchema = z.object({
  version: z.int(),
  changed: z.boolean().describe("False if this policy was live already."),
  warnings: z.array(z.string()),
});
export type Deployment = z.infer<typeof deploymentSchema>;

const versionSchema = z.object({
  version: z.int(),
  parent: z.int().describe("The version that was live when this one was deployed."),
  createdAt: timestamp,
  author: z.string().describe("A key's id, operator, or the person who was signed in."),
});
export type VersionView = z.infer<typeof versionSchema>;

export const versionParamsSchema = z.object({ version: z.coerce.number().int().min(1) });
export const versionListQuerySchema = z.strictObject({
  before: z.coerce.number().int().min(1).optional().describe("Only versions below this one."),
  limit: pageSize(50, 1000),
});
export const versionListSchema = z.object({ live: z.int(), versions: z.array(versionSchema) });
export type VersionList = z.infer<typeof versionListSchema>;

export const storedPolicySchema = versionSchema.extend({ policy });
export type StoredPolicy = z.infer<typeof storedPolicySchema>;
