import type { Command } from "commander";
import type { CredentialList } from "../../shared/api/tenants.ts";
import { route } from "../admin/admin.ts";
import { connectTenant, withTenant } from "../admin/connect.ts";
import { wholeNumber } from "../arguments.ts";
import { Failure } from "../failure.ts";
import { readSecret } from "../input.ts";
import { report, table, timeOf } from "../output.ts";

export function addCredentialCommands(program: Command): void {
  const credentials = program.command("credentials").description("store upstreams' credentials; none can be read back");
  withTenant(credentials.command("list"))
    .description("list their names")
    .action(async (target) => {
      const answer = await (await connectTenant(target)).call<CredentialList>("GET", "/credentials");
      const rows = answer.credentials.map(({ name, updatedAt }) => ({ name, updated: timeOf(updatedAt) }));
      report(answer, table(rows, "There are no credentials yet. Store one: weir credentials set NAME"));
    });

  withTenant(
    credentials.command("set <name>").option("--from-env [variable]", "read a variable (default: of that name)"),
  )
    .description("store a credential from standard input or a variable")
    .allowExcessArguments()
    .action(async (name: string, { fromEnv, ...target }, { args }: Command) => {
      if (args.length > 1 || name.includes("=")) {
        throw new Failure("usage", "A value is never taken as an argument. Pipe it in, or use --from-env.");
      }
      const value = await readSecret(fromEnv === true ? name : fromEnv);
      report(
        await (await connectTenant(target)).call("PUT", route`/credentials/${name}`, { value }),
        `Stored ${name}.`,
      );
    });

  withTenant(
    credentials
      .command("login <name>")
      .option("--server <url>", "the MCP server (default: the upstream that has this name or credential)")
      .option("--client-id <id>", "a client that was registered beforehand (default: register one)")
      .option("--client-secret-from-env <variable>", "that client's secret")
      .option("--scope <scopes>", "what to ask for, with spaces between (default: what the server names)")
      .option("--port <port>", "where the browser comes back to (default: any free port)", wholeNumber(1, 65_535)),
  )
    .description("log in to an MCP server with OAuth, and store a credential that renews itself")
    .action(async (name, options) => (await import("../admin/login.ts")).login(name, options));

  withTenant(credentials.command("delete <name>"))
    .description("delete a credential")
    .action(async (name, target) => {
      await (await connectTenant(target)).call("DELETE", route`/credentials/${name}`);
      report({ deleted: name }, `Deleted ${name}.`);
    });
}
