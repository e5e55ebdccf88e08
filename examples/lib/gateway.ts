import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const COMMAND = fileURLToPath(new URL("../../dist/weir.js", import.meta.url));

export interface Gateway {
  url: string;
  key: string;
  adminToken: string;
  stop(): Promise<void>;
}

export interface GatewayOptions {
  policy: URL;
  /** Where each upstream's mock listens, in the place of the policy's address. */
  mocks: Record<string, { url: string }>;
  credentials?: Record<string, string>;
}

/** Runs `weir serve` on a free port, with its state in a temporary folder. */
export async function startGateway({ policy, mocks, credentials }: GatewayOptions): Promise<Gateway> {
  const folder = await mkdtemp(join(tmpdir(), "weir-example-"));
  const source = JSON.parse(await readFile(policy, "utf8"));
  for (const [name, { url }] of Object.entries(mocks)) source.upstreams[name].url = url;
  await writeFile(join(folder, "policy.json"), JSON.stringify(source));

  const [key, adminToken] = [crypto.randomUUID(), crypto.randomUUID()];
  const options = ["--port", "0", "--state", join(folder, "state"), "--policy", join(folder, "policy.json")];
  const child = spawn(process.execPath, [COMMAND, "serve", "--json", ...options], {
    env: { ...process.env, ...credentials, WEIR_KEY: key, WEIR_ADMIN_TOKEN: adminToken },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const stop = async (): Promise<void> => {
    child.kill();
    await exited;
    await rm(folder, { recursive: true, force: true });
  };

  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), exited.then(() => ["{}"])]);
  const { url, error } = JSON.parse(line);
  if (url) return { url, key, adminToken, stop };
  await stop();
  throw new Error(`weir serve did not start. ${error?.message ?? "Build it with npm run build."}`);
}
