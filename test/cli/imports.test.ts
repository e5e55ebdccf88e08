import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { expect, test } from "vitest";
import { ROOT, workspace } from "./weir.ts";

const { dir, write } = workspace();

const ALLOWED: Record<string, string[]> = {
  shared: ["rules"],
  worker: ["shared"],
  cli: ["shared"],
  console: ["shared"],
  client: ["shared"],
};
const FOLDERS = [...Object.keys(ALLOWED), "bench", "test"];

test("the linter's import rules fire at any depth, and only where they should", () => {
  const cases = Object.keys(ALLOWED).flatMap((from) =>
    [from, `${from}/deep/er`].flatMap((folder) =>
      FOLDERS.filter((to) => to !== from).map((to) => ({
        file: `${folder}/from-${to}.ts`,
        source: posix.relative(folder, `${to}/thing.ts`),
        isAllowed: ALLOWED[from].includes(to),
      })),
    ),
  );
  cases.push(
    { file: "shared/files.ts", source: "node:fs", isAllowed: false },
    { file: "shared/promised.ts", source: "node:fs/promises", isAllowed: false },
    { file: "shared/bindings.ts", source: "cloudflare:workers", isAllowed: false },
    { file: "shared/hashes.ts", source: "node:crypto", isAllowed: true },
  );
  for (const { file, source } of cases) {
    mkdirSync(join(dir, dirname(file)), { recursive: true });
    write(file, `export { thing } from "${source}";\n`);
  }
  write("biome.json", { ...JSON.parse(readFileSync(join(ROOT, "biome.json"), "utf8")), vcs: undefined });

  const flags = ["lint", "--reporter=github", "--max-diagnostics=none"];
  const { stdout } = spawnSync(join(ROOT, "node_modules/.bin/biome"), flags, { cwd: dir, encoding: "utf8" });
  const stopped = [...stdout.matchAll(/noRestrictedImports,file=([^,]+)/g)].map(([, file]) =>
    file.replace(`${dir}/`, ""),
  );
  expect(stopped.sort()).toEqual(cases.flatMap(({ file, isAllowed }) => (isAllowed ? [] : file)).sort());
});
