import { setTimeout as sleep } from "node:timers/promises";
import type { AuditPage } from "../../shared/api/audit.ts";
import { pagesOf } from "../../shared/api/pages.ts";
import type { CallRecord } from "../../shared/features/audit/record.ts";
import { fateOf, resultOf, wasSent } from "../../shared/features/audit/result.ts";
import type { Admin } from "../admin/admin.ts";
import { counted } from "../output.ts";

/** Records are stored in batches, a moment after their calls. */
const LAST_RECORD_MS = 5000;
const RETRY_MS = 200;
const RECORDS_PER_PAGE = 1000;

interface RunSummary {
  calls: number;
  /** By type, once for each place. History that is sent again does not count again. */
  hidden: Record<string, number>;
  /** What a model was given, in whole or in part. */
  passed: Record<string, number>;
  unscanned: number;
  /** By error code. */
  refused: Record<string, number>;
}

async function recordsOf(tenant: Admin, ids: ReadonlySet<string>, from: number): Promise<CallRecord[]> {
  const records = new Map<string, CallRecord>();
  for (const deadline = Date.now() + LAST_RECORD_MS; ; await sleep(RETRY_MS)) {
    const pages = pagesOf((cursor) =>
      tenant.call<AuditPage<CallRecord>>("POST", "/audit/query", { from, cursor, limit: RECORDS_PER_PAGE }),
    );
    for await (const { entries } of pages) {
      for (const { record } of entries) if (ids.has(record.requestId)) records.set(record.requestId, record);
    }
    if (records.size === ids.size || Date.now() > deadline) return [...records.values()];
  }
}

export async function summarize(tenant: Admin, ids: ReadonlySet<string>, from: number): Promise<RunSummary> {
  const summary: RunSummary = { calls: ids.size, hidden: {}, passed: {}, unscanned: 0, refused: {} };
  const add = (counts: Record<string, number>, name: string, count: number): void => {
    counts[name] = (counts[name] ?? 0) + count;
  };
  for (const record of await recordsOf(tenant, ids, from)) {
    const result = resultOf(record);
    if (record.code && (result === "refused" || result === "failed")) add(summary.refused, record.code, 1);
    if (wasSent(record)) summary.unscanned += record.unscanned ?? 0;
    for (const row of record.findings.filter(({ count }) => count > 0)) {
      const fate = fateOf(row, record);
      if (fate === "hidden" || fate === "disclosed")
        add(fate === "hidden" ? summary.hidden : summary.passed, row.type, row.count);
    }
  }
  return summary;
}

const listOf = (counts: Record<string, number>): string =>
  Object.entries(counts)
    .sort(([, a], [, b]) => b - a)
    .map(([name, count]) => `${name} ${count.toLocaleString("en")}`)
    .join(", ");

export function describeRun({ calls, hidden, passed, unscanned, refused }: RunSummary): string {
  if (calls === 0) return "No call went through Weir. If the agent did reach a model, nothing was kept from it.";
  const lines = [
    `Weir kept from the provider, in ${counted(calls, "call")}: ${listOf(hidden) || "nothing new"}.`,
    listOf(passed) && `The policy let pass: ${listOf(passed)}.`,
    unscanned > 0 && `Images and other media that it cannot read passed ${counted(unscanned, "time")}.`,
    listOf(refused) && `Calls that it ended with an error: ${listOf(refused)}.`,
  ];
  return lines.filter(Boolean).join("\n");
}
