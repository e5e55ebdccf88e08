import { type Command, Option } from "commander";
import type { IssuedKey, KeyList, KeyRights, KeyView } from "../../shared/api/keys.ts";
import { route } from "../admin/admin.ts";
import { connectTenant, type Target, withTenant } from "../admin/connect.ts";
import { list, wholeNumber } from "../arguments.ts";
import { Failure } from "../failure.ts";
import { note, report, table, timeOf } from "../output.ts";

const withRights = (command: Command): Command =>
  command
    .option("--upstreams <names>", "the upstreams that it may call (default: all)", list)
    .option("--purposes <names>", "the purposes that it may claim (default: all)", list)
    .option("--profile <name>", "a profile of the policy")
    .option("--reveal", "it may turn placeholders into values for display")
    .option("--calls-per-minute <number>", "its rate limit", wholeNumber(1));

const rightsIn = ({ upstreams, purposes, profile, reveal, callsPerMinute }: KeyRights): KeyRights =>
  JSON.parse(JSON.stringify({ upstreams, purposes, profile, reveal, callsPerMinute }));

function keyTable(keys: KeyView[]): string {
  const rows = keys.map((key) => {
    const rights = Object.entries(rightsIn(key)).map(([right, value]) => `${right}=${value}`);
    return {
      id: key.id,
      name: key.name,
      role: key.role,
      created: timeOf(key.createdAt),
      "old secret until": key.oldSecretUntil && timeOf(key.oldSecretUntil),
      rights: rights.join(" ") || undefined,
    };
  });
  return table(rows, "There are no keys yet. Issue one: weir keys create NAME");
}

/** The secret stands alone on standard output, for `KEY=$(weir keys create …)`. */
function showIssued(key: IssuedKey): void {
  if (key.endedGrace) note("The secret before the last was still in its grace period, and has stopped working now.");
  note(`The secret of ${key.id} is shown only now:`);
  report(key, key.secret);
}

async function updateKey(id: string, options: Target & KeyRights & { name?: string }): Promise<void> {
  const tenant = await connectTenant(options);
  const old = (await tenant.call<KeyList>("GET", "/keys")).keys.find((key) => key.id === id);
  if (!old) throw new Failure("failed", "The tenant has no key with that id. See weir keys list.");
  const body = { name: options.name ?? old.name, ...rightsIn(old), ...rightsIn(options) };
  const key = await tenant.call<KeyView>("PUT", route`/keys/${id}`, body);
  report(key, keyTable([key]));
}

export function addKeyCommands(program: Command): void {
  const keys = program.command("keys").description("issue, rotate and revoke keys");
  withTenant(keys.command("list"))
    .description("list keys and their rights")
    .action(async (target) => {
      const answer = await (await connectTenant(target)).call<KeyList>("GET", "/keys");
      report(answer, keyTable(answer.keys));
    });

  const role = new Option("--role <role>", "whose it is").choices(["agent", "admin", "reviewer"]).default("agent");
  withTenant(withRights(keys.command("create <name>").addOption(role)))
    .description("issue a key")
    .action(async (name, options) => {
      const tenant = await connectTenant(options);
      showIssued(await tenant.call("POST", "/keys", { name, role: options.role, ...rightsIn(options) }));
    });

  const update = withRights(keys.command("update <id>").option("--name <name>", "a new name"));
  withTenant(update.option("--no-reveal", "it may not reveal"))
    .description("change the given rights of a key, and keep the others")
    .action(updateKey);

  withTenant(
    keys.command("rotate <id>").option("--grace <seconds>", "how long the old secret works on", wholeNumber(0), 0),
  )
    .description("give a key a new secret; its rights and sessions stay")
    .action(async (id, { grace, ...target }) => {
      const tenant = await connectTenant(target);
      showIssued(await tenant.call("POST", route`/keys/${id}/rotate`, { graceSeconds: grace }));
    });

  withTenant(keys.command("revoke <id>"))
    .description("revoke a key")
    .action(async (id, target) => {
      await (await connectTenant(target)).call("DELETE", route`/keys/${id}`);
      report({ revoked: id }, `Revoked ${id}.`);
    });
}
