import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { startService } from "./service.ts";

let service;
beforeAll(async () => {
  service = await startService();
});
afterAll(() => service.dispose());

const rule = { id: "order", type: "order_id", pattern: "O_\\d{8}", weight: 1 };
const calling = (url) => ({ upstreams: { crm: { protocol: "http", url } } });
const deploy = (tenant, policy, more = {}, token = undefined) =>
  tenant.admin("POST", "/policy", { policy, ...more }, token);
const liveVersion = async (tenant) => (await service.call(tenant.token)).body.version;

describe("a deploy", () => {
  it("takes effect at once, and makes no version of the same policy again", async () => {
    const tenant = await service.tenant();
    const typesFound = async () => (await service.call(tenant.token, { text: "see O_12345678" })).body.types;
    expect(await typesFound()).toEqual([]);
    expect((await deploy(tenant, { rules: [rule] })).body).toEqual({ version: 2, changed: true, warnings: [] });
    expect(await typesFound()).toEqual(["order_id"]);
    expect((await deploy(tenant, { rules: [rule] })).body).toMatchObject({ version: 2, changed: false });
    expect((await tenant.admin("GET", "/policy")).body).toMatchObject({ version: 2, policy: { rules: [rule] } });
  });

  it.each([
    ["$.budgets", { budgets: {} }],
    ["$.rules[0].pattern", { rules: [{ ...rule, pattern: "(" }] }],
    ["$.rules[0].samples", { rules: [{ ...rule, samples: { match: ["«O_123»"] } }] }],
    ["$.samples[0]", { samples: [{ text: "order «O_12345678»" }] }],
  ])("is refused for a fault at %s, and changes nothing", async (path, policy) => {
    const tenant = await service.tenant();
    const { status, body } = await deploy(tenant, policy);
    expect([status, body.error.problems[0].path]).toEqual([400, path]);
    expect(await liveVersion(tenant)).toBe(1);
    expect((await tenant.admin("GET", "/policy/versions")).body.versions).toHaveLength(1);
  });

  it("only warns of a missing credential", async () => {
    const policy = {
      upstreams: { crm: { protocol: "http", url: "https://crm.example", credential: { name: "CRM" } } },
    };
    const tenant = await service.tenant();
    expect((await deploy(tenant, policy)).body.warnings).toEqual([expect.stringContaining("CRM")]);
    await tenant.admin("PUT", "/credentials/CRM", { value: "a value" });
    expect((await deploy(tenant, policy)).body.warnings).toEqual([]);
  });

  it("loses nothing to others at the same time, and with a base version only one wins", async () => {
    const tenant = await service.tenant();
    const policies = Array.from({ length: 8 }, (_, n) => ({ description: `policy ${n}` }));
    const versions = await Promise.all(policies.map(async (policy) => (await deploy(tenant, policy)).body.version));
    for (const [index, version] of versions.entries()) {
      expect((await tenant.admin("GET", `/policy/versions/${version}`)).body.policy).toEqual(policies[index]);
    }
    const raced = await Promise.all([1, 2, 3].map((n) => deploy(tenant, { description: `${n}` }, { baseVersion: 9 })));
    expect(raced.map(({ status }) => status).sort()).toEqual([200, 409, 409]);
    const { body } = await tenant.admin("GET", "/policy/versions?before=10&limit=2");
    expect([body.live, ...body.versions.map(({ version }) => version)]).toEqual([10, 9, 8]);
    await service.restart();
    expect(await liveVersion(tenant)).toBe(10);
  });

  it("stores a policy larger than a row, and refuses one over the limit", async () => {
    const policy = { description: "界".repeat(900_000) };
    const tenant = await service.tenant(policy);
    expect((await tenant.admin("GET", "/policy")).body.policy).toEqual(policy);
    expect(await liveVersion(tenant)).toBe(1);
    expect((await deploy(tenant, { description: "x".repeat(4_200_000) })).status).toBe(413);
  });
});

it("gives a new tenant the default policy, as version 0", async () => {
  await service.admin("PUT", "/tenants/new", {});
  expect((await service.probe("load", { tenant: "new" })).body).toBe(0);
  expect((await service.admin("GET", "/tenants/new/policy")).status).toBe(404);
});

it("rolls back along the versions that were live, or to any version", async () => {
  const tenant = await service.tenant();
  const rollBack = async (body) => (await tenant.admin("POST", "/policy/rollback", body)).body;
  await deploy(tenant, { description: "bad" });
  expect((await rollBack()).version).toBe(1);
  await deploy(tenant, { description: "also bad" });
  expect((await rollBack()).version).toBe(1);
  expect((await rollBack()).error.code).toBe("conflict");
  expect((await rollBack({ version: 9 })).error.code).toBe("not_found");
  await rollBack({ version: 2 });
  expect(await liveVersion(tenant)).toBe(2);
});

describe("a tenant's admin", () => {
  it("adds no host while none is allowed, but may keep the operator's", async () => {
    const tenant = await service.tenant(calling("https://crm.example/v1"));
    const { secret } = await tenant.issue({ role: "admin" });
    const statusFor = async (url) => (await deploy(tenant, calling(url), {}, secret)).status;
    expect(await statusFor("https://crm.example/v2")).toBe(200);
    for (const url of ["https://other.example", "https://crm.example:8443", "http://crm.example"]) {
      expect(await statusFor(url)).toBe(403);
    }
    expect((await tenant.admin("PUT", "", { allowedHosts: ["other.example"] }, secret)).status).toBe(403);
    expect((await tenant.admin("GET", "/policy/versions")).body.versions).toHaveLength(2);
  });

  it("stays inside the allowed hosts, in a rollback too", async () => {
    const tenant = await service.tenant();
    const { secret } = await tenant.issue({ role: "admin" });
    const statusFor = async (url) => (await deploy(tenant, calling(url), {}, secret)).status;
    await tenant.admin("PUT", "", { allowedHosts: ["API.example", "*.corp.example", "db.example:8443"] });
    for (const host of ["api.example", "a.b.corp.example", "db.example:8443"]) {
      expect(await statusFor(`https://${host}`)).toBe(200);
    }
    for (const host of ["api.example.other.example", "xcorp.example", "corp.example", "db.example"]) {
      expect(await statusFor(`https://${host}`)).toBe(403);
    }
    await tenant.admin("PUT", "", { allowedHosts: [] });
    expect((await tenant.admin("POST", "/policy/rollback", { version: 2 }, secret)).status).toBe(403);
  });
});

describe("when storage fails", () => {
  const kv = () => service.miniflare.getKVNamespace("POLICIES");

  it("the object serves a version that KV lacks", async () => {
    const tenant = await service.tenant({ rules: [rule] });
    await (await kv()).delete(`policy:v1:${tenant.id}:1`);
    expect((await service.call(tenant.token, { text: "O_12345678" })).body.types).toEqual(["order_id"]);
  });

  it("a damaged policy, or another tenant's, refuses calls until it is deployed again", async () => {
    const [tenant, other] = [await service.tenant(), await service.tenant()];
    const theirs = await (await kv()).get(`policy:v1:${other.id}:1`, "arrayBuffer");
    for (const bytes of ["{}", theirs]) {
      await (await kv()).put(`policy:v1:${tenant.id}:1`, bytes);
      expect((await service.call(tenant.token)).body.error.code).toBe("misconfigured");
    }
    await deploy(tenant, {});
    expect(await liveVersion(tenant)).toBe(1);
  });

  it("a KV fault or a damaged account refuses calls", async () => {
    const tenant = await service.tenant();
    await (await kv()).put(`tenant:${tenant.id}`, "{}");
    await service.restart();
    expect((await service.call(tenant.token)).body.error.code).toBe("misconfigured");
    await tenant.admin("PUT", "", {});
    await service.probe("fail", { operations: ["kv.get"] });
    const { status, headers } = await service.call(tenant.token);
    expect([status, headers.get("retry-after")]).toEqual([503, "1"]);
    await service.probe("fail", { operations: [] });
    expect(await liveVersion(tenant)).toBe(1);
  });
});
