import type { Resolution } from "../features/audit/counters.ts";
import type { CallRecord } from "../features/audit/record.ts";
import type { Usage } from "../features/audit/usage-schema.ts";
import type { EvidenceReport, Trail } from "./evidence.ts";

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
export function trailEntryOf(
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
