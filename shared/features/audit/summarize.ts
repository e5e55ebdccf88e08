import type { RefusalCode } from "../../base/refusal.ts";
import type { Decision } from "../../decide/call.ts";
import { toPoints } from "../../policy/price.ts";
import type { EvidenceFindings } from "../evidence/screen.ts";
import { addUses } from "../evidence/use.ts";
import type { CallRecord, Verdict } from "./record.ts";

const POLICY_REFUSALS = new Set<string>(["blocked", "budget_exceeded", "approval_required", "evidence_discordance"]);

export const verdictOf = (code: RefusalCode): Verdict => (POLICY_REFUSALS.has(code) ? (code as Verdict) : "refused");

/** Sums points without the drift of binary fractions. */
export const addPoints = (a: number, b: number): number => Number((a + b).toFixed(7));

/** Adds one decision to the record of its call. A call may take several: its request, then a tool's result. */
export function addDecision(
  record: CallRecord,
  decided: Exclude<Decision, { kind: "incomplete" }> & EvidenceFindings,
): void {
  const { cost, remaining, degraded, findings, values } = decided.summary;
  if (record.session) record.budgetRemaining = toPoints(remaining);
  record.values = record.values.length === 0 ? values : [...new Set([...record.values, ...values])];
  addUses(record, [...(decided.registered ?? []), ...(decided.evidence?.uses ?? [])]);
  const withheld = decided.evidence?.uses.some(({ action }) => action === "withheld");
  if (decided.kind === "passed" || record.observed) {
    record.cost = addPoints(record.cost, toPoints(cost));
    record.findings = record.findings.concat(findings);
  } else record.findings = record.findings.concat(findings.map((row) => ({ ...row, cost: 0 })));

  if (decided.kind === "refused") {
    record.verdict = verdictOf(decided.refusal.code);
    record.code = decided.refusal.code;
  } else if ((degraded || withheld) && record.verdict === "allowed") record.verdict = "degraded";
}
