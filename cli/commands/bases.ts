import type { Command } from "commander";
import { withGateway } from "../admin/connect.ts";
import { wholeNumber } from "../arguments.ts";
import { withBase } from "./rules.ts";

/** It brings the whole detector with it. */
const load = (): Promise<typeof import("../policy/bases.ts")> => import("../policy/bases.ts");

export function addBaseCommands(program: Command): void {
  const bases = program.command("bases").description("manage the base policies that tenants' policies extend");
  withGateway(bases.command("list"))
    .description("list base policies")
    .action(async (target) => (await load()).listBases(target));
  withGateway(bases.command("diff <name> <file>"))
    .description("show what deploying a base policy would change for its tenants")
    .action(async (name, path, target) => (await load()).diffBase(name, path, target));
  withGateway(withBase(bases.command("deploy <name> <file>")))
    .description("check a base policy against all of its tenants, and make it live for all")
    .action(async (name, path, options) => (await load()).deployBase(name, path, options));
  withGateway(withBase(bases.command("rollback <name>")))
    .argument("[version]", "which one (default: the one before the live one)", wholeNumber(1))
    .description("make an earlier version live again for all")
    .action(async (name, version, options) => (await load()).rollBackBase(name, version, options));
  withGateway(bases.command("versions <name>").option("--limit <number>", "the most to list", wholeNumber(1, 1000), 20))
    .description("list versions, newest first")
    .action(async (name, options) => (await load()).listBaseVersions(name, options));
  withGateway(bases.command("show <name>"))
    .argument("[version]", "which one (default: the live one)", wholeNumber(1))
    .description("print a base policy")
    .action(async (name, version, target) => (await load()).showBase(name, version, target));
  withGateway(bases.command("delete <name>"))
    .description("delete a base policy that no tenant uses")
    .action(async (name, target) => (await load()).deleteBase(name, target));
}
