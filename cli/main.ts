#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { description, version } from "../package.json";
import { addApprovalCommands } from "./commands/approvals.ts";
import { addAuditCommands } from "./commands/audit.ts";
import { addBaseCommands } from "./commands/bases.ts";
import { addCheckCommands } from "./commands/checks.ts";
import { addCredentialCommands } from "./commands/credentials.ts";
import { addDeployCommand, addMasterSecretCommands } from "./commands/deploy.ts";
import { addEvidenceCommands } from "./commands/evidence.ts";
import { addKeyCommands } from "./commands/keys.ts";
import { addRuleCommands } from "./commands/rules.ts";
import { addRunCommands } from "./commands/run.ts";
import { addScanCommand } from "./commands/scan.ts";
import { addSessionCommands } from "./commands/sessions.ts";
import { addTenantCommands } from "./commands/tenants.ts";
import { asFailure, EXIT } from "./failure.ts";
import { showFailure, useJson } from "./output.ts";

const EXIT_HELP = `
Exit codes:
  0 done, 1 a check failed or the gateway refused, 2 bad usage or input, 3 nothing answered`;

function addJsonOption(command: Command): void {
  if (command.commands.length === 0) command.optionsGroup("Options:").option("--json", "answer in JSON");
  command.commands.forEach(addJsonOption);
}

const program = new Command("weir")
  .description(description)
  .version(version)
  .helpCommand(false)
  .enablePositionalOptions()
  .showHelpAfterError("Add --help to see how it is used.")
  .addHelpText("after", EXIT_HELP)
  .exitOverride()
  .hook("preAction", (_, command) => useJson(Boolean(command.opts().json)));

addRunCommands(program.commandsGroup("Run:"));
addDeployCommand(program);
addCheckCommands(program);
addRuleCommands(program.commandsGroup("Write rules:"));
addScanCommand(program);
addTenantCommands(program.commandsGroup("Operate:"));
addBaseCommands(program);
addKeyCommands(program);
addCredentialCommands(program);
addApprovalCommands(program);
addAuditCommands(program);
addSessionCommands(program);
addEvidenceCommands(program);
addMasterSecretCommands(program);
addJsonOption(program);

// As in `weir scan | head`: the reader has what it wanted.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  const failure = asFailure(error);
  if (failure) showFailure(failure);
  else if (!(error instanceof CommanderError)) throw error;
  process.exitCode = failure ? EXIT[failure.kind] : (error as CommanderError).exitCode && EXIT.usage;
}
