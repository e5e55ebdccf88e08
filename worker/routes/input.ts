import type * as z from "zod";
import { Refusal } from "../../shared/base/refusal.ts";
import { formatPath } from "../../shared/policy/problem.ts";
import { InvalidInput } from "./errors.ts";

export function validate<T>(what: string, schema: z.ZodType<T>, input: unknown): T {
  const result = schema.safeParse(input, { jitless: true, error: wordIssue });
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => ({
    path: formatPath(path.map((step) => (typeof step === "number" ? step : String(step)))),
    message,
  }));
  throw new InvalidInput(what, problems);
}

const UNITS: Record<string, string> = { string: "characters", array: "entries" };

const bound = (side: string, limit: number | bigint, of: string): string =>
  UNITS[of] ? `must have ${side} ${limit} ${UNITS[of]}` : `must be ${side} ${limit}`;

/** zod's own wording would quote the unknown field. */
function wordIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "invalid_type" && issue.input === undefined) return `is missing: add it (${issue.expected})`;
  if (issue.code === "invalid_type" && issue.expected === "int") return "must be a whole number";
  if (issue.code === "too_small" && issue.origin === "string" && issue.minimum === 1) return "must not be empty";
  if (issue.code === "too_small" && issue.inclusive) return bound("at least", issue.minimum, issue.origin);
  if (issue.code === "too_big" && issue.inclusive) return bound("at most", issue.maximum, issue.origin);
  if (issue.code !== "unrecognized_keys") return undefined;
  return `has an unknown field: use only ${Object.keys((issue.inst as z.ZodObject).shape).join(", ")}`;
}

/** An empty body counts as `{}`. */
export function readJson(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true, ignoreBOM: false }).decode(bytes) || "{}");
  } catch (error) {
    throw new Refusal("invalid_request", "The body is not JSON in UTF-8.").because(error);
  }
}
