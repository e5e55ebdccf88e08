import { credentialNames } from "../../shared/policy/compile.ts";
import { parsePolicy } from "../../shared/policy/parse.ts";

/** The credentials that a policy names, as written. One that is not valid names none. */
export function credentialsNamedBy(source: unknown): string[] {
  const parsed = parsePolicy(source);
  return parsed.ok ? credentialNames(parsed.policy) : [];
}
