import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { checkHost } from "../../cli/local/network.ts";
import { answers, chat, parrot, workspace } from "./weir.ts";

const { dir, weir, json, start, write, read, listen } = workspace();
const EMAIL = "lena.okafor@fastmail.com";
const SESSION = { "x-weir-session": "ticket-1" };
const seen: any[] = [];
let ai: object;

beforeAll(async () => {
  ai = { protocol: "openai", url: await listen(parrot(seen)) };
  write("policy.json", { upstreams: { ai }, actions: { phone: "allow" }, placeholderNote: false });
});

// Linux has all of 127.0.0.0/8 on its loopback, which gives a second address that no other machine can reach.
const HOST = process.platform === "linux" ? "127.0.0.2" : "::1";

test("it listens where --host says, and a backup made as docs/service.md shows brings everything back", async () => {
  const first = await start(`serve --host ${HOST} --port 0 --state state --policy policy.json`);
  expect(first.url).toContain(HOST);
  expect(await answers(`http://127.0.0.1:${new URL(first.url).port}`)).toBe(false);
  const { WEIR_KEY: key } = JSON.parse(read("state/secrets.json"));
  const before = await chat(`${first.url}/ai`, key, `Write to ${EMAIL} or call +1 415 555 0132`, SESSION);
  const [placeholder] = seen.at(-1).content.match(/\[EMAIL_\w+\]/);
  expect((await first.stop()).code).toBe(0);

  execFileSync("tar", ["-czf", "backup.tar.gz", "-C", "state", "."], { cwd: dir });
  mkdirSync(join(dir, "restored"), { mode: 0o700 });
  execFileSync("tar", ["-xzf", "backup.tar.gz", "-C", "restored"], { cwd: dir });

  const second = await start("serve --port 0 --state restored");
  const after = await chat(`${second.url}/ai`, key, `Write to ${placeholder}`, SESSION);
  expect(after.content).toBe(`Write to ${EMAIL}`);
  const left = ({ headers }: typeof after) => Number(headers.get("x-weir-budget-remaining"));
  expect([left(after), left(before) < 100]).toEqual([left(before), true]);
  expect((await json("audit --state restored")).entries).toHaveLength(2);
  expect(await json("audit verify --state restored")).toMatchObject({ ok: true });
  await second.stop();
});

test("--host takes only an address, and on a network no secret that is easy to guess", async () => {
  expect(await weir("serve --host gateway")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("an IP address"),
  });
  const secrets = { WEIR_MASTER_SECRET: "", WEIR_ADMIN_TOKEN: "admin", WEIR_KEY: "k".repeat(32) };
  expect(checkHost("::1", secrets)).toEqual({ isShared: false });
  expect(() => checkHost("0.0.0.0", secrets)).toThrow("WEIR_ADMIN_TOKEN is short");
  expect(checkHost("0.0.0.0", { ...secrets, WEIR_ADMIN_TOKEN: "a".repeat(32) })).toEqual({ isShared: true });
});

test("the operator's commands run a base policy and a tenant from start to end", async () => {
  await start("serve --port 0 --policy policy.json");
  const rules = [{ id: "order", type: "order_id", pattern: "ORD-\\d{6}" }];
  write("base.json", { upstreams: { ai }, rules, locked: ["actions.email"] });
  write("own.json", { actions: { order_id: "block" } });
  write("loose.json", { actions: { email: "allow" } });
  expect(await json("bases deploy standard base.json")).toMatchObject({ version: 1, checked: 0 });
  expect(await json("tenants create acme --base standard")).toMatchObject({ base: "standard" });
  expect((await weir("rules check own.json --over base.json")).code).toBe(0);
  expect((await weir("rules deploy loose.json -t acme")).stderr).toContain(
    "loose.json:3:5  $.actions.email: is locked",
  );
  expect(await json("rules deploy own.json -t acme")).toMatchObject({ version: 1 });

  write("base.json", { upstreams: { ai } });
  expect(await weir("bases diff standard base.json")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/order_id.*\n +for acme/),
  });
  write("base.json", { upstreams: { ai }, rules, budget: { session: 50 } });
  expect((await weir("bases deploy standard base.json")).stdout).toMatch(
    /changed 1 of 1 tenant[\s\S]*budget.session\n +- 100\n +\+ 50/,
  );
  expect(await json("bases rollback standard")).toMatchObject({ version: 1, changed: 1 });
  expect((await json("tenants usage")).tenants).toHaveLength(2);

  await json("tenants export acme");
  expect(read("acme/tenant.jsonl")).toContain('"kind":"policy"');
  expect(read("acme/audit.jsonl")).toContain("deployPolicy");
  expect((await weir("tenants delete acme")).stderr).toContain("Add --yes");
  await json("tenants delete acme --yes");
  expect((await json("bases list")).bases).toMatchObject([{ name: "standard", tenants: 0 }]);
  expect((await weir("changes")).stdout).toMatch(/deleteTenant[\s\S]*rollBackBase/);
});
