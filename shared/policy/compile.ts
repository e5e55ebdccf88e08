import { createDetector } from "../detect/detector.ts";
import type { Detector } from "../detect/types.ts";
import { typesOf } from "./cross-check.ts";
import type { Policy } from "./schema.ts";

/** A policy ready to serve. Compile each version once per isolate: caches hang on this object's identity. */
export interface CompiledPolicy {
  readonly settings: Policy;
  readonly detector: Detector;
  readonly types: ReadonlySet<string>;
}

/** The names that a policy needs in the tenant's encrypted store. */
export function credentialNames(policy: Policy): string[] {
  const used = Object.values(policy.upstreams).flatMap(({ credential }) => (credential ? [credential.name] : []));
  return [...new Set([...used, ...policy.secrets, ...(policy.webhook ? [policy.webhook.secret] : [])])];
}

/** A shorter credential would be found inside ordinary words. */
const MIN_CREDENTIAL_LENGTH = 6;

/** The stored values, and for basic authentication also the pair that is sent and the password in it. */
export function credentialValues(policy: Policy, credentials: ReadonlyMap<string, string>): string[] {
  const basic = Object.values(policy.upstreams).flatMap(({ credential }) => {
    const value = credential && credentials.get(credential.name);
    if (!value) return [];
    if (credential.username !== undefined) return [`${credential.username}:${value}`];
    return credential.as === "basic" ? [value.slice(value.indexOf(":") + 1) || value.slice(0, -1)] : [];
  });
  const stored = credentialNames(policy).map((name) => credentials.get(name) ?? "");
  return [...stored, ...basic].filter((value) => value.length >= MIN_CREDENTIAL_LENGTH);
}

export function compilePolicy(settings: Policy, credentials: ReadonlyMap<string, string>): CompiledPolicy {
  const { rules, wordLists, allow, thresholds, disable } = settings;
  const secrets = credentialValues(settings, credentials);
  return {
    settings,
    detector: createDetector({ rules, wordLists, allow, thresholds, disable, secrets }),
    types: typesOf(settings),
  };
}
