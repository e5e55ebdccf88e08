import * as z from "zod";
import { FATES } from "../decide/fate.ts";
import { RESULTS } from "../features/audit/record.ts";

export const trialSchema = z.strictObject({
  text: z.string().optional().describe("One message from a user. Give this, `file` or `body`."),
  file: z
    .strictObject({ data: z.base64(), name: z.string().optional(), type: z.string().optional() })
    .optional()
    .describe("A document or a text file, to be tried as one message."),
  body: z
    .union([z.string(), z.record(z.string(), z.unknown())])
    .optional()
    .describe("A whole request, or its JSON."),
  upstream: z
    .string()
    .optional()
    .describe("A model upstream of the policy. If left out, its first, or else a plain OpenAI-style one."),
  path: z.string().startsWith("/").optional().describe("The protocol's chat route if left out."),
  reply: z
    .string()
    .optional()
    .describe("What the model answers. If left out, it repeats the placeholders it was sent."),
  policy: z.unknown().optional().describe("A draft to try in the place of the live policy."),
  profile: z.string().optional(),
});

const reasonSchema = z.object({
  text: z.string(),
  type: z.string(),
  rule: z.string(),
  action: z.string().describe("What the policy chose, or none for a public figure."),
  fate: z.enum(FATES),
  cost: z.number(),
  confidence: z.number().optional().describe("Missing for a value that was known from elsewhere in the call."),
  field: z.string().optional(),
  checksum: z.string().optional(),
  cues: z.array(z.string()).optional(),
  public: z.boolean().optional(),
});

const tallySchema = z.object({
  direction: z.enum(["request", "reply"]),
  type: z.string(),
  rule: z.string(),
  action: z.string(),
  field: z.string(),
  count: z.number(),
  cost: z.number(),
});

export const trialResultSchema = z.object({
  upstream: z.string(),
  result: z.enum(RESULTS).describe("What its record would say."),
  verdict: z.string(),
  observed: z.literal(true).optional().describe("The policy only observes, so the call goes out as it came."),
  message: z.string().optional().describe("Why it is refused."),
  cost: z.number(),
  remaining: z.number(),
  findings: z.array(tallySchema).describe("What was done, by type, rule and field."),
  reasons: z.array(reasonSchema).describe("What was done with each value, and why."),
  read: z.string().optional().describe("The text of a `file`."),
  sent: z.string().optional().describe("What the provider would see: the text, or the body, as it was given."),
  note: z.string().optional().describe("What the provider would see before a `text`."),
  answered: z.string().optional().describe("What the model answers."),
  returned: z.string().optional().describe("That answer as the agent gets it."),
});

export const modeSchema = z.object({ mode: z.enum(["enforce", "observe"]) });

export type ModeView = z.infer<typeof modeSchema>;
export type Reason = z.infer<typeof reasonSchema>;
export type Trial = z.infer<typeof trialSchema>;
export type TrialResult = z.infer<typeof trialResultSchema>;
