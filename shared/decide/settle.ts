import type { TenantKeys } from "../base/crypto.ts";
import type { Units } from "../policy/price.ts";
import type { Call, Decision } from "./call.ts";
import { decide } from "./decide.ts";
import type { Change, Entry, SessionState } from "./state.ts";
import type { PlacedPart, Row } from "./vault/vault.ts";

/** A value in a subject's vault, with the keys that sent it. */
export interface KeptValue {
  entry: Entry;
  owners: string[];
}

/** What outlives a session: the end user's budget and the values written to their memory. */
export interface SubjectStore {
  /** Missing where the policy has no budget per subject. Returns nothing once reserved, or what is left if too little. */
  reserve?(id: string, cost: Units, granted: boolean): Promise<Units | undefined>;
  recall(placeholders: string[]): Promise<KeptValue[]>;
  keep(values: KeptValue[]): Promise<void>;
}

export interface Settled {
  decision: Decision;
  /** To be made durable before anything is sent. */
  changes: Change[];
}

/** Parts of one value come back as a group, so that they still cost what one value does. */
function takeIn(draft: SessionState, recalled: readonly KeptValue[]): void {
  const groups = new Map<string, PlacedPart[]>();
  for (const { entry, owners } of recalled) {
    const row = draft.addEntry(entry);
    for (const owner of owners) draft.own(owner, row);
    if (entry.partOf !== undefined) groups.set(entry.partOf, [...(groups.get(entry.partOf) ?? []), [row, 0]]);
  }
  for (const [whole, parts] of groups) {
    if (draft.vault.valueRow(whole) !== undefined) continue;
    draft.add(whole, { ...draft.vault.kind(parts[0][0]), role: "group" }, parts);
  }
}

/**
 * Decides a call, again if the subject's store has a say: it may know a placeholder, or have too little budget left.
 * The subject is charged before the session, so a crash between the two can only overcharge.
 */
async function draftFor(
  state: SessionState,
  call: Call,
  keys: TenantKeys,
  storeOf: (subject: string) => SubjectStore,
): Promise<{ decision: Decision; draft: SessionState }> {
  let recalled: KeptValue[] | undefined;
  let subjectLeft: Units | undefined;
  for (;;) {
    const draft = state.draft();
    takeIn(draft, recalled ?? []);
    const { decision, unresolved, pseudonymized, disclosure } = decide(draft, { ...call, subjectLeft }, keys);
    const ownSubject = draft.subject === (call.subject ?? draft.subject) ? draft.subject : undefined;
    const store = ownSubject === undefined || decision.kind === "incomplete" ? undefined : storeOf(ownSubject);

    const kept = store && call.policy.sink === "memory" && call.policy.kind === "store" ? pseudonymized() : [];
    // An earlier session may have given a new placeholder to another spelling, and this one then needs a mark.
    const fresh = kept.filter(({ placeholder }) => state.rowBehind(placeholder) === undefined);
    if (store && !recalled && unresolved.size + fresh.length > 0) {
      recalled = await store.recall([...unresolved, ...fresh.map(({ placeholder }) => placeholder)]);
      if (recalled.length > 0) continue;
    }
    if (decision.kind !== "passed") return { decision, draft };

    if (store?.reserve && decision.summary.cost > 0) {
      const granted = call.grant !== undefined && draft.hasUsed(call.grant.id) && !state.hasUsed(call.grant.id);
      // What is left only shrinks from round to round, so this ends.
      subjectLeft = await store.reserve(`${disclosure()}${state.spent}`, decision.summary.cost, granted);
      if (subjectLeft !== undefined) continue;
    }
    if (store && kept.length > 0) {
      const isOwn = ({ placeholder }: Entry): boolean => draft.owns(call.keyId, draft.rowBehind(placeholder) as Row);
      await store.keep(kept.map((entry) => ({ entry, owners: isOwn(entry) ? [call.keyId] : [] })));
    }
    return { decision, draft };
  }
}

/** Decides a call and lists its changes. Those take memory, so `letGo` is first told that the passages are done with. */
export async function settle(
  state: SessionState,
  call: Call,
  keys: TenantKeys,
  storeOf: (subject: string) => SubjectStore,
  letGo?: () => void,
): Promise<Settled> {
  const { decision, draft } = await draftFor(state, call, keys, storeOf);
  if (decision.kind !== "passed") return { decision, changes: draft.noted.filter(([kind]) => kind === "asked") };
  letGo?.();
  return { decision, changes: draft.changes };
}
