import * as z from "zod";

export const trialSchema = z.strictObject({
  text: z.string().optional().describe("One message from a user. Give this or `body`."),
  body: z
    .union([z.string(), z.record(z.string(), z.unknown())])
    .optional()
    .describe("A whole request, or its JSON."),
  upstream: z.string().optional().describe("A model upstream of the policy. If left out, a plain OpenAI-style one."),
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
  confidence: z.number(),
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
  verdict: z.string(),
  message: z.string().optional().describe("Why it is refused."),
  cost: z.number(),
  remaining: z.number(),
  findings: z.array(tallySchema).describe("What was done, by type, rule and field."),
  reasons: z.array(reasonSchema).describe("What each detector saw."),
  sent: z.string().optional().describe("What the provider would see: the text, or the body, as it was given."),
  answered: z.string().optional().describe("What the model answers."),
  returned: z.string().optional().describe("That answer as the agent gets it."),
});

export type Trial = z.infer<typeof trialSchema>;
export type TrialResult = z.infer<typeof trialResultSchema>;
