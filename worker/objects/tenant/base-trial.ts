import { parseOver } from "../../../shared/policy/base/base.ts";
import { changesBetween } from "../../../shared/policy/base/changes.ts";
import { checkParsed } from "../../../shared/policy/check.ts";
import type { Difference } from "../../../shared/policy/differences.ts";
import { type PolicyProblem, problemAt } from "../../../shared/policy/problem.ts";
import type { Policy } from "../../../shared/policy/schema.ts";
import { baseIn } from "../fleet/live-base.ts";
import type { Account } from "./account.ts";

/** What another version of its base would do to one tenant. */
export interface BaseTrial {
  changes: Difference[];
  overruled: PolicyProblem[];
  failures: PolicyProblem[];
}

/** The calls that work today and would be refused, though the policy is valid. */
function brokenCalls({ credentials, accessKeys }: Account, before: Policy, after: Policy): PolicyProblem[] {
  const isStored = (name?: string): boolean => !name || credentials.some((stored) => stored.name === name);
  const upstreams = Object.entries(before.upstreams).filter(
    ([name, { credential }]) => isStored(credential?.name) && !isStored(after.upstreams[name]?.credential?.name),
  );
  const profiles = Object.keys(before.profiles).filter(
    (name) => !Object.hasOwn(after.profiles, name) && accessKeys.some(({ rights }) => rights.profile === name),
  );
  return [
    ...upstreams.map(([name]) => problemAt(["upstreams", name, "credential"], "is not stored: store it first")),
    ...profiles.map((name) => problemAt(["profiles", name], "would go, but a key has it: give the key another first")),
  ];
}

export function tryBase(account: Account, own: unknown, live: string, candidate: string): BaseTrial {
  const { loosened: overruled, ...parsed } = parseOver(baseIn(candidate), own);
  const after = checkParsed(parsed);
  if (!after.ok) return { changes: [], overruled, failures: after.problems };
  const before = parseOver(baseIn(live), own);
  if (!before.ok) return { changes: [], overruled, failures: [] };
  const failures = brokenCalls(account, before.policy, after.policy);
  return { changes: changesBetween(before.policy, after.policy), overruled, failures };
}
