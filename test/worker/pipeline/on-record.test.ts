import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { afterEach, expect, it } from "vitest";
import { FAULTY_WORKER, inject } from "../../faults/inject.ts";
import { ROUTES } from "../../faults/routes.ts";
import { chunk } from "../../shared/protocols/drivers/chat.ts";
import { CHAT, conversation, email, newSession, say, saying } from "../../support/chat.ts";
import { type TestTenant, useGateway } from "../../support/gateway.ts";
import { openStream } from "../../support/upstream.ts";

const gateway = useGateway(FAULTY_WORKER);
const actions = { email: "allow" };
afterEach(() => inject(gateway, {}));

const recordsOf = async (tenant: TestTenant, query = {}) =>
  (await tenant.admin("POST", "/audit/query", query)).body.entries.map(({ record }: any) => record);

const openCall = (tenant: TestTenant, index: number, headers = {}) =>
  tenant.post(CHAT, { ...conversation(`Mail ${email(index)}`), stream: true }, headers);

it("has the disclosures of streams that a kill cut short, once each", async () => {
  const tenant = await gateway.tenant({ actions });
  gateway.upstream.handler = (_, response) => void openStream(response).write(chunk({ content: "Let me see. " }));
  const streams = [await openCall(tenant, 0, newSession()), await openCall(tenant, 1)];
  const ids = streams.map(({ headers }) => headers.get("x-weir-request-id"));
  const broken = Promise.allSettled(streams.map((stream) => stream.text()));
  await gateway.runtime.restart();
  await broken;

  const exported = (await tenant.admin("GET", "/audit/export")).body;
  for (const [index, requestId] of ids.entries()) {
    expect(exported.split(requestId)).toHaveLength(2);
    expect(await recordsOf(tenant, { value: email(index) })).toMatchObject([
      { requestId, outcome: "unknown", cost: 5 },
    ]);
  }
  // The session passes on its own copy as it is erased.
  const [{ session }] = await recordsOf(tenant, { request: ids[0] });
  await tenant.admin("DELETE", `/sessions/${session}`);
  expect(await recordsOf(tenant)).toHaveLength(2);
  expect((await tenant.admin("GET", "/usage")).body).toMatchObject({ calls: 2, cost: 10 });
  expect((await tenant.admin("POST", "/audit/verify", {})).body.ok).toBe(true);
});

it("keeps an isolate's calls without a session in one shard", async () => {
  const tenant = await gateway.tenant();
  gateway.upstream.handler = saying("Hello.");
  for (let call = 0; call < 6; call++) await (await tenant.post(CHAT, conversation("Hello"))).text();
  const { entries } = (await tenant.admin("POST", "/audit/query", {})).body;
  expect(new Set(entries.map(({ record }: any) => record.requestId)).size).toBe(6);
  expect(new Set(entries.map(({ shard }: any) => shard)).size).toBe(1);
});

it("shows an open call's disclosure, and then its final record in its place", async () => {
  const tenant = await gateway.tenant({ actions });
  let end = () => {};
  gateway.upstream.handler = (_, response) => {
    openStream(response).write(chunk({ content: "Let me see. " }));
    end = () => void response.end(`${chunk({}, "stop")}data: [DONE]\n\n`);
  };
  const stream = await openCall(tenant, 0);
  expect(await recordsOf(tenant)).toMatchObject([{ outcome: "unknown" }]);
  end();
  await stream.text();
  expect(await recordsOf(tenant)).toMatchObject([{ outcome: "completed" }]);
  expect((await tenant.admin("GET", "/usage")).body).toMatchObject({ calls: 1, cost: 5 });
});

it("has every disclosure of a batch after a kill, though the log was read between them", async () => {
  const tenant = await gateway.tenant({ upstreams: { desk: { protocol: "mcp", actions } } });
  gateway.upstream.handler = () => undefined;
  const batch = [0, 1, 2].map((id) => ({
    jsonrpc: "2.0",
    id,
    method: "tools/call",
    params: { name: "mail", arguments: { to: email(id) } },
  }));
  await inject(gateway, { slow: { AUDIT: 200 } });
  const broken = Promise.allSettled([tenant.post("/desk", batch)]);
  const seen = new Set<number>();
  while (gateway.upstream.received.length === 0) seen.add((await recordsOf(tenant))[0]?.values.length);
  await gateway.runtime.restart();
  await broken;
  expect(seen.has(1) || seen.has(2)).toBe(true);
  expect(await recordsOf(tenant, { value: email(2) })).toMatchObject([{ outcome: "unknown" }]);
  expect(await recordsOf(tenant)).toHaveLength(1);
  expect((await tenant.admin("GET", "/usage")).body.calls).toBe(1);
  expect((await tenant.admin("POST", "/audit/verify", {})).body.ok).toBe(true);
});

it("sends no value without a session while the log is down, and lets other calls pass", async () => {
  const upstreams = { crm: { protocol: "http", actions }, desk: { protocol: "mcp", actions } };
  const tenant = await gateway.tenant({ actions, upstreams });
  await inject(gateway, { before: { AUDIT: 1 } });
  const outward = ROUTES.filter(({ kind }) => kind !== "filter");
  for (const { name, path, request } of outward) {
    const response = await tenant.post(path, request([`Mail ${email(0)} now.`], 1));
    expect([name, response.status, (await response.text()).includes(email(0))]).toEqual([name, 503, false]);
  }
  expect(gateway.upstream.received).toEqual([]);

  gateway.upstream.handler = saying("Fine.");
  expect((await say(tenant, "Call +1 415 555 0132")).status).toBe(200);
  expect((await say(tenant, email(0), newSession())).status).toBe(200);
  await inject(gateway, {});
  expect(await recordsOf(tenant)).toHaveLength(outward.length + 2);
});

it("keeps final records through an outage of the log that outlasts their isolate", async () => {
  const tenant = await gateway.tenant();
  gateway.upstream.handler = saying("Fine.");
  const failures = () => gateway.runtime.logs.filter((line) => line.includes("did not take parked")).length;
  const before = failures();
  await inject(gateway, { before: { AUDIT: 1 } });
  await say(tenant, email(0));
  await expect.poll(failures, { timeout: 20_000 }).toBeGreaterThan(before);
  await gateway.runtime.restart();
  await expect
    .poll(() => recordsOf(tenant, { value: email(0) }), { timeout: 20_000, interval: 500 })
    .toMatchObject([{ outcome: "completed" }]);
  expect((await tenant.admin("GET", "/usage")).body.calls).toBe(1);
}, 60_000);

it.each([
  ["a reviewer", { "x-weir-wait": "60" }, {}],
  ["storage", {}, { slow: { REVIEWS: 1000 } }],
])("records a call whose client leaves while it waits for %s", async (_, wait, injection) => {
  const tenant = await gateway.tenant({ actions, budget: { session: 1, onExceed: "approve" } });
  await inject(gateway, injection);
  const headers = { authorization: `Bearer ${tenant.key}`, ...wait };
  const call = request(gateway.url + CHAT, { method: "POST", headers });
  call.on("error", () => {}).end(JSON.stringify(conversation(email(0))));
  await sleep(300);
  await recordsOf(tenant);
  // workerd notices a reset at once, and a polite close only when it writes.
  call.socket?.resetAndDestroy();
  await expect.poll(() => recordsOf(tenant), { timeout: 10_000 }).toMatchObject([{ verdict: "approval_required" }]);
});

it("records a call whose client leaves in the middle of its upload", async () => {
  const tenant = await gateway.tenant();
  const headers = { authorization: `Bearer ${tenant.key}`, "content-length": 100 };
  const upload = request(gateway.url + CHAT, { method: "POST", headers });
  upload.on("error", () => {}).write("{");
  await recordsOf(tenant);
  upload.destroy();
  await expect.poll(() => recordsOf(tenant), { timeout: 10_000 }).toHaveLength(1);
});

it("tells the next call of a session that expired, and only that one", async () => {
  const tenant = await gateway.tenant();
  gateway.upstream.handler = saying("Fine.");
  const restarted = async (headers = {}) => {
    const { response, header } = await say(tenant, "Hello", { "x-weir-session": "visit", ...headers });
    return [header("session-restarted"), (await tenant.recordOf(response)).restarted];
  };
  expect(await restarted()).toEqual([null, undefined]);
  const { session } = (await tenant.admin("POST", "/refs", { session: "visit" })).body;
  await tenant.admin("PUT", `/sessions/${session}`, { lifetimeSeconds: 1 });
  await sleep(1100);
  expect((await restarted({ "x-weir-dry-run": "true" }))[0]).toBe("expired");
  expect(await restarted()).toEqual(["expired", true]);
  expect(await restarted()).toEqual([null, undefined]);
});
