import * as z from "zod";
import { typeName } from "../detect/rule-schema.ts";

const strategy = z.enum(["replace", "truncate", "regenerate", "review"]);
export type Strategy = z.infer<typeof strategy>;

export const repliesSchema = z.strictObject({
  types: z
    .record(typeName, strategy)
    .default({})
    .describe("How a reply that holds a type is mended. Secrets are replaced if left out; other types pass."),
  rules: z.record(z.string(), strategy).default({}).describe("The same by rule id, which comes before the type."),
  truncate: z.enum(["sentence", "reply"]).default("sentence").describe("Drop the sentence, or end the reply there."),
  regenerations: z.int().min(1).max(5).default(2).describe("How often the model is asked again."),
  doubtfulBelow: z
    .number()
    .min(0)
    .max(1)
    .default(0.85)
    .describe("A less confident finding goes to review or the judge."),
  reveal: z
    .array(typeName)
    .default([])
    .describe("Types that tools found in this session and that its end user may read in a reply, charged."),
  restoreSecrets: z
    .boolean()
    .default(false)
    .describe("The caller's secrets come back in text and in every tool, and nothing is redacted in calls or code."),
  trustedHosts: z
    .array(z.string().regex(/^(?:\*\.)?[\w-]+(?:\.[\w-]+)*$/, "use a host like crm.example.com or *.example.com"))
    .max(1000)
    .default([])
    .describe("Hosts toward which values are restored in a URL, besides those that the prompt names."),
});

export type ReplySettings = z.infer<typeof repliesSchema>;
