import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { chat, parrot, ROOT, workspace } from "./weir.ts";

const { dir, start, write, listen, json } = workspace();
const installed = join(dir, "node_modules/weir-gateway");
const bin = join(dir, "node_modules/.bin/weir");

// Laid out as npm would, but with this checkout's copies of the declared dependencies, so that no network is needed.
beforeAll(() => {
  const packed = execFileSync("npm", ["pack", "--json", "--ignore-scripts", "--silent", `--pack-destination=${dir}`], {
    cwd: ROOT,
  });
  mkdirSync(installed, { recursive: true });
  execFileSync("tar", [
    "-xzf",
    join(dir, JSON.parse(`${packed}`)[0].filename),
    "-C",
    installed,
    "--strip-components=1",
  ]);
  const manifest = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
  const link = (target: string, path: string) => {
    mkdirSync(dirname(path), { recursive: true });
    symlinkSync(target, path);
  };
  for (const name of Object.keys(manifest.dependencies))
    link(join(ROOT, "node_modules", name), join(dir, "node_modules", name));
  link(join(installed, manifest.bin.weir), bin);
});

test("from the packed package, weir serve hides a value and restores it", async () => {
  const seen: any[] = [];
  write("weir.json", { upstreams: { ai: { protocol: "openai", url: await listen(parrot(seen)) } } });
  const { url } = await start("serve --port 0 --policy weir.json", { bin, env: { WEIR_KEY: "key" } });
  expect((await chat(`${url}/ai`, "key", "Write to lena@fastmail.com")).content).toBe("Write to lena@fastmail.com");
  expect(seen[0].content).toMatch(/^\(.+\)\n\nWrite to \[EMAIL_\w{8}\]$/);
});

test("from the packed package, the Worker builds for Cloudflare", async () => {
  expect(await json("deploy --dry-run", { bin })).toMatchObject({ dryRun: true, name: "weir" });
});

test("from the packed package, the client imports and has its types", async () => {
  const names = Object.keys(await import("../../client/index.ts"));
  const print = 'import("weir-gateway").then((client) => console.log(JSON.stringify(Object.keys(client))))';
  expect(JSON.parse(`${execFileSync(process.execPath, ["-e", print], { cwd: dir })}`)).toEqual(names.sort());
  write(
    "use.mts",
    `import { ${names} } from "weir-gateway";\n// @ts-expect-error\nexport const typed: number = ${names[0]};\n`,
  );
  const flags = ["use.mts", "--noEmit", "--strict", "--module", "nodenext"];
  expect(spawnSync(join(ROOT, "node_modules/.bin/tsc"), flags, { cwd: dir, encoding: "utf8" })).toMatchObject({
    status: 0,
    stdout: "",
  });
});
