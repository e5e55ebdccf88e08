import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { join } from "node:path";
import { folderOf } from "./package.ts";

/** No telemetry, no check for updates, and no download of sample request data. */
const OFFLINE = {
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  WRANGLER_HIDE_BANNER: "true",
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
};

/** Runs the wrangler that Weir was tested with. */
export function spawnWrangler(args: string[], options: SpawnOptions, nodeFlags: string[] = []): ChildProcess {
  const bin = join(folderOf("wrangler"), "bin/wrangler.js");
  return spawn(process.execPath, [...nodeFlags, bin, ...args], {
    ...options,
    env: { ...process.env, ...OFFLINE, ...options.env },
  });
}
