import { exec } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import { promisify } from "node:util";
import { brotliCompress } from "node:zlib";
import { type BuildOptions, build } from "esbuild";
import { parse } from "smol-toml";
import { writeArrayFile } from "../shared/base/array-file.ts";
import { ENTRIES, parseEntry, patternNames } from "../shared/detect/built-in.ts";
import { buildTables } from "../shared/patterns/built/build-tables.ts";
import { characterMaps } from "./character-maps.ts";
import { bundleWorker } from "./worker-code.ts";

const CONSOLE_FILES = "dist/console.json";

/** Replaces a file in one step, so that a running command never reads half of it. */
async function emit(path: string, contents: string | Uint8Array): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const draft = `${path}.${process.pid}`;
  await writeFile(draft, contents, { mode: path.endsWith("weir.js") ? 0o755 : 0o644 });
  await rename(draft, path);
}

/** A running `wrangler dev` reloads whenever a file that the Worker imports is written. */
async function emitIfChanged(path: string, contents: string | Uint8Array): Promise<void> {
  if (!existsSync(path) || !Buffer.from(contents).equals(await readFile(path))) await emit(path, contents);
}

/** Returns the paths that it wrote. */
async function bundle(options: BuildOptions): Promise<string[]> {
  const common = { bundle: true, format: "esm", target: "es2024", outdir: "dist", logLevel: "warning" } as const;
  const { outputFiles } = await build({ ...common, ...options, write: false });
  await Promise.all(outputFiles.map(({ path, contents }) => emit(path, contents)));
  return outputFiles.map(({ path }) => path);
}

/** Removes what earlier builds left in a folder. Another build may be writing its drafts there. */
async function removeStale(folder: string, written: string[]): Promise<void> {
  const paths = (await readdir(folder)).map((name) => resolve(folder, name));
  const stale = paths.filter((path) => /\.(?:js|bin)$/.test(path) && !written.includes(path));
  await Promise.all(stale.map((path) => rm(path, { force: true })));
}

/** Split at each `import()`, so that a command loads only what it uses. */
async function buildCommand(): Promise<void> {
  const written = await bundle({
    entryPoints: { weir: "cli/main.ts" },
    platform: "node",
    mainFields: ["module", "main"],
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    external: ["miniflare"],
    // Bundled CommonJS packages require Node's own modules.
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
  });
  await removeStale("dist/chunks", written);
}

/** The console's files by name, for the Worker to import. They are compressed, since its source stays in memory. */
async function buildConsole(): Promise<void> {
  const { outputFiles } = await build({
    entryPoints: [
      "console/index.html",
      "console/main.tsx",
      "console/editor/editor.ts",
      "console/main.css",
      "console/icon.svg",
    ],
    loader: { ".html": "copy", ".svg": "copy" },
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2024",
    outdir: "dist",
    write: false,
  });
  const packed = outputFiles.map(async ({ path, contents }) => [
    basename(path),
    (await promisify(brotliCompress)(contents)).toString("base64"),
  ]);
  await emitIfChanged(CONSOLE_FILES, JSON.stringify(Object.fromEntries(await Promise.all(packed))));
}

/** The Worker as one file, and wrangler.toml made to point at it. `weir serve` and `weir deploy` read both. */
async function buildWorker(): Promise<void> {
  const { build: _, ...config } = parse(await readFile("wrangler.toml", "utf8"));
  const { modules } = await bundleWorker({ entryPoints: [config.main as string] });
  await Promise.all(modules.map(({ name, contents }) => emitIfChanged(resolve("dist", name), contents)));
  await removeStale(
    "dist/model",
    modules.map(({ name }) => resolve("dist", name)),
  );
  await emit("dist/wrangler.json", JSON.stringify({ ...config, main: "worker.js" }, null, 2));
}

/** The package's export, for any runtime that has fetch, with its declarations. */
async function buildClient(): Promise<void> {
  await bundle({ entryPoints: { client: "client/index.ts" } });
  await promisify(exec)("tsc -p scripts/tsconfig.declarations.json");
}

const patterns = ENTRIES.map((_, index) => parseEntry(index));
await emitIfChanged("dist/model/patterns.bin", writeArrayFile(buildTables(patterns, patternNames())));
await emitIfChanged("dist/character-maps.json", await characterMaps());
await Promise.all([buildCommand(), buildClient(), buildConsole().then(buildWorker)]);
