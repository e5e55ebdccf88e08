import { readFileSync, writeFileSync } from "node:fs";
import * as z from "zod";
import { policySchema } from "../shared/policy/schema.ts";

const PATH = "rules/policy.schema.json";

// The last two tell editors that comments and trailing commas are fine.
const hints = { title: "Weir policy", allowComments: true, allowTrailingCommas: true };
const text = `${JSON.stringify({ ...hints, ...z.toJSONSchema(policySchema, { io: "input", target: "draft-7" }) }, null, 2)}\n`;

if (!process.argv.includes("--check")) writeFileSync(PATH, text);
else if (readFileSync(PATH, "utf8") !== text) {
  console.error(`${PATH} is out of date. Run: npm run schema`);
  process.exitCode = 1;
}
