import type { EvidenceReport, Trail } from "../admin/evidence.ts";
import type { Usage } from "../admin/usage.ts";
import type { Counter } from "../audit/counters.ts";
import type { CallRecord } from "../audit/record.ts";
import type { EvidenceUse } from "./use.ts";

type Resolution = "corrected" | "person" | "stopped" | "recorded";

/** How a call's conflicts ended. */
function resolutionOf(conflicts: readonly EvidenceUse[]): Resolution {
  const actions = new Set(conflicts.map(({ action }) => action));
  if (conflicts.some(({ reviewed }) => reviewed)) return "person";
  if (actions.has("refused")) return "stopped";
  return actions.has("withheld") || actions.has("corrected") ? "corrected" : "recorded";
}

/** What a call's uses of evidence add to the usage figures. */
export function evidenceCounters(uses: readonly EvidenceUse[], observed: boolean): Counter[] {
  const counters: Counter[] = [];
  for (const cited of [true, false]) {
    const count = uses.filter((use) => use.cited === cited).length;
    if (count > 0) counters.push(["evidenceUse", { cited: `${cited}` }, count, 0]);
  }
  const conflicts = uses.filter(({ kind }) => kind);
  if (conflicts.length > 0)
    counters.push(["conflictEnding", { ending: observed ? "recorded" : resolutionOf(conflicts) }, 1, 0]);
  for (const kind of new Set(conflicts.map(({ kind }) => kind as string)))
    counters.push(["conflictKind", { kind }, 1, 0]);
  return counters;
}

export function reportOf({ from, to, by }: Usage): EvidenceReport {
  const countsBy = (dimension: string, label: string): Record<string, number> =>
    Object.fromEntries((by[dimension] ?? []).map(({ labels, count }) => [labels[label], count]));
  const endings = countsBy("conflictEnding", "ending");
  const { true: cited = 0, false: uncitedUses = 0 } = countsBy("evidenceUse", "cited");
  const attempts = Object.values(endings).reduce((a, b) => a + b, 0);
  const shareOf = (ending: Resolution): number | null => (attempts === 0 ? null : (endings[ending] ?? 0) / attempts);
  return {
    from,
    to,
    attempts,
    correctedShare: shareOf("corrected"),
    personShare: shareOf("person"),
    stoppedShare: shareOf("stopped"),
    recordedShare: shareOf("recorded"),
    byKind: countsBy("conflictKind", "kind"),
    uses: cited + uncitedUses,
    uncitedUses,
  };
}

/** One call on a trail, with only what concerns the evidence and the subject that were asked about. */
export function stopOf(
  record: CallRecord,
  ref: string | undefined,
  subject: string | undefined,
): Trail["calls"][number] {
  const { at, requestId, keyId, session, upstream, operation, purpose, verdict, observed, findings } = record;
  const evidence = (record.evidence ?? []).filter(
    (use) => use.ref === (ref ?? use.ref) && use.subject === (subject ?? use.subject),
  );
  const isTheirs = ref === undefined && record.subject === (subject ?? record.subject);
  const values = isTheirs ? findings.map(({ type, action, count }) => ({ type, action, count })) : [];
  return { at, requestId, keyId, session, upstream, operation, purpose, verdict, observed, evidence, values };
}
