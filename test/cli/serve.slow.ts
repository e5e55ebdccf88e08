import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { answers, chat, freePort, parrot, until, workspace } from "./weir.ts";

const { dir, weir, json, launch, start, write, read, listen, filesUnder } = workspace();
const EMAIL = "lena.okafor@fastmail.com";
const env = {
  WEIR_KEY: "chosen agent key",
  WEIR_ADMIN_TOKEN: "chosen-admin-token",
  PROVIDER_KEY: "provider-credential",
};
const seen: any[] = [];
let upstream: string;

beforeAll(async () => {
  upstream = await listen(parrot(seen));
  const ai = { protocol: "openai", url: upstream, credential: { name: "PROVIDER_KEY" }, actions: { phone: "allow" } };
  write("policy.json", { upstreams: { ai }, placeholderNote: false });
});

test("the first answer on the port is from a ready tenant, and SIGTERM ends it cleanly with its audit kept", async () => {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const server = launch(`serve --port ${port} --state first --policy policy.json`, { env });
  const reply = await until(() => chat(`${url}/ai`, env.WEIR_KEY, `Write to ${EMAIL}`));
  expect(reply.content).toBe(`Write to ${EMAIL}`);
  expect(seen.at(-1)).toEqual({
    authorization: "Bearer provider-credential",
    content: expect.stringMatching(/^Write to \[EMAIL_\w{8}\]$/),
  });

  await until(() => expect(server.output.stdout).toContain(url));
  const { code, stdout, stderr } = await server.stop();
  expect([code, await answers(url)]).toEqual([0, false]);
  const everything = [stdout, stderr, ...filesUnder("first").map((path) => readFileSync(path, "latin1"))].join();
  for (const value of [EMAIL, ...Object.values(env)]) expect(everything).not.toContain(value);
  for (const path of [join(dir, "first"), ...filesUnder("first").filter((file) => !file.endsWith(".gitignore"))]) {
    expect(statSync(path).mode & 0o077, path).toBe(0);
  }

  await start("serve --port 0 --state first", { env });
  const { entries } = await json("audit --state first", { env });
  expect(entries.map(({ record }: any) => record.requestId)).toEqual([reply.headers.get("x-weir-request-id")]);
});

test("after SIGKILL nothing holds the port, and a restart has the vault, the budget and the generated secrets", async () => {
  const command = `serve --port ${await freePort()} --state killed --policy policy.json`;
  const first = await start(command, { env: { PROVIDER_KEY: env.PROVIDER_KEY } });
  const { WEIR_KEY: key } = JSON.parse(read("killed/secrets.json"));
  const session = { "x-weir-session": "s1" };
  await chat(`${first.url}/ai`, key, `Write to ${EMAIL} or call +1 415 555 0132`, session);
  const [placeholder] = seen.at(-1).content.match(/\[EMAIL_\w+\]/);
  await first.stop("SIGKILL");
  await until(async () => expect(await answers(first.url)).toBe(false));

  const second = await start(command);
  const reply = await chat(`${second.url}/ai`, key, `Again ${placeholder}`, session);
  expect([reply.content, reply.headers.get("x-weir-budget-remaining")]).toEqual([`Again ${EMAIL}`, "90"]);
  expect([second.policyVersion, seen.at(-1).authorization]).toEqual([1, "Bearer provider-credential"]);
  expect((await second.stop("SIGINT")).code).toBe(0);
});

test("a restart keeps a later deploy, takes a changed file, and retires a replaced key", async () => {
  const command = "serve --port 0 --state again --policy again.json";
  write("again.json", read("policy.json"));
  const first = await start(command, { env });
  write("later.json", { ...JSON.parse(read("policy.json")), budget: { session: 7 } });
  await json("rules deploy later.json --state again", { env });
  await first.stop();

  const second = await start(command, { env: { ...env, WEIR_KEY: "another" } });
  expect(second.policyVersion).toBe(2);
  expect((await chat(`${second.url}/ai`, env.WEIR_KEY, "Hi")).status).toBe(401);
  expect((await chat(`${second.url}/ai`, "another", "Hi")).status).toBe(200);
  expect((await second.stop()).stderr).toContain("Version 2 of the policy was deployed after this file");

  write("again.json", { budget: { session: 9 } });
  expect((await start(command, { env })).policyVersion).toBe(3);
});

test("it runs with no policy, names missing credentials, and refuses a port or folder that is in use", async () => {
  const server = await start("serve --port 0 --state bare", { env: { OPENAI_API_KEY: "given-credential" } });
  expect(server.upstreams).toEqual(["openai", "anthropic", "gemini"]);
  await until(() => expect(server.output.stderr).toContain("not set: ANTHROPIC_API_KEY, GEMINI_API_KEY."));
  expect(await weir("serve --port 0 --state bare")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("is using bare"),
  });
  const taken = await weir(`serve --port ${new URL(server.url).port} --state other`);
  expect(taken).toMatchObject({ code: 2, stderr: expect.stringContaining("is in use") });
});

test("a bad policy is reported by line, and nothing is served", async () => {
  write("bad.json", '{\n  "budget": { "sesion": 5 }\n}');
  const { code, stderr } = await weir("serve --port 0 --state bad --policy bad.json");
  expect([code, stderr]).toEqual([
    1,
    expect.stringContaining("bad.json:2:15  $.budget.sesion: is not a setting: did you mean session?"),
  ]);
});

test("a new master secret keeps stored data readable, and the old one opens nothing", async () => {
  const command = "serve --port 0 --state rotated --policy policy.json";
  const first = await start(command, { env });
  await chat(`${first.url}/ai`, env.WEIR_KEY, EMAIL, { "x-weir-session": "s" });
  const placeholder = seen.at(-1).content;
  const old = JSON.parse(read("rotated/secrets.json")).WEIR_MASTER_SECRET;
  expect((await weir("master-secret rotate --state rotated")).stderr).toContain("Stop it");
  await first.stop();

  expect(await json("master-secret rotate --state rotated")).toEqual({ tenants: 1 });
  expect(read("rotated/secrets.json")).not.toContain(old);
  const stale = await weir(command, { env: { ...env, WEIR_MASTER_SECRET: old } });
  expect(stale).toMatchObject({ code: 1, stderr: expect.stringContaining("WEIR_MASTER_SECRET") });
  const second = await start(command, { env });
  expect((await chat(`${second.url}/ai`, env.WEIR_KEY, placeholder, { "x-weir-session": "s" })).content).toBe(EMAIL);
});
