import { Refusal } from "../../shared/base/refusal.ts";
import { matchRoute } from "../../shared/policy/tools/match.ts";
import { type Tool, upstreamTool } from "../../shared/policy/tools/tool.ts";
import { bodyDocument, claimsText, formOf } from "../../shared/protocols/http/body.ts";
import { unreadableMedia } from "../../shared/read/media.ts";
import { requireText, textOf, withBody } from "../gateway/body.ts";
import { forwardedHeaders } from "../gateway/envelope.ts";
import type { Exchange } from "../gateway/exchange.ts";
import { type Outgoing, type Route, UpstreamCall } from "../gateway/upstream.ts";
import { allowsMedia, clearRequest, requireAllowed, requireSameTool } from "./boundary.ts";
import { relayHttp } from "./http-reply.ts";

/** Rails, Laravel and others take the method from this parameter. */
const METHOD_OVERRIDE = /(?:^|[?&])(?:_|%5f)method=/i;

const routeOf = ({ request }: Exchange, { upstream }: Route, target: string): string | undefined =>
  matchRoute(Object.keys(upstream.tools ?? {}), request.method, target);

/** The body as text, or nothing if it is media that may pass unread. */
function textToRead(exchange: Exchange, route: Route, type: string, bytes: Uint8Array): string | undefined {
  const { request, record } = exchange;
  if (bytes.length === 0) return "";
  if (request.method === "GET" || request.method === "HEAD") {
    throw new Refusal("invalid_request", "Weir cannot send a body with GET or HEAD. Use the query, or POST.");
  }
  const form = formOf(type);
  if (form === "multipart") {
    const remedy = "Send the fields as JSON or as a URL-encoded form, and a file as a body of its own.";
    exchange.refuse(new Refusal("unsupported_media", `Weir does not read multipart bodies. ${remedy}`));
  } else if (claimsText(type)) return requireText(bytes);
  const text = form === "text" ? textOf(bytes) : undefined;
  if (text !== undefined) return text;
  if (!allowsMedia(exchange, route)) throw unreadableMedia();
  record.unscanned = 1;
  return undefined;
}

async function prepare(exchange: Exchange, route: Route, tool: Tool, bytes: Uint8Array): Promise<Outgoing> {
  const { method, headers: sent } = exchange.request;
  const type = sent.get("content-type") ?? "";
  const form = formOf(type);
  const text = textToRead(exchange, route, type, bytes);
  if (
    route.upstream.tools &&
    [route.target, form === "form" ? text : ""].some((part) => METHOD_OVERRIDE.test(part ?? ""))
  ) {
    exchange.refuse(
      new Refusal("blocked", "A _method parameter would get around the policy's rules. Use the method itself."),
    );
  }
  const { body, target, headers } = await clearRequest(exchange, route, tool, forwardedHeaders(sent), (rules) =>
    bodyDocument(form, text ?? "", "assistant", rules),
  );
  if (target !== route.target) requireSameTool(tool, routeOf(exchange, route, target));
  // As bytes, or the runtime would add a content type of its own.
  return {
    method,
    target,
    headers,
    body: bytes.length === 0 ? undefined : text === undefined ? bytes : new TextEncoder().encode(body),
  };
}

export async function callHttp(exchange: Exchange, route: Route): Promise<Response> {
  const tool = upstreamTool(route.name, route.upstream, routeOf(exchange, route, route.target));
  exchange.record.operation = tool.listedAs ?? "other";
  requireAllowed(exchange, tool);
  const call = await withBody(
    exchange.request,
    async (bytes) => new UpstreamCall(exchange, route, await prepare(exchange, route, tool, bytes)),
  );
  return relayHttp(exchange, route, tool, call);
}
