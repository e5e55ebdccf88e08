import { Refusal } from "../../../shared/base/refusal.ts";
import { allowsMedia } from "../../../shared/policy/media.ts";
import { matchRoute } from "../../../shared/policy/tools/match.ts";
import { type Tool, upstreamTool } from "../../../shared/policy/tools/tool.ts";
import { bodyDocument, claimsText, formOf } from "../../../shared/protocols/http/body.ts";
import { http } from "../../../shared/protocols/http/http.ts";
import { unreadableMedia } from "../../../shared/read/media.ts";
import type { CallContext } from "../../pipeline/context.ts";
import { refuseByPolicy } from "../../pipeline/context.ts";
import { forwardedHeaders } from "../../pipeline/envelope.ts";
import type { Route } from "../../pipeline/route.ts";
import type { Endpoint, Message } from "../../pipeline/serve.ts";
import { requireText, textOf } from "../../platform/body.ts";
import { readToolRequest, requireAllowed, requireSameTool } from "./boundary.ts";
import { relayHttp } from "./http-reply.ts";

/** Rails, Laravel and others take the method from this parameter. */
const METHOD_OVERRIDE = /(?:^|[?&])(?:_|%5f)method=/i;

const routeOf = ({ request }: CallContext, { upstream }: Route, target: string): string | undefined =>
  matchRoute(Object.keys(upstream.tools ?? {}), request.method, target);

/** The body as text, or nothing if it is media that may pass unread. */
function textToRead(call: CallContext, route: Route, type: string, bytes: Uint8Array): string | undefined {
  const { request, recorder } = call;
  if (bytes.length === 0) return "";
  if (request.method === "GET" || request.method === "HEAD") {
    throw new Refusal("invalid_request", "Weir cannot send a body with GET or HEAD. Use the query, or POST.");
  }
  const form = formOf(type);
  if (form === "multipart") {
    const remedy = "Send the fields as JSON or as a URL-encoded form, and a file as a body of its own.";
    refuseByPolicy(call, new Refusal("unsupported_media", `Weir does not read multipart bodies. ${remedy}`));
  } else if (claimsText(type)) return requireText(bytes);
  const text = form === "text" ? textOf(bytes) : undefined;
  if (text !== undefined) return text;
  if (!allowsMedia(call.tenant.policy.settings, route.name)) throw unreadableMedia();
  recorder.count("unscanned");
  return undefined;
}

function readCall(call: CallContext, route: Route, tool: Tool, bytes: Uint8Array): Message {
  const { method, headers: sent } = call.request;
  const type = sent.get("content-type") ?? "";
  const form = formOf(type);
  const text = textToRead(call, route, type, bytes);
  if (
    route.upstream.tools &&
    [route.target, form === "form" ? text : ""].some((part) => METHOD_OVERRIDE.test(part ?? ""))
  ) {
    refuseByPolicy(
      call,
      new Refusal("blocked", "A _method parameter would get around the policy's rules. Use the method itself."),
    );
  }
  const request = readToolRequest(call, route, tool, forwardedHeaders(sent), (rules) =>
    bodyDocument(form, text ?? "", "assistant", rules),
  );
  return {
    call,
    disclosures: [request],
    write([cleared]) {
      const { body, target, headers } = request.write(cleared);
      if (target !== route.target) requireSameTool(tool, routeOf(call, route, target));
      // As bytes, or the runtime would add a content type of its own.
      const content = bytes.length === 0 ? undefined : text === undefined ? bytes : new TextEncoder().encode(body);
      return {
        route,
        outgoing: { method, target, headers, body: content },
        relay: relayHttp.bind(null, cleared.call, route, tool),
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
