import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { vi } from "vitest";
import { freePort } from "../cli/weir.ts";

export interface Collector {
  url: string;
  /** What it has decoded so far of `resourceMetrics`, `resourceSpans` or `resourceLogs`. */
  received(signal: string): any[];
  stop(): Promise<void>;
}

const QUICKLY = ["-gcflags=all=-N -l", "-ldflags=-s -w"];

/** Go keeps what it has built, so only the first run takes a minute or two. */
function build(folder: string): string {
  const binary = join(folder, "collector");
  execFileSync("go", ["build", ...QUICKLY, "-o", binary], {
    cwd: fileURLToPath(new URL("collector", import.meta.url)),
  });
  return binary;
}

/** Runs the real OpenTelemetry Collector on loopback: the one in WEIR_OTELCOL, or else one built from its Go modules. */
export async function startCollector(): Promise<Collector> {
  const folder = mkdtempSync(join(tmpdir(), "weir-collector-"));
  const [config, output] = [join(folder, "config.json"), join(folder, "received.jsonl")];
  const binary = process.env.WEIR_OTELCOL ?? build(folder);
  const endpoint = `127.0.0.1:${await freePort()}`;
  const pipeline = { receivers: ["otlp"], exporters: ["file"] };
  const settings = {
    receivers: { otlp: { protocols: { http: { endpoint } } } },
    exporters: { file: { path: output, flush_interval: "100ms" } },
    service: { pipelines: { metrics: pipeline, traces: pipeline, logs: pipeline } },
  };
  writeFileSync(config, JSON.stringify(settings));
  const child = spawn(binary, [`--config=file:${config}`], { stdio: ["ignore", "ignore", "inherit"] });
  const exited = once(child, "exit");
  await vi.waitFor(() => fetch(`http://${endpoint}`), { timeout: 20_000 });
  return {
    url: `http://${endpoint}`,
    received(signal) {
      const lines = existsSync(output) ? readFileSync(output, "utf8").split("\n").slice(0, -1) : [];
      return lines.flatMap((line) => JSON.parse(line)[signal] ?? []);
    },
    async stop() {
      child.kill();
      await exited;
      rmSync(folder, { recursive: true });
    },
  };
}

/** OTLP's list of attributes as an object. */
export const attributesIn = ({ attributes = [] }: any): Record<string, unknown> =>
  Object.fromEntries(attributes.map(({ key, value }: any) => [key, Object.values(value)[0]]));
