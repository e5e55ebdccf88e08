// The real Worker, with what only Cloudflare has: jurisdictions, errors marked as retryable, and KV that caches a miss.
import * as real from "../../../../worker/index.ts";

const NAMESPACES = ["TENANTS", "AUDIT", "SESSIONS", "SUBJECTS", "LOCKERS", "REVIEWS", "INVENTORIES"];

// Under Miniflare the objects share the Worker's isolate, and with it these.
const reached = new Set<string>();
const missed = new Set<string>();
let faults: Record<string, { times: number; overloaded?: boolean; slowMs?: number }> = {};

function namespace(env: any, binding: string, jurisdiction = "anywhere") {
  return {
    jurisdiction: (name: string) => namespace(env, binding, name),
    getByName(name: string, options: any) {
      reached.add(`${name.split(/[~/]/)[0]} ${binding} ${jurisdiction}`);
      if (options) reached.add(`${name.split(/[~/]/)[0]} ${binding} near ${options.locationHint}`);
      const call = (method: string, args: unknown[]) => {
        const fault = faults[`${binding}.${method}`];
        if (!fault || fault.times-- <= 0) return env[binding].getByName(name)[method](...args);
        if (fault.slowMs) return scheduler.wait(fault.slowMs).then(() => call(method, args));
        throw Object.assign(new Error("The object was reset"), { retryable: true, overloaded: fault.overloaded });
      };
      return new Proxy(
        {},
        {
          get:
            (_, method: string) =>
            (...args: unknown[]) =>
              call(method, args),
        },
      );
    },
  };
}

const placed = (env: any) => ({
  ...env,
  ...Object.fromEntries(NAMESPACES.map((binding) => [binding, namespace(env, binding)])),
  POLICIES: {
    ...Object.fromEntries(["put", "list", "delete"].map((name) => [name, env.POLICIES[name].bind(env.POLICIES)])),
    async get(key: string, options: unknown) {
      const value = await env.POLICIES.get(key, options);
      if (value === null) missed.add(key);
      return value;
    },
  },
});

const within = (Real: any) =>
  class extends Real {
    constructor(state: unknown, env: unknown) {
      super(state, placed(env));
    }
  };

export const FleetObject = within(real.FleetObject);
export const LockerObject = within(real.LockerObject);
export const ReviewObject = within(real.ReviewObject);
export const SessionObject = within(real.SessionObject);
export const SubjectObject = within(real.SubjectObject);
export const TenantObject = within(real.TenantObject);

export class AuditObject extends within(real.AuditObject) {
  evict() {
    this.ctx.abort();
  }
}

export class InventoryObject extends within(real.InventoryObject) {
  async sweep() {
    await this.alarm();
    const { sql, kv } = this.ctx.storage;
    return kv.get("owner:v1") ? sql.exec("SELECT binding FROM objects_v1").toArray() : [];
  }
}

export default {
  async fetch(request: Request, env: any, ctx: any): Promise<Response> {
    if (!request.url.endsWith("/_platform")) return real.default.fetch(request, placed(env), ctx);
    const asked: any = await request.json();
    const shards = asked.evict ? Array.from({ length: 8 }, (_, shard) => `${asked.evict}/${shard}`) : [];
    await Promise.allSettled(shards.map((name) => env.AUDIT.getByName(name).evict()));
    const inventories = asked.sweep ? [0, 1, 2, 3].map((shard) => `${asked.sweep}/${shard}`) : [];
    const listed = await Promise.all(inventories.map((name) => env.INVENTORIES.getByName(name).sweep()));
    const answer = Response.json({ reached: [...reached], missed: [...missed], faults, listed: listed.flat() });
    if (!asked.keep) faults = asked.faults ?? {};
    missed.clear();
    return answer;
  },
};
