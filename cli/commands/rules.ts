import type { Command } from "commander";
import { PRESET_NAMES } from "../../shared/policy/presets.ts";
import { withTenant } from "../admin/connect.ts";
import { list, wholeNumber } from "../arguments.ts";
import { deployPolicy, listVersions, rollBack, showPolicy } from "../policy/releases.ts";
import { DEFAULT_POLICY_FILE } from "../policy/starter.ts";

const withFile = (command: Command): Command => command.argument("[file]", "the policy", DEFAULT_POLICY_FILE);

const withOver = (command: Command): Command => command.option("--over <file>", "the base policy that it extends");

export const withBase = (command: Command): Command =>
  command.option("--base <version>", "refuse unless this version is the live one", wholeNumber(0));

export function addRuleCommands(program: Command): void {
  withFile(program.command("init"))
    .description("write a starting policy, or add an MCP server's tools to one")
    .option("--preset <names>", `any of ${PRESET_NAMES.join(", ")}`, list)
    .option("--mcp <url>", "an MCP server, whose tools get proposed clearances")
    .option("--tools <file>", "its saved answer to tools/list, in place of asking it")
    .option("--name <name>", "what the policy calls that server", "tools")
    .option("--credential <name>", "the name of its bearer token, and of the variable that holds it")
    .option("--force", "replace the file")
    .action(async (path, options) => (await import("../policy/init.ts")).init(path, options));

  const rules = program.command("rules").description("check, test, compare, deploy and roll back a policy");
  withOver(withFile(rules.command("check")))
    .description("validate a policy")
    .action(async (path, options) => (await import("../policy/check.ts")).checkRules(path, options));
  withOver(withFile(rules.command("test")))
    .description("validate a policy and run its samples")
    .action(async (path, options) => (await import("../policy/check.ts")).testRules(path, options));
  withTenant(
    withFile(rules.command("diff"))
      .option("--calls <file>", "sample calls as JSON Lines, to run under both; nothing goes upstream")
      .option("--upstream <name>", "for calls that name none (default: openai)")
      .option("--fail", "exit with 1 if a call would change, or with no calls, a setting"),
  )
    .description("show what deploying a policy would change")
    .action(async (path, options) => (await import("../policy/diff.ts")).diffRules(path, options));
  withTenant(withBase(withFile(rules.command("deploy"))))
    .description("check a policy, run its samples and make it live")
    .action(deployPolicy);
  withTenant(withBase(rules.command("rollback")))
    .argument("[version]", "which one (default: the one before the live one)", wholeNumber(1))
    .description("make an earlier version live again")
    .action(rollBack);
  withTenant(rules.command("versions").option("--limit <number>", "the most to list", wholeNumber(1, 1000), 20))
    .description("list versions, newest first")
    .action(listVersions);
  withTenant(rules.command("show"))
    .argument("[version]", "which one (default: the live one)", wholeNumber(1))
    .description("print a deployed policy")
    .action(showPolicy);
}
