import { MAX_RECORDED_VALUES } from "../../base/limits.ts";
import type { RefusalCode, RefusalData } from "../../base/refusal.ts";
import type { Decision, Summary } from "../../decide/call.ts";
import { type Fate, fateFor, type ValueGroup } from "../../decide/fate.ts";
import type { FindingTally } from "../../decide/tally.ts";
import { DISPLAY_SINK, type EffectivePolicy } from "../../policy/effective.ts";
import { toPoints } from "../../policy/price.ts";
import type { EvidenceFindings } from "../evidence/screen.ts";
import type { EvidenceUse } from "../evidence/use.ts";
import type { CallRecord, Verdict } from "./record.ts";
import { POLICY_REFUSALS } from "./record.ts";
import { actualFate, groupsOf } from "./result.ts";

export const isByPolicy = (code: RefusalCode): boolean => POLICY_REFUSALS.some((each) => each === code);

export const verdictOf = (code: RefusalCode): Verdict => (isByPolicy(code) ? (code as Verdict) : "refused");

/** Sums points without the drift of binary fractions. */
const addPoints = (a: number, b: number): number => Number((a + b).toFixed(7));

/** Rows of one kind are summed: a stream may last for days, and its record must not grow with it. */
export function addFindings(record: CallRecord, added: FindingTally[]): void {
  if (added.length === 0) return;
  const rows = new Map<string, FindingTally>();
  for (const row of record.findings.concat(added)) {
    const key = `${row.direction} ${row.type} ${row.rule} ${row.action} ${row.field} ${row.fate}`;
    const before = rows.get(key);
    rows.set(key, before ? { ...row, count: before.count + row.count, cost: addPoints(before.cost, row.cost) } : row);
  }
  record.findings = [...rows.values()];
}

const withFate = (group: ValueGroup, fate: Fate): ValueGroup =>
  fate === group.fate ? group : { ...group, fate, decided: group.decided ?? group.fate };

/** Groups of one kind are joined, for the same reason. */
function addValues(record: CallRecord, added: Pick<Summary, "values" | "groups">): void {
  if (added.groups.length === 0) return;
  let { values, groups } = added;
  if (record.groups) {
    const joined = new Map<string, [ValueGroup, Set<string>]>();
    for (const [group, refs] of [...groupsOf(record), ...groupsOf(added)]) {
      const key = `${group.type} ${group.fate} ${group.decided} ${group.resent} ${group.recipient}`;
      joined.set(key, [group, new Set([...(joined.get(key)?.[1] ?? []), ...refs])]);
    }
    values = [...joined.values()].flatMap(([, refs]) => [...refs]);
    groups = [...joined.values()].map(([group, refs]) => ({ ...group, count: refs.size }));
  }
  if (values.length > MAX_RECORDED_VALUES) record.truncated = true;
  record.values = values.slice(0, MAX_RECORDED_VALUES);
  record.groups = groups;
}

/** Adds one decision to the record of its call. A call may take several: its request, then a tool's result. */
export function addDecision(
  record: CallRecord,
  decided: Exclude<Decision, { kind: "incomplete" }> & EvidenceFindings,
  kind: EffectivePolicy["kind"],
): void {
  const { cost, remaining, degraded, findings, values, groups, listedIn, isListing } = decided.summary;
  const goes = decided.kind === "passed" || (record.observed === true && isByPolicy(decided.refusal.code));
  const actual = (fate: Fate): Fate => actualFate(fate, record, goes);
  if (record.session) record.budgetRemaining = toPoints(remaining);
  const inReply =
    kind === "display" && record.sink !== undefined && record.sink !== DISPLAY_SINK
      ? { recipient: DISPLAY_SINK }
      : undefined;
  addValues(record, {
    values,
    groups: groups.map((group) => ({ ...withFate(group, actual(group.fate)), ...inReply })),
  });
  if (decided.droppedEvidence) record.droppedEvidence = (record.droppedEvidence ?? 0) + decided.droppedEvidence;
  if (listedIn) record.listedIn = listedIn;
  if (isListing && decided.kind === "passed") record.isListing = true;
  addUses(record, [...(decided.registered ?? []), ...(decided.evidence?.uses ?? [])]);
  addFindings(
    record,
    findings.map((row) => ({ ...row, fate: actual(fateFor(kind, row.action)), cost: goes ? row.cost : 0 })),
  );
  if (goes) record.cost = addPoints(record.cost, toPoints(cost));
  else if (cost > 0) record.price = toPoints(cost);

  const withheld = decided.evidence?.uses.some(({ action }) => action === "withheld");
  if (decided.kind === "refused") {
    record.verdict = verdictOf(decided.refusal.code);
    addRefusal(record, decided.refusal);
  } else if ((degraded || withheld) && record.verdict === "allowed") record.verdict = "degraded";
}

/** What an agent is told about evidence names the pieces by their ids, and may quote the judge. */
const ABOUT_EVIDENCE =
  "Evidence was used against its limits. The record lists each piece, with the rule that it broke.";

export function addRefusal(record: CallRecord, { code, message }: RefusalData): void {
  const hasConflict = code === "approval_required" && record.evidence?.some(({ kind }) => kind);
  record.code = code;
  record.message = code === "evidence_discordance" || hasConflict ? ABOUT_EVIDENCE : message;
}

/** For a call that was cleared and then never left. What it was charged stays charged. */
export function markUnsent(record: CallRecord): void {
  record.findings = record.findings.map((row) => ({ ...row, fate: "unsent" }));
  record.groups &&= record.groups.map((group) => withFate(group, "unsent"));
}

/** For such a call where no budget keeps a charge. */
export function markUncharged(record: CallRecord): void {
  if (record.cost === 0) return;
  record.price = addPoints(record.price ?? 0, record.cost);
  record.cost = 0;
  record.findings = record.findings.map((row) => ({ ...row, cost: 0 }));
}

/** Several for each piece that a session can hold. A stream may last for days, and its record must not grow with it. */
const MAX_RECORDED_USES = 50_000;
/** Beyond that there is room only for conflicts. */
const MAX_USES_WITH_CONFLICTS = 60_000;

export function addUses(record: CallRecord, uses: readonly EvidenceUse[]): void {
  for (const use of uses) {
    record.evidence ??= [];
    if (record.evidence.length < (use.rule ? MAX_USES_WITH_CONFLICTS : MAX_RECORDED_USES)) record.evidence.push(use);
    else record.truncated = true;
  }
}
