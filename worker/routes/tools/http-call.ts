import { Refusal } from "../../../shared/base/refusal.ts";
import { matchRoute } from "../../../shared/policy/tools/match.ts";
import { type Tool, upstreamTool } from "../../../shared/policy/tools/tool.ts";
import { http } from "../../../shared/protocols/http/http.ts";
import type { CallContext } from "../../pipeline/context.ts";
import { refuseByPolicy } from "../../pipeline/context.ts";
import { forwardedHeaders } from "../../pipeline/envelope.ts";
import type { Route } from "../../pipeline/route.ts";
import type { Endpoint, Message } from "../../pipeline/serve.ts";
import { argumentRules, askedWith, readToolRequest, requireAllowed, requireSameTool } from "./boundary.ts";
import { type Body, bodyOf } from "./http-body.ts";
import { relayHttp } from "./http-reply.ts";
import { requireUsableGrant } from "./token-request.ts";

/** Rails, Laravel and others take the method from this parameter. */
const METHOD_OVERRIDE = /(?:^|[?&])(?:_|%5f)method=/i;

const routeOf = ({ request }: CallContext, { upstream }: Route, target: string): string | undefined =>
  matchRoute(Object.keys(upstream.tools ?? {}), request.method, target);

/** A query may stand in the address, in a form or in the body itself. */
function argumentsOf({ target }: Route, { text = "", fields }: Body): string {
  const decoded = (form: string): string[] => [...new URLSearchParams(form).values()];
  return [...decoded(target.replace(/^[^?]*/, "")), ...(fields === undefined ? [] : decoded(text)), text].join(";");
}

async function readCall(call: CallContext, route: Route, tool: Tool, bytes: Uint8Array): Promise<Message> {
  const { method, headers: sent } = call.request;
  requireUsableGrant(call, route, tool, bytes);
  const isEmpty = bytes.length === 0;
  const body = await bodyOf({ call, route, rules: argumentRules(call, tool, route) }, bytes);
  if (route.upstream.tools && [route.target, body.fields].some((part) => METHOD_OVERRIDE.test(part ?? ""))) {
    refuseByPolicy(
      call,
      new Refusal("blocked", "A _method parameter would get around the policy's rules. Use the method itself."),
    );
  }
  const forwarded = forwardedHeaders(sent).map(([name, value]): [string, string] => [
    name,
    name === "content-type" ? (body.type ?? value) : value,
  ]);
  const request = await readToolRequest(call, route, tool, forwarded, body.read);
  const asked = tool.result.fields ? askedWith(tool, argumentsOf(route, body)) : tool;
  return {
    call,
    disclosures: [request],
    write([cleared]) {
      const { target, headers } = request.write(cleared);
      if (target !== route.target) requireSameTool(tool, routeOf(call, route, target));
      // As bytes, or the runtime would add a content type of its own.
      const content = isEmpty ? undefined : body.write([...cleared.texts], [...cleared.edits]);
      return {
        route,
        outgoing: { method, target, headers, body: content },
        relay: relayHttp.bind(null, cleared.call, route, asked),
      };
    },
  };
}

export const httpEndpoint = (route: Route): Endpoint => ({
  name: route.name,
  error: http.error,
  accept(call) {
    const tool = upstreamTool(route.name, route.upstream, routeOf(call, route, route.target));
    call.recorder.describe({ operation: tool.listedAs ?? "other" });
    requireAllowed(call, tool);
    return (bytes) => readCall(call, route, tool, bytes);
  },
});
