import { chooseForms } from "../budget/choose.ts";
import type { Units } from "../budget/price.ts";
import type { TenantKeys } from "../crypto/keyring.ts";
import { redactionOf } from "../placeholders/placeholder.ts";
import type { RefusalData } from "../refusal.ts";
import type { Call, Slot, SlotEdit } from "./call.ts";
import type { Occurrence } from "./occurrences.ts";
import { type Option, optionsFor } from "./options.ts";
import { blocked, notCleared, notRestorable } from "./refusals.ts";
import type { Entry } from "./state.ts";

/** The occurrences of one value that fall under the same rule, and the form that they take. */
export interface Disclosure {
  entry: Entry;
  occurrences: Occurrence[];
  field: string;
  option: Option;
  cost: Units;
  /** The budget made it take less than its best form. */
  degraded: boolean;
}

export interface Plan {
  disclosures: Disclosure[];
  edits: SlotEdit[];
  refusal?: RefusalData;
}

export interface Funds {
  left: Units;
  /** So little is left that new values take their cheapest form. */
  conservative: boolean;
  /** What the recipient has already paid for a value. */
  paid(entry: Entry): Units;
}

type Group = Pick<Disclosure, "entry" | "occurrences" | "field"> & { options: Option[] };

const PLAIN_FIELD = /^\p{L}[\p{L}_ -]{0,38}\d?$/u;

/** A field's name goes into errors and records, so it must not be data itself. */
function fieldNamer(slots: readonly Slot[], occurrences: readonly Occurrence[]): (slot: number) => string {
  const sensitive = new Set(occurrences.filter(({ slot }) => slots[slot].isKey).map(({ slot }) => slots[slot].text));
  return (slot) => {
    const field = slots[slot].field ?? "";
    return PLAIN_FIELD.test(field) && !sensitive.has(field) ? field : "";
  };
}

function editsOf(
  slots: readonly Slot[],
  occurrences: readonly Occurrence[],
  forms: Map<Occurrence, string>,
): SlotEdit[] {
  return occurrences.flatMap((occurrence): SlotEdit[] => {
    const { slot, start, end, credential } = occurrence;
    const found = slots[slot].text.slice(start, end);
    const text = credential ? redactionOf("credential") : (forms.get(occurrence) ?? found);
    return text !== found || slots[slot].capped ? [[slot, start, end, text]] : [];
  });
}

/** Chooses the form of every value in one passage. */
export function planPassage(
  slots: Slot[],
  occurrences: Occurrence[],
  call: Call,
  keys: TenantKeys,
  funds: Funds,
): Plan {
  const { terms } = call;
  const restores = terms.kind === "tool" || terms.kind === "display";
  const fieldOf = fieldNamer(slots, occurrences);
  const groups = new Map<string, Group>();
  let refusal: RefusalData | undefined;

  for (const occurrence of occurrences) {
    const { entry, marker } = occurrence;
    const slot = slots[occurrence.slot];
    if (marker && !entry && terms.kind === "tool") refusal ??= notRestorable(marker, fieldOf(occurrence.slot));
    if (!entry || (marker && !restores)) continue;
    const key = `${entry.placeholder}${slot.declared ?? ""}${JSON.stringify(slot.clearances?.[entry.type]) ?? ""}`;
    let group = groups.get(key);
    if (!group) {
      group = { entry, occurrences: [], field: fieldOf(occurrence.slot), options: optionsFor(entry, slot, call, keys) };
      groups.set(key, group);
      if (group.options[0]?.action === "block") refusal ??= blocked(entry, group.field);
      if (group.options.length === 0) {
        refusal ??= notCleared(entry, group.field, terms);
        group.options.push({ action: "block", text: "", price: 0 });
      }
    }
    group.occurrences.push(occurrence);
  }

  const conservative = !restores && funds.conservative;
  const mayDegrade = conservative || terms.onExceed === "degrade" || terms.kind === "tool";
  const ladders = [...groups.values()].map(({ options, ...group }) =>
    (mayDegrade ? options : options.slice(0, 1)).map((option, rung): Disclosure => {
      const { entry, occurrences: places } = group;
      const cost = terms.chargeOccurrences
        ? option.price * places.length
        : Math.max(0, option.price - funds.paid(entry));
      return { ...group, option, cost, degraded: rung > 0 };
    }),
  );
  const disclosures = chooseForms(ladders, conservative ? 0 : funds.left);

  const forms = new Map<Occurrence, string>();
  for (const { entry, occurrences: places, option, field } of disclosures) {
    // A ladder may end in `block`: better no call than a coarser one.
    if (option.action === "block") refusal ??= blocked(entry, field);
    for (const place of places) forms.set(place, option.text);
  }
  return { disclosures, edits: editsOf(slots, occurrences, forms), refusal };
}
