import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Failure } from "../failure.ts";
import { HOST } from "../local/runtime.ts";
import { clearProgress, note, progress, report, warn } from "../output.ts";
import { agentIn } from "./agents/agents.ts";
import type { Environment } from "./agents/setup.ts";
import { openDoorway } from "./doorway.ts";
import { type GatewayOptions, openGateway, USUAL_PROVIDERS } from "./gateway.ts";
import { describeRun, summarize } from "./summary.ts";

/** Shells add this to the number of the signal that ended a command. */
const SIGNAL_EXIT = 128;

function writeJson(path: string, content: object): string {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(content));
  return path;
}

/** Runs a command on this terminal, and gives its exit code. */
async function runToEnd([program, ...args]: string[], pointed: Environment = {}): Promise<number> {
  const direct = [process.env.NO_PROXY ?? process.env.no_proxy, HOST].filter(Boolean).join();
  const env = { ...process.env, ...pointed, NO_PROXY: direct, no_proxy: direct };
  const child = spawn(program, args, { stdio: "inherit", env });
  // A terminal has sent Ctrl-C to the agent too, which may only mean to interrupt a reply.
  const pass = (signal: NodeJS.Signals): unknown => (signal === "SIGINT" && process.stderr.isTTY) || child.kill(signal);
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
  for (const signal of signals) process.on(signal, pass);
  try {
    const [code, signal] = await once(child, "exit");
    return code ?? SIGNAL_EXIT + constants.signals[signal as NodeJS.Signals];
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    throw new Failure("usage", `There is no command ${program}. Install it, or give its path.`);
  } finally {
    for (const signal of signals) process.off(signal, pass);
  }
}

export async function run(command: string[], options: GatewayOptions & { json?: boolean }): Promise<void> {
  const { agent, argsAt, isKnown } = agentIn(command);
  const setup = agent(command.slice(argsAt), process.env);
  const providers = { ...USUAL_PROVIDERS };
  for (const [name, provider] of Object.entries(setup.providers)) if (provider) providers[name] = provider;
  if (!isKnown)
    warn(
      `${command[0]} is no agent that Weir knows. It goes through Weir only if it reads an SDK's base URL variable.`,
    );

  progress("Starting Weir…");
  const gateway = await openGateway(options, providers);
  const doorway = await openDoorway(gateway, setup);
  const scratch = mkdtempSync(join(tmpdir(), "weir-run-"));
  try {
    const { env, args } = setup.launch({
      baseUrl: (upstream) => `${doorway.url}/${upstream}${providers[upstream].version}`,
      write: (name, content) => writeJson(join(scratch, name), content),
    });
    clearProgress();
    const startedAt = Date.now();
    const exitCode = await runToEnd([...command.slice(0, argsAt), ...args], env);
    doorway.close();
    const summary = await summarize(gateway.tenant, doorway.requestIds, startedAt);
    if (options.json) report({ exitCode, ...summary }, "");
    else note(describeRun(summary));
    process.exitCode = exitCode;
  } finally {
    doorway.close();
    rmSync(scratch, { recursive: true });
    await gateway.release();
  }
}
