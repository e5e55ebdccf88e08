import { Refusal } from "../../shared/base/refusal.ts";
import { entryOf } from "../../shared/base/tables.ts";
import { http } from "../../shared/protocols/http/http.ts";
import { mcp } from "../../shared/protocols/mcp/mcp.ts";
import { MODEL_PROTOCOLS } from "../../shared/protocols/protocols.ts";
import type { Identity } from "../pipeline/identify.ts";
import { tokenFor } from "../pipeline/renewal.ts";
import { credentialFor, type Route } from "../pipeline/route.ts";
import type { Endpoint } from "../pipeline/serve.ts";
import { signingKeyIdOf } from "../pipeline/sigv4.ts";
import { filesEndpoint } from "./files/endpoint.ts";
import { modelEndpoint } from "./models/request.ts";
import { httpEndpoint } from "./tools/http-call.ts";
import { mcpEndpoint } from "./tools/mcp-call.ts";

/** `/{upstream}/{path}`. */
export function upstreamEndpoint({
  caller: { tenant, key },
  method,
  target,
  ownHeaders: sent,
  ownParameter,
}: Identity): Endpoint {
  const { upstreams } = tenant.policy.settings;
  const [name] = target.slice(1).split(/[/?]/, 1);
  const upstream = entryOf(upstreams, name);
  if (!upstream) {
    const known = (key.upstreams ?? Object.keys(upstreams)).join(", ") || "none yet";
    throw new Refusal("not_found", `The path must start with the name of an upstream in the policy (${known}).`);
  }
  const model = MODEL_PROTOCOLS[upstream.protocol];
  const protocol = model ?? (upstream.protocol === "mcp" ? mcp : http);
  // A signature would not survive the rewriting, so the upstream's credential takes its place.
  const ownHeaders = model ? sent.filter(([, value]) => signingKeyIdOf(value) === undefined) : sent;
  const route: Route = { name, upstream, protocol, target: target.slice(name.length + 1), ownHeaders, ownParameter };
  const endpoint = model
    ? (filesEndpoint(method, route, model) ?? modelEndpoint(route, model))
    : protocol === mcp
      ? mcpEndpoint(route)
      : httpEndpoint(route);
  return {
    ...endpoint,
    accept(call) {
      if (key.upstreams?.includes(name) === false)
        throw new Refusal("forbidden", `This key may not call the upstream "${name}".`);
      if (model && upstream.allow === false)
        throw new Refusal("blocked", `The policy allows no calls to the upstream "${name}".`);
      if (!call.dryRun) credentialFor(tenant, route);
      return endpoint.accept(call);
    },
    prepare: (call) => (call.dryRun ? undefined : tokenFor(call, route)),
  };
}
