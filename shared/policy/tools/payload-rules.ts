import type { Column } from "../../detect/types.ts";
import type { Action, Actions } from "../common-schema.ts";
import type { ResultRules } from "../upstream-schema.ts";

export interface Declared {
  action: Action;
  type?: string;
}

/** What the SQL in a call has made of the fields that have rules. */
export interface Selected {
  /** Each other name, with the field that it stands for. */
  aliases: [alias: string, field: string][];
  /** For rows that come with no header. */
  queries: Column[][];
  /** A query selects `*`, so only a header can say which value is which. */
  needsHeader?: true;
}

/** The rules for a tool's arguments or for its result, as plain data. */
export type PayloadRules =
  | { of: "arguments"; clearances?: Record<string, Actions>; allowArguments?: string[]; policyPath: string }
  | ({
      of: "result";
      // Older sessions remember their results without some of these flags, and are replayed so.
      /** A rule for a field also holds for a column of that name. */
      columns?: true;
      /** And for a key or heading in a text that is not JSON. */
      texts?: true;
      /** A field named like a token stays if it plainly holds none: by a `known` form, or in older sessions as an argument would. */
      plainTokens?: true | "known";
      selected?: Selected;
    } & Omit<ResultRules, "actions">);

export function resultRulesOf({ fields, keep, maxLength }: ResultRules): Extract<PayloadRules, { of: "result" }> {
  return { of: "result", columns: true, texts: true, plainTokens: "known", fields, keep, maxLength };
}
