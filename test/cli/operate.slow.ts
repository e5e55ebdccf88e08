import { beforeAll, expect, test } from "vitest";
import { chat, freePort, parrot, until, workspace } from "./weir.ts";

const { weir, json, start, write, read, listen } = workspace();
const EMAIL = "lena.okafor@fastmail.com";
const seen: any[] = [];
let url: string;
let policy: any;

beforeAll(async () => {
  policy = {
    upstreams: { openai: { protocol: "openai", url: await listen(parrot(seen)), credential: { name: "AI_KEY" } } },
  };
  write("weir.json", policy);
  ({ url } = await start("serve --port 0 --policy weir.json", { env: { AI_KEY: "first-credential" } }));
});

const agentKey = () => JSON.parse(read(".weir/serve/secrets.json")).WEIR_KEY;

test("a tenant goes from nothing to a first call, and its admin needs no --tenant", async () => {
  await json(`tenants create acme --allow-host ${new URL(policy.upstreams.openai.url).host}`);
  expect((await json("tenants list")).tenants).toEqual([{ id: "acme" }, { id: "default" }]);
  const admin = (await weir("keys create owner --role admin -t acme")).stdout.trim();
  const env = { WEIR_URL: url.replace("127.0.0.1", "localhost"), WEIR_ADMIN_TOKEN: admin, TOKEN: "acme-credential" };

  expect((await weir("rules deploy", { env })).stderr).toContain("AI_KEY, which is not stored yet");
  await json("credentials set AI_KEY --from-env TOKEN", { env });
  const { id, secret } = await json("keys create bot --upstreams openai", { env });
  await chat(`${url}/openai`, secret, "Hi");
  expect(seen.at(-1).authorization).toBe("Bearer acme-credential");

  expect(await json(`keys update ${id} --calls-per-minute 50`, { env })).toMatchObject({
    upstreams: ["openai"],
    callsPerMinute: 50,
  });
  const rotated = await json(`keys rotate ${id}`, { env });
  const statusWith = async (key: string) => (await chat(`${url}/openai`, key, "Hi")).status;
  expect([await statusWith(secret), await statusWith(rotated.secret)]).toEqual([401, 200]);
  await json(`keys revoke ${id}`, { env });
  expect(await statusWith(rotated.secret)).toBe(401);
  expect(await weir("keys list -t default", { env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("another tenant"),
  });
});

test("a credential comes from a pipe, never from an argument", async () => {
  const refused = await weir("credentials set AI_KEY in-the-open");
  expect([refused.code, refused.stderr.includes("in-the-open")]).toEqual([2, false]);
  await json("credentials set AI_KEY", { input: "piped-credential\r\n" });
  await chat(`${url}/openai`, agentKey(), "Hi");
  expect(seen.at(-1).authorization).toBe("Bearer piped-credential");
});

test("a policy whose samples fail never goes live", async () => {
  const rule = { id: "order", type: "order_id", pattern: "O_\\d{9}", samples: { match: ["See «O_20481234»"] } };
  write("failing.json", { rules: [rule] });
  expect((await weir("rules check failing.json")).code).toBe(0);
  for (const command of ["test", "deploy"]) {
    const { code, stderr } = await weir(`rules ${command} failing.json`);
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/failing.json:7:7 .*should find 4-14, but found nothing/),
    ]);
  }
  expect((await json("rules versions")).live).toBe(1);
});

test("diff shows what would change, doctor finds the leak once it is live, and rollback ends it", async () => {
  const calls = seen.length;
  expect(await json(`doctor ${url}/openai/v1`)).toMatchObject({ ok: true, through: 0 });
  write("loose.json", { ...policy, actions: { email: "allow" } });
  const rows = [{ messages: [{ role: "user", content: "Hello" }] }, { text: `Write to ${EMAIL}` }];
  write("calls.jsonl", rows.map((row) => JSON.stringify(row)).join("\n"));
  const diff = await json("rules diff loose.json --calls calls.jsonl");
  expect(diff.settings).toEqual([{ path: "$.actions.email", after: "allow" }]);
  expect(diff.calls).toMatchObject({ total: 2, changed: [{ line: 2 }] });
  expect(JSON.stringify(diff.calls)).not.toContain(EMAIL);

  expect((await weir("rules deploy loose.json --base 7")).stderr).toContain("Version 1 is live");
  expect(await json("rules deploy loose.json --base 1")).toMatchObject({ version: 2 });
  const { code, stdout } = await weir("doctor");
  expect([code, stdout]).toEqual([1, expect.stringMatching(/^email +message +gets through$/m)]);
  expect(await json("rules rollback")).toMatchObject({ version: 1 });
  expect((await json("rules show")).policy).toEqual(policy);
  expect(seen).toHaveLength(calls);
});

test("a call is found by its value, and an edited export does not verify", async () => {
  const { headers } = await chat(`${url}/openai`, agentKey(), "Write to audited@fastmail.com");
  await until(async () =>
    expect((await weir("audit --value audited@fastmail.com --from 1h")).stdout).toContain(
      headers.get("x-weir-request-id"),
    ),
  );
  await json("audit export -o log.jsonl");
  expect(await json("audit verify log.jsonl")).toMatchObject({ ok: true });
  write("log.jsonl", read("log.jsonl").replace('"status":200', '"status":201'));
  expect(await weir("audit verify log.jsonl --offline")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("is not as it was written"),
  });
});

test("a session is frozen and thawed by its id, and goes when its subject is erased", async () => {
  const call = () => chat(`${url}/openai`, agentKey(), EMAIL, { "x-weir-session": "s1", "x-weir-subject": "lena" });
  await call();
  const { ref, ...frozen } = await json("sessions freeze s1");
  expect([frozen, (await call()).status]).toMatchObject([{ status: "frozen", values: { email: 1 } }, 403]);
  await json(`sessions thaw --ref ${ref}`);
  expect((await call()).status).toBe(200);
  expect(await json("subjects erase lena")).toEqual({ erasedSessions: 1 });
  expect(await weir("sessions erase s1")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no such session"),
  });
});

test("a call that waits for approval passes once it is granted", async () => {
  await json("tenants create strict");
  write("strict.json", { ...policy, actions: { email: "allow" }, budget: { session: 1, onExceed: "approve" } });
  await json("rules deploy strict.json -t strict");
  await json("credentials set AI_KEY -t strict", { input: "strict-credential" });
  const { secret } = await json("keys create bot -t strict");
  const call = () => chat(`${url}/openai`, secret, `Write to ${EMAIL}`, { "x-weir-session": "s" });
  expect((await call()).status).toBe(403);
  const [{ id }] = (await json("approvals -t strict")).approvals;
  expect((await weir(`approvals mark ${id} -t strict`)).stdout).toContain("Write to ▸[EMAIL]◂");
  expect((await json("approvals samples -t strict")).samples).toHaveLength(1);
  expect(await json(`approvals grant ${id} -t strict`)).toMatchObject({ status: "granted" });
  expect((await call()).status).toBe(200);
});

test("consent is granted and withdrawn, and a subject's calls can be traced", async () => {
  await json("consent grant omar --purpose marketing");
  await json("consent withdraw omar --purpose marketing");
  expect((await json("consent list omar")).consents).toMatchObject([{ status: "withdrawn" }]);
  await chat(`${url}/openai`, agentKey(), EMAIL, { "x-weir-session": "s2", "x-weir-subject": "omar" });
  await until(async () => expect((await weir("evidence trail --subject omar")).stdout).toMatch(/openai +chat/));
  expect(await json("evidence list s2")).toEqual({ evidence: [] });
  expect((await weir("evidence report")).stdout).toContain("0 calls");
});

test("demo fills a tenant of its own with calls of several verdicts", async () => {
  const { calls, refused, error } = await json("demo --sessions 6");
  expect(error).toBeUndefined();
  const usage = await until(async () => {
    const answer = await json("usage -t examples");
    expect(answer.calls).toBe(calls);
    return answer;
  });
  expect(refused).toBe(1);
  expect(usage.series.flatMap(({ verdicts }: any) => Object.keys(verdicts))).toEqual(
    expect.arrayContaining(["allowed", "blocked", "degraded"]),
  );
  expect((await weir("demo -t default")).stderr).toContain("has a policy of its own");
});

test("the folder's token goes to no other address, and each failure has its exit code", async () => {
  const requests: unknown[] = [];
  const other = await listen((request, response) => response.end(`${requests.push(request.url)}`));
  expect(await weir(`keys list --url ${other}`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Set WEIR_ADMIN_TOKEN"),
  });
  expect(requests).toEqual([]);
  const env = { WEIR_ADMIN_TOKEN: "token", WEIR_KEY: "key" };
  expect(await weir(`doctor ${other}`, { env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("not a working Weir"),
  });
  expect(requests).toEqual(["/_weir/health"]);
  expect((await weir(`keys list --url http://127.0.0.1:${await freePort()}`, { env })).code).toBe(3);
  expect((await weir("keys list --colour")).code).toBe(2);
  expect((await weir("keys list --help")).code).toBe(0);
});
