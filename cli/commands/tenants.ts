import type { Command } from "commander";
import type { Placement, TenantList, TenantView } from "../../shared/api/tenants.ts";
import { connect, type Target, withGateway } from "../admin/connect.ts";
import { deleteTenant, exportTenant, listChanges, showUsage } from "../admin/tenants.ts";
import { list, wholeNumber, withPeriod } from "../arguments.ts";
import { counted, progress, report, table, timeOf } from "../output.ts";

async function listTenants(target: Target): Promise<void> {
  const tenants: TenantList["tenants"] = [];
  for await (const page of connect(target).pages<TenantList>("/tenants", { limit: 1000 })) {
    tenants.push(...page.tenants);
    progress(counted(tenants.length, "tenant"));
  }
  report({ tenants }, table(tenants, "There are no tenants yet. Add one: weir tenants set ID"));
}

function showTenant(tenant: TenantView): void {
  const { id, createdAt, policyVersion, base, jurisdiction, allowedHosts, deleting } = tenant;
  const [policy, hosts] = [policyVersion || undefined, allowedHosts.join(", ") || undefined];
  report(tenant, [
    table([{ id, created: timeOf(createdAt), policy, base, jurisdiction, "allowed hosts": hosts }]),
    ...(deleting ? [`\nIts deletion is not done. Finish it: weir tenants delete ${id} --yes`] : []),
  ]);
}

interface SetOptions extends Target, Placement {
  allowHost?: string[];
  base?: string | false;
}

async function setTenant(
  id: string,
  { allowHost, base, jurisdiction, location, ...target }: SetOptions,
): Promise<void> {
  const settings = { allowedHosts: allowHost, base: base === false ? null : base, jurisdiction, location };
  showTenant(await connect(target).tenant(id).call("PUT", "", settings));
}

export function addTenantCommands(program: Command): void {
  const tenants = program.command("tenants").description("list, add, change, export and delete tenants");
  withGateway(tenants.command("list")).description("list tenants").action(listTenants);
  withGateway(tenants.command("show <id>"))
    .description("show a tenant")
    .action(async (id, target) => showTenant(await connect(target).tenant(id).call("GET", "")));
  withGateway(
    tenants
      .command("set <id>")
      .alias("create")
      .option("--allow-host <hosts>", "where its own admins may point an upstream; replaces the list", list)
      .option("--base <name>", "the base policy that its own extends")
      .option("--no-base", "take its base policy away")
      .option("--jurisdiction <name>", "for a new tenant: eu, us or fedramp, where Cloudflare keeps its objects")
      .option("--location <hint>", "for a new tenant: where its objects should be placed, like weur or enam"),
  )
    .description("create a tenant, or change its allowed hosts or base policy")
    .action(setTenant);
  withGateway(withPeriod(tenants.command("usage")))
    .description("show each tenant's calls, cost and tokens, over whole days in UTC")
    .action(showUsage);
  withGateway(tenants.command("export <id>").option("-o, --output <dir>", "the folder to write (default: the id)"))
    .description("write all that is kept for a tenant, but its secrets, to a folder")
    .action(exportTenant);
  withGateway(tenants.command("delete <id>").option("--yes", "do it"))
    .description("delete a tenant with all that it stored")
    .action(deleteTenant);
  withGateway(program.command("changes").option("--limit <number>", "the most to list", wholeNumber(1, 1000), 20))
    .description("list changes to base policies and deletions of tenants")
    .action(listChanges);
}
