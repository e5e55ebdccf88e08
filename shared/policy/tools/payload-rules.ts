import type { Actions } from "../common-schema.ts";
import type { ResultRules } from "../upstream-schema.ts";

/** The rules for a tool's arguments or for its result, as plain data. */
export type PayloadRules =
  | { of: "arguments"; clearances?: Record<string, Actions>; allowArguments?: string[]; policyPath: string }
  | ({
      of: "result";
      /** A rule for a field also holds for a column of that name. Sessions from 0.1.0 remember their results without this. */
      columns?: true;
    } & Omit<ResultRules, "actions">);

export function resultRulesOf({ fields, keep, maxLength }: ResultRules): Extract<PayloadRules, { of: "result" }> {
  return { of: "result", columns: true, fields, keep, maxLength };
}
