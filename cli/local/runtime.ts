import type { ChildProcess } from "node:child_process";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createRequire } from "node:module";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { Failure } from "../failure.ts";
import { note } from "../output.ts";
import { builtWorkerConfig, modelFiles } from "../package.ts";
import { LOCAL } from "./clean-stop.ts";
import { guardAgainstOrphan } from "./orphan-guard.ts";
import { workerSettings } from "./settings.ts";
import { type Secrets, type StateFolder, workerSecrets } from "./state-folder.ts";

export const HOST = "127.0.0.1";

const PROBE_MS = 1000;

export interface Runtime {
  url: string;
  /** Gives the signal that ended workerd, if one did. */
  ended: Promise<NodeJS.Signals | null>;
  stop(): Promise<void>;
}

/** What `wrangler dev --persist-to` is given. */
export const storageOf = (folder: StateFolder): string => join(folder.path, "storage");

/** Two runtimes on one folder would each keep their own budgets. */
export async function requireUnused(folder: StateFolder): Promise<void> {
  const instance = folder.instance();
  if (!instance) return;
  if (!instance.pid) throw new Failure("usage", `${folder.path} belongs to a deployment. Choose another --state.`);
  // After a crash its process id may be another program's, so only an answer counts.
  const answer = await fetch(`${instance.url}/_weir/health`, { signal: AbortSignal.timeout(PROBE_MS) }).catch(() => {});
  if (answer) {
    throw new Failure(
      "usage",
      `The gateway at ${instance.url} is using ${folder.path}. Stop it, or choose another --state.`,
    );
  }
}

export async function requireFreePort(port: number, host = HOST): Promise<void> {
  const probe = createServer().listen(port, host);
  try {
    await once(probe, "listening");
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "EADDRNOTAVAIL") throw new Failure("usage", `${host} is no address of this machine.`).because(error);
    const cause = code === "EADDRINUSE" ? "is in use" : "is closed to you";
    throw new Failure("usage", `Port ${port} ${cause}. Choose another with --port.`).because(error);
  }
  await once(probe.close(), "close");
}

/**
 * Miniflare does not hand out its workerd, so the process is caught as Node creates it. It gets a process group of its
 * own, because the SIGINT that a terminal sends to ours would end it at once.
 */
const nextChildProcess = (): Promise<ChildProcess> =>
  new Promise((resolve) => {
    subscribe("child_process", function onCreated(message: unknown): void {
      unsubscribe("child_process", onCreated);
      const child = (message as { process: ChildProcess & { spawn(options: object): unknown } }).process;
      const spawn = child.spawn.bind(child);
      child.spawn = (options) => spawn({ ...options, detached: process.platform !== "win32" });
      resolve(child);
    });
  });

/** Runs the built Worker in workerd, on the folder's storage. Port 0 is any free one. */
export async function startRuntime(folder: StateFolder, secrets: Secrets, port = 0, host = HOST): Promise<Runtime> {
  // An import would first have Node parse all of Miniflare for its export names.
  const { Miniflare }: typeof import("miniflare") = createRequire(import.meta.url)("miniflare");
  const config = builtWorkerConfig();
  const objects = config.durable_objects.bindings.map(({ name, class_name }) => [
    name,
    { className: class_name, useSQLite: true },
  ]);
  process.umask(0o077);
  mkdirSync(storageOf(folder), { recursive: true });

  const started = nextChildProcess().then((workerd) => {
    guardAgainstOrphan(workerd, "process");
    return { ended: once(workerd, "exit").then(([, signal]) => signal) };
  });
  const miniflare = new Miniflare({
    name: config.name,
    compatibilityDate: config.compatibility_date,
    compatibilityFlags: config.compatibility_flags,
    modulesRoot: dirname(config.main),
    modules: [
      { type: "ESModule", path: config.main },
      ...modelFiles().map((path) => ({ type: "Data" as const, path })),
    ],
    kvNamespaces: config.kv_namespaces.map(({ binding }) => binding),
    durableObjects: Object.fromEntries(objects),
    bindings: { ...workerSettings(process.env), ...workerSecrets(secrets), ...LOCAL },
    // Laid out as wrangler does it, so that `wrangler dev` can open the same folder.
    defaultPersistRoot: join(storageOf(folder), "v3"),
    host: HOST,
    port: 0,
    cf: false,
    // These two take Miniflare's own Workers off a call's path, on the way in and on the way out.
    unsafeDirectSockets: [{ host, port }],
    stripCfConnectingIp: false,
    handleStructuredLogs: ({ message }: { message: string }) => note(message),
  });
  const url = await miniflare.unsafeGetDirectURL().catch((error: Error) => {
    throw new Failure("failed", `The runtime did not start. ${error.message}`).because(error);
  });
  const { ended } = await started;
  return {
    url: url.origin,
    ended,
    stop: () => miniflare.dispose(),
  };
}

/** Runs the Worker on a port that nobody else knows, for as long as `work` takes. */
export async function withPrivateRuntime<Result>(
  folder: StateFolder,
  secrets: Secrets,
  work: (url: string) => Promise<Result>,
): Promise<Result> {
  const runtime = await startRuntime(folder, secrets);
  try {
    return await work(runtime.url);
  } finally {
    await runtime.stop();
  }
}
