import { Refusal } from "../../shared/base/refusal.ts";
import { entryOf } from "../../shared/base/tables.ts";
import { MODEL_PROTOCOLS } from "../../shared/protocols/protocols.ts";
import type { Env } from "../env.ts";
import { TOOL_PROTOCOLS } from "../tools/protocols.ts";
import type { Background } from "./exchange.ts";
import { callModel } from "./model-call.ts";
import { admit, type Served, serveAgent } from "./serve.ts";
import { credentialFor, type Route } from "./upstream.ts";

async function forward({ exchange, identified, speak }: Served): Promise<Response> {
  const { tenant, key, record } = exchange;
  const { upstreams } = tenant.policy.settings;
  const [name] = identified.target.slice(1).split(/[/?]/, 1);
  const upstream = entryOf(upstreams, name);
  if (!upstream) {
    const known = (key.upstreams ?? Object.keys(upstreams)).join(", ") || "none yet";
    throw new Refusal("not_found", `The path must start with the name of an upstream in the policy (${known}).`);
  }
  record.upstream = name;
  const model = MODEL_PROTOCOLS[upstream.protocol];
  const protocol = model ?? TOOL_PROTOCOLS[upstream.protocol];
  if (!protocol) throw new Refusal("misconfigured", "This protocol is not served.");
  speak(protocol);
  await admit(exchange);
  if (key.upstreams?.includes(name) === false)
    throw new Refusal("forbidden", `This key may not call the upstream "${name}".`);
  if (model && upstream.allow === false)
    throw new Refusal("blocked", `The policy allows no calls to the upstream "${name}".`);

  const { ownHeaders, ownParameter } = identified;
  const route: Route = {
    name,
    upstream,
    protocol: protocol,
    target: identified.target.slice(name.length + 1),
    ownHeaders,
    ownParameter,
  };
  if (!exchange.dryRun) credentialFor(exchange, route);
  return "call" in protocol ? protocol.call(exchange, route, speak) : callModel(exchange, route, protocol);
}

/** `/{upstream}/{path}`. */
export const gateway = (request: Request, env: Env, ctx: Background): Promise<Response> =>
  serveAgent(request, env, ctx, forward);
