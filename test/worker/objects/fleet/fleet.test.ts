import { describe, expect, it } from "vitest";
import { CHAT, conversation, email, newSession, say, saying } from "../../../support/chat.ts";
import { randomText } from "../../../support/fakes.ts";
import { type TestTenant, useGateway } from "../../../support/gateway.ts";
import { objectsWithData } from "../../../support/stored-files.ts";

const gateway = useGateway({ main: "test/worker/objects/fleet/placed-worker.ts" });
const POLL = { timeout: 15_000 };
const KINDS = ["Tenant", "Audit", "Session", "Subject", "Locker", "Review"];

const platform = async (asked: object = {}): Promise<any> =>
  (await fetch(`${gateway.url}/_platform`, { method: "POST", body: JSON.stringify(asked) })).json();
const holding = () => Object.fromEntries(KINDS.map((kind) => [kind, objectsWithData(gateway.runtime.stateDir, kind)]));
const kvKeys = async () =>
  (await (await gateway.runtime.miniflare.getKVNamespace("POLICIES")).list()).keys.map(({ name }) => name);

const BUSY = { budget: { session: 6, onExceed: "approve", subject: { limit: 1000 } }, actions: { email: "allow" } };

/** Leaves something in every kind of object. */
async function useAll(tenant: TestTenant) {
  const headers = newSession({ "x-weir-subject": "ada" });
  gateway.upstream.handler = () => ({ id: `resp_${randomText(8)}`, object: "response", output: [] });
  expect((await tenant.post("/openai/v1/responses", { model: "mock", input: "Hello" }, headers)).status).toBe(200);
  gateway.upstream.handler = saying("Noted.");
  const many = Array.from({ length: 20 }, (_, index) => email(index)).join(" ");
  expect((await say(tenant, many, headers)).code).toBe("approval_required");
  await tenant.admin("POST", "/audit/query", {});
}

describe("deleting a tenant", () => {
  it("leaves nothing in any object or in KV, and leaves other tenants as they were", async () => {
    const stays = await gateway.tenant(BUSY);
    await useAll(stays);
    const [objectsBefore, keysBefore] = [holding(), await kvKeys()];

    const goes = await gateway.tenant(BUSY);
    await useAll(goes);
    const revoked = (await goes.admin("POST", "/keys", { name: "chosen", secret: randomText(32) })).body;
    await goes.admin("DELETE", `/keys/${revoked.id}`);
    for (const kind of KINDS) expect(holding()[kind], kind).toBeGreaterThan(objectsBefore[kind]);

    expect((await goes.admin("DELETE", "")).body).toMatchObject({ done: true });
    expect([holding(), await kvKeys()]).toEqual([objectsBefore, keysBefore]);
    expect((await say(goes, "Hello")).status).toBe(401);
    for (const method of ["GET", "DELETE"]) expect((await goes.admin(method, "")).status).toBe(404);
    expect((await say(stays, "Hello", { "x-weir-subject": "ada" })).status).toBe(200);
  });

  it("goes on after a failure, with the keys revoked meanwhile", async () => {
    const before = holding();
    const tenant = await gateway.tenant(BUSY);
    await useAll(tenant);
    await platform({ faults: { "SUBJECTS.wipe": { times: 3 } } });
    expect((await tenant.admin("DELETE", "")).status).toBe(503);
    expect((await say(tenant, "Hello")).status).toBe(401);
    expect((await tenant.admin("GET", "")).body.deleting).toBe(true);
    expect((await tenant.admin("PUT", "", {})).status).toBe(409);
    expect((await tenant.admin("POST", "/keys", { name: "late" })).status).toBe(409);
    expect((await tenant.admin("DELETE", "")).body.done).toBe(true);
    expect(holding()).toEqual(before);
  });

  it("wipes what a call under way leaves, and gives the id's next tenant none of it", async () => {
    const before = holding();
    const tenant = await gateway.tenant();
    const { promise: released, resolve: release } = withResolvers();
    gateway.upstream.handler = () => released.then(() => ({ id: "resp_late", object: "response", output: [] }));
    const late = [
      tenant.post("/openai/v1/responses", { model: "mock", input: email(1) }, newSession()),
      tenant.post(CHAT, conversation("Hello")),
    ];
    await expect.poll(() => gateway.upstream.received.length, POLL).toBe(2);
    await tenant.admin("DELETE", "");
    release();
    await Promise.all(late.map(async (response) => (await response).text()));

    expect((await tenant.admin("PUT", "", {})).body).toMatchObject({ policyVersion: 0 });
    expect((await say(tenant, "Hello")).status).toBe(401);
    await expect.poll(() => holding().Locker, POLL).toBe(before.Locker);
    const { entries } = (await tenant.admin("POST", "/audit/query", { kind: "call" })).body;
    expect([entries, holding().Session]).toEqual([[], before.Session]);

    await tenant.admin("PUT", "/credentials/PROVIDER_KEY", { value: "the next tenant's" });
    await tenant.deploy({});
    gateway.upstream.handler = saying("Noted.");
    expect((await say(tenant, "Hello", { authorization: `Bearer ${await tenant.newKey()}` })).status).toBe(200);
    expect(gateway.upstream.last.headers.authorization).toBe("Bearer the next tenant's");
  });

  it("keeps on its list only the objects that still hold data", async () => {
    const tenant = await gateway.tenant();
    gateway.upstream.handler = saying("Noted.");
    const sessions = async () =>
      (await platform({ sweep: tenant.id })).listed.filter(({ binding }) => binding === "SESSIONS").length;
    for (const id of ["one", "two"]) await say(tenant, email(1), { "x-weir-session": id });
    await expect.poll(sessions, POLL).toBe(2);
    const { session } = (await tenant.admin("POST", "/refs", { session: "one" })).body;
    await tenant.admin("DELETE", `/sessions/${session}`);
    expect(await sessions()).toBe(1);
    await say(tenant, email(1), { "x-weir-session": "one" });
    await expect.poll(sessions, POLL).toBe(2);
  });
});

function withResolvers() {
  let resolve!: () => void;
  return { promise: new Promise<void>((done) => (resolve = done)), resolve };
}

describe("a tenant's home", () => {
  it("has every object in the jurisdiction, also after a restart and while it is deleted", async () => {
    const tenant = await gateway.tenant(BUSY, {}, { jurisdiction: "eu", location: "weur" });
    expect((await tenant.admin("GET", "")).body).toMatchObject({ jurisdiction: "eu", location: "weur" });
    await gateway.runtime.restart();
    await useAll(tenant);
    await tenant.admin("DELETE", "");
    const reached = (await platform()).reached.filter((line) => line.startsWith(tenant.id));
    expect(reached.filter((line) => line.endsWith("anywhere"))).toEqual([]);
    expect(reached.filter((line) => line.endsWith(" eu"))).toHaveLength(7);
    expect(reached).toContain(`${tenant.id} SESSIONS near weur`);
  });

  it("does not change", async () => {
    const tenant = await gateway.tenant();
    const { status, body } = await tenant.admin("PUT", "", { jurisdiction: "eu" });
    expect([status, body.error.message]).toEqual([409, expect.stringContaining("stays where it was created")]);
  });
});

it("tries a call to an object again only where that is safe and can help", async () => {
  const tenant = await gateway.tenant();
  await platform({ faults: { "TENANTS.read": { times: 2 } } });
  expect((await tenant.admin("GET", "")).status).toBe(200);
  await platform({ faults: { "TENANTS.read": { times: 1, overloaded: true }, "SESSIONS.decide": { times: 1 } } });
  expect((await tenant.admin("GET", "")).status).toBe(503);
  expect((await say(tenant, "Hello", newSession())).status).toBe(503);
});

it("reads nothing from KV before it is written, since KV would cache the miss", async () => {
  await platform();
  const tenant = await gateway.tenant();
  const secret = await tenant.newKey({ secret: randomText(32) });
  gateway.upstream.handler = saying("Noted.");
  expect((await say(tenant, "Hello", { authorization: `Bearer ${secret}` })).status).toBe(200);
  expect((await platform()).missed).toEqual([]);
});
