import * as z from "zod";
import { action, actions, amount, DAY_SECONDS, name, seconds } from "./common-schema.ts";

const MAX_BUDGET = 100_000_000;
const limit = amount(MAX_BUDGET);
const coefficient = amount(10);
const onExceed = z.enum(["degrade", "block", "approve"]);

export const budgetSchema = z.strictObject({
  session: limit.default(100).describe("What one session may disclose. With no session, it caps each call."),
  onExceed: onExceed.default("degrade"),
  conservativeBelow: z.number().min(0).max(1).default(0.2).describe("With less left, new values cost the least."),
  charge: z.enum(["value", "occurrence"]).default("value"),
  fixedReply: z.string().min(1).optional().describe("The model's answer when no form of a call fits the budget."),
  subject: z
    .strictObject({ limit, periodSeconds: seconds.default(DAY_SECONDS) })
    .optional()
    .describe("What may be disclosed for one end user over a rolling period. Calls must then name their subject."),
});

export const typeSchema = z.strictObject({
  weight: amount(1000).optional(),
  ladder: z.array(action).optional().describe("The forms to fall back on. generalize, then pseudonymize if left out."),
  restore: z.enum(["always", "never"]).optional().describe("Whether the caller's values come back in a model's text."),
});

export const sinkSchema = z.strictObject({ coefficient: coefficient.optional(), actions: actions.optional() });

export const profileSchema = z.strictObject({
  budget: z.strictObject({ session: limit.optional(), onExceed: onExceed.optional() }).optional(),
  coefficients: z.record(name, coefficient).optional(),
  actions: actions.optional(),
});

export const sessionsSchema = z.strictObject({
  require: z.boolean().default(false).describe("Refuse calls that name no session."),
  requireSubject: z.boolean().default(false).describe("Refuse calls that name no subject."),
  followForks: z
    .boolean()
    .default(false)
    .describe("A new session that goes on with another's conversation, or its summary, starts as a copy of it."),
  idleSeconds: seconds.default(30 * DAY_SECONDS).describe("A session is erased after this long without a call."),
  lifetimeSeconds: seconds.optional().describe("A session is erased this long after its first call."),
});

export type Profile = z.infer<typeof profileSchema>;
export type OnExceed = z.infer<typeof onExceed>;
