import type { EvidenceUse } from "../evidence/use.ts";
import type { CallRecord } from "./record.ts";
import { fateOf, resultOf } from "./result.ts";

export type Counter = [dimension: string, labels: Record<string, string>, count: number, cost: number];

/** The upper ends of the bands in which the spread of cost is counted. One more band holds the rest. */
export const COST_BANDS = [0, 1, 2, 5, 10, 15, 20, 30, 40, 50, 60, 80, 100, 125, 150, 200, 300, 500, 1000, 2000, 5000];

export const spreadCounter = (of: "sessions" | "loneCalls", cost: number): Counter => [
  "spread",
  { of, upTo: `${COST_BANDS.find((upTo) => cost <= upTo) ?? null}` },
  1,
  cost,
];

const EVENTS = ["observed", "unscanned", "withheld", "unrestored", "retries"] as const;
const MAX_LABEL_CHARS = 100;

/** What is counted of every part of a record. */
function listCounters(record: CallRecord, operation: string): Counter[] {
  const { upstream, evidence = [] } = record;
  const counters: Counter[] = [];
  for (const row of record.findings) {
    const { direction, type, action, field, count, cost } = row;
    const fate = fateOf(row, record);
    const sent = fate === "disclosed" || fate === "hidden" ? count : 0;
    counters.push(
      ["fate", { fate, type }, count, cost],
      ["type", { type }, count, cost],
      ["action", { direction, action }, count, cost],
      ["upstreamType", { upstream, type }, sent, cost],
    );
    if (field) counters.push(["field", { upstream, operation, field: field.slice(0, MAX_LABEL_CHARS) }, sent, cost]);
  }
  for (const cited of [true, false]) {
    const count = evidence.filter((use) => use.cited === cited).length;
    if (count > 0) counters.push(["evidenceUse", { cited: `${cited}` }, count, 0]);
  }
  return counters;
}

/** What a call adds to the usage figures. A counter added here appears in the usage route under its dimension. */
export function countersOf(record: CallRecord): Counter[] {
  const { verdict, outcome, upstream, keyId, cost } = record;
  const result = resultOf(record);
  if (result === "dry_run") return record.part ? [] : [["event", { event: "dryRuns" }, 1, 0]];
  const operation = record.operation.slice(0, MAX_LABEL_CHARS);
  if (record.part) return listCounters(record, operation);
  const counters: Counter[] = [
    ["result", { result }, 1, cost],
    ["verdict", { verdict }, 1, cost],
    ["outcome", { outcome }, 1, cost],
    ["key", { key: keyId }, 1, cost],
    ["upstream", { upstream }, 1, cost],
    ["operation", { upstream, operation }, 1, cost],
    ...listCounters(record, operation),
  ];
  const { model = "", tokens = {} } = record;
  if (model) counters.push(["model", { upstream, model }, 1, cost]);
  for (const [kind, count] of Object.entries(tokens))
    counters.push(["tokens", { upstream, model, kind }, count, 0], ["allTokens", { kind }, count, 0]);
  for (const event of EVENTS) if (record[event]) counters.push(["event", { event }, Number(record[event]), 0]);
  if (record.evidence) counters.push(...conflictCounters(record.evidence, record.observed === true));
  if (!record.session) counters.push(spreadCounter("loneCalls", cost));
  return counters;
}

export type Resolution = "corrected" | "person" | "stopped" | "recorded";

/** How a call's conflicts ended. */
function resolutionOf(conflicts: readonly EvidenceUse[]): Resolution {
  const actions = new Set(conflicts.map(({ action }) => action));
  if (conflicts.some(({ reviewed }) => reviewed)) return "person";
  if (actions.has("refused")) return "stopped";
  return actions.has("withheld") || actions.has("corrected") ? "corrected" : "recorded";
}

/** What a call's conflicts add to the usage figures. */
function conflictCounters(uses: readonly EvidenceUse[], observed: boolean): Counter[] {
  const counters: Counter[] = [];
  const conflicts = uses.filter(({ kind }) => kind);
  if (conflicts.length > 0)
    counters.push(["conflictEnding", { ending: observed ? "recorded" : resolutionOf(conflicts) }, 1, 0]);
  for (const kind of new Set(conflicts.map(({ kind }) => kind as string)))
    counters.push(["conflictKind", { kind }, 1, 0]);
  return counters;
}
