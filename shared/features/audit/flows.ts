import { FATES, type Fate } from "../../decide/fate.ts";
import type { AuditEntry } from "./entry.ts";
import type { CallRecord } from "./record.ts";
import { actualFate, fateOf, groupsOf, wasSent } from "./result.ts";

/** What became of a value that was searched for, in one call. */
export interface Match {
  fate: Fate;
  /** Missing where an earlier record lists the value. */
  type?: string;
  resent?: true;
  /** Who got it, where that is not the call's upstream. */
  recipient?: string;
}

/** The records that list a value as resent, by request id, with what the policy decided for it. */
export type Listings = Record<string, Fate[]>;

export function matchesIn(record: CallRecord, refs: readonly string[], listings: Listings): Match[] {
  if (!record.groups) {
    // Release 0.1.0 did not say which value was which, so its record tells only if all fared alike.
    const fates = new Set(record.findings.map((row) => fateOf(row, record)));
    return fates.size === 1 ? [{ fate: [...fates][0] }] : [];
  }
  const matches: Match[] = [];
  for (const [{ fate, type, resent, recipient }, own] of groupsOf(record)) {
    if (refs.some((ref) => own.includes(ref))) matches.push({ fate, type, resent, recipient });
  }
  for (const decided of new Set(record.listedIn?.flatMap((id) => listings[id] ?? []))) {
    const fate = actualFate(decided, record, wasSent(record));
    if (!matches.some((match) => match.resent && match.fate === fate)) matches.push({ fate, resent: true });
  }
  return matches;
}

/** The calls in which data of one type met one fate at one recipient. */
export interface Flow {
  upstream: string;
  /** The tool or sink, where the call was not to a model. */
  tool?: string;
  /** Left out in the answer about one value. */
  type?: string;
  fate: (typeof FLOW_FATES)[number];
  calls: number;
  firstAt: number;
  lastAt: number;
}

const FLOW_FATES = [...FATES, "unknown"] as const;

type Kind = Pick<Flow, "type" | "fate"> & Pick<Match, "recipient">;

const EVIDENCE_FATES: Record<string, Fate> = { registered: "received", withheld: "hidden", corrected: "hidden" };

/** All that a call carried of a subject's: its values if it was made for them, and evidence about them in any case. */
function kindsAbout(subject: string, record: CallRecord): Kind[] {
  const sent = (fate: Fate): Fate => (wasSent(record) ? fate : "unsent");
  const evidence = (record.evidence ?? [])
    .filter((use) => use.subject === subject)
    .map(({ action }): Kind => {
      const isStopped = action === "refused" || action === "review";
      return { type: "evidence", fate: isStopped ? "unsent" : sent(EVIDENCE_FATES[action] ?? "disclosed") };
    });
  if ((record.subject ?? subject) !== subject) return evidence;
  const values = record.groups ?? record.findings.map((row) => ({ type: row.type, fate: fateOf(row, record) }));
  const media: Kind[] = record.unscanned ? [{ type: "unread media", fate: sent("disclosed") }] : [];
  return [...values, ...evidence, ...media];
}

/** Sums flows with the same recipient, type and fate. Disclosures come first. */
export function joinFlows(flows: Iterable<Flow>): Flow[] {
  const joined = new Map<string, Flow>();
  for (const flow of flows) {
    const key = JSON.stringify([flow.upstream, flow.tool, flow.type, flow.fate]);
    const { calls = 0, firstAt = flow.firstAt, lastAt = flow.lastAt } = joined.get(key) ?? {};
    const times = { firstAt: Math.min(firstAt, flow.firstAt), lastAt: Math.max(lastAt, flow.lastAt) };
    joined.set(key, { ...flow, calls: calls + flow.calls, ...times });
  }
  const rank = ({ fate }: Flow): number => FLOW_FATES.indexOf(fate);
  return [...joined.values()].sort((a, b) => rank(a) - rank(b) || b.lastAt - a.lastAt);
}

/** Where a value went, if the entries were found by one, and otherwise where the subject's data went. */
export function flowsOf(entries: readonly AuditEntry<CallRecord>[], subject = ""): Flow[] {
  // A call counts once for a kind, in however many parts of its record that is.
  const counted = new Set<string>();
  return joinFlows(
    entries.flatMap(({ record, matches }) => {
      const { requestId, upstream, operation, model, at } = record;
      const tool = model !== undefined || operation === "other" || operation === "" ? undefined : operation;
      const ofValue = matches && (matches.length > 0 ? matches : [{ fate: "unknown" as const }]);
      const kinds =
        ofValue?.map(({ fate, recipient }: Match | Kind): Kind => ({ fate, recipient })) ?? kindsAbout(subject, record);
      const distinct = kinds.filter(({ type, fate, recipient }) => {
        const name = `${requestId} ${type} ${fate} ${recipient}`;
        return !counted.has(name) && counted.add(name);
      });
      return distinct.map(({ type, fate, recipient }) => ({
        ...(recipient ? { upstream: recipient } : { upstream, tool }),
        type,
        fate,
        calls: 1,
        firstAt: at,
        lastAt: at,
      }));
    }),
  );
}
