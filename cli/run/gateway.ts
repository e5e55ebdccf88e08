import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { openSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { StoredPolicy } from "../../shared/api/policies.ts";
import type { PolicySource } from "../../shared/policy/schema.ts";
import type { Admin } from "../admin/admin.ts";
import { adminOf } from "../admin/connect.ts";
import { provision } from "../admin/provision.ts";
import { Failure } from "../failure.ts";
import { DEFAULT_STATES, DEFAULT_TENANT, type Instance, type Secrets, StateFolder } from "../local/state-folder.ts";
import { note } from "../output.ts";
import { loadPolicy } from "../policy/load.ts";
import { type Provider, providerAt } from "./agents/setup.ts";
import { type Release, takeLease } from "./lease.ts";

export const POLICY_FILE = "policy.json";
const RETRY_MS = 50;

export const USUAL_PROVIDERS: Record<string, Provider> = {
  anthropic: providerAt("anthropic", "https://api.anthropic.com"),
  openai: providerAt("openai", "https://api.openai.com/v1"),
  chatgpt: providerAt("openai", "https://chatgpt.com/backend-api/codex"),
  gemini: providerAt("gemini", "https://generativelanguage.googleapis.com"),
  "code-assist": providerAt("gemini", "https://cloudcode-pa.googleapis.com"),
  vertex: providerAt("gemini", "https://aiplatform.googleapis.com"),
  openrouter: providerAt("openai", "https://openrouter.ai/api/v1"),
  deepseek: providerAt("openai", "https://api.deepseek.com/v1"),
};

export interface GatewayOptions {
  policy?: string;
  state?: string;
}

export interface RunGateway {
  url: string;
  key: string;
  tenant: Admin;
  release: Release;
}

function gatewayIn(folder: StateFolder, release: Release): RunGateway {
  const { url, tenant } = folder.instance() as Instance;
  const key = folder.storedSecrets().WEIR_KEY ?? process.env.WEIR_KEY;
  if (!key) throw new Failure("usage", `Set WEIR_KEY to the agent key of ${url}.`);
  return { url, key, tenant: adminOf({ origin: url, folder }).tenant(tenant), release };
}

/** One that `weir serve` or `weir dev` is running from here, if it is fit for an agent. */
async function runningGateway(state: string | undefined): Promise<RunGateway | undefined> {
  for (const path of state ? [state] : [DEFAULT_STATES.serve, DEFAULT_STATES.dev]) {
    const folder = new StateFolder(path);
    if (!folder.instance()?.pid || folder.read(POLICY_FILE)) continue;
    const gateway = gatewayIn(folder, async () => {});
    const { policy } = await gateway.tenant.call<StoredPolicy>("GET", "/policy");
    if ((policy as PolicySource).extends?.includes("coding-agent")) return gateway;
    const cause = `The gateway at ${gateway.url} lacks the coding-agent preset`;
    if (state) throw new Failure("usage", `${cause}. Add it to its policy's "extends", or choose another --state.`);
    note(`${cause}, so this run gets its own.`);
  }
  return undefined;
}

/** Outside the repository, where the agent would read its secrets. Each set of providers and rules has its own. */
function usualFolder(upstreams: object, policy: string | undefined): string {
  const name = createHash("sha256").update(JSON.stringify([upstreams, policy && resolve(policy)]));
  const states = process.env.XDG_STATE_HOME ?? join(homedir(), ".local", "state");
  return join(states, "weir", "run", name.digest("hex").slice(0, 8));
}

/** Starts the gateway in a process that can outlive this one. Gives a check that says if it is alive, and throws if it failed. */
function start(folder: StateFolder): () => boolean {
  const log = folder.write("gateway.log", "");
  const output = openSync(log, "a");
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("WEIR_")));
  const child = spawn(process.execPath, [process.argv[1], "run-gateway", resolve(folder.path)], {
    env,
    detached: true,
    stdio: ["ignore", "ignore", output],
  });
  child.unref();
  return () => {
    if (child.exitCode || child.signalCode)
      throw new Failure("failed", `The gateway did not start.\n${readFileSync(log, "utf8").trim()}`);
    return child.exitCode === null;
  };
}

async function lease(folder: StateFolder): Promise<Release> {
  let isStarting = (): boolean => false;
  for (;;) {
    const taken = await takeLease(folder.path);
    if (typeof taken === "function") return taken;
    await sleep(RETRY_MS);
    if (!isStarting() && taken === "absent") isStarting = start(folder);
  }
}

/** Finds or starts the gateway for a run. */
export async function openGateway(options: GatewayOptions, providers: Record<string, Provider>): Promise<RunGateway> {
  const running = options.policy ? undefined : await runningGateway(options.state);
  if (running) return running;
  const upstreams = Object.fromEntries(
    Object.entries(providers).map(([name, { protocol, url }]) => [name, { protocol, url }]),
  );
  const own = options.policy ? (await loadPolicy(options.policy)).source : {};
  const policy: PolicySource = {
    ...own,
    extends: [...new Set([...(own.extends ?? []), "coding-agent" as const])],
    upstreams: { ...upstreams, ...own.upstreams },
  };
  const folder = new StateFolder(options.state ?? usualFolder(upstreams, options.policy));
  const isChanged = JSON.stringify(folder.read(POLICY_FILE)) !== JSON.stringify(policy);
  const wasRunning = folder.instance() !== undefined;
  if (isChanged) folder.write(POLICY_FILE, policy);
  const gateway = gatewayIn(folder, await lease(folder));
  if (isChanged && wasRunning) {
    const secrets = folder.storedSecrets() as Secrets;
    await provision(adminOf({ origin: gateway.url, folder }), DEFAULT_TENANT, { folder, secrets, policy });
  }
  return gateway;
}
