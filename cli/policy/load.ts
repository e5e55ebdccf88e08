import { type FileProblem, type PolicyFile, readPolicyFile } from "../../shared/policy/file.ts";
import type { Policy, PolicySource } from "../../shared/policy/schema.ts";
import { Failure } from "../failure.ts";
import { nameOf, readText } from "../input.ts";

export interface LoadedPolicy {
  /** As written, which is what gets deployed. */
  source: PolicySource;
  settings: Policy;
}

function invalid(path: string, problems: FileProblem[]): Failure {
  const lines = problems.map(({ line, column, message }) => `${path}:${line}:${column}  ${message}`);
  return new Failure("failed", [`${nameOf(path)} is not a valid policy.`, ...lines].join("\n"), { problems });
}

/** Reads the JSON alone, which is quick. */
export async function openPolicy(path: string): Promise<PolicyFile> {
  const file = readPolicyFile(await readText(path));
  if (file.problems.length > 0) throw invalid(path, file.problems);
  return file;
}

/** Reads and validates a policy, and unless told not to, runs its samples. This loads the detector. */
export async function loadPolicy(path: string, { samples = true } = {}): Promise<LoadedPolicy> {
  const { source, locate } = await openPolicy(path);
  const result = (await import("../../shared/policy/check.ts")).checkPolicy(source, { samples });
  if (!result.ok) throw invalid(path, result.problems.map(locate));
  return { source: source as PolicySource, settings: result.policy };
}
