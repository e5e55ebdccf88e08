import { sharedCache } from "../../shared/base/memory.ts";
import type { CompiledPolicy } from "../../shared/policy/compile.ts";
import { type CallerLimits, type Destination, effectivePolicyFor } from "../../shared/policy/effective.ts";
import type { PreparedPolicy } from "../objects/session/client.ts";
import { toJson } from "../objects/session/messages.ts";

const BYTES_PER_JSON_CHAR = 4;

const ids = new WeakMap<CompiledPolicy, number>();
let lastId = 0;

/** Tells compiled policies apart in cache keys, and with them tenants, versions and sets of credentials. */
export function serialOf(policy: CompiledPolicy): number {
  if (!ids.has(policy)) ids.set(policy, ++lastId);
  return ids.get(policy) as number;
}

const prepared = sharedCache<string, PreparedPolicy>(
  "effectivePolicies",
  ({ json }) => json.length * BYTES_PER_JSON_CHAR,
);

export function preparePolicy(
  compiled: CompiledPolicy,
  destination: Destination,
  limits: CallerLimits,
): PreparedPolicy {
  const { kind, recipient, sink, policyPath, history, takesNoNotes } = destination;
  const { profile, stricterProfile, budget } = limits;
  const form = [kind, recipient, sink, policyPath, history, takesNoNotes];
  const key = [serialOf(compiled), ...form, profile, stricterProfile, budget].join("\n");
  let found = prepared.get(key);
  if (!found) {
    const policy = effectivePolicyFor(compiled, destination, limits);
    found = { policy, json: toJson(policy) };
    prepared.set(key, found);
  }
  return found;
}
