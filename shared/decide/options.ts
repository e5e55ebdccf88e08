import { price, shareDisclosed, type Units } from "../budget/price.ts";
import type { TenantKeys } from "../crypto/keyring.ts";
import { dataType } from "../detect/data-types.ts";
import type { Action } from "../policy/common-schema.ts";
import type { Call, Slot } from "./call.ts";
import { formOf } from "./forms.ts";
import type { Entry } from "./state.ts";
import { asLadder, entryOf, type Terms } from "./terms.ts";

/** One form that a value could take. */
export interface Option {
  action: Action;
  text: string;
  /** For a recipient that has not paid for the value yet. */
  price: Units;
}

export const weightOf = (terms: Terms, { rule, type }: Entry): number =>
  entryOf(terms.ruleWeights, rule) ?? entryOf(terms.typeWeights, type) ?? dataType(type).weight;

function ladderOf(entry: Entry, slot: Slot, terms: Terms): Action[] {
  if (slot.declared) return [slot.declared, "pseudonymize"];
  const ladder = entryOf(terms.ladders, entry.type) ?? [];
  if (ladder[0] === "block") return ladder;
  if (terms.kind === "tool" && entry.type === "secret" && entry.source !== undefined)
    return entry.source === terms.upstream ? ["allow"] : [];
  return asLadder(entryOf(slot.clearances, entry.type) ?? ladder);
}

/** The forms that the terms accept for a value in a slot, best first. None means that a tool is not cleared for it. */
export function optionsFor(entry: Entry, slot: Slot, { terms, inSession }: Call, keys: TenantKeys): Option[] {
  const optionOf = (wanted: Action): Option[] => {
    const action = wanted === "pseudonymize" && terms.kind === "agent" && !inSession ? "mask" : wanted;
    const text = formOf(action, entry, keys);
    if (text === undefined) return [];
    // A budget of 0 discloses nothing, not even what has no weight.
    const least = terms.limit === 0 && terms.kind !== "agent" ? Math.min(1, shareDisclosed(action)) : 0;
    return [{ action, text, price: Math.max(least, price(weightOf(terms, entry), terms.coefficient, action)) }];
  };
  const options = ladderOf(entry, slot, terms).flatMap(optionOf);
  return options.length > 0 || terms.kind === "tool" ? options : optionOf("pseudonymize");
}
