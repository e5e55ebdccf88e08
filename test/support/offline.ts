import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

const UNSHARE = ["--user", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];

/** The exit code by which a test says that it was skipped. */
const NOT_RUN = 77;

/** Ends this process unless it can make a network namespace. */
export function requireNamespaces(): void {
  const { status, stderr, error } = spawnSync("unshare", [...UNSHARE, "true"], { encoding: "utf8" });
  if (status === 0) return;
  console.error(
    "These tests run other people's programs, and only in a network namespace that has nothing but loopback.",
  );
  console.error(`That takes Linux with unshare, ip and user namespaces. Here: ${error?.message ?? stderr.trim()}`);
  process.exit(NOT_RUN);
}

/** Runs a folder's slow tests in such a namespace. */
export function runOffline(folder: string, args: string[]): void {
  const vitest = ["node_modules/vitest/vitest.mjs", "run", "--config", "test/support/slow.config.ts", "--dir", folder];
  const { status } = spawnSync("unshare", [...UNSHARE, process.execPath, ...vitest, ...args], { stdio: "inherit" });
  process.exitCode = status ?? 1;
}

/** For the tests themselves, in case they were started some other way. */
export function requireOffline(): void {
  const devices = readFileSync("/proc/net/dev", "utf8").match(/[\w.-]+(?=:)/g);
  if (devices?.join() !== "lo") throw new Error("This runs only with nothing but loopback. Use its npm script.");
}
