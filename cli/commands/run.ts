import type { Command } from "commander";
import { wholeNumber } from "../arguments.ts";
import { DEFAULT_STATES } from "../local/state-folder.ts";
import { DEFAULT_POLICY_FILE } from "../policy/starter.ts";

const DEFAULT_PORT = 8787;

const SERVE_HELP = `
Variables:
  WEIR_KEY            the agent key; generated and kept in the state folder if unset
  WEIR_ADMIN_TOKEN    the admin token; likewise
  WEIR_MASTER_SECRET  what stored data is encrypted under; likewise
  Each credential that the policy names is read from the variable of that name.
  Those for sign-in and telemetry are passed on: see docs/sign-in.md and docs/telemetry.md.`;

const RUN_HELP = `
The agent keeps its own login or key, and no file of its settings is changed.
Its exit code is this command's.`;

export function addRunCommands(program: Command): void {
  const local = (name: "serve" | "dev"): Command =>
    program
      .command(name)
      .option("--port <number>", "the port to listen on", wholeNumber(0, 65_535), DEFAULT_PORT)
      .option("--state <dir>", "where state and generated secrets are kept", DEFAULT_STATES[name]);

  local("serve")
    .description("run the gateway on this machine")
    .option("--policy <file>", "the policy (default: the stored one; at first OpenAI, Anthropic and Gemini)")
    .option("--host <address>", "the address to listen on; 0.0.0.0 serves the network (default: 127.0.0.1)")
    .addHelpText("after", SERVE_HELP)
    .action(async (options) => (await import("../local/serve.ts")).serve(options));

  local("dev")
    .description("try rules under wrangler dev, with an echo in place of a provider")
    .option("--policy <file>", `the policy, applied whenever it is saved (default: ${DEFAULT_POLICY_FILE})`)
    .action(async (options) => (await import("../local/dev.ts")).dev(options));

  program
    .command("run")
    .description("run a coding agent through a local gateway")
    .usage("[options] -- <command...>")
    .argument("<command...>", "claude, codex, gemini, opencode or aider, with its arguments")
    .option("--policy <file>", "rules and upstreams to add to the coding-agent preset")
    .option("--state <dir>", "where state and generated secrets are kept (default: under ~/.local/state/weir)")
    .passThroughOptions()
    .addHelpText("after", RUN_HELP)
    .action(async (command, options) => (await import("../run/run.ts")).run(command, options));

  program
    .command("run-gateway <state>", { hidden: true })
    .action(async (state) => (await import("../run/shared-gateway.ts")).serveRuns(state));
}
