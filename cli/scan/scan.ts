import { createDetector } from "../../shared/detect/detector.ts";
import type { Detector } from "../../shared/detect/types.ts";
import { STDIN } from "../input.ts";
import { failUnless, note } from "../output.ts";
import { type Showing, scanFiles } from "./files.ts";
import { scanRows } from "./rows.ts";

interface ScanOptions extends Showing {
  jsonl?: boolean;
  policy?: string;
  fail?: boolean;
}

/** As under `weir serve`, the policy's credentials are read from variables, so that they are found too. */
async function detectorOf(path: string): Promise<Detector> {
  const { loadPolicy } = await import("../policy/load.ts");
  const { compilePolicy, credentialNames } = await import("../../shared/policy/compile.ts");
  const { settings } = await loadPolicy(path, { samples: false });
  const credentials = new Map(credentialNames(settings).map((name) => [name, process.env[name]?.trim() ?? ""]));
  return compilePolicy(settings, credentials).detector;
}

export async function scan(given: string[], options: ScanOptions): Promise<void> {
  const detector = options.policy ? await detectorOf(options.policy) : createDetector();
  const paths = given.length > 0 ? given : [STDIN];
  if (paths.includes(STDIN) && process.stdin.isTTY) note("Type or paste the text, then press Ctrl-D.");
  let count = 0;
  if (options.jsonl) for (const path of paths) count += await scanRows(detector, path, options.explain);
  else {
    const { findings, unread } = await scanFiles(detector, paths, options);
    count = findings + unread;
  }
  if (options.fail) failUnless(count === 0);
}
