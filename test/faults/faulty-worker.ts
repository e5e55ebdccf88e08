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
            mayThrow(injection.before?.[binding]);
            const result = await target[method](...inputs);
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

const objectWithFaults = (Real: any) =>
  class extends Real {
    constructor(state: unknown, env: unknown) {
      super(state, withFaults(env));
    }
  };

export const AuditObject = objectWithFaults(real.AuditObject);
export const LockerObject = objectWithFaults(real.LockerObject);
export const ReviewObject = objectWithFaults(real.ReviewObject);
export const SessionObject = objectWithFaults(real.SessionObject);
export const SubjectObject = objectWithFaults(real.SubjectObject);
export const TenantObject = objectWithFaults(real.TenantObject);

const { find } = Finder.prototype;
Finder.prototype.find = function (text, ...rest) {
  // It quotes its input, as a careless library would.
  if (injection.poison && text.includes(injection.poison)) throw new Error(`Cannot scan ${text}`);
  return find.call(this, text, ...rest);
};

let wrapped: any;

export default {
  async fetch(request: Request, env: unknown, ctx: any): Promise<Response> {
    wrapped ??= withFaults(env);
    if (!request.url.endsWith("/_faults")) return real.default.fetch(request, wrapped, ctx);
    injection = (await request.json()) as Injection;
    random = new Random(injection.seed ?? 0);
    const answer = Response.json(thrown);
    thrown = 0;
    return answer;
  },
};
