import type { Command } from "commander";
import { connect, withGateway } from "../admin/connect.ts";
import { rewrapAll } from "../admin/master-secret.ts";
import { DEFAULT_STATES, DEFAULT_TENANT, StateFolder } from "../local/state-folder.ts";
import { counted, report } from "../output.ts";
import { DEFAULT_POLICY_FILE } from "../policy/starter.ts";

export function addDeployCommand(program: Command): void {
  program
    .command("deploy")
    .description("put the gateway on Cloudflare with a working tenant, or update it")
    .option("--policy <file>", `the tenant's policy (default: ${DEFAULT_POLICY_FILE} if there is one)`)
    .option("--name <name>", "the Worker's name (default: weir)")
    .option("-t, --tenant <id>", "the first tenant", DEFAULT_TENANT)
    .option("--state <dir>", "where its secrets and configuration are kept", DEFAULT_STATES.deploy)
    .option("--url <url>", "where it answers, if not on workers.dev")
    .option("--subdomain <name>", "the workers.dev name for an account that has none (default: a random one)")
    .option("--dry-run", "check the policy and build the Worker, with no account")
    .action(async (options) => (await import("../cloudflare/deploy.ts")).deploy(options));
}

async function rotate({ state }: { state: string }): Promise<void> {
  const folder = new StateFolder(state);
  const instance = folder.instance();
  const tenants =
    instance && !instance.pid
      ? await (await import("../cloudflare/deploy.ts")).rotateOnCloudflare(folder, instance.url)
      : await (await import("../local/rotate.ts")).rotateLocally(folder);
  report(
    { tenants },
    `Moved ${counted(tenants, "tenant")} to a new master secret. Back up ${folder.secretsPath} again.`,
  );
}

export function addMasterSecretCommands(program: Command): void {
  const secret = program.command("master-secret").description("replace the secret that stored data is encrypted under");
  secret
    .command("rotate")
    .description("generate a new one and move every tenant to it; stop a local gateway first")
    .requiredOption("--state <dir>", "the state folder of weir serve or weir deploy")
    .action(rotate);
  withGateway(secret.command("rewrap"))
    .description("move every tenant to a new secret that you gave the gateway yourself")
    .action(async (target) => {
      const tenants = await rewrapAll(connect(target));
      report({ tenants }, `Moved ${counted(tenants, "tenant")}. In two minutes, remove WEIR_PREVIOUS_MASTER_SECRET.`);
    });
}
