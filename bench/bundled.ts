import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const ROOT = new URL("..", import.meta.url);

/**
 * A new copy of a module, bundled as the Worker is. tsx would time other code: it names every closure as that is made.
 * `path` is from the project's root.
 */
export async function importBundled<Module>(path: string): Promise<Module> {
  const bundle = new URL(`dist/bench-${randomUUID()}.js`, ROOT);
  await build({
    absWorkingDir: fileURLToPath(ROOT),
    entryPoints: [path],
    outfile: fileURLToPath(bundle),
    bundle: true,
    format: "esm",
    platform: "node",
    mainFields: ["module", "main"],
    external: ["unpdf/pdfjs"],
    minifySyntax: true,
  });
  return import(bundle.href).finally(() => rm(bundle));
}
