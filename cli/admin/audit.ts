import { pipeline } from "node:stream/promises";
import type { AuditPage, AuditQuery, FlowPage, FlowQuery, Verification } from "../../shared/api/audit.ts";
import { allFlows } from "../../shared/api/flows.ts";
import { type AuditEntry, type AuditRecord, isChange } from "../../shared/features/audit/entry.ts";
import { resultOf } from "../../shared/features/audit/result.ts";
import { asFailure, Failure } from "../failure.ts";
import { readLines } from "../input.ts";
import { counted, failUnless, note, progress, report, table, timeOf } from "../output.ts";
import type { Admin } from "./admin.ts";
import { connectTenant, type Target } from "./connect.ts";
import { writeExport } from "./export-file.ts";

const RECORDS_PER_PAGE = 1000;

function rowOf({ record, matches }: AuditEntry): Record<string, string | number | undefined> {
  const time = timeOf(record.at);
  if (isChange(record))
    return { time, by: record.keyId, change: record.change, details: JSON.stringify(record.details) };
  const counts = new Map<string, number>();
  for (const { type, count } of record.findings) counts.set(type, (counts.get(type) ?? 0) + count);
  const { requestId: request, upstream, operation, verdict, status, cost, model } = record;
  const value = matches?.map(({ fate, resent }) => (resent ? `${fate} again` : fate)).join(", ");
  const findings = [...counts].map(([type, count]) => `${type}=${count}`).join(" ") || undefined;
  return {
    time,
    request,
    upstream,
    operation,
    model,
    result: resultOf(record),
    verdict,
    status,
    cost,
    findings,
    ...(matches && { value }),
  };
}

type QueryOptions = Target & Omit<AuditQuery, "limit"> & { limit: number; changes?: boolean; json?: boolean };

export async function queryAudit(options: QueryOptions): Promise<void> {
  const { url: _url, state: _state, tenant: _tenant, json: _json, changes, limit, ...filters } = options;
  const tenant = await connectTenant(options);
  const entries: AuditPage<AuditRecord>["entries"] = [];
  let cursor: string | undefined;
  do {
    const query = {
      ...filters,
      kind: changes ? "change" : "call",
      cursor,
      limit: Math.min(limit - entries.length, RECORDS_PER_PAGE),
    };
    const page: AuditPage<AuditRecord> = await tenant.call("POST", "/audit/query", query);
    entries.push(...page.entries);
    cursor = page.cursor;
    progress(counted(entries.length, "record"));
  } while (cursor && entries.length < limit);
  const rows = entries.map(rowOf);
  report({ entries, more: cursor !== undefined }, table(rows, "No record matches."));
  if (cursor && !options.json) note("There are more: raise --limit, or narrow the query.");
}

export async function showFlows(options: Target & FlowQuery): Promise<void> {
  const { subject, subjectRef, value, valueRef, from, to } = options;
  if (!(subject ?? subjectRef ?? value ?? valueRef))
    throw new Failure("usage", "Say whose data to follow: give --subject or --value.");
  const tenant = await connectTenant(options);
  const query = { subject, subjectRef, value, valueRef, from, to };
  const all = await allFlows((cursor) => tenant.call<FlowPage>("POST", "/audit/flows", { ...query, cursor }));
  const rows = all.flows.map(({ upstream, tool, type, fate, calls, firstAt, lastAt }) => ({
    upstream,
    tool,
    type,
    fate,
    calls,
    first: timeOf(firstAt),
    last: timeOf(lastAt),
  }));
  report(all, table(rows, "No call on record carried this data."));
  if (all.truncated > 0) note(`${counted(all.truncated, "call")} held more values than a record lists.`);
}

/** Writes the log to a file, or else to standard output, and says how many bytes it had. */
export async function saveAudit(tenant: Admin, output?: string): Promise<number> {
  const response = await tenant.request("GET", "/audit/export");
  let bytes = 0;
  async function* chunks(): AsyncGenerator<Uint8Array> {
    for await (const chunk of response.body ?? []) {
      bytes += chunk.length;
      if (output) progress(`Exported ${(bytes / 1e6).toFixed(1)} MB`);
      yield chunk;
    }
  }
  try {
    await (output ? writeExport(output, chunks()) : pipeline(chunks, process.stdout));
  } catch (error) {
    throw asFailure(error) ?? new Failure("unreachable", "The export was cut short. Run it again.").because(error);
  }
  return bytes;
}

export async function exportAudit({ output, ...target }: Target & { output?: string }): Promise<void> {
  const bytes = await saveAudit(await connectTenant(target), output);
  if (output) report({ file: output, bytes }, `Wrote ${output}.`);
}

export async function verifyAudit(
  path: string | undefined,
  { offline, ...target }: Target & { offline?: boolean },
): Promise<void> {
  if (offline && !path) throw new Failure("usage", "--offline checks an export. Name its file.");
  progress("Following the chains…");
  const file = path
    ? await (await import("../../shared/features/audit/export.ts")).checkExport(readLines(path))
    : undefined;
  const stored = offline
    ? undefined
    : await (await connectTenant(target)).call<Verification>("POST", "/audit/verify", { ends: file?.ends });

  const problems: { where: string; shard?: number; kind: string; message: string }[] = [
    ...(file?.unreadableLines ?? []).map((line) => ({
      where: "export",
      kind: "edited",
      message: `Line ${line} is not a record.`,
    })),
    ...(file?.problems ?? []).map((problem) => ({ where: "export", ...problem })),
    ...(stored?.problems ?? []).map((problem) => ({ where: "gateway", ...problem })),
  ];
  const ok = problems.length === 0;
  const records = (file ?? stored)?.records ?? 0;
  const rows = problems.map(({ where, shard, kind, message }) => ({ where, shard, kind, message }));
  const unsigned = offline ? " Its signatures were not checked: only the gateway has their key." : "";
  report({ ok, records, problems }, table(rows, `${counted(records, "record")}, with no edit and no gap.${unsigned}`));
  failUnless(ok);
}
