import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { useCloudflare } from "./cloudflare-api.ts";
import { workspace } from "./weir.ts";

// Real wrangler, with no terminal, talks to a mock of a new account.
const { dir, weir, write, read, listen, filesUnder } = workspace();
const CONFIG = ".weir/cloudflare/wrangler.json";
const { account, env, workerUrl } = useCloudflare(listen);
Object.assign(env, { TMPDIR: dir });
const deploy = (more = "") => weir(`deploy --url ${workerUrl()} ${more}`.trim(), { env });

test("an upstream that a Worker cannot reach is refused before anything is made", async () => {
  const upstreams = {
    near: { protocol: "openai", url: "http://localhost:11434" },
    far: { protocol: "openai", url: "https://ai.example" },
  };
  write("local.json", { upstreams });
  const { code, stderr } = await weir("deploy --policy local.json", { env });
  expect([code, stderr]).toEqual([2, expect.stringContaining("cannot reach $.upstreams.near.url (localhost:11434).")]);
  expect(account.namespaces).toEqual([]);
});

test("a first deploy can be run again wherever it failed, and makes each thing once", async () => {
  expect((await deploy("--subdomain taken")).stderr).toContain("Choose another with --subdomain");
  // What the release left behind when its upload failed: a namespace whose id it did not keep.
  account.namespaces.push({ id: "left-behind", title: "weir-policies" });
  account.failing = ["PUT /workers/scripts/weir", "POST /workers/scripts/weir/subdomain"];
  for (const route of [...account.failing])
    expect((await deploy("--subdomain team")).stderr).toContain(`Failed: ${route}`);
  const first = account.secrets.WEIR_MASTER_SECRET;

  const config = JSON.parse(read(CONFIG));
  const observability = { logs: { ...config.observability.logs, head_sampling_rate: 0.5 } };
  write(CONFIG, { ...config, observability, compatibility_flags: ["global_fetch_strictly_public"] });
  expect(await deploy()).toMatchObject({ code: 0, stdout: expect.stringContaining("Weir is live") });

  expect([account.subdomain, account.namespaces.length, account.secrets.WEIR_MASTER_SECRET]).toEqual([
    "team",
    1,
    first,
  ]);
  expect(account.uploads.at(-1).bindings).toContainEqual({
    type: "kv_namespace",
    name: "POLICIES",
    namespace_id: "left-behind",
  });
  expect(JSON.parse(read(CONFIG))).toMatchObject({
    observability,
    compatibility_flags: [...config.compatibility_flags, "global_fetch_strictly_public"],
  });
  for (const path of filesUnder(".")) expect(readFileSync(path, "latin1"), path).not.toContain("made-up-token");
});
