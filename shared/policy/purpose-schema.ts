import * as z from "zod";
import { MAX_NAME_LENGTH } from "../base/limits.ts";
import { typeName } from "../detect/rule-schema.ts";
import { name, seconds } from "./common-schema.ts";

/** A purpose, a tag or an id. They are free-form, since agents bring their own. */
export const term = z.string().trim().min(1).max(MAX_NAME_LENGTH);
export const termList = z.array(term).max(100);

const risk = z.number().min(0).max(1);

const purposeSchema = z.strictObject({
  description: z.string().optional().describe("What it covers, for the judge."),
  types: z.array(typeName).optional().describe("The types that it needs of evidence; any if left out."),
  fields: z.array(term).optional().describe("The fields that it needs of evidence in JSON; any if left out."),
  stores: z.array(name).optional().describe("The sinks, like memory, in which its evidence may be quoted."),
});

const tagSchema = z.strictObject({
  onlyFor: termList.optional().describe("No other purpose may use evidence with this tag, even with consent."),
  neverTo: termList.optional().describe("The upstreams, local tools and sinks that may not have it."),
});

const sourceSchema = z.strictObject({
  purpose: term,
  secondaryPurposes: termList.default([]),
  tags: termList.default([]),
  subjectField: term.optional().describe("The field that says whom a result is about; x-weir-subject if left out."),
  expirySeconds: seconds.optional(),
});

export const evidenceSettingsSchema = z.strictObject({
  processors: termList.default([]).describe("The upstreams and local tools that may have no_sharing evidence."),
  purposes: z.record(term, purposeSchema).default({}),
  tags: z.record(term, tagSchema).default({}).describe("Your own tags. Their rules rank as law."),
  sources: z
    .record(term, sourceSchema)
    .default({})
    .describe('Tools whose results are evidence: a local tool, an upstream, or "upstream/tool".'),
  risks: z
    .strictObject({
      no_sharing: risk.default(0.9),
      no_retention: risk.default(0.9),
      no_linking: risk.default(0.9),
      pseudonymized: risk.default(0.9),
      no_purpose: risk.default(0.8),
      other_purpose: risk.default(0.8),
      judged: risk.default(0.8),
      quoted_in_store: risk.default(0.75),
      quoted_in_reasoning: risk.default(0.7),
      not_needed: risk.default(0.7),
    })
    .prefault({})
    .describe("The risk of breaking each rule. Law and withdrawn consent always score 1."),
  reviewFrom: risk.default(0.3).describe("A lower risk is only recorded."),
  stopFrom: risk.default(0.7).describe("A lower risk goes to the approval queue."),
  corrections: z.int().min(0).max(5).default(2).describe("How often a model is asked again after a conflict."),
  afterCorrections: z.enum(["refuse", "approve"]).default("refuse"),
  citations: z.boolean().default(false).describe("New sessions ask the model to list the evidence that it uses."),
  judge: z.boolean().default(false).describe("The policy's judge reads replies to calls that carry evidence."),
  language: z.enum(["auto", "en", "zh"]).default("auto").describe("Of correction notes. auto follows the evidence."),
});

export type EvidenceSettings = z.infer<typeof evidenceSettingsSchema>;
