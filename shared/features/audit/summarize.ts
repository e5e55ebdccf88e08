import { MAX_RECORDED_VALUES } from "../../base/limits.ts";
import type { RefusalCode } from "../../base/refusal.ts";
import type { Decision } from "../../decide/call.ts";
import type { FindingTally } from "../../decide/tally.ts";
import { toPoints } from "../../policy/price.ts";
import type { EvidenceFindings } from "../evidence/screen.ts";
import type { EvidenceUse } from "../evidence/use.ts";
import type { CallRecord, Verdict } from "./record.ts";

const POLICY_REFUSALS = new Set<string>(["blocked", "budget_exceeded", "approval_required", "evidence_discordance"]);

export const verdictOf = (code: RefusalCode): Verdict => (POLICY_REFUSALS.has(code) ? (code as Verdict) : "refused");

/** Sums points without the drift of binary fractions. */
const addPoints = (a: number, b: number): number => Number((a + b).toFixed(7));

/** Rows of one kind are summed: a stream may last for days, and its record must not grow with it. */
export function addFindings(record: CallRecord, added: FindingTally[]): void {
  if (added.length === 0) return;
  const rows = new Map<string, FindingTally>();
  for (const row of record.findings.concat(added)) {
    const key = `${row.direction} ${row.type} ${row.rule} ${row.action} ${row.field}`;
    const before = rows.get(key);
    rows.set(key, before ? { ...row, count: before.count + row.count, cost: addPoints(before.cost, row.cost) } : row);
  }
  record.findings = [...rows.values()];
}

function addValues(record: CallRecord, added: string[]): void {
  if (added.length === 0) return;
  const all = record.values.length === 0 ? added : [...new Set(record.values.concat(added))];
  if (all.length > MAX_RECORDED_VALUES) record.truncated = true;
  record.values = all.slice(0, MAX_RECORDED_VALUES);
}

/** Adds one decision to the record of its call. A call may take several: its request, then a tool's result. */
export function addDecision(
  record: CallRecord,
  decided: Exclude<Decision, { kind: "incomplete" }> & EvidenceFindings,
): void {
  const { cost, remaining, degraded, findings, values } = decided.summary;
  if (record.session) record.budgetRemaining = toPoints(remaining);
  addValues(record, values);
  addUses(record, [...(decided.registered ?? []), ...(decided.evidence?.uses ?? [])]);
  const withheld = decided.evidence?.uses.some(({ action }) => action === "withheld");
  if (decided.kind === "passed" || record.observed) {
    record.cost = addPoints(record.cost, toPoints(cost));
    addFindings(record, findings);
  } else
    addFindings(
      record,
      findings.map((row) => ({ ...row, cost: 0 })),
    );

  if (decided.kind === "refused") {
    record.verdict = verdictOf(decided.refusal.code);
    record.code = decided.refusal.code;
  } else if ((degraded || withheld) && record.verdict === "allowed") record.verdict = "degraded";
}

/** Keeps a record within its row. */
const MAX_RECORDED_USES = 1500;

/** Adds uses to a call's record. Where there are too many, conflicts are kept first. */
export function addUses(record: CallRecord, uses: readonly EvidenceUse[]): void {
  if (uses.length === 0) return;
  const all = [...(record.evidence ?? []), ...uses];
  if (all.length > MAX_RECORDED_USES) all.sort((a, b) => Number(!a.rule) - Number(!b.rule));
  record.evidence = all.slice(0, MAX_RECORDED_USES);
}
