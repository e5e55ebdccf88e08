import type * as z from "zod";
import { allowEntrySchema } from "../detect/rule-schema.ts";
import { crossCheck } from "./cross-check.ts";
import { PRESETS } from "./presets.ts";
import { formatPath, type PolicyProblem, suggest } from "./problem.ts";
import { type Policy, policySchema } from "./schema.ts";

export type PolicyResult = { ok: true; policy: Policy } | { ok: false; problems: PolicyProblem[] };

/** Validates a policy as written, then fills in its presets and defaults. */
export function parsePolicy(source: unknown): PolicyResult {
  const own = policySchema.safeParse(source, { jitless: true, error: wordIssue });
  if (!own.success) return { ok: false, problems: own.error.issues.flatMap(toProblems) };
  const layers = [...new Set(["default" as const, ...own.data.extends])].map((preset): unknown => PRESETS[preset]);
  // No preset has word lists, and they are too long to read twice.
  const merged = [...layers, source, { wordLists: [] }].reduce(overlay);
  const policy = { ...policySchema.parse(merged, { jitless: true }), wordLists: own.data.wordLists };
  const problems = crossCheck(policy);
  return problems.length > 0 ? { ok: false, problems } : { ok: true, policy };
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Objects merge key by key; anything else, lists too, is replaced. */
export function overlay(base: unknown, top: unknown): unknown {
  if (!isRecord(base) || !isRecord(top)) return top === undefined ? base : top;
  const merged = Object.entries(top).map(([key, value]) => [key, overlay(base[key], value)]);
  return { ...base, ...Object.fromEntries(merged) };
}

const EXPECTED: Record<string, string> = {
  object: "an object, between { and }",
  record: "an object, between { and }",
  array: "a list, between [ and ]",
  string: "a text, in double quotes",
  number: "a number, without quotes",
  int: "a whole number",
  boolean: "true or false, without quotes",
};

function wordIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "invalid_type" && issue.input === undefined) return `is missing: add it (${issue.expected})`;
  if (issue.code === "invalid_type" && issue.inst === allowEntrySchema)
    return 'write an entry like {"values": ["Sophie Plus"]}';
  if (issue.code === "invalid_type") return `must be ${EXPECTED[issue.expected] ?? issue.expected}`;
  if (issue.code === "invalid_value") return `use one of ${issue.values.join(", ")}`;
  if (issue.code === "invalid_key") return issue.issues[0]?.message;
  if (issue.code !== "unrecognized_keys") return undefined;
  const known = Object.keys((issue.inst as z.ZodObject).shape);
  return `is not a setting: ${suggest(issue.keys[0], known)}`;
}

function toProblems(issue: z.core.$ZodIssue): PolicyProblem[] {
  const path = issue.code === "unrecognized_keys" ? [...issue.path, issue.keys[0]] : issue.path;
  const steps = path.map((step) => (typeof step === "number" ? step : String(step)));
  return [{ path: formatPath(steps), steps, message: issue.message }];
}
