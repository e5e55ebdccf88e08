import type { StoredBase } from "../../shared/api/bases.ts";
import type { TenantView } from "../../shared/api/tenants.ts";
import type { Base } from "../../shared/policy/base/base.ts";
import { type FileProblem, type PolicyFile, readPolicyFile } from "../../shared/policy/file.ts";
import type { Policy, PolicySource } from "../../shared/policy/schema.ts";
import type { Admin } from "../admin/admin.ts";
import { Failure } from "../failure.ts";
import { nameOf, readText } from "../input.ts";

interface LoadedPolicy {
  /** As written, which is what gets deployed. */
  source: PolicySource;
  settings: Policy;
}

interface LoadOptions {
  samples?: boolean;
  /** What it is to extend. */
  base?: Base;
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
export async function loadPolicy(path: string, { samples = true, base }: LoadOptions = {}): Promise<LoadedPolicy> {
  const { source, locate } = await openPolicy(path);
  const { checkParsed } = await import("../../shared/policy/check.ts");
  const { parseDraft } = await import("../../shared/policy/base/base.ts");
  const result = checkParsed(parseDraft(base, source), { samples });
  if (!result.ok) throw invalid(path, result.problems.map(locate));
  return { source: source as PolicySource, settings: result.policy };
}

/** The same for a base policy. What it gives as `written` is what gets deployed. */
export async function loadBase(path: string): Promise<Base & { written: unknown }> {
  const { source, locate } = await openPolicy(path);
  const { checkPolicy } = await import("../../shared/policy/check.ts");
  const result = (await import("../../shared/policy/base/base.ts")).parseBase(source, checkPolicy);
  if (!result.ok) throw invalid(path, result.problems.map(locate));
  return { ...result.base, written: source };
}

/** The base policy that a tenant's own extends, if it has one. */
export async function fetchBase(tenant: Admin): Promise<Base | undefined> {
  if (!(await tenant.call<TenantView>("GET", "")).base) return undefined;
  const { policy } = await tenant.call<StoredBase>("GET", "/base");
  const result = (await import("../../shared/policy/base/base.ts")).parseBase(policy);
  if (result.ok) return result.base;
  throw new Failure("failed", "This command cannot read the tenant's base policy. Update it to the gateway's version.");
}
