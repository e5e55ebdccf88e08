import * as z from "zod";
import { timestamp } from "../base/time-schema.ts";
import { DAY_SECONDS, name } from "../policy/common-schema.ts";

export const MAX_SECRET_CHARS = 4096;

const keyRightsSchema = z.strictObject({
  upstreams: z.array(name).max(1000).optional().describe("The upstreams that it may call; all if left out."),
  purposes: z.array(name).max(1000).optional().describe("The purposes that it may claim; all if left out."),
  profile: name.optional(),
  reveal: z.boolean().optional().describe("It may turn placeholders into values for display."),
  callsPerMinute: z.int().min(1).optional(),
});
export type KeyRights = z.infer<typeof keyRightsSchema>;

const keyName = z.string().min(1).max(200);
const role = z.enum(["agent", "admin", "reviewer"]);

export const keyInputSchema = keyRightsSchema.extend({
  name: keyName,
  role: role.default("agent"),
  secret: z.string().min(1).max(MAX_SECRET_CHARS).optional().describe("The operator only. Generated if left out."),
});
export type KeyInput = z.input<typeof keyInputSchema>;

export const keyUpdateSchema = keyRightsSchema.extend({ name: keyName });

export const keyParamsSchema = z.object({ id: name });

export const rotationSchema = z.strictObject({
  graceSeconds: z
    .int()
    .min(0)
    .max(30 * DAY_SECONDS)
    .default(0)
    .describe("How long the old secret goes on working."),
});

export const issuedKeySchema = z.object({
  id: z.string(),
  secret: z.string().describe("Shown only now."),
  endedGrace: z.boolean().optional().describe("The secret before the last was still working, and has now stopped."),
});
export type IssuedKey = z.infer<typeof issuedKeySchema>;

export const keySchema = keyUpdateSchema.extend({
  id: z.string(),
  role,
  createdAt: timestamp,
  rotatedAt: timestamp.optional(),
  oldSecretUntil: timestamp.optional().describe("While the secret before the last rotation still works."),
});
export type KeyView = z.infer<typeof keySchema>;

export const keyListSchema = z.object({ keys: z.array(keySchema) });
export type KeyList = z.infer<typeof keyListSchema>;
