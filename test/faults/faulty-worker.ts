// The real Worker and its objects, given bindings that throw. `POST /_faults` says which, and how often.
import { Random } from "../../bench/train/random.ts";
import { Finder } from "../../shared/detect/finder.ts";
import * as real from "../../worker/index.ts";

export interface Injection {
  seed?: number;
  /** The share of calls that throw, by binding. */
  before?: Record<string, number>;
  /** The same, for calls that do their work first. */
  after?: Record<string, number>;
  /** The share of an object's own reads and writes that throw a TypeError, as a bug would. */
  bugs?: Record<string, number>;
  /** The same, for a disk that is full. */
  full?: Record<string, number>;
  /** How long calls take to answer, in milliseconds. */
  slow?: Record<string, number>;
  /** Methods, like "AUDIT.hold", that claim success and do nothing. */
  idle?: string[];
  /** The detector throws on a text that holds this. */
  poison?: string;
}

const NAMESPACES = ["TENANTS", "AUDIT", "SESSIONS", "SUBJECTS", "LOCKERS", "REVIEWS"];

// Under Miniflare the objects share the Worker's isolate, and with it these.
let injection: Injection = {};
let random = new Random(0);
let thrown = 0;

function mayThrow(share = 0): void {
  if (!random.chance(share)) return;
  thrown++;
  throw new Error("An injected storage fault");
}

const faulty = (binding: string, target: any) =>
  new Proxy(target, {
    get: (_, method) =>
      method === "then"
        ? undefined
        : async (...inputs: unknown[]) => {
            if (injection.idle?.includes(`${binding}.${String(method)}`))
              return method === "eraseAsOwn" ? [] : undefined;
            mayThrow(injection.before?.[binding]);
            const result = await target[method](...inputs);
            if (injection.slow?.[binding])
              await new Promise((resolve) => setTimeout(resolve, injection.slow?.[binding]));
            mayThrow(injection.after?.[binding]);
            return result;
          },
  });

const withFaults = (env: any) => ({
  ...env,
  POLICIES: faulty("POLICIES", env.POLICIES),
  ...Object.fromEntries(
    NAMESPACES.map((binding) => [
      binding,
      { getByName: (name: string) => faulty(binding, env[binding].getByName(name)) },
    ]),
  ),
});

function breakInside(binding: string, store: any, method: string): void {
  const original = store[method].bind(store);
  store[method] = (...inputs: unknown[]) => {
    if (random.chance(injection.bugs?.[binding] ?? 0)) throw new TypeError("Cannot read canary-session-0");
    if (random.chance(injection.full?.[binding] ?? 0)) throw new Error("database or disk is full: SQLITE_FULL");
    return original(...inputs);
  };
}

const objectWithFaults = (binding: string, Real: any) =>
  class extends Real {
    constructor(state: any, env: unknown) {
      for (const method of ["get", "put"]) breakInside(binding, state.storage.kv, method);
      breakInside(binding, state.storage.sql, "exec");
      super(state, withFaults(env));
    }
  };

export const AuditObject = objectWithFaults("AUDIT", real.AuditObject);
export const { FleetObject, InventoryObject } = real;
export const LockerObject = objectWithFaults("LOCKERS", real.LockerObject);
export const ReviewObject = objectWithFaults("REVIEWS", real.ReviewObject);
export const SessionObject = objectWithFaults("SESSIONS", real.SessionObject);
export const SubjectObject = objectWithFaults("SUBJECTS", real.SubjectObject);
export const TenantObject = objectWithFaults("TENANTS", real.TenantObject);

const { scan } = Finder.prototype;
Finder.prototype.scan = function (text, ...rest) {
  // It quotes its input, as a careless library would.
  if (injection.poison && text.includes(injection.poison)) throw new Error(`Cannot scan ${text}`);
  return scan.call(this, text, ...rest);
};

let wrapped: any;

/** A client may see no answer, so the log says whether its call arrived, and whether its key was ever known. */
function traced(request: Request, ctx: any): Response | Promise<Response> {
  const response = real.default.fetch(request, wrapped, ctx);
  const [, trace] = request.headers.get("traceparent")?.split("-") ?? [];
  if (!trace) return response;
  console.log(`arrived ${trace}`);
  return Promise.resolve(response).then((answer) => {
    if (!answer.headers.has("x-weir-cost")) console.log(`unidentified ${trace}`);
    return answer;
  });
}

export default {
  async fetch(request: Request, env: unknown, ctx: any): Promise<Response> {
    wrapped ??= withFaults(env);
    if (!request.url.endsWith("/_faults")) return traced(request, ctx);
    injection = (await request.json()) as Injection;
    random = new Random(injection.seed ?? 0);
    const answer = Response.json(thrown);
    thrown = 0;
    return answer;
  },
};
