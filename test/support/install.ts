import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "weir-tests");

const SOURCES: Record<string, string> = {
  micromamba: "Get it from https://mamba.readthedocs.io, and put it on your PATH.",
};

function run(command: string, args: string[], path?: string): void {
  const env = { ...process.env, PATH: [path, process.env.PATH].filter(Boolean).join(delimiter) };
  const { status, error } = spawnSync(command, args, { env, stdio: ["ignore", process.stderr, process.stderr] });
  if (error) throw new Error(`These tests need ${command}. ${SOURCES[command] ?? "Install it."}`, { cause: error });
  if (status !== 0) throw new Error(`${command} failed.`);
}

/** Gives the folder that holds these packages, outside the repository, and fills it the first time. */
function once(name: string, packages: string[], fill: (folder: string) => void): string {
  const folder = join(CACHE, `${name}-${createHash("sha256").update(packages.join()).digest("hex").slice(0, 8)}`);
  const receipt = join(folder, "installed.txt");
  if (existsSync(receipt)) return folder;
  console.error(`Installing ${packages.join(" ")} in ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  fill(folder);
  writeFileSync(receipt, `${packages.join("\n")}\n`);
  return folder;
}

// Each of these gives a folder of programs, for PATH.

/** The agents need a newer Node than Weir does, and would download ripgrep if they found none. */
export function installAgentTools(): string {
  const packages = ["nodejs=24", "ripgrep"];
  const create = (folder: string): void =>
    run("micromamba", ["create", "--quiet", "--yes", "--prefix", folder, "--channel", "conda-forge", ...packages]);
  return join(once("tools", packages, create), "bin");
}

export function installFromNpm(name: string, spec: string): string {
  const install = (folder: string): void =>
    run("npm", ["install", "--prefix", folder, "--no-audit", "--no-fund", spec], installAgentTools());
  return join(once(name, [spec], install), "node_modules", ".bin");
}

export function installFromPypi(name: string, specs: string[]): string {
  const folder = once(name, specs, (folder) => {
    const python = join(folder, "bin", "python");
    run("python3", ["-m", "venv", folder]);
    // With hundreds of packages, uv takes seconds where pip takes minutes.
    run(python, ["-m", "pip", "install", "--quiet", "uv"]);
    run(python, ["-m", "uv", "pip", "install", "--quiet", "--python", python, ...specs]);
  });
  return join(folder, "bin");
}
