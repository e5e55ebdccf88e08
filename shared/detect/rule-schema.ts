import * as z from "zod";

export const typeName = z
  .string()
  .regex(/^[a-z][a-z0-9]*(_[a-z0-9]+)*$/, "use lower-case words joined by underscores, like order_id")
  .max(32);

const ruleId = z
  .string()
  .regex(/^[a-z0-9]+([-_][a-z0-9]+)*$/, "use lower-case words joined by hyphens, like order-number")
  .max(48);

const weight = z.number().min(0).max(1000).describe("What disclosing one value costs.");

const samples = z.strictObject({
  match: z
    .array(z.string())
    .optional()
    .describe("Texts with each expected finding between « and ». {{A-Z0-9:16}} stands for 16 random such characters."),
  miss: z
    .array(z.strictObject({ text: z.string(), why: z.string() }))
    .optional()
    .describe("Near misses, in which the rule must find nothing."),
});

export const ruleSchema = z.strictObject({
  id: ruleId,
  type: typeName,
  description: z.string().optional(),
  source: z.string().optional().describe("What the format was checked against."),
  pattern: z
    .string()
    .min(1)
    .max(4000)
    .describe("A regular expression. If it has a group named value, only that group is the finding."),
  ignoreCase: z.boolean().optional(),
  confidence: z.number().min(0).max(1).optional().describe("Of a match without its context. 0.9 if left out."),
  check: z.string().optional().describe("A checksum or validator that the value must pass, like luhn."),
  minEntropy: z.number().min(0).max(8).optional().describe("The fewest bits per character that the value may have."),
  context: z
    .array(z.string().min(1).max(40))
    .optional()
    .describe("Words that add 0.4 to the confidence when they stand just before the value or in its field's name."),
  generic: z.boolean().optional().describe("A secret known by its surroundings, as against a certain format."),
  weight: weight.optional(),
  samples: samples.optional(),
});

export const wordListSchema = z.strictObject({
  id: ruleId,
  type: typeName,
  words: z.array(z.string().trim().min(1).max(200)).max(200_000),
  caseSensitive: z.boolean().optional(),
  weight: weight.optional(),
});

/** An entry lets a finding pass when everything that it states holds. */
export const allowEntrySchema = z.strictObject({
  types: z.array(typeName).optional(),
  values: z.array(z.string()).optional().describe("Exact values, in any letter case."),
  pattern: z.string().max(4000).optional().describe("A regular expression that the whole value matches."),
  fields: z.array(z.string()).optional().describe("Names of the JSON fields in which it passes."),
  after: z.array(z.string().min(1).max(40)).optional().describe("Words that stand just before the value."),
});

export const rulePackSchema = z.strictObject({ description: z.string(), rules: z.array(ruleSchema) });

export type Rule = z.infer<typeof ruleSchema>;
export type WordList = z.infer<typeof wordListSchema>;
export type AllowEntry = z.infer<typeof allowEntrySchema>;
export type RulePack = z.infer<typeof rulePackSchema>;
