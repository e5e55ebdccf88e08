import type { Call } from "./call.ts";
import type { Listing, SentPassage } from "./changes.ts";
import type { SessionState } from "./state.ts";
import { ValueList } from "./value-list.ts";
import type { Row } from "./vault/vault.ts";

// A record has to name every value that its call sent, also in history. Listing them all on every turn would make each
// turn cost as much as all before it. So once a record has listed many, later ones only point to it:
//
//     turn 1   sends a table      lists its 500 values as new
//     turn 2   sends it again     lists the 500 as resent, and so becomes a listing
//     turn 3   sends it again     points to turn 2, and lists the few values that turn 2 brought

/** Up to so many are simply listed again. */
const FEW_VALUES = 16;
/** A record points to none that is further from it than this, which bounds both a search and what retention can take from it. */
export const LISTING_MS = 3_600_000;

export interface Resent {
  values: ValueList;
  /** The request ids of the records that list the rest. */
  listedIn: string[];
  isListing: boolean;
}

export const sentBefore = (state: SessionState, { policy: { history } }: Call, id: string): SentPassage | undefined =>
  history === undefined ? undefined : state.sent(history, id);

/** A passage that release 0.1.0 remembered does not say, but its recipient has paid for what it was given. */
function disclosedIn({ disclosed }: SentPassage, state: SessionState, recipient: string): (row: Row) => boolean {
  if (!disclosed) return (row) => state.paid(recipient, state.vault.firstSpelling(row)) > 0;
  const rows = new Set(disclosed);
  return (row) => rows.has(row);
}

/** The values in the passages that a call has sent again, given by their ids. A new listing is noted in `state`. */
export function resentIn(replayed: ReadonlyMap<string, SentPassage>, state: SessionState, call: Call): Resent {
  const { record, policy } = call;
  const byListing = new Map<Listing | undefined, string[]>();
  for (const [id, sent] of replayed) {
    const listing = state.listingOf(sent);
    const ids = byListing.get(listing) ?? [];
    byListing.set(listing, ids);
    ids.push(id);
  }
  const holds = (listing: Listing, passages: number): boolean =>
    listing.passages === passages &&
    listing.session === record?.session &&
    Math.abs(record.at - listing.at) < LISTING_MS;
  const pointedTo: Listing[] = [];
  const unlisted: string[] = [];
  for (const [listing, ids] of byListing) {
    if (listing && holds(listing, ids.length)) pointedTo.push(listing);
    else for (const id of ids) unlisted.push(id);
  }

  const values = new ValueList(state.vault);
  for (const id of unlisted) {
    const sent = replayed.get(id) as SentPassage;
    const isDisclosed = disclosedIn(sent, state, policy.recipient);
    for (const row of sent.values)
      values.add(state.vault.firstSpelling(row), isDisclosed(row) ? "disclosed" : "hidden");
  }
  const isListing = record?.session !== undefined && values.size > FEW_VALUES;
  if (isListing) {
    const { requestId, at, session } = record;
    const listing = { requestId, at, session: session as string, passages: unlisted.length, kinds: values.kinds };
    state.apply(["listed", policy.history as string, unlisted, listing]);
  }
  for (const { kinds } of pointedTo) for (const { type, fate } of kinds) values.rowsOf(type, fate);
  return { values, listedIn: pointedTo.map(({ requestId }) => requestId), isListing };
}
