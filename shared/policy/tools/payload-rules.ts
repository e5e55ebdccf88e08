import type { Actions } from "../common-schema.ts";
import type { ResultRules } from "../upstream-schema.ts";

/** The rules for a tool's arguments or for its result, as plain data. */
export type PayloadRules =
  | { of: "arguments"; clearances?: Record<string, Actions>; allowArguments?: string[]; policyPath: string }
  | ({ of: "result" } & Omit<ResultRules, "actions">);

export function resultRulesOf(results: ResultRules | undefined): PayloadRules | undefined {
  return results && { of: "result", fields: results.fields, keep: results.keep, maxLength: results.maxLength };
}
