import * as z from "zod";

/** What gives a rule its weight, highest first. */
export const RANKS = ["law", "refusal", "purpose", "minimisation"] as const;
const CONFLICT_KINDS = ["purpose_creep", "aggregation", "context_leakage", "minimisation"] as const;

export const RULES = {
  erased: { rank: "law", kind: "purpose_creep" },
  restricted_tag: { rank: "law", kind: "purpose_creep" },
  expired: { rank: "law", kind: "purpose_creep" },
  withdrawn: { rank: "refusal", kind: "purpose_creep" },
  no_purpose: { rank: "purpose", kind: "purpose_creep" },
  other_purpose: { rank: "purpose", kind: "purpose_creep" },
  no_sharing: { rank: "purpose", kind: "purpose_creep" },
  no_retention: { rank: "purpose", kind: "purpose_creep" },
  pseudonymized: { rank: "purpose", kind: "purpose_creep" },
  judged: { rank: "purpose", kind: "purpose_creep" },
  judge_failed: { rank: "purpose", kind: "purpose_creep" },
  no_linking: { rank: "purpose", kind: "aggregation" },
  quoted_in_store: { rank: "purpose", kind: "context_leakage" },
  quoted_in_reasoning: { rank: "purpose", kind: "context_leakage" },
  not_needed: { rank: "minimisation", kind: "minimisation" },
} as const satisfies Record<string, { rank: (typeof RANKS)[number]; kind: (typeof CONFLICT_KINDS)[number] }>;

export type EvidenceRule = keyof typeof RULES;

/** One use of one piece of evidence, as a call's record keeps it. */
export const useSchema = z.object({
  id: z.string().describe("Its ref, if the id could be personal."),
  ref: z.string(),
  subject: z.string().describe("A ref."),
  place: z.enum(["registration", "request", "reasoning", "answer", "tool_call"]),
  to: z.string().optional().describe("The upstream or local tool."),
  cited: z.boolean().optional(),
  found: z.enum(["content", "value", "derived", "citation", "judge", "stored_reply", "signed_reply"]).optional(),
  action: z.enum(["registered", "allowed", "recorded", "review", "granted", "withheld", "refused", "corrected"]),
  kind: z.enum(CONFLICT_KINDS).optional(),
  rule: z.enum(Object.keys(RULES) as EvidenceRule[]).optional(),
  risk: z.number().optional(),
  reviewed: z.literal(true).optional().describe("It took a person's ruling, or waits for one."),
});

export type EvidenceUse = z.infer<typeof useSchema>;
