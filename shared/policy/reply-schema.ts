import * as z from "zod";
import { typeName } from "../detect/rule-schema.ts";

const strategy = z.enum(["replace"]);

export const repliesSchema = z.strictObject({
  types: z.record(typeName, strategy).default({}).describe("Types to keep out of replies, beside secrets."),
  reveal: z
    .array(typeName)
    .default([])
    .describe("Types that tools found and that the session's subject may read in a reply, charged."),
});
