import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { ExportPage, FleetChanges, FleetUsage } from "../../shared/api/fleet.ts";
import { queryString } from "../../shared/api/query.ts";
import type { Deletion } from "../../shared/api/tenants.ts";
import { Failure } from "../failure.ts";
import { counted, progress, report, table, timeOf } from "../output.ts";
import { saveAudit } from "./audit.ts";
import { connect, type Target } from "./connect.ts";
import { writeExport } from "./export-file.ts";

export async function deleteTenant(id: string, { yes, ...target }: Target & { yes?: boolean }): Promise<void> {
  const tenant = connect(target).tenant(id);
  await tenant.call("GET", "");
  if (!yes) throw new Failure("usage", `This deletes ${id} with all that it stored, for good. Add --yes to do it.`);
  let deletedObjects = 0;
  for (let done = false; !done; ) {
    const step = await tenant.call<Deletion>("DELETE", "");
    deletedObjects += step.deletedObjects;
    done = step.done;
    progress(`Deleted ${counted(deletedObjects, "object")}`);
  }
  report({ deletedObjects }, `Deleted the tenant ${id} and ${counted(deletedObjects, "object")}.`);
}

export async function exportTenant(
  id: string,
  { output = id, ...target }: Target & { output?: string },
): Promise<void> {
  const tenant = connect(target).tenant(id);
  await tenant.call("GET", "");
  await mkdir(output, { recursive: true, mode: 0o700 });
  const path = join(output, "tenant.jsonl");
  let entries = 0;
  async function* lines(): AsyncGenerator<string> {
    for await (const page of tenant.pages<ExportPage>("/export")) {
      yield page.entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");
      entries += page.entries.length;
      progress(`Exported ${entries.toLocaleString("en")} entries`);
    }
  }
  await writeExport(path, lines());
  await saveAudit(tenant, join(output, "audit.jsonl"));
  report({ output, entries }, `Exported ${id} to ${path}, and its audit log to audit.jsonl beside it.`);
}

export async function showUsage({ from, to, ...target }: Target & { from?: string; to?: string }): Promise<void> {
  const tenants: FleetUsage["tenants"] = [];
  for await (const page of connect(target).pages<FleetUsage>("/usage", { from, to })) {
    tenants.push(...page.tenants);
    progress(counted(tenants.length, "tenant"));
  }
  tenants.sort((a, b) => b.calls - a.calls);
  const rows = tenants.map(({ id, calls, cost, results: { refused = 0, failed = 0 }, tokens }) => {
    return { id, calls, refused, failed, cost, "tokens in": tokens.input, "tokens out": tokens.output };
  });
  report({ tenants }, table(rows, "There are no tenants yet."));
}

export async function listChanges({ limit, ...target }: Target & { limit: number }): Promise<void> {
  const list = await connect(target).call<FleetChanges>("GET", `/changes${queryString({ limit })}`);
  const rows = list.changes.map(({ at, person, keyId, change, details }) => {
    return { time: timeOf(at), by: person ?? keyId, change, details: JSON.stringify(details) };
  });
  report(list, table(rows, "No base policy has been changed, and no tenant deleted."));
}
