import { type Command, Option } from "commander";
import { queryString } from "../../shared/api/query.ts";
import type { Usage } from "../../shared/features/audit/usage-schema.ts";
import { exportAudit, queryAudit, showFlows, verifyAudit } from "../admin/audit.ts";
import { connectTenant, type Target, withTenant } from "../admin/connect.ts";
import { wholeNumber, withPeriod } from "../arguments.ts";
import { counted, report, table, timeOf } from "../output.ts";

async function showUsage({ from, to, interval, ...target }: Target & Record<string, string>): Promise<void> {
  const usage = await (await connectTenant(target)).call<Usage>("GET", `/usage${queryString({ from, to, interval })}`);
  const rows = usage.series.map(({ at, calls, cost, results }) => {
    const tallies = Object.entries(results).map(([result, count]) => `${result}=${count}`);
    return { from: timeOf(at), calls, cost, results: tallies.join(" ") || undefined };
  });
  report(usage, [table(rows), `${counted(usage.calls, "call")}, costing ${usage.cost}.`]);
}

export function addAuditCommands(program: Command): void {
  const audit = program.command("audit").description("query, export and verify the audit log");
  const query = audit
    .command("query", { isDefault: true })
    .description("find records that match every filter given")
    .option("--session <id>", "as the agent sent it")
    .option("--subject <id>", "the end user, as the agent sent it")
    .option("--value <text>", "calls that held this value; it is looked up by its keyed hash")
    .option("--session-ref <ref>", "as records show it")
    .option("--subject-ref <ref>", "likewise")
    .option("--value-ref <ref>", "likewise")
    .option("--request <id>", "the x-weir-request-id of a reply")
    .option("--result <result>", "what became of the call, like allowed, refused or failed")
    .option("--verdict <verdict>", "what the policy said, like blocked or budget_exceeded")
    .option("--key <id>", "a key's id")
    .option("--upstream <name>", "where the call went")
    .option("--purpose <name>", "the purpose that it claimed")
    .option("--trace <id>", "a W3C trace id")
    .option("--changes", "changes made through the admin API, in place of calls")
    .addOption(new Option("--order <order>", "which come first").choices(["newest", "oldest"]).default("newest"))
    .option("--limit <number>", "the most records to show", wholeNumber(1), 50);
  withTenant(withPeriod(query)).action(queryAudit);

  const flows = audit
    .command("flows")
    .description("sum up where a subject's data or one value went")
    .option("--subject <id>", "the end user, as the agent sent it")
    .option("--value <text>", "in any spelling")
    .option("--subject-ref <ref>", "as records show it")
    .option("--value-ref <ref>", "likewise");
  withTenant(withPeriod(flows)).action(showFlows);

  withTenant(audit.command("export").option("-o, --output <file>", "where to write (default: standard output)"))
    .description("write the whole log as JSON Lines")
    .action(exportAudit);

  withTenant(audit.command("verify [export]").option("--offline", "check an export's links without the gateway"))
    .description("find an edit or a gap in the stored log, and in an export of it")
    .action(verifyAudit);

  const interval = new Option("--interval <interval>", "of each row").choices(["hour", "day"]).default("day");
  withTenant(withPeriod(program.command("usage").addOption(interval)))
    .description("sum calls, results and privacy cost over a period")
    .action(showUsage);
}
