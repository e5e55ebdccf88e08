import type { RefusalData } from "../base/refusal.ts";
import type { EffectivePolicy } from "../policy/effective.ts";
import { toPoints, type Units } from "../policy/price.ts";
import type { Marker } from "./placeholders/markers.ts";
import type { Kind } from "./vault/vault.ts";

/** Also a miscopied one. */
const ID_AND_MARK = /_[a-z\d]{5,12}(?:_[a-z\d]{1,2})?$/;

const where = (field: string): string => (field ? ` in the field "${field}"` : "");

export const blocked = ({ type }: Kind, field: string): RefusalData => ({
  code: "blocked",
  message: `The policy blocks calls that hold a value of type ${type}${where(field)}. Leave it out and send the call again.`,
});

export function notCleared({ type, source }: Kind, field: string, policy: EffectivePolicy): RefusalData {
  const remedy =
    type === "secret" && source !== undefined
      ? `This secret came from the upstream "${source}" and may only go back there.`
      : `Leave it out, or clear it by adding "${type}": "allow" to ${policy.policyPath}.actions in the policy.`;
  return { code: "blocked", message: `This tool is not cleared for the type ${type}${where(field)}. ${remedy}` };
}

export function notRestorable({ kind, canonical }: Marker, field: string): RefusalData {
  const type = kind === "redaction" ? "secret" : canonical.slice(1, -1).replace(ID_AND_MARK, "");
  const remedy =
    kind === "placeholder"
      ? "Send the x-weir-session of the call that it came from."
      : `A ${kind} cannot be undone: ask for the real value, or use a session and "pseudonymize".`;
  return {
    code: "blocked",
    message: `A ${kind} of type ${type.toLowerCase()}${where(field)} cannot be restored, and the tool would take it for data. ${remedy}`,
  };
}

export const erased = ({ type }: Kind, field: string): RefusalData => ({
  code: "blocked",
  message: `A placeholder of type ${type}${where(field)} cannot be restored: the data of its subject has been erased. Leave it out.`,
});

export function overBudget(
  policy: EffectivePolicy,
  cost: Units,
  left: Units,
  budget: "session" | "subject",
): RefusalData {
  const facts = `This call would cost ${toPoints(cost)}, and the ${budget}'s privacy budget has ${toPoints(left)} left.`;
  return policy.onExceed === "approve"
    ? { code: "approval_required", message: facts }
    : {
        code: "budget_exceeded",
        message: `${facts} Send less personal data, or raise budget.${budget} in the policy.`,
      };
}

export const otherSubject: RefusalData = {
  code: "forbidden",
  message: "This session belongs to another subject. Give each end user their own x-weir-session.",
};
