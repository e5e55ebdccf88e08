import { distance } from "fastest-levenshtein";

export type Steps = (string | number)[];

export interface PolicyProblem {
  /** Where it is, like `$.upstreams.crm.url`. */
  path: string;
  steps: Steps;
  /** What is wrong and how to mend it. */
  message: string;
}

export function formatPath(steps: Steps): string {
  const parts = steps.map((step) => (/^[A-Za-z_][\w-]*$/.test(`${step}`) ? `.${step}` : `[${JSON.stringify(step)}]`));
  return `$${parts.join("")}`;
}

export const problemAt = (steps: Steps, message: string): PolicyProblem => ({
  path: formatPath(steps),
  steps,
  message,
});

const MAX_TYPO_DISTANCE = 2;
const MAX_LISTED = 30;

export function suggest(written: string, known: readonly string[]): string {
  const near = known.find((word) => distance(word.toLowerCase(), written.toLowerCase()) <= MAX_TYPO_DISTANCE);
  if (near) return `did you mean ${near}?`;
  return known.length > 0 && known.length <= MAX_LISTED ? `use one of ${known.join(", ")}` : "remove it";
}
