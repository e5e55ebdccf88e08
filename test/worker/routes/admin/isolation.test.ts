import { afterAll, beforeAll, expect, it } from "vitest";
import { startService } from "./service.ts";

let service, routes, ours, theirs;

async function tenantWithPeople(type) {
  const tenant = await service.tenant({ rules: [{ id: "code", type, pattern: "C_\\d{8}", weight: 1 }] });
  const [admin, reviewer] = [await tenant.issue({ role: "admin" }), await tenant.issue({ role: "reviewer" })];
  await tenant.admin("PUT", "/credentials/CRM", { value: `credential of ${tenant.id}` });
  await tenant.probe("append", { records: [{ session: "same", subject: "same", upstream: type }] });
  return { ...tenant, tokens: { agent: tenant.token, admin: admin.secret, reviewer: reviewer.secret } };
}

beforeAll(async () => {
  service = await startService();
  await service.admin("POST", "/bases/ours", { policy: { description: "only for tenant-1" } });
  ours = await tenantWithPeople("order_id");
  theirs = await tenantWithPeople("ticket_id");
  await ours.admin("PUT", "", { base: "ours" });
  // The router and this document are made from one list, so a route added later is tried here too.
  const { paths } = (await service.admin("GET", "/openapi.json", undefined, null)).body;
  routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { "x-least-role": role }]) => ({ method: method.toUpperCase(), path, role })),
  );
});
afterAll(() => service.dispose());

function attempt({ method, path }, token, values = {}) {
  const known = { tenant: ours.id, id: ours.keyId, name: "CRM", base: "ours", ...values };
  const filled = path.replace(/\{(\w+)\}/g, (_, name) => known[name] ?? "1");
  return service.admin(method, filled, method === "GET" ? undefined : {}, token);
}

async function expectAll(chosen, token, status, values = {}) {
  expect(chosen.length).toBeGreaterThan(0);
  for (const route of chosen) expect({ route, ...(await attempt(route, token, values)) }).toMatchObject({ status });
}

it("describes each route once, with the schema of its body", async () => {
  const { paths } = (await service.admin("GET", "/openapi.json")).body;
  const ids = Object.values(paths).flatMap((methods) => Object.values(methods).map(({ operationId }) => operationId));
  expect(new Set(ids).size).toBe(routes.length);
  const { schema } = paths["/tenants/{tenant}/keys"].post.requestBody.content["application/json"];
  expect(schema).toMatchObject({ required: ["name"], additionalProperties: false });
});

it("refuses every route with no key, a wrong key or an agent's key", async () => {
  for (const token of [null, "wrong", ours.tokens.agent, theirs.tokens.agent]) await expectAll(routes, token, 401);
});

it("refuses every route of a tenant to another tenant's people, whether or not it exists", async () => {
  const scoped = routes.filter(({ path }) => path.includes("{tenant}"));
  for (const token of [theirs.tokens.admin, theirs.tokens.reviewer]) {
    await expectAll(scoped, token, 403);
    await expectAll(scoped, token, 403, { tenant: "nobody" });
  }
});

it("shows nothing of another tenant on the routes that name none", async () => {
  for (const route of routes.filter(({ path }) => !path.includes("{tenant}"))) {
    expect(JSON.stringify((await attempt(route, theirs.tokens.admin)).body)).not.toContain(ours.id);
  }
  const { body } = await service.admin("GET", "/whoami", undefined, theirs.tokens.reviewer);
  expect(body).toMatchObject({ role: "reviewer", tenant: theirs.id });
});

it("holds each role to its routes", async () => {
  const needing = (...roles) => routes.filter(({ role }) => roles.includes(role));
  await expectAll(needing("operator"), ours.tokens.admin, 403);
  await expectAll(needing("operator", "admin"), ours.tokens.reviewer, 403);
  for (const route of needing("reviewer")) {
    expect([401, 403, 500]).not.toContain((await attempt(route, ours.tokens.reviewer)).status);
  }
});

it("keeps the fleet's routes from every tenant's people", async () => {
  const ofFleet = routes.filter(({ path }) => /^\/(bases|usage|changes|master-secret)/.test(path));
  expect(ofFleet.length).toBeGreaterThan(10);
  const deletion = { method: "DELETE", path: "/tenants/{tenant}" };
  for (const token of [ours.tokens.admin, theirs.tokens.admin]) await expectAll([...ofFleet, deletion], token, 403);
  expect((await theirs.admin("GET", "/base", undefined, theirs.tokens.admin)).status).toBe(404);
  const exported = JSON.stringify((await theirs.admin("GET", "/export", undefined, theirs.tokens.admin)).body);
  expect(exported).toContain("ticket_id");
  for (const text of [ours.id, "order_id", "credential of", theirs.token]) expect(exported).not.toContain(text);
});

it("does not reach another tenant's key by its id", async () => {
  const rotated = await theirs.admin("POST", `/keys/${ours.keyId}/rotate`, {}, theirs.tokens.admin);
  const revoked = await theirs.admin("DELETE", `/keys/${ours.keyId}`, undefined, theirs.tokens.admin);
  expect([rotated.status, revoked.status]).toEqual([404, 404]);
  expect((await service.call(theirs.token.replace(theirs.id, ours.id))).status).toBe(401);
});

it("gives each tenant its own rules, credentials, records and hashes", async () => {
  const refs = new Set();
  for (const [tenant, type] of [
    [ours, "order_id"],
    [theirs, "ticket_id"],
  ]) {
    const { body } = await service.call(tenant.token, { text: "C_12345678" });
    expect(body).toMatchObject({ types: [type], credentials: { CRM: `credential of ${tenant.id}` } });
    const { entries } = (await tenant.admin("POST", "/audit/query", { subject: "same" })).body;
    expect(entries.map(({ record }) => record.upstream)).toEqual([type]);
    refs.add(entries[0].record.subject);
  }
  expect(refs.size).toBe(2);
});

it("follows a subject or a value only through the asker's own log", async () => {
  await theirs.probe("append", { records: [{ subject: "only theirs", values: ["secret@larkfield.example"] }] });
  const { subject: subjectRef } = (await theirs.admin("POST", "/refs", { subject: "only theirs" })).body;
  for (const query of [{ subject: "only theirs" }, { subjectRef }, { value: "secret@larkfield.example" }]) {
    const callsOf = async (tenant) =>
      (await tenant.admin("POST", "/audit/flows", query, tenant.tokens.reviewer)).body.calls;
    expect([await callsOf(theirs), await callsOf(ours)]).toEqual([1, 0]);
  }
  const paths = routes.map(({ path }) => path.replace("/tenants/{tenant}", ""));
  expect(paths).toEqual(expect.arrayContaining(["/audit/flows", "/audit/collector", "/mode"]));
});

it("lists tenants to the operator a page at a time", async () => {
  const first = (await service.admin("GET", "/tenants?limit=1")).body;
  const second = (await service.admin("GET", `/tenants?limit=1&cursor=${encodeURIComponent(first.cursor)}`)).body;
  expect([...first.tenants, ...second.tenants]).toEqual([{ id: ours.id }, { id: theirs.id }]);
  expect((await service.admin("GET", "/tenants/nobody/keys")).status).toBe(404);
  expect((await service.admin("PUT", "/tenants/a%3Ab", {})).status).toBe(400);
});

it("refuses a jurisdiction where the runtime has none, and creates nothing", async () => {
  const { status, body } = await service.admin("PUT", "/tenants/placed", { jurisdiction: "eu" });
  expect([status, body.error.message]).toEqual([400, expect.stringContaining("Only Cloudflare has jurisdictions")]);
  expect((await service.admin("GET", "/tenants/placed")).status).toBe(404);
});
