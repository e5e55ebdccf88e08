import { entryOf } from "../base/tables.ts";
import { dataType } from "../detect/data-types.ts";
import type { Action } from "../policy/common-schema.ts";
import { asLadder, type EffectivePolicy } from "../policy/effective.ts";
import { price, shareDisclosed, type Units } from "../policy/price.ts";
import type { Origin, Segment } from "../read/types.ts";
import type { Call } from "./call.ts";
import type { Kind } from "./vault/vault.ts";

export const weightOf = (policy: EffectivePolicy, { rule, type }: Kind): number =>
  entryOf(policy.ruleWeights, `${rule} ${type}`) ?? entryOf(policy.typeWeights, type) ?? dataType(type).weight;

/** For a recipient that has not paid for the value yet. */
export function priceOf(action: Action, kind: Kind, policy: EffectivePolicy): Units {
  if (shareDisclosed(action) === 0) return 0;
  // A budget of 0 discloses nothing, not even what has no weight.
  const least = policy.limit === 0 && policy.kind !== "agent" ? 1 : 0;
  return Math.max(least, price(weightOf(policy, kind), policy.coefficient, action));
}

function statedLadder({ type, source }: Kind, segment: Segment, policy: EffectivePolicy): Action[] {
  if (segment.declared) return [segment.declared, "pseudonymize"];
  const ladder = entryOf(policy.ladders, type) ?? [];
  if (ladder[0] === "block") return ladder;
  if (policy.kind === "tool" && type === "secret" && source !== undefined)
    return source === policy.upstream ? ["allow"] : [];
  return asLadder(entryOf(segment.clearances, type) ?? ladder);
}

/** The forms that the policy accepts for a value in a segment, best first. None means that a tool is not cleared for it. */
export function ladderOf(kind: Kind, segment: Segment, origin: Origin, { policy, inSession }: Call): Action[] {
  const stated = statedLadder(kind, segment, policy);
  return (stated.length > 0 || policy.kind === "tool" ? stated : (["pseudonymize"] as const)).map((action) => {
    if (action !== "pseudonymize" && action !== "substitute") return action;
    if (policy.kind === "agent") return inSession ? "pseudonymize" : "mask";
    if (origin === "document" && policy.substitutedInDocuments.includes(kind.type)) return "substitute";
    return dataType(kind.type).kind === "identifier" ? action : "pseudonymize";
  });
}
