import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { allFlows } from "../../../../shared/api/flows.ts";
import { checkExport } from "../../../../shared/features/audit/export.ts";
import { startService } from "./service.ts";

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const yesterday = Math.floor(Date.now() / DAY - 1) * DAY;

let service;
beforeAll(async () => {
  service = await startService();
});
afterAll(() => service.dispose());

const query = async (tenant, body = {}) => (await tenant.admin("POST", "/audit/query", body)).body;
const recordsOf = async (tenant, body = {}) => (await query(tenant, body)).entries.map(({ record }) => record);

async function allPages(tenant, body) {
  const records = [];
  let cursor;
  do {
    const page = await query(tenant, { ...body, cursor });
    records.push(...page.entries.map(({ record }) => record));
    cursor = page.cursor;
  } while (cursor);
  return records;
}

describe("a query", () => {
  // Out of order, and with several in most milliseconds.
  const written = Array.from({ length: 4000 }, (_, n) => ({
    requestId: `r-${n}`,
    at: yesterday + ((n * 7919) % 1500),
    session: n % 3 ? `s${n % 40}` : undefined,
    subject: `u${n % 20}`,
    values: [`v${n % 101}`, `V${n % 103}`],
    verdict: n % 17 ? "allowed" : "blocked",
    upstream: n % 5 ? "crm" : "CRM",
  }));
  let tenant;
  beforeAll(async () => {
    tenant = await service.tenant();
    for (let n = 0; n < written.length; n += 1000) {
      await tenant.probe("append", { records: written.slice(n, n + 1000) });
      await query(tenant);
    }
  });

  it.each([
    [{ limit: 700 }, () => true],
    [{ session: "s7" }, (r) => r.session === "s7"],
    [{ subject: "u3", order: "oldest" }, (r) => r.subject === "u3"],
    [{ value: "v5", limit: 7 }, (r) => r.values.includes("v5")],
    [{ request: "r-77" }, (r) => r.requestId === "r-77"],
    [{ verdict: "blocked", upstream: "CRM" }, (r) => r.verdict === "blocked" && r.upstream === "CRM"],
    [{ from: yesterday + 9, to: new Date(yesterday + 40) }, (r) => r.at >= yesterday + 9 && r.at < yesterday + 40],
    [{ upstream: 'crm" OR "x' }, () => false],
  ])("finds what a plain filter finds, in order of time: %j", async (body, matches) => {
    const found = await allPages(tenant, body);
    const idsOf = (records) => records.map(({ requestId }) => requestId).sort();
    expect(idsOf(found)).toEqual(idsOf(written.filter(matches)));
    const times = found.map(({ at }) => at);
    expect(times).toEqual(times.toSorted((a, b) => (body.order === "oldest" ? a - b : b - a)));
  });

  it("takes refs as well", async () => {
    const [{ session, subject, values }] = await recordsOf(tenant, { request: "r-1" });
    const found = await recordsOf(tenant, { sessionRef: session, subjectRef: subject, valueRef: values[0] });
    expect(found.map(({ requestId }) => requestId)).toEqual(["r-1"]);
  });

  it.each([{}, { subject: "u3" }, { verdict: "blocked" }, { to: yesterday + 100 }, { request: "r-5" }])(
    "reads rows for its page, not for the log: %j",
    async (body) => {
      await service.probe("countRows");
      await query(tenant, { ...body, limit: 20 });
      const { rowsRead } = await tenant.probe("counts");
      expect(rowsRead).toBeGreaterThan(0);
      expect(rowsRead).toBeLessThan(400);
    },
  );
});

it("follows a subject with more sessions than one page of flows holds", async () => {
  const tenant = await service.tenant();
  await tenant.probe("append", {
    records: Array.from({ length: 1200 }, (_, n) => ({ subject: "ada", session: `s${n}` })),
  });
  const all = await allFlows(
    async (cursor) => (await tenant.admin("POST", "/audit/flows", { subject: "ada", cursor })).body,
  );
  expect([all.calls, all.sessions.length]).toEqual([1200, 1200]);
});

describe("the writer", () => {
  it("delivers many calls in few messages, by itself, and again after a fault", async () => {
    const tenant = await service.tenant();
    const stored = async () =>
      (await tenant.probe("shards", { method: "sql", args: ["SELECT 1 FROM records_v1"] })).flat().length;
    await tenant.admin("POST", "/audit/verify");
    const before = await stored();
    await service.probe("counts");
    await service.probe("fail", { operations: ["audit"] });
    await Promise.all(Array.from({ length: 60 }, () => service.call(tenant.token, { record: { session: "s" } })));
    await expect.poll(() => service.logs.join(), { timeout: 10_000 }).toContain("did not take a batch");
    await service.probe("fail", { operations: [] });
    await expect.poll(stored, { timeout: 20_000 }).toBe(before + 60);
    expect((await tenant.probe("counts")).audit).toBeLessThan(30);
  });

  it("writes three rows a call, however many keys it is indexed by", async () => {
    const tenant = await service.tenant();
    await query(tenant);
    await service.probe("countRows");
    const records = Array.from({ length: 1000 }, (_, n) => ({ subject: `u${n}`, values: [`a${n}`, `b${n}`, `c${n}`] }));
    await tenant.probe("append", { records });
    await query(tenant);
    expect((await tenant.probe("counts")).rowsWritten).toBeLessThan(3100);
  });

  it("keeps a record once, and a session's copy only if the record never came", async () => {
    const tenant = await service.tenant();
    const record = (requestId, more = {}) => ({ requestId, at: yesterday, session: "s", cost: 1, ...more });
    const unknown = { outcome: "unknown" };
    await tenant.probe("append", { records: [record("a"), record("a"), record("b")] });
    const copies = [record("a", unknown), record("b", { ...unknown, at: yesterday + 5 }), record("c", unknown)];
    await tenant.probe("append", { records: [...copies, record("a")] });
    await tenant.probe("append", { records: copies });
    const outcomes = async () => (await recordsOf(tenant)).map((r) => `${r.requestId} ${r.outcome}`).sort();
    expect(await outcomes()).toEqual(["a completed", "b completed", "c unknown"]);

    // A stream can outlast the copy's delay. The chain then holds both, but the call is shown and counted once.
    await tenant.probe("append", { records: [record("c", { cost: 2 }), record("c", { cost: 2 })] });
    expect(await outcomes()).toEqual(["a completed", "b completed", "c completed"]);
    expect((await tenant.admin("POST", "/audit/verify", {})).body.records).toBe(4 + 3);
    expect((await tenant.admin("GET", "/usage")).body).toMatchObject({ calls: 3, cost: 4 });
    expect((await tenant.admin("GET", "/usage/sessions")).body.sessions).toMatchObject([{ calls: 3, cost: 4 }]);
  });

  it("stores long lists in further parts, which a search finds and usage counts as one call", async () => {
    const tenant = await service.tenant();
    const values = Array.from({ length: 30_000 }, (_, n) => `v${n}`);
    const groups = [
      { type: "email", fate: "hidden", count: 15_000 },
      { type: "phone", fate: "disclosed", count: 15_000 },
    ];
    const use = (n: number) => ({ id: `e${n}`, ref: `e${n}`, subject: `s${n}`, place: "request", action: "allowed" });
    const evidence = Array.from({ length: 1600 }, (_, n) => ({ ...use(n), cited: false }));
    const record = { requestId: "long", at: Date.now(), session: "s", cost: 3, values, groups, evidence };
    await tenant.probe("append", { records: [{ ...record, outcome: "unknown" }] });
    await tenant.probe("append", { records: [record, record] });

    const { entries } = (await tenant.admin("POST", "/audit/query", { value: "v29990" })).body;
    expect(entries).toMatchObject([
      { record: { requestId: "long", part: 3, outcome: "completed" }, matches: [{ type: "phone", fate: "disclosed" }] },
    ]);
    expect(await recordsOf(tenant)).toMatchObject([{ parts: 3, cost: 3 }]);
    const trail = (await tenant.admin("POST", "/evidence/trail", { session: "s" })).body.calls;
    expect(trail.flatMap((call) => call.evidence)).toHaveLength(1600);
    expect((await tenant.admin("POST", "/audit/flows", { value: "v29990" })).body).toMatchObject({ calls: 1 });
    expect((await tenant.admin("GET", "/usage")).body).toMatchObject({ calls: 1, cost: 3 });
    expect((await tenant.admin("GET", "/usage/sessions")).body.sessions).toMatchObject([{ calls: 1 }]);
    expect((await tenant.admin("GET", "/evidence/report")).body.uses).toBe(1600);
  });

  it("records changes made through the admin API, and no reading", async () => {
    const tenant = await service.tenant();
    const admin = await tenant.issue({ role: "admin" });
    await query(tenant);
    await tenant.admin("DELETE", `/keys/${tenant.keyId}`, undefined, admin.secret);
    const changes = await recordsOf(tenant, { kind: "change", order: "oldest" });
    const expected = ["putTenant", "deployPolicy", "createKey", "createKey", "revokeKey"];
    expect(changes.map(({ change }) => change)).toEqual(expected);
    expect(changes[4]).toMatchObject({ keyId: admin.id, details: { id: tenant.keyId } });
  });
});

it("hands the records of a full shard on to another, and shows, counts, verifies and exports each once", async () => {
  const tenant = await service.tenant();
  const append = (requestId, at, outcome = "completed") =>
    tenant.probe("append", { records: [{ requestId, at, outcome, session: "s", cost: 1 }] });
  const weigh = (bytes) => tenant.probe("shards", { method: "weigh", args: [bytes] });
  const began = Date.now();
  await append("open before", began - 10, "unknown");
  await weigh(9.5e9);
  await append("open before", began - 10);
  await append("open after", began, "unknown");
  await append("while full", began + 1);
  await weigh(1e9);
  await tenant.probe("shards", { method: "upkeep" });
  await append("open after", began);
  await append("with room", Date.now() + 10);

  const { entries } = await query(tenant, { session: "s", order: "oldest" });
  expect(entries.map(({ shard, record }) => [record.requestId, record.outcome, shard >= 8])).toEqual([
    ["open before", "completed", false],
    ["open after", "completed", true],
    ["while full", "completed", true],
    ["with room", "completed", false],
  ]);
  expect((await tenant.admin("GET", "/usage")).body).toMatchObject({ calls: 4, cost: 4 });
  expect((await tenant.admin("GET", "/usage/sessions")).body.sessions).toMatchObject([{ calls: 4 }]);
  const exported = await fetch(`${service.url}/_weir/admin/tenants/${tenant.id}/audit/export`, {
    headers: { authorization: `Bearer ${service.adminToken}` },
  });
  const { ends, records, problems } = await checkExport((await exported.text()).split("\n"));
  expect([ends.length, problems]).toEqual([9, []]);
  expect((await tenant.admin("POST", "/audit/verify", { ends })).body).toMatchObject({ ok: true, records });
});

describe("usage", () => {
  const finding = (type, field, cost) => ({
    direction: "request",
    type,
    rule: type,
    action: "allow",
    field,
    count: 1,
    cost,
  });

  it("sums calls and cost over time and by dimension, exactly", async () => {
    const tenant = await service.tenant();
    const tool = { upstream: "crm", operation: "lookup", cost: 0.1, findings: [finding("email", "to", 0.1)] };
    const chat = { at: yesterday + 2 * HOUR, cost: 10, unscanned: 2, findings: [finding("phone", "", 10)] };
    const records = [...Array(30).fill({ ...tool, at: yesterday }), chat, { at: yesterday, verdict: "blocked" }];
    await tenant.probe("append", { records });
    const { body } = await tenant.admin("GET", `/usage?interval=hour&from=${yesterday}&to=${yesterday + 3 * HOUR}`);
    expect(body.series).toEqual([
      {
        at: yesterday,
        calls: 31,
        cost: 3,
        results: { allowed: 30, refused: 1 },
        verdicts: { allowed: 30, blocked: 1 },
      },
      { at: yesterday + HOUR, calls: 0, cost: 0, results: {}, verdicts: {} },
      { at: yesterday + 2 * HOUR, calls: 1, cost: 10, results: { allowed: 1 }, verdicts: { allowed: 1 } },
    ]);
    expect(body.by.upstreamType).toEqual([
      { labels: { upstream: "openai", type: "phone" }, count: 1, cost: 10 },
      { labels: { upstream: "crm", type: "email" }, count: 30, cost: 3 },
    ]);
    expect(body.by.field).toEqual([
      { labels: { upstream: "crm", operation: "lookup", field: "to" }, count: 30, cost: 3 },
    ]);
    expect(body.by.event).toEqual([{ labels: { event: "unscanned" }, count: 2, cost: 0 }]);
    expect((await tenant.admin("GET", "/usage")).body).toMatchObject({ calls: 32, cost: 13 });
    expect((await tenant.admin("GET", "/usage?from=0")).status).toBe(400);
  });

  it("follows sessions as they grow: their spread, the latest and the costliest", async () => {
    const tenant = await service.tenant();
    const usage = async (path) => (await tenant.admin("GET", `/usage${path}`)).body;
    for (const turn of [0, 1]) {
      const call = (_, n) => ({ session: `s${n}`, at: yesterday - n * HOUR + turn, cost: (n + 1) / 2 });
      await tenant.probe("append", { records: Array.from({ length: 100 }, call) });
      await usage("");
    }
    const { spread } = await usage("");
    expect(spread).toMatchObject({ p50: 50, p90: 100, p99: 100 });
    expect(spread.bands.reduce((sum, { sessions }) => sum + sessions, 0)).toBe(100);
    const costs = async (search) => (await usage(`/sessions?limit=3&${search}`)).sessions.map(({ cost }) => cost);
    expect(await costs("order=recent")).toEqual([1, 2, 3]);
    expect(await costs("order=cost")).toEqual([100, 99, 98]);
    expect(await costs(`order=cost&from=${yesterday - 30 * HOUR}`)).toEqual([31, 30, 29]);
  });

  it.each(["recent", "cost"])("lists each session once over the pages of the %s, though they tie", async (order) => {
    const tenant = await service.tenant();
    await tenant.probe("append", {
      records: Array.from({ length: 30 }, (_, n) => ({ session: `s${n}`, at: yesterday - (n % 2) * DAY, cost: n % 3 })),
    });
    const listed = [];
    let cursor = "";
    do {
      const { body } = await tenant.admin("GET", `/usage/sessions?order=${order}&limit=7${cursor}`);
      listed.push(...body.sessions.map(({ session }) => session));
      cursor = body.cursor && `&cursor=${body.cursor}`;
    } while (cursor);
    expect([listed.length, new Set(listed).size]).toEqual([30, 30]);
  });

  it("keeps its totals when field names are too many to list", async () => {
    const tenant = await service.tenant();
    const findings = Array.from({ length: 2000 }, (_, n) => finding("email", `field${n}`, 1));
    await tenant.probe("append", { records: [{ findings }] });
    const { field } = (await tenant.admin("GET", "/usage")).body.by;
    expect([field.length, field[0]]).toEqual([501, { labels: {}, count: 1500, cost: 1500 }]);
  });
});
