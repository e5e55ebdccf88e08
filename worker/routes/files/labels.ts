import type { JsonNode } from "../../../shared/base/json/node.ts";
import { parseJson } from "../../../shared/base/json/parse.ts";
import { holdsPlaceholder } from "../../../shared/decide/placeholders/placeholder.ts";
import { describedIn, labelsIn } from "../../../shared/protocols/files/shapes.ts";
import { preparePolicy } from "../../pipeline/effective-policy.ts";
import { newRows, openRows } from "../../pipeline/sources.ts";
import type { Transfer } from "./transfer.ts";

// A file's name and a batch's metadata come back with each later read, which has none of the values that were hidden in them.

/** Each is a call to an object. Any further ones of a list stay as the provider has them. */
const MAX_LOOKUPS = 1000;

type Labels = [sent: string, restored: string][];

const stashOf = ({ place }: Transfer, id: string): string => `labels ${place.route.name} ${id}`;

/** Keeps what the reply that created a file or batch had restored. `restored` is that reply as the caller gets it. */
export async function keepLabels(transfer: Transfer, created: JsonNode, restored: string): Promise<void> {
  const { id, labels } = labelsIn(created);
  const own = labelsIn(parseJson(restored)).labels;
  const changed = labels.flatMap(({ string }, index) =>
    string === own[index].string ? [] : [[string, own[index].string]],
  );
  if (id && changed.length > 0) await newRows(transfer.call, stashOf(transfer, id), changed);
}

/** The JSON of each label that this caller may have back, by where it starts. */
export async function restoredLabels(transfer: Transfer, root: JsonNode): Promise<[number, string][]> {
  const { call } = transfer;
  const { ladders } = preparePolicy(call.tenant.policy, transfer.destination, call.limits).policy;
  // A stand-in cannot be told by its look.
  const hasStandIns = Object.values(ladders).some((forms) => forms.includes("substitute"));
  const found = describedIn(root)
    .map(labelsIn)
    .filter(({ labels }) => labels.some(({ raw }) => hasStandIns || holdsPlaceholder(raw)))
    .slice(0, MAX_LOOKUPS)
    .map(async ({ id = "", labels }) => {
      const kept = new Map((await openRows<Labels>(call, stashOf(transfer, id)))?.about);
      return labels.flatMap(({ start, string = "" }): [number, string][] =>
        kept.has(string) ? [[start, JSON.stringify(kept.get(string))]] : [],
      );
    });
  return (await Promise.all(found)).flat();
}
