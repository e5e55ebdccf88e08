import { join } from "node:path";
import { beforeAll, expect, test, vi } from "vitest";
import { rotateOnCloudflare } from "../../cli/cloudflare/deploy.ts";
import { StateFolder } from "../../cli/local/state-folder.ts";
import { useCloudflare } from "./cloudflare-api.ts";
import { chat, parrot, workspace } from "./weir.ts";

// Real wrangler talks to a mock of Cloudflare's API, which gives the uploaded secrets to the Worker in local workerd.
const { dir, weir, json, write, read, listen } = workspace();
const STATE = ".weir/cloudflare";
const seen: any[] = [];
const { account, env, workerUrl } = useCloudflare(listen);
const secrets = () => JSON.parse(read(`${STATE}/secrets.json`));
const callStatus = async () => (await chat(`${workerUrl()}/ai`, secrets().WEIR_KEY, "lena@fastmail.com")).status;

beforeAll(async () => {
  write("weir.json", {
    upstreams: { ai: { protocol: "openai", url: await listen(parrot(seen)), credential: { name: "AI_KEY" } } },
  });
});

test("with no login it says how to get one", async () => {
  const { code, stderr } = await weir("deploy", { env: { CLOUDFLARE_API_BASE_URL: env.CLOUDFLARE_API_BASE_URL } });
  expect([code, stderr]).toEqual([2, expect.stringContaining("CLOUDFLARE_API_TOKEN")]);
});

test("a first deploy to a new account generates secrets, provisions KV, turns invocation logs off and leaves a working tenant", async () => {
  const done = await json(`deploy --url ${workerUrl()}`, { env: { ...env, AI_KEY: "provider-credential" } });
  expect(done).toMatchObject({ tenant: "default", policyVersion: 1, missingCredentials: [] });
  expect(account.subdomain).toMatch(/^weir-\w{8}$/);
  expect(Object.keys(account.secrets).sort()).toEqual(["WEIR_ADMIN_TOKEN", "WEIR_MASTER_SECRET"]);
  expect(account.uploads[0].observability.logs.invocation_logs).toBe(false);
  expect(account.uploads[0].limits.cpu_ms).toBe(300_000);
  expect(account.uploads[0].bindings).toContainEqual({
    type: "kv_namespace",
    name: "POLICIES",
    namespace_id: "namespace-0",
  });
  expect(await callStatus()).toBe(200);
  expect(seen).toEqual([
    { authorization: "Bearer provider-credential", content: expect.stringMatching(/^\(.+\)\n\n\[EMAIL_/) },
  ]);
  expect((await json(`keys list --state ${STATE}`)).keys).toHaveLength(1);
});

test("a second deploy keeps secrets and storage, and another folder cannot replace the master secret", async () => {
  const before = { ...account.secrets };
  expect((await json("deploy", { env })).policyVersion).toBe(1);
  expect((await weir(`deploy --state elsewhere --url ${workerUrl()}`, { env })).stderr).toContain(
    "deployed from another state folder",
  );
  expect([account.secrets, account.uploads.length, account.namespaces.length]).toEqual([before, 2, 1]);
});

test("after a rotation the old master secret is gone and the tenant still works", async () => {
  const old = account.secrets.WEIR_MASTER_SECRET;
  for (const [name, value] of Object.entries({ ...env, HOME: dir })) vi.stubEnv(name, value);
  expect(await rotateOnCloudflare(new StateFolder(join(dir, STATE)), workerUrl(), 0)).toBe(1);
  expect(JSON.stringify([account.secrets, secrets()])).not.toContain(old);
  expect(account.namespaces).toHaveLength(1);
  expect(await callStatus()).toBe(200);
});
