import { formatPath, type Steps } from "./problem.ts";

export interface Difference {
  path: string;
  before?: unknown;
  after?: unknown;
}

type Container = Record<string, unknown>;

const isContainer = (value: unknown): value is Container => typeof value === "object" && value !== null;

/** The innermost places at which two JSON values differ. */
export function differences(before: unknown, after: unknown, steps: Steps = []): Difference[] {
  if (!isContainer(before) || !isContainer(after) || Array.isArray(before) !== Array.isArray(after)) {
    return before === after ? [] : [{ path: formatPath(steps), before, after }];
  }
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((key) =>
    differences(before[key], after[key], [...steps, Array.isArray(before) ? Number(key) : key]),
  );
}
