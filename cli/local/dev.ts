import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { existsSync, unwatchFile, watchFile } from "node:fs";
import { resolve } from "node:path";
import { Admin } from "../admin/admin.ts";
import { applyPolicy, provision, storeCredentials } from "../admin/provision.ts";
import { asFailure, Failure } from "../failure.ts";
import { colors, note, progress, report, showFailure } from "../output.ts";
import { developmentConfigPath } from "../package.ts";
import { loadPolicy } from "../policy/load.ts";
import { DEFAULT_POLICY_FILE, starterPolicy } from "../policy/starter.ts";
import { writePolicy } from "../policy/write.ts";
import { spawnWrangler } from "../wrangler.ts";
import { LOCAL, prepareCleanStop } from "./clean-stop.ts";
import { type KeptEcho, startKeptEcho } from "./kept-echo.ts";
import { guardAgainstOrphan } from "./orphan-guard.ts";
import { HOST, requireFreePort, requireUnused, storageOf, withPrivateRuntime } from "./runtime.ts";
import type { ServeOptions } from "./serve.ts";
import { type Secrets, StateFolder, workerSecrets } from "./state-folder.ts";
import { stopRequested } from "./stop-signals.ts";

const TENANT = "demo";
/** Polling also sees editors that save by replacing the file. */
const WATCH_INTERVAL_MS = 200;
/** A service manager sends SIGTERM to every process, on which wrangler would kill workerd in the middle of a call. */
const IGNORE_SIGTERM = `const { emit } = process;
process.emit = (name, ...rest) => name === "SIGTERM" || emit.call(process, name, ...rest);
process.on("SIGTERM", () => {});`;
const SAMPLE_MESSAGE = "Hi, I am Maria Garcia. Email me at maria.garcia@fastmail.com or call +1 415 555 0132.";

async function startWrangler(folder: StateFolder, secrets: Secrets, port: number): Promise<ChildProcess> {
  const variables = Object.entries({ ...workerSecrets(secrets), ...LOCAL }).map(
    ([name, value]) => `${name}=${value}\n`,
  );
  const flags = {
    config: developmentConfigPath(),
    ip: HOST,
    port,
    "inspector-port": 0,
    "persist-to": resolve(storageOf(folder)),
    "env-file": resolve(folder.write("worker.env", variables.join(""))),
    // At the usual level it logs each request's URL, which may hold personal data.
    "log-level": "warn",
  };
  const wrangler = spawnWrangler(
    ["dev", ...Object.entries(flags).map(([name, value]) => `--${name}=${value}`)],
    {
      stdio: ["ignore", process.stderr, "inherit", "ipc"],
      detached: process.platform !== "win32",
      env: { X_LOCAL_EXPLORER: "false", WRANGLER_WRITE_LOGS: "false" },
    },
    [`--import=data:text/javascript,${encodeURIComponent(IGNORE_SIGTERM)}`],
  );
  guardAgainstOrphan(wrangler, "group");
  // Its first message says that it is ready.
  await Promise.race([once(wrangler, "message"), once(wrangler, "exit")]);
  if (wrangler.exitCode !== null) throw new Failure("failed", "wrangler dev did not start. Its message is above.");
  return wrangler;
}

function applyOnSave(path: string, echo: KeptEcho, folder: StateFolder, tenant: Admin): void {
  async function apply(): Promise<void> {
    try {
      const { source: policy } = await loadPolicy(path);
      await storeCredentials(tenant, policy);
      const { version, changed } = await applyPolicy(tenant, { folder, policy, complete: echo.addTo });
      if (changed) report({ policyVersion: version }, `Applied ${path} as version ${version}.`);
    } catch (error) {
      showFailure(asFailure(error) ?? new Failure("failed", `${error}`).because(error));
      note("The policy before it stays live.");
    }
  }
  let applying = Promise.resolve();
  watchFile(path, { interval: WATCH_INTERVAL_MS }, () => {
    applying = applying.then(apply);
  });
}

function curlFor(url: string, key: string): string {
  const body = { model: "echo", messages: [{ role: "user", content: SAMPLE_MESSAGE }] };
  const lines = [
    `curl ${url}/echo/v1/chat/completions`,
    `-H 'authorization: Bearer ${key}'`,
    "-H 'content-type: application/json'",
    `-d '${JSON.stringify(body)}'`,
  ];
  return lines.join(" \\\n  ");
}

export async function dev({ port, state, policy: given }: ServeOptions): Promise<void> {
  const folder = new StateFolder(state);
  const path = given ?? DEFAULT_POLICY_FILE;
  if (!given && !existsSync(path)) writePolicy(path, starterPolicy());
  if (port === 0) throw new Failure("usage", "weir dev needs a fixed port. Choose one with --port.");
  await requireUnused(folder);
  await requireFreePort(port);
  progress("Starting Weir…");
  // Variables meant for a real gateway play no part in the demo.
  const secrets = folder.secrets({});
  const echo = await startKeptEcho(folder);
  const { source: policy } = await loadPolicy(path);
  const { missingCredentials } = await withPrivateRuntime(folder, secrets, async (url) => {
    const admin = new Admin(url, secrets.WEIR_ADMIN_TOKEN);
    const provisioned = await provision(admin, TENANT, { folder, secrets, policy, complete: echo.addTo });
    await echo.follow(admin.tenant(TENANT));
    return provisioned;
  });

  const wrangler = await startWrangler(folder, secrets, port);
  const stopping = stopRequested();
  const ended = once(wrangler, "exit");
  const url = `http://${HOST}:${port}`;
  const stopCleanly = await prepareCleanStop(url, secrets.WEIR_ADMIN_TOKEN);
  folder.announce({ url, tenant: TENANT, pid: process.pid });
  applyOnSave(path, echo, folder, new Admin(url, secrets.WEIR_ADMIN_TOKEN).tenant(TENANT));

  const curl = curlFor(url, secrets.WEIR_KEY);
  const provider = `${url}/openai/v1`;
  const needsKey = missingCredentials.includes("OPENAI_API_KEY");
  report({ url, tenant: TENANT, key: secrets.WEIR_KEY, adminToken: secrets.WEIR_ADMIN_TOKEN, policy: path, curl }, [
    `Weir is running on ${colors.bold(url)}. See what a provider would see:\n`,
    `${colors.cyan(curl)}\n`,
    '  Streaming    add "stream":true to the body',
    `  OpenAI       ${needsKey ? "start with OPENAI_API_KEY set, then " : ""}use ${provider} with the same key`,
    `  Policy       ${path}: saving it applies it`,
    `  Console      ${url}/_weir/console`,
    `  Admin token  ${secrets.WEIR_ADMIN_TOKEN}`,
  ]);

  const cause = await Promise.race([stopping, ended]);
  unwatchFile(path);
  if (cause !== "stop") throw new Failure("failed", "wrangler dev has stopped. Its message is above.");
  try {
    await stopCleanly();
  } finally {
    if (process.platform === "win32") wrangler.kill();
    else if (wrangler.exitCode === null) process.kill(-(wrangler.pid as number), "SIGINT");
    await ended;
  }
}
