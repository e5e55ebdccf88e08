import { setTimeout } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { CHAT, conversation, email, newSession, say, saying } from "../../../support/chat.ts";
import { randomText } from "../../../support/fakes.ts";
import { type TestTenant, useGateway } from "../../../support/gateway.ts";
import { objectsWithData } from "../../../support/stored-files.ts";
import { openStream, sse } from "../../../support/upstream.ts";
import { clientsOf, Providers } from "../../routes/files/providers.ts";

const gateway = useGateway({ main: "test/worker/objects/fleet/placed-worker.ts" });
const POLL = { timeout: 15_000 };
const KINDS = ["Tenant", "Audit", "Session", "Subject", "Locker", "Review"];

const platform = async (asked: object = {}): Promise<any> =>
  (await fetch(`${gateway.url}/_platform`, { method: "POST", body: JSON.stringify(asked) })).json();
const holding = () => Object.fromEntries(KINDS.map((kind) => [kind, objectsWithData(gateway.runtime.stateDir, kind)]));
const kvKeys = async () =>
  (await (await gateway.runtime.miniflare.getKVNamespace("POLICIES")).list()).keys.map(({ name }) => name);

/** Longer than a record and its object's listing wait for their batches. */
const pastListing = () => setTimeout(1500);

const BUSY = {
  approvals: { sample: { share: 0 } },
  budget: { session: 6, onExceed: "approve", subject: { limit: 1000 } },
  actions: { email: "allow" },
};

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

  it("needs no inventory for calls without a session, and still wipes a record that comes late", async () => {
    const before = holding().Audit;
    const tenant = await gateway.tenant();
    const { promise: released, resolve: release } = withResolvers();
    gateway.upstream.handler = () => released.then(() => ({ id: "late", object: "chat.completion", choices: [] }));
    const late = tenant.post(CHAT, conversation("Hello"));
    await expect.poll(() => gateway.upstream.received.length, POLL).toBe(1);
    await pastListing();
    expect((await platform()).reached).not.toContain(`${tenant.id} INVENTORIES anywhere`);

    // The account outlives the log, as it does in an isolate that has not heard of the deletion.
    await platform({ faults: { "TENANTS.destroy": { times: 3 } } });
    expect((await tenant.admin("DELETE", "")).status).toBe(503);
    await platform({ evict: tenant.id });
    release();
    await (await late).text();
    await pastListing();
    await expect.poll(() => holding().Audit, POLL).toBe(before);
  });

  it("counts the objects that are on no list", async () => {
    const tenant = await gateway.tenant();
    expect((await tenant.admin("DELETE", "")).body).toEqual({ deletedObjects: 1, done: true });
  });

  it("keeps on its list only the objects that still hold data", async () => {
    const tenant = await gateway.tenant(BUSY);
    gateway.upstream.handler = saying("Noted.");
    const subjects = async () =>
      (await platform({ sweep: tenant.id })).listed.filter(({ binding }) => binding === "SUBJECTS").length;
    for (const id of ["one", "two"]) await say(tenant, email(1), { "x-weir-subject": id });
    await expect.poll(subjects, POLL).toBe(2);
    const { subject } = (await tenant.admin("POST", "/refs", { subject: "one" })).body;
    await tenant.admin("DELETE", `/subjects/${subject}`);
    expect(await subjects()).toBe(1);
    await say(tenant, email(1), { "x-weir-subject": "one" });
    await expect.poll(subjects, POLL).toBe(2);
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

describe("a base policy", () => {
  const admin = (method: string, path: string, body?: unknown) => gateway.runtime.admin(method, path, body);
  const rules = [{ id: "order", type: "order_id", pattern: "ORD-\\d{6}" }];

  async function based(base: object, own: object = {}) {
    const name = `b${randomText(8)}`;
    await admin("POST", `/bases/${name}`, { policy: base });
    const tenant = await gateway.tenant(own, {}, { base: name });
    gateway.upstream.handler = saying("Noted.");
    return { name, path: `/bases/${name}`, tenant };
  }

  it("shows what it would change, changes nothing by that, and is on each call's record", async () => {
    const { name, path, tenant } = await based({});
    expect((await admin("POST", `${path}/preview`, { policy: { rules } })).body).toMatchObject({
      live: 1,
      checked: 1,
      changed: 1,
      changes: [{ path: "$.rules.order", after: rules[0], tenants: 1, examples: [tenant.id] }],
    });
    await say(tenant, "ORD-123456");
    expect(gateway.upstream.last.body).toContain("ORD-123456");
    await admin("POST", path, { policy: { rules } });
    const { response } = await say(tenant, "ORD-123456");
    expect(gateway.upstream.last.body).not.toContain("ORD-123456");
    expect(await tenant.recordOf(response)).toMatchObject({ policyVersion: 1, base: `${name}@2` });
    expect((await admin("POST", path, { policy: {}, baseVersion: 1 })).status).toBe(409);
  });

  it("does not roll out if it would break one tenant, and says which and why", async () => {
    const { path, tenant } = await based({ rules, profiles: { lax: {} } }, { actions: { order_id: "block" } });
    await tenant.newKey({ profile: "lax" });
    for (const [policy, cause] of [
      [{ profiles: { lax: {} } }, "$.actions.order_id"],
      [{ rules }, "$.profiles.lax"],
    ] as const) {
      const { status, body } = await admin("POST", path, { policy });
      expect([status, body.error.problems]).toEqual([
        400,
        [{ path: cause, message: expect.stringContaining(tenant.id) }],
      ]);
    }
    expect((await admin("GET", `${path}/versions`)).body).toMatchObject({ live: 1, versions: [{ version: 1 }] });
    expect((await tenant.admin("PUT", "", { base: null })).status).toBe(400);
  });

  it("lets no tenant deploy while it is being checked", async () => {
    const { path, tenant } = await based({ rules });
    await platform({ faults: { "TENANTS.tryBase": { times: 1, slowMs: 1500 } } });
    const rollout = admin("POST", path, { policy: {} });
    await expect.poll(async () => (await platform({ keep: true })).faults["TENANTS.tryBase"].times, POLL).toBe(0);
    const deploy = () => tenant.admin("POST", "/policy", { policy: { actions: { order_id: "block" } } });
    expect((await deploy()).status).toBe(409);
    expect([(await rollout).status, (await deploy()).status]).toEqual([200, 400]);
  });

  it("holds a tenant's admins to its locks, and lets them call its hosts and read it", async () => {
    const upstreams = { crm: { protocol: "http", url: "https://crm.example" } };
    const { tenant } = await based({ upstreams, locked: ["actions.email"] });
    const key = await tenant.newKey({ role: "admin" });
    const own = (method: string, path: string, body?: unknown) =>
      gateway.runtime.admin(method, `/tenants/${tenant.id}${path}`, body, key);
    expect((await own("GET", "/base")).body.policy.locked).toEqual(["actions.email"]);
    const loose = await own("POST", "/policy", { policy: { actions: { email: "allow" } } });
    expect([loose.status, loose.body.error.problems[0].path]).toEqual([400, "$.actions.email"]);
    expect((await own("POST", "/policy", { policy: { actions: { email: "block" } } })).status).toBe(200);
    expect((await own("PUT", "", { base: null })).status).toBe(403);
  });

  it("outlives a rotation of the master secret, and can be deleted once no tenant has it", async () => {
    const { path, tenant } = await based({ rules });
    const other = await gateway.tenant({}, {}, { base: path.split("/")[2] });
    const WEIR_MASTER_SECRET = randomText(32);
    await gateway.runtime.restart({ WEIR_MASTER_SECRET, WEIR_PREVIOUS_MASTER_SECRET: "master secret for tests only" });
    await admin("POST", "/master-secret/rewrap", {});
    await gateway.runtime.restart({ WEIR_PREVIOUS_MASTER_SECRET: undefined });
    expect((await say(tenant, "ORD-123456")).status).toBe(200);
    expect(gateway.upstream.last.body).not.toContain("ORD-123456");

    await tenant.admin("PUT", "", { base: null });
    expect((await admin("DELETE", path)).status).toBe(409);
    await other.admin("DELETE", "");
    expect((await admin("DELETE", path)).status).toBe(204);
    await say(tenant, "ORD-123456");
    expect(gateway.upstream.last.body).toContain("ORD-123456");
  });
});

it("exports a tenant over several pages, with each thing once and no value or secret", async () => {
  const tenant = await gateway.tenant(BUSY);
  for (let session = 2; session <= 9; session++) await tenant.deploy({ ...BUSY, description: `version ${session}` });
  await useAll(tenant);
  await say(tenant, email(77), newSession({ "x-weir-subject": "ada" }));
  const entries: any[] = [];
  let pages = 0;
  for (let query = ""; query || pages === 0; pages++) {
    const { body } = await tenant.admin("GET", `/export${query}`);
    entries.push(...body.entries);
    query = body.cursor ? `?cursor=${body.cursor}` : "";
  }
  const counts: Record<string, number> = {};
  for (const { kind } of entries) counts[kind] = (counts[kind] ?? 0) + 1;
  expect(pages).toBeGreaterThan(1);
  expect(counts).toEqual({ tenant: 1, key: 1, credential: 1, policy: 9, approval: 1, session: 2, subject: 1 });
  for (const secret of [email(77), tenant.key, tenant.credential])
    expect(JSON.stringify(entries)).not.toContain(secret);
});

it("exports a subject's evidence, and says which uploads and other sessions still hold their values", async () => {
  const tenant = await gateway.tenant();
  new Providers(gateway);
  const { openai } = clientsOf(gateway, tenant.key, { "x-weir-subject": "ada" });
  await openai.files.create({ file: new File([`Write to ${email(1)}`], "note.txt"), purpose: "user_data" });
  const piece = { id: "visit", content: "Limps after a fall from the ladder", subject: "ada", purpose: "care" };
  await tenant.post("/_weir/v1/sessions/one/evidence", piece);
  const subjects: any[] = [];
  for (let cursor: string | undefined = "0:"; cursor; ) {
    const { body } = await tenant.admin("GET", `/export?cursor=${cursor}`);
    subjects.push(...body.entries.filter(({ kind }: any) => kind === "subject").map(({ data }: any) => data));
    cursor = body.cursor;
  }
  expect(subjects).toMatchObject([{ stashes: 1, evidence: [{ id: "visit", purpose: "care" }] }]);
  const otherSessions = [(await tenant.admin("POST", "/refs", { session: "one" })).body.session];
  expect(subjects).toMatchObject([{ sessions: [], otherSessions }]);
  expect((await tenant.admin("DELETE", `/subjects/${subjects[0].ref}`)).body).toMatchObject({ otherSessions });
  expect((await tenant.admin("GET", `/subjects/${subjects[0].ref}`)).body.stashes).toBe(0);
});

it("keeps a locked type's name where a tenant declares its field as another", async () => {
  const base = { actions: { email: "pseudonymize" }, locked: ["actions.email"] };
  await gateway.runtime.admin("POST", "/bases/guarding", { policy: base });
  const fields = { "$.*": { action: "pseudonymize", type: "contact" } };
  const crm = { protocol: "http", actions: { contact: "allow" }, results: { fields } };
  const tenant = await gateway.tenant({ upstreams: { crm } }, {}, { base: "guarding" });
  gateway.upstream.handler = () => ({ to: `Mail ${email(1)}`, desk: "north wing" });
  const session = newSession();
  const { to, desk }: any = await (await tenant.post("/crm/find", {}, session)).json();
  expect((await tenant.post("/crm/send", { to }, session)).status).toBe(403);
  await tenant.post("/crm/send", { desk }, session);
  expect(gateway.upstream.last.json).toEqual({ desk: "north wing" });
});

it("sums usage across tenants as each tenant's own route does, and logs a deletion where it lasts", async () => {
  const tenant = await gateway.tenant(BUSY);
  await useAll(tenant);
  const { calls, cost, results, tokens } = (await tenant.admin("GET", "/usage")).body;
  const { tenants } = (await gateway.runtime.admin("GET", "/usage")).body;
  expect([calls, tenants]).toEqual([2, expect.arrayContaining([{ id: tenant.id, calls, cost, results, tokens }])]);
  await tenant.admin("DELETE", "");
  expect((await gateway.runtime.admin("GET", "/changes?limit=1")).body.changes).toMatchObject([
    { change: "deleteTenant", keyId: "operator", details: { tenant: tenant.id, done: true } },
  ]);
});

it("sends a stored reply's first event before its object exists, and its last only after", async () => {
  const tenant = await gateway.tenant();
  const { promise: firstSeen, resolve } = withResolvers();
  const event = (type: string) => sse({ type, response: { id: "resp_slow", object: "response", output: [] } }, type);
  gateway.upstream.handler = async (_, response) => {
    openStream(response).write(event("response.created"));
    await firstSeen;
    response.end(event("response.completed"));
  };
  const before = holding().Locker;
  await platform({ faults: { "LOCKERS.put": { times: 1, slowMs: 1500 } } });
  const response = await tenant.post(
    "/openai/v1/responses",
    { model: "mock", input: "Hi", stream: true },
    newSession(),
  );
  const stored: number[] = [];
  for await (const _ of response.body as any) {
    stored.push(holding().Locker - before);
    resolve();
  }
  expect(stored).toEqual([0, 1]);
});
