import * as z from "zod";
import { timestamp } from "../base/time-schema.ts";
import { name } from "../policy/common-schema.ts";
import { pageSize } from "./common.ts";

const MAX_CREDENTIAL_CHARS = 16_384;

const hostPattern = z
  .string()
  .toLowerCase()
  .max(260)
  .regex(
    /^((\*\.)?[\w-]+(\.[\w-]+)*|\[[\da-f:]+\])(:\d{1,5})?$/,
    "use a host like api.example.com, *.example.com or 10.0.0.5:8443, with no scheme or path",
  );

const jurisdiction = z.enum(["eu", "us", "fedramp"]).describe("Where Cloudflare keeps all of its objects.");
const location = z
  .enum(["wnam", "enam", "sam", "weur", "eeur", "apac", "oc", "afr", "me"])
  .describe("Where its new objects should be placed. If left out, each is near its first caller.");

const placementSchema = z.object({ jurisdiction: jurisdiction.optional(), location: location.optional() });
/** Fixed when a tenant is created. */
export type Placement = z.infer<typeof placementSchema>;

export const tenantInputSchema = z.strictObject({
  ...placementSchema.shape,
  base: name
    .nullable()
    .optional()
    .describe("The base policy that its own extends; null for none. Unchanged if left out."),
  allowedHosts: z
    .array(hostPattern)
    .max(1000)
    .optional()
    .describe("Where the tenant's own admins may point an upstream. Unchanged if left out."),
});

export const tenantSchema = z.object({
  id: z.string(),
  createdAt: timestamp,
  allowedHosts: z.array(z.string()),
  policyVersion: z.int().describe("The live version; 0 before the first deploy."),
  base: z.string().optional(),
  ...placementSchema.shape,
  deleting: z.literal(true).optional().describe("Its deletion has begun and is not done."),
});
export type TenantView = z.infer<typeof tenantSchema>;

export const deletionSchema = z.object({
  deletedObjects: z.int().describe("How many objects this call emptied."),
  done: z.boolean().describe("If false, call again."),
});
export type Deletion = z.infer<typeof deletionSchema>;

export const tenantListQuerySchema = z.strictObject({ cursor: z.string().optional(), limit: pageSize(100, 1000) });
export const tenantListSchema = z.object({
  tenants: z.array(z.object({ id: z.string() })),
  cursor: z.string().optional(),
});
export type TenantList = z.infer<typeof tenantListSchema>;

export const credentialParamsSchema = z.object({ name });
export const credentialInputSchema = z.strictObject({ value: z.string().min(1).max(MAX_CREDENTIAL_CHARS) });
export const credentialListSchema = z.object({
  credentials: z.array(z.object({ name: z.string(), updatedAt: timestamp })),
});
export type CredentialList = z.infer<typeof credentialListSchema>;

export const principalSchema = z.object({
  role: z.enum(["operator", "admin", "reviewer"]),
  keyId: z.string().describe("operator, for the admin token."),
  tenant: z.string().optional(),
  name: z.string().optional(),
  person: z.string().optional().describe("Who signed in, if not by a key."),
});
/** Who is calling the admin API. */
export type Principal = z.infer<typeof principalSchema>;

export const rewrapInputSchema = z.strictObject({ cursor: z.string().optional() });
export const rewrapSchema = z.object({
  tenants: z.int().describe("How many this call moved to the current master secret."),
  cursor: z.string().optional().describe("Call again with it until none comes back."),
});
export type Rewrap = z.infer<typeof rewrapSchema>;
