import { readdir, readFile } from "node:fs/promises";
import { basename, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildOptions, build, type Plugin } from "esbuild";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const PLATFORM = ["cloudflare:*", "node:*"];
const COMMON = {
  absWorkingDir: ROOT,
  bundle: true,
  write: false,
  format: "esm",
  target: "es2024",
  conditions: ["workerd", "worker", "browser"],
  outfile: "worker.js",
  logLevel: "warning",
} satisfies BuildOptions;

interface WorkerModule {
  type: "ESModule" | "Data";
  name: string;
  contents: string | Uint8Array;
}

/**
 * V8 keeps a Worker's source, at two bytes a character if any character needs two, which would cost 4 MB. esbuild
 * escapes strings, and leaves regexes and `String.raw` patterns, where an escape means the same as its character.
 */
const inAscii = (code: string): string =>
  code.replace(/\\\\|\\?([\x80-\uffff])/g, (backslashes, character?: string) =>
    character ? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}` : backslashes,
  );

/** Miniflare copies all earlier modules for each one that it starts with, so the tagger's files are joined into one. */
const joinedModel: Plugin = {
  name: "joined-model",
  setup(bundler) {
    let joined: Buffer;
    bundler.onLoad({ filter: /rules[\\/]model[\\/]workerd\.js$/ }, async ({ path }) => {
      const folder = join(path, "..");
      const names = (await readdir(folder)).filter((name) => name.endsWith(".bin"));
      const files = await Promise.all(names.map((name) => readFile(join(folder, name))));
      const startOf = (at: number): number => files.slice(0, at).reduce((sum, { length }) => sum + length, 0);
      const places = names.map((name, at) => [basename(name, ".bin"), [startOf(at), files[at].length]]);
      joined = Buffer.concat(files);
      return {
        contents: `import joined from "tagger.bin";
          const PLACES = ${JSON.stringify(Object.fromEntries(places))};
          export const modelBytes = (name) => new Uint8Array(joined, ...PLACES[name]);`,
      };
    });
    bundler.onResolve({ filter: /^tagger\.bin$/ }, ({ path }) => ({ path, namespace: "joined" }));
    bundler.onLoad({ filter: /./, namespace: "joined" }, () => ({ contents: joined, loader: "copy" }));
  },
};

/** The Worker's script and then its modules of data, which cost nothing to parse or decode, and the names that it exports. */
export async function bundleWorker({
  minifyWhitespace = true,
  ...entry
}: Pick<BuildOptions, "entryPoints" | "stdin" | "minifyWhitespace">): Promise<{
  modules: WorkerModule[];
  exported: string[];
}> {
  // PDF.js joins in a second step: it is minified already, and doing that again takes seconds and a gigabyte.
  const { outputFiles, metafile } = await build({
    ...COMMON,
    ...entry,
    external: [...PLATFORM, "unpdf/pdfjs"],
    loader: { ".bin": "copy" },
    assetNames: "model/[name]",
    plugins: [joinedModel],
    minifySyntax: true,
    metafile: true,
  });
  const data = outputFiles.filter(({ path }) => path.endsWith(".bin"));
  const own = outputFiles.find((file) => !data.includes(file));
  const whole = await build({
    ...COMMON,
    stdin: { contents: own?.contents ?? "", resolveDir: ROOT },
    external: [...PLATFORM, "*.bin"],
    minifyWhitespace,
  });
  return {
    modules: [
      { type: "ESModule", name: "worker.js", contents: inAscii(whole.outputFiles[0].text) },
      ...data.map(({ path, contents }): WorkerModule => ({ type: "Data", name: relative(ROOT, path), contents })),
    ],
    exported: metafile.outputs["worker.js"].exports,
  };
}
