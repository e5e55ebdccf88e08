import { randomUUID } from "node:crypto";
import { afterAll, beforeAll, expect, it } from "vitest";
import { startService } from "./service.ts";

const [OLD, NEW] = [randomUUID(), randomUUID()];

let service;
beforeAll(async () => {
  service = await startService({ vars: { WEIR_MASTER_SECRET: OLD } });
});
afterAll(() => service.dispose());

it("keeps nothing raw in storage, logs or errors", async () => {
  const canary = `canary${randomUUID().slice(0, 8)}`;
  const policy = { description: canary, wordLists: [{ id: "staff", type: "person", words: [canary] }] };
  const tenant = await service.tenant(policy);
  await tenant.admin("PUT", "/credentials/CRM", { value: canary });
  await tenant.issue({ name: canary, secret: `${canary}-secret` });
  await service.call(tenant.token, { record: { session: canary, subject: canary, values: [canary] } });
  expect((await tenant.admin("POST", "/audit/query", { value: canary })).body.entries).toHaveLength(1);

  const headers = { authorization: `Bearer ${service.adminToken}` };
  const keysUrl = `${service.url}/_weir/admin/tenants/${tenant.id}/keys`;
  const refused = [
    await tenant.admin("POST", "/keys", { name: "x", role: canary, [canary]: canary, upstreams: [`${canary}@`] }),
    await tenant.admin("POST", "/audit/query", { from: canary, cursor: canary, verdict: canary }),
    await tenant.admin("POST", "/policy", { policy: { mode: canary, samples: [{ text: `«${canary}»` }] } }),
    await tenant.admin("POST", "/policy", { policy: { samples: [{ text: `«${canary}»` }] } }),
    await tenant.admin("DELETE", `/keys/${canary}`),
    await tenant.admin("GET", `/usage?${canary}=${canary}`),
    await tenant.admin("GET", `/${canary}`),
    await tenant.admin("GET", "", undefined, canary),
    await (await fetch(keysUrl, { method: "POST", headers, body: `{"name": ${canary}` })).json(),
  ].map((reply) => reply.body ?? reply);
  expect(refused.map(({ error }) => error.code)).not.toContain("internal_error");
  expect(JSON.stringify(refused)).not.toContain(canary);
  expect((await tenant.admin("GET", "/credentials")).body.credentials).toEqual([
    { name: "CRM", updatedAt: expect.any(Number) },
  ]);

  const traces = service.traces();
  expect(traces).toContain(tenant.id);
  for (const raw of [canary, Buffer.from(canary).toString("hex"), tenant.token, OLD, service.adminToken]) {
    expect(traces.includes(raw)).toBe(false);
  }
});

it("rotates the master secret and loses nothing", async () => {
  const tenant = await service.tenant({ description: "kept" });
  await tenant.admin("PUT", "/credentials/CRM", { value: "kept too" });
  await tenant.issue({ secret: "chosen" });
  await tenant.probe("append", { records: [{ session: "s" }] });
  async function expectIntact() {
    for (const token of ["chosen", tenant.token]) {
      expect((await service.call(token)).body).toMatchObject({ version: 1, credentials: { CRM: "kept too" } });
    }
    expect((await tenant.admin("POST", "/audit/query", { session: "s" })).body.entries).toHaveLength(1);
    expect((await tenant.admin("POST", "/audit/verify")).body.ok).toBe(true);
  }

  await service.restart({ WEIR_MASTER_SECRET: NEW });
  expect((await service.call(tenant.token)).body.error.message).toContain("WEIR_PREVIOUS_MASTER_SECRET");
  await service.restart({ WEIR_PREVIOUS_MASTER_SECRET: OLD });
  await expectIntact();
  const { tenants } = (await service.admin("GET", "/tenants")).body;
  expect((await service.admin("POST", "/master-secret/rewrap")).body).toEqual({ tenants: tenants.length });
  await service.restart({ WEIR_PREVIOUS_MASTER_SECRET: undefined });
  await expectIntact();
});

it("refuses every call while a secret is missing, and says which", async () => {
  const tenant = await service.tenant();
  const secrets = { WEIR_MASTER_SECRET: NEW, WEIR_ADMIN_TOKEN: service.adminToken };
  for (const name of Object.keys(secrets)) {
    await service.restart({ ...secrets, [name]: undefined });
    const replies = [
      await service.call(tenant.token),
      await service.admin("GET", "/_weir/health"),
      await service.admin("GET", "/tenants", undefined, null),
    ];
    for (const { status, body } of replies) {
      expect([status, body.error.message.match(/WEIR_\w+/g)]).toEqual([500, [name]]);
    }
  }
});
