import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** What the command reads of the Worker's configuration. */
export interface WorkerConfig {
  name: string;
  main: string;
  compatibility_date: string;
  compatibility_flags: string[];
  account_id?: string;
  limits?: { cpu_ms?: number; subrequests?: number };
  observability?: { logs?: { invocation_logs?: boolean }; traces?: { enabled?: boolean } };
  kv_namespaces: { binding: string; id?: string }[];
  durable_objects: { bindings: { name: string; class_name: string }[] };
}

export const folderOf = (name: string): string =>
  dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));

// A package can name itself, which holds whichever chunk this module is bundled into.
const ROOT = folderOf("weir-gateway");

export const packagePath = (path: string): string => join(ROOT, path);

const BUILT_CONFIG = packagePath("dist/wrangler.json");

export function builtWorkerConfig(): WorkerConfig {
  const config: WorkerConfig = JSON.parse(readFileSync(BUILT_CONFIG, "utf8"));
  return { ...config, main: packagePath(`dist/${config.main}`) };
}

/** The modules of data that the built Worker imports. */
export const modelFiles = (): string[] =>
  readdirSync(packagePath("dist/model")).map((name) => packagePath(`dist/model/${name}`));

/** In a checkout it is the source, so that saving a rule pack or a module reloads the Worker. */
export function developmentConfigPath(): string {
  const source = packagePath("wrangler.toml");
  return existsSync(source) ? source : BUILT_CONFIG;
}
