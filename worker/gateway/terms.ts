import { LRUCache } from "lru-cache";
import type { CompiledPolicy } from "../../shared/policy/compile.ts";
import {
  type CallerLimits,
  type Destination,
  type EffectivePolicy,
  effectivePolicyFor,
} from "../../shared/policy/effective.ts";

export interface PreparedTerms {
  terms: EffectivePolicy;
  json: string;
}

const ids = new WeakMap<CompiledPolicy, number>();
let lastId = 0;

/** Tells compiled policies apart in cache keys, and with them tenants, versions and sets of credentials. */
export function idOf(policy: CompiledPolicy): number {
  if (!ids.has(policy)) ids.set(policy, ++lastId);
  return ids.get(policy) as number;
}

const prepared = new LRUCache<string, PreparedTerms>({
  maxSize: 1_000_000,
  sizeCalculation: ({ json }) => json.length,
});

export function prepareTerms(policy: CompiledPolicy, destination: Destination, standing: CallerLimits): PreparedTerms {
  const { kind, recipient, sink, policyPath, history } = destination;
  const { profile, stricterProfile, budget } = standing;
  const key = [idOf(policy), kind, recipient, sink, policyPath, history, profile, stricterProfile, budget].join("\n");
  let found = prepared.get(key);
  if (!found) {
    const terms = effectivePolicyFor(policy, destination, standing);
    found = { terms, json: JSON.stringify(terms) };
    prepared.set(key, found);
  }
  return found;
}
