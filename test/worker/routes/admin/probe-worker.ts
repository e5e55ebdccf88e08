// The real Worker, with routes under /probe that reach what no public route does: its modules, storage and faults.
import { refOf } from "../../../../shared/base/crypto.ts";
import * as real from "../../../../worker/index.ts";
import { auditObject, newRequestId, shardsOf } from "../../../../worker/objects/audit/client.ts";
import { appendRecords, writeRecord } from "../../../../worker/objects/audit/writer.ts";
import { loadAccount } from "../../../../worker/objects/tenant/accounts.ts";
import { authenticate, loadTenant } from "../../../../worker/objects/tenant/authenticate.ts";
import { tenantObject } from "../../../../worker/objects/tenant/client.ts";
import { checkRate } from "../../../../worker/objects/tenant/rate.ts";
import { errorResponse } from "../../../../worker/routes/errors.ts";

export * from "../../../../worker/index.ts";

// Objects share the Worker's isolate here, so they share these too.
const counts: Record<string, number> = {};
const failing = new Set<string>();
let cursors: SqlStorageCursor<any>[] | undefined;

function note(operation: string) {
  counts[operation] = (counts[operation] ?? 0) + 1;
  if (failing.has(operation)) throw new Error(`${operation} is down`);
}

const watched = (env) => ({
  ...env,
  POLICIES: Object.fromEntries(
    ["get", "put", "list", "delete"].map((method) => [
      method,
      async (...args) => {
        note(`kv.${method}`);
        return env.POLICIES[method](...args);
      },
    ]),
  ),
  TENANTS: {
    getByName(name) {
      note("tenant");
      return env.TENANTS.getByName(name);
    },
  },
});

export class TenantObject extends real.TenantObject {
  constructor(ctx, env) {
    super(ctx, watched(env));
  }
}

export class AuditObject extends real.AuditObject {
  constructor(ctx, env) {
    super(ctx, env);
    const exec = ctx.storage.sql.exec.bind(ctx.storage.sql);
    ctx.storage.sql.exec = (...args) => {
      const cursor = exec(...args);
      cursors?.push(cursor);
      return cursor;
    };
  }

  override async append(...args) {
    note("audit");
    return super.append(...args);
  }

  sql(query) {
    return this.ctx.storage.sql.exec(query).toArray();
  }

  store(key, value) {
    if (value) this.ctx.storage.kv.put(key, value);
    return this.ctx.storage.kv.get(key);
  }

  /** Has the database say that it is this large. */
  weigh(bytes) {
    Object.defineProperty(this.ctx.storage.sql, "databaseSize", { value: bytes, configurable: true });
  }

  upkeep() {
    return this.alarm();
  }
}

const identities = new WeakMap<object, string>();
const identityOf = (object) => identities.get(object) ?? identities.set(object, crypto.randomUUID()).get(object);

/** Fills in a record, and hashes its plain session, subject and values as the gateway does. */
const recordOf = (keys, { session, subject, values = [], ...rest }) => ({
  requestId: crypto.randomUUID(),
  at: Date.now(),
  keyId: "key_1",
  policyVersion: 1,
  upstream: "openai",
  operation: "chat",
  verdict: "allowed",
  outcome: "completed",
  status: 200,
  cost: 0,
  findings: [],
  ...rest,
  session: session && refOf(keys, "session", session),
  subject: subject && refOf(keys, "subject", subject),
  values: values.map((value) => refOf(keys, "value", value)),
});

const probes = {
  async call(env, ctx, { token, text = "", record }) {
    const caller = await authenticate(env, token);
    if (!caller) return new Response("null", { status: 401 });
    await checkRate(env, caller);
    const { tenant, key } = caller;
    if (record) writeRecord(env, ctx, tenant, recordOf(tenant.keys, { requestId: newRequestId(), ...record }));
    const types = tenant.policy.detector.scan(text).map(({ type }) => type);
    const credentials = Object.fromEntries(tenant.credentials);
    return { tenant: tenant.id, version: tenant.policyVersion, key, types, credentials, object: identityOf(tenant) };
  },
  async authenticateAll(env, _ctx, { tokens, times }) {
    let accepted = 0;
    for (let turn = 0; turn < times; turn++) if (await authenticate(env, tokens[turn % tokens.length])) accepted++;
    return accepted;
  },
  async bursts(env, _ctx, { token, sizes }) {
    const caller = await authenticate(env, token);
    let admitted = 0;
    for (const length of sizes)
      await Promise.all(Array.from({ length }, () => checkRate(env, caller).then(() => admitted++)));
    return admitted;
  },
  lease: (env, _ctx, { tenant, id, limit }) => tenantObject(env, tenant).lease(id, limit, limit),
  load: async (env, _ctx, { tenant }) => (await loadTenant(env, tenant)).policyVersion,
  async append(env, _ctx, { tenant, records }) {
    const { keys, retentionDays } = await loadAccount(env, tenant);
    const filled = records.map((record) => recordOf(keys, record));
    await appendRecords(env, tenant, retentionDays, filled);
  },
  /** A change as another isolate would make it: this one is not told. */
  elsewhere: async (env, _ctx, { tenant, change }) => void (await tenantObject(env, tenant).change(tenant, change)),
  shards: (env, _ctx, { tenant, shard, method, args = [] }) =>
    Promise.all(
      shardsOf(tenant)
        .filter((name) => shard === undefined || shard === name.shard)
        .map((name) => auditObject(env, name)[method](...args)),
    ),
  fail(_env, _ctx, { operations }) {
    failing.clear();
    for (const operation of operations) failing.add(operation);
  },
  /** What was done since this was last asked. */
  counts() {
    const sumOf = (field) => (cursors ?? []).reduce((sum, cursor) => sum + cursor[field], 0);
    const taken = { ...counts, rowsRead: sumOf("rowsRead"), rowsWritten: sumOf("rowsWritten") };
    for (const operation of Object.keys(counts)) delete counts[operation];
    cursors = undefined;
    return taken;
  },
  countRows() {
    cursors = [];
  },
};

export default {
  async fetch(request, env, ctx) {
    const [, first, name] = new URL(request.url).pathname.split("/");
    if (first !== "probe") return real.default.fetch(request, env, ctx);
    try {
      const result = await probes[name](watched(env), ctx, await request.json());
      return result instanceof Response ? result : Response.json(result ?? null);
    } catch (error) {
      return errorResponse(error);
    }
  },
};
