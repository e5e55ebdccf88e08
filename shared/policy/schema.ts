import * as z from "zod";
import { allowEntrySchema, ruleSchema, typeName, wordListSchema } from "../detect/rule-schema.ts";
import type { GuardedTypes } from "../detect/types.ts";
import { auditSchema } from "./audit-schema.ts";
import { budgetSchema, profileSchema, sessionsSchema, sinkSchema, typeSchema } from "./budget-schema.ts";
import { actions, name } from "./common-schema.ts";
import { alertsSchema, approvalsSchema, judgeSchema, webhookSchema } from "./oversight-schema.ts";
import { PRESET_NAMES } from "./presets.ts";
import { evidenceSettingsSchema } from "./purpose-schema.ts";
import { repliesSchema } from "./reply-schema.ts";
import { localToolSchema, media, upstreamSchema } from "./upstream-schema.ts";

const MAX_RULES = 1000;

const sample = z.strictObject({
  text: z.string().describe("With each expected finding between « and », or with none."),
  note: z.string().optional(),
});

export const policySchema = z.strictObject({
  $schema: z.string().optional(),
  description: z.string().optional(),
  extends: z.array(z.enum(PRESET_NAMES)).default([]).describe("Presets, applied in order over default."),
  mode: z.enum(["enforce", "observe"]).default("enforce").describe("observe records verdicts and changes nothing."),
  upstreams: z.record(name, upstreamSchema).default({}),
  localTools: z
    .record(z.string().min(1), localToolSchema)
    .default({})
    .describe("Tools that the agent runs itself, by the name that the model calls them."),
  actions: actions.default({}),
  media: media.default("withhold"),
  placeholderNote: z.boolean().default(true).describe("Tells a model what placeholders are, along with the first."),
  types: z.record(typeName, typeSchema).default({}),
  sinks: z.record(name, sinkSchema).default({}),
  budget: budgetSchema.prefault({}),
  profiles: z.record(name, profileSchema).default({}),
  sessions: sessionsSchema.prefault({}),
  replies: repliesSchema.prefault({}),
  evidence: evidenceSettingsSchema.prefault({}),
  approvals: approvalsSchema.prefault({}),
  webhook: webhookSchema.optional(),
  alerts: alertsSchema.prefault({}),
  judge: judgeSchema.optional(),
  rules: z.array(ruleSchema).max(MAX_RULES).default([]),
  wordLists: z.array(wordListSchema).max(100).default([]),
  secrets: z.array(name).default([]).describe("Names in the encrypted store whose values are hidden wherever found."),
  allow: z.array(allowEntrySchema).max(MAX_RULES).default([]),
  thresholds: z.record(typeName, z.number().min(0).max(1)).default({}),
  disable: z.array(z.string()).default([]).describe("Types, rules and finders that are not looked for."),
  audit: auditSchema.prefault({}),
  samples: z.array(sample).default([]).describe("Checked before every deploy."),
});

/** A policy with its presets and defaults filled in. */
export type Policy = z.infer<typeof policySchema> & {
  /** Follows from its base's locks. Nobody writes it. */
  guarded?: GuardedTypes;
};
/** A policy as its author wrote it. */
export type PolicySource = z.input<typeof policySchema>;
