import type { TenantKeys } from "../base/crypto.ts";
import type { RefusalData } from "../base/refusal.ts";
import type { Units } from "../policy/price.ts";
import type { Segment, SegmentEdit } from "../read/types.ts";
import type { Call } from "./call.ts";
import { chooseForms } from "./choose-forms.ts";
import type { Occurrence } from "./occurrences.ts";
import { type Option, optionsFor } from "./options.ts";
import { redactionOf } from "./placeholders/placeholder.ts";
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
  edits: SegmentEdit[];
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
function fieldNamer(segments: readonly Segment[], occurrences: readonly Occurrence[]): (segment: number) => string {
  const sensitive = new Set(
    occurrences.filter(({ segment }) => segments[segment].isKey).map(({ segment }) => segments[segment].text),
  );
  return (segment) => {
    const field = segments[segment].field ?? "";
    return PLAIN_FIELD.test(field) && !sensitive.has(field) ? field : "";
  };
}

function editsOf(
  segments: readonly Segment[],
  occurrences: readonly Occurrence[],
  forms: Map<Occurrence, string>,
): SegmentEdit[] {
  return occurrences.flatMap((occurrence): SegmentEdit[] => {
    const { segment, start, end, credential } = occurrence;
    const found = segments[segment].text.slice(start, end);
    const text = credential ? redactionOf("credential") : (forms.get(occurrence) ?? found);
    return text !== found || segments[segment].capped ? [[segment, start, end, text]] : [];
  });
}

/** Chooses the form of every value in one passage. */
export function planPassage(
  segments: Segment[],
  occurrences: Occurrence[],
  call: Call,
  keys: TenantKeys,
  funds: Funds,
): Plan {
  const { policy } = call;
  const restores = policy.kind === "tool" || policy.kind === "display";
  const fieldOf = fieldNamer(segments, occurrences);
  const groups = new Map<string, Group>();
  let refusal: RefusalData | undefined;

  for (const occurrence of occurrences) {
    const { entry, marker } = occurrence;
    const segment = segments[occurrence.segment];
    if (marker && !entry && policy.kind === "tool") refusal ??= notRestorable(marker, fieldOf(occurrence.segment));
    if (!entry || (marker && !restores)) continue;
    const key = `${entry.placeholder}${segment.declared ?? ""}${JSON.stringify(segment.clearances?.[entry.type]) ?? ""}`;
    let group = groups.get(key);
    if (!group) {
      group = {
        entry,
        occurrences: [],
        field: fieldOf(occurrence.segment),
        options: optionsFor(entry, segment, call, keys),
      };
      groups.set(key, group);
      if (group.options[0]?.action === "block") refusal ??= blocked(entry, group.field);
      if (group.options.length === 0) {
        refusal ??= notCleared(entry, group.field, policy);
        group.options.push({ action: "block", text: "", price: 0 });
      }
    }
    group.occurrences.push(occurrence);
  }

  const conservative = !restores && funds.conservative;
  const mayDegrade = conservative || policy.onExceed === "degrade" || policy.kind === "tool";
  const ladders = [...groups.values()].map(({ options, ...group }) =>
    (mayDegrade ? options : options.slice(0, 1)).map((option, rung): Disclosure => {
      const { entry, occurrences: places } = group;
      const cost = policy.chargeOccurrences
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
  return { disclosures, edits: editsOf(segments, occurrences, forms), refusal };
}
