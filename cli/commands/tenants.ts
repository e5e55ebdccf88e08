import type { Command } from "commander";
import type { TenantList, TenantView } from "../../shared/api/tenants.ts";
import { queryOf } from "../admin/admin.ts";
import { connect, type Target, withGateway } from "../admin/connect.ts";
import { list } from "../arguments.ts";
import { counted, progress, report, table, timeOf } from "../output.ts";

async function listTenants(target: Target): Promise<void> {
  const admin = connect(target);
  const tenants: TenantList["tenants"] = [];
  let cursor: string | undefined;
  do {
    const page: TenantList = await admin.call("GET", `/tenants${queryOf({ cursor, limit: 1000 })}`);
    tenants.push(...page.tenants);
    cursor = page.cursor;
    progress(counted(tenants.length, "tenant"));
  } while (cursor);
  report({ tenants }, table(tenants, "There are no tenants yet. Add one: weir tenants set ID"));
}

function showTenant(tenant: TenantView): void {
  const { id, createdAt, policyVersion, allowedHosts } = tenant;
  const hosts = allowedHosts.join(", ") || undefined;
  report(
    tenant,
    table([{ id, created: timeOf(createdAt), policy: policyVersion || undefined, "allowed hosts": hosts }]),
  );
}

export function addTenantCommands(program: Command): void {
  const tenants = program.command("tenants").description("list, add and change tenants");
  withGateway(tenants.command("list")).description("list tenants").action(listTenants);
  withGateway(tenants.command("show <id>"))
    .description("show a tenant")
    .action(async (id, target) => showTenant(await connect(target).tenant(id).call("GET", "")));
  withGateway(
    tenants
      .command("set <id>")
      .alias("create")
      .option("--allow-host <hosts>", "where its own admins may point an upstream; replaces the list", list),
  )
    .description("create a tenant, or change its allowed hosts")
    .action(async (id, { allowHost, ...target }) =>
      showTenant(await connect(target).tenant(id).call("PUT", "", { allowedHosts: allowHost })),
    );
}
