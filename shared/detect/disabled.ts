import type { Finding } from "./types.ts";

/** The finders that are no rule with a pattern, by the name that their findings give as their rule. */
export const FINDERS = ["tagger", "label", "column", "field", "answer"];

/** Whether a list of types, rules and finders turns this off. A tenant's own credentials and declared fields never are. */
export const isDisabled = ({ type, rule }: Pick<Finding, "type" | "rule">, disabled: ReadonlySet<string>): boolean =>
  (disabled.has(type) || disabled.has(rule)) && rule !== "credential" && rule !== "declared";
