import type { TenantKeys } from "../base/crypto.ts";
import type { Units } from "../policy/price.ts";
import type { Call, Decision } from "./call.ts";
import { decide } from "./decide.ts";
import type { Change, Entry, SessionState } from "./state.ts";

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

/**
 * Decides a call, again if the subject's store has a say: it may know a placeholder, or have too little budget left.
 * The subject is charged before the session, so a crash between the two can only overcharge.
 */
export async function settle(
  state: SessionState,
  call: Call,
  keys: TenantKeys,
  storeOf: (subject: string) => SubjectStore,
): Promise<Settled> {
  let recalled: KeptValue[] | undefined;
  let subjectLeft: Units | undefined;
  for (;;) {
    const draft = state.draft();
    for (const { entry, owners } of recalled ?? []) {
      draft.apply(["value", entry]);
      for (const owner of owners) draft.apply(["owner", owner, entry.placeholder]);
    }
    const { decision, unresolved, pseudonymized, disclosure } = decide(draft, { ...call, subjectLeft }, keys);
    const ownSubject = draft.subject === (call.subject ?? draft.subject) ? draft.subject : undefined;
    const store = ownSubject === undefined || decision.kind === "incomplete" ? undefined : storeOf(ownSubject);

    if (store && !recalled && unresolved.size > 0) {
      recalled = await store.recall([...unresolved]);
      if (recalled.length > 0) continue;
    }
    if (decision.kind !== "passed") return { decision, changes: [] };

    if (store?.reserve && decision.summary.cost > 0) {
      const granted = draft.changes.some((change) => change[0] === "used" && change[1] === call.grant?.id);
      // What is left only shrinks from round to round, so this ends.
      subjectLeft = await store.reserve(`${disclosure()}${state.spent}`, decision.summary.cost, granted);
      if (subjectLeft !== undefined) continue;
    }
    if (store && call.policy.sink === "memory" && call.policy.kind === "store" && pseudonymized.size > 0) {
      const ownersOf = ({ placeholder }: Entry): string[] => (draft.owns(call.keyId, placeholder) ? [call.keyId] : []);
      await store.keep([...pseudonymized].map((entry) => ({ entry, owners: ownersOf(entry) })));
    }
    return { decision, changes: draft.changes };
  }
}
