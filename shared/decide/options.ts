import type { TenantKeys } from "../base/crypto.ts";
import { entryOf } from "../base/tables.ts";
import { dataType } from "../detect/data-types.ts";
import type { Action } from "../policy/common-schema.ts";
import { asLadder, type EffectivePolicy } from "../policy/effective.ts";
import { price, shareDisclosed, type Units } from "../policy/price.ts";
import type { Segment } from "../read/types.ts";
import type { Call } from "./call.ts";
import { formOf } from "./forms.ts";
import type { Entry } from "./state.ts";

/** One form that a value could take. */
export interface Option {
  action: Action;
  text: string;
  /** For a recipient that has not paid for the value yet. */
  price: Units;
}

export const weightOf = (policy: EffectivePolicy, { rule, type }: Entry): number =>
  entryOf(policy.ruleWeights, rule) ?? entryOf(policy.typeWeights, type) ?? dataType(type).weight;

function ladderOf(entry: Entry, segment: Segment, policy: EffectivePolicy): Action[] {
  if (segment.declared) return [segment.declared, "pseudonymize"];
  const ladder = entryOf(policy.ladders, entry.type) ?? [];
  if (ladder[0] === "block") return ladder;
  if (policy.kind === "tool" && entry.type === "secret" && entry.source !== undefined)
    return entry.source === policy.upstream ? ["allow"] : [];
  return asLadder(entryOf(segment.clearances, entry.type) ?? ladder);
}

/** The forms that the policy accept for a value in a segment, best first. None means that a tool is not cleared for it. */
export function optionsFor(entry: Entry, segment: Segment, { policy, inSession }: Call, keys: TenantKeys): Option[] {
  const optionOf = (wanted: Action): Option[] => {
    const action = wanted === "pseudonymize" && policy.kind === "agent" && !inSession ? "mask" : wanted;
    const text = formOf(action, entry, keys);
    if (text === undefined) return [];
    // A budget of 0 discloses nothing, not even what has no weight.
    const least = policy.limit === 0 && policy.kind !== "agent" ? Math.min(1, shareDisclosed(action)) : 0;
    return [{ action, text, price: Math.max(least, price(weightOf(policy, entry), policy.coefficient, action)) }];
  };
  const options = ladderOf(entry, segment, policy).flatMap(optionOf);
  return options.length > 0 || policy.kind === "tool" ? options : optionOf("pseudonymize");
}
