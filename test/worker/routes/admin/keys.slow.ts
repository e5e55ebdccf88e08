import { createHash } from "node:crypto";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { startService } from "./service.ts";

let service;
beforeAll(async () => {
  service = await startService();
});
afterAll(() => service.dispose());

const statusOf = async (token) => (await service.call(token)).status;
const digestOf = (secret) => createHash("sha256").update(secret).digest("base64url");
const soon = { timeout: 30_000, interval: 200 };

describe("keys", () => {
  it("carry their rights, which can be replaced", async () => {
    const tenant = await service.tenant({
      upstreams: { crm: { protocol: "http", url: "https://crm.example" } },
      profiles: { strict: {} },
    });
    const rights = { upstreams: ["crm"], purposes: ["support"], profile: "strict", reveal: true };
    const { id, secret } = await tenant.issue(rights);
    expect((await service.call(secret)).body.key).toEqual({ id, ...rights });
    await tenant.admin("PUT", `/keys/${id}`, { name: "narrower", upstreams: [] });
    expect((await service.call(secret)).body.key).toEqual({ id, upstreams: [] });
    const { keys } = (await tenant.admin("GET", "/keys")).body;
    expect(keys[1]).toEqual({ id, name: "narrower", role: "agent", upstreams: [], createdAt: expect.any(Number) });
  });

  it("keep their id over a rotation, and the old secret only for its grace", async () => {
    const tenant = await service.tenant();
    const second = (await tenant.admin("POST", `/keys/${tenant.keyId}/rotate`)).body.secret;
    expect(await statusOf(tenant.token)).toBe(401);
    const third = (await tenant.admin("POST", `/keys/${tenant.keyId}/rotate`, { graceSeconds: 3600 })).body.secret;
    expect(await statusOf(second)).toBe(200);
    const fourth = (await tenant.admin("POST", `/keys/${tenant.keyId}/rotate`, { graceSeconds: 1 })).body.secret;
    await expect.poll(() => statusOf(third), soon).toBe(401);
    expect((await service.call(fourth)).body.key.id).toBe(tenant.keyId);
  });

  it("stop at once when revoked", async () => {
    const tenant = await service.tenant();
    expect(await statusOf(tenant.token)).toBe(200);
    expect((await tenant.admin("DELETE", `/keys/${tenant.keyId}`)).status).toBe(204);
    expect(await statusOf(tenant.token)).toBe(401);
    expect((await tenant.admin("DELETE", `/keys/${tenant.keyId}`)).status).toBe(404);
  });

  it("take a chosen secret from the operator only, once, and for one tenant", async () => {
    const [one, other] = [await service.tenant(), await service.tenant()];
    const { id } = await one.issue({ secret: "k" });
    expect(await one.issue({ secret: "k" })).toEqual({ id, secret: "k" });
    expect((await service.call("k")).body.tenant).toBe(one.id);
    for (const secret of ["k", one.token, service.adminToken]) {
      expect((await other.admin("POST", "/keys", { name: "x", secret })).status).toBe(409);
    }
    const admin = await other.issue({ role: "admin" });
    expect((await other.admin("POST", "/keys", { name: "x", secret: "mine" }, admin.secret)).status).toBe(403);
  });

  it("make no calls if they are an admin's or a reviewer's", async () => {
    const tenant = await service.tenant();
    for (const role of ["admin", "reviewer"]) expect(await statusOf((await tenant.issue({ role })).secret)).toBe(401);
    for (const token of [service.adminToken, "", "x".repeat(10_000)]) expect(await statusOf(token)).toBe(401);
  });

  it("are all kept when issued at once", async () => {
    const tenant = await service.tenant();
    const keys = await Promise.all(Array.from({ length: 20 }, () => tenant.issue({})));
    await service.restart();
    expect(await Promise.all(keys.map(({ secret }) => statusOf(secret)))).toEqual(keys.map(() => 200));
  });
});

describe("an isolate", () => {
  it("authenticates with no I/O when warm, and keeps its Tenant until a policy or credential changes", async () => {
    const tenant = await service.tenant();
    const { object } = (await service.call(tenant.token)).body;
    await tenant.issue({});
    await service.probe("counts");
    expect(await tenant.probe("authenticateAll", { tokens: [tenant.token], times: 1000 })).toBe(1000);
    expect(await tenant.probe("counts")).toEqual({ rowsRead: 0, rowsWritten: 0 });
    expect((await service.call(tenant.token)).body.object).toBe(object);
    await tenant.admin("PUT", "/credentials/A", { value: "changed" });
    const after = (await service.call(tenant.token)).body;
    expect(after.credentials).toEqual({ A: "changed" });
    expect(after.object).not.toBe(object);
  });

  it("learns of a revocation made elsewhere: an admin's at once, an agent's through KV", async () => {
    const tenant = await service.tenant();
    const admin = await tenant.issue({ role: "admin" });
    for (const id of [tenant.keyId, admin.id]) await tenant.probe("elsewhere", { change: { kind: "revoke-key", id } });
    await expect.poll(() => statusOf(tenant.token), soon).toBe(401);
    const other = await tenant.issue({ role: "admin" });
    await tenant.probe("elsewhere", { change: { kind: "revoke-key", id: other.id } });
    expect((await tenant.admin("GET", "", undefined, other.secret)).status).toBe(401);
  });

  it("accepts a key issued elsewhere before KV has it, and KV gets it once it takes writes again", async () => {
    const tenant = await service.tenant();
    const kv = await service.miniflare.getKVNamespace("POLICIES");
    const before = await kv.get(`tenant:${tenant.id}`);
    const secret = `weir_${tenant.id}_${"a".repeat(48)}`;
    const key = { id: "key_new", name: "new", role: "agent", rights: {}, digest: digestOf(secret), createdAt: 1 };
    await service.probe("fail", { operations: ["kv.put"] });
    await tenant.probe("elsewhere", { change: { kind: "add-key", key } });
    expect(await statusOf(secret)).toBe(200);
    expect(await kv.get(`tenant:${tenant.id}`)).toBe(before);
    await service.probe("fail", { operations: [] });
    await expect.poll(() => kv.get(`tenant:${tenant.id}`), soon).not.toBe(before);
  });

  it("does not pass a flood of unknown keys on to objects", async () => {
    const tenant = await service.tenant();
    const tokens = Array.from({ length: 100 }, (_, n) => `${n}`.padStart(48, "0")).flatMap((tail) => [
      `weir_${tenant.id}_${tail}`,
      `weir_nobody${Number(tail)}_${tail}`,
      tail,
    ]);
    await service.probe("counts");
    expect(await tenant.probe("authenticateAll", { tokens, times: 300 })).toBe(0);
    expect((await tenant.probe("counts")).tenant).toBeLessThan(15);
  });
});

describe("a rate limit", () => {
  it("admits exactly its calls, asks the object for few of them, and leaves other keys alone", async () => {
    const tenant = await service.tenant();
    const { secret } = await tenant.issue({ callsPerMinute: 150 });
    await service.probe("counts");
    const statuses = [];
    for (let turn = 0; turn < 170; turn++) statuses.push(await statusOf(secret));
    expect(statuses).toEqual([...Array(150).fill(200), ...Array(20).fill(429)]);
    expect((await tenant.probe("counts")).tenant).toBeLessThan(30);
    expect(Number((await service.call(secret)).headers.get("retry-after"))).toBeGreaterThan(0);
    expect(await statusOf(tenant.token)).toBe(200);
  });

  it("leaves calls for other isolates after a burst", async () => {
    const tenant = await service.tenant();
    const { id, secret } = await tenant.issue({ callsPerMinute: 1000 });
    expect(await tenant.probe("bursts", { token: secret, sizes: [100, 100, 100] })).toBe(300);
    expect((await tenant.probe("lease", { id, limit: 1000 })).calls).toBeGreaterThan(600);
  });

  it("holds for calls made at once, and on a new isolate", async () => {
    const { secret } = await (await service.tenant()).issue({ callsPerMinute: 20 });
    const statuses = await Promise.all(Array.from({ length: 50 }, () => statusOf(secret)));
    expect(statuses.filter((status) => status === 200)).toHaveLength(20);
    await service.restart();
    expect(await statusOf(secret)).toBe(429);
  });
});
