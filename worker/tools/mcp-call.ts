import type { JsonNode } from "../../shared/base/json/node.ts";
import { parseJson } from "../../shared/base/json/parse.ts";
import { Refusal } from "../../shared/base/refusal.ts";
import { namedTool, type Tool, upstreamTool } from "../../shared/policy/tools/tool.ts";
import {
  idOf,
  joinMessages,
  mcp,
  messagesOf,
  methodOf,
  requireMessage,
  rpcError,
  toolNameOf,
} from "../../shared/protocols/mcp/mcp.ts";
import { isMirror, mirrorsOf } from "../../shared/protocols/mcp/mirrors.ts";
import { toServer } from "../../shared/protocols/mcp/to-server.ts";
import { jsonDocument, textDocument } from "../../shared/read/document.ts";
import type { HeaderList } from "../../shared/read/headers.ts";
import { requireText, withBody } from "../gateway/body.ts";
import { forwardedHeaders } from "../gateway/envelope.ts";
import type { Exchange } from "../gateway/exchange.ts";
import type { Served } from "../gateway/serve.ts";
import { type Outgoing, type Route, UpstreamCall } from "../gateway/upstream.ts";
import { type Cleared, clearRequest, requireAllowed, requireSameTool } from "./boundary.ts";
import { type Pending, relayMcp } from "./mcp-reply.ts";

/** What a client needs in order to use a server of which only some tools are allowed. */
const HOUSEKEEPING =
  /^(?:initialize|server\/discover|ping|tools\/list|logging\/setLevel|subscriptions\/listen|(?:notifications|tasks)\/.+)$/;
/** The methods that a record names. Any other is the caller's own text. */
const RECORDED =
  /^(?:initialize|ping|server\/discover|(?:tools|prompts|resources|tasks)\/(?:list|call|get|read|result))$/;

function toolOf({ name, upstream }: Route, message: JsonNode | undefined): Tool {
  const called = message && toolNameOf(message);
  if (called !== undefined) return namedTool(name, upstream, called);
  const tool = upstreamTool(name, upstream);
  const method = message && methodOf(message);
  const needed = method === undefined || HOUSEKEEPING.test(method);
  return {
    ...tool,
    allowed: tool.allowed || (needed && Object.values(upstream.tools ?? {}).some(({ allow }) => allow)),
  };
}

function operationOf(messages: JsonNode[], [tool]: Tool[]): string {
  const method = methodOf(messages[0]) ?? "";
  return messages.length > 1 ? "batch" : (tool.listedAs ?? (RECORDED.test(method) ? method : "other"));
}

/** A GET opens the server's stream, and a DELETE ends its session. */
async function prepareEmpty(exchange: Exchange, route: Route, headers: HeaderList): Promise<Outgoing> {
  const { method } = exchange.request;
  const tool = toolOf(route, undefined);
  exchange.record.operation = method === "GET" ? "stream" : "other";
  requireAllowed(exchange, tool);
  const cleared = await clearRequest(exchange, route, tool, headers, (rules) => textDocument("", "assistant", rules));
  return { ...cleared, method, body: undefined };
}

async function prepare(
  exchange: Exchange,
  route: Route,
  root: JsonNode,
  sent: HeaderList,
  pending: Pending,
): Promise<Outgoing> {
  const messages = messagesOf(root);
  for (const message of messages.length > 0 ? messages : [undefined]) requireMessage(message);
  const tools = messages.map((message) => toolOf(route, message));
  exchange.record.operation = operationOf(messages, tools);
  for (const [index, message] of messages.entries()) {
    requireAllowed(exchange, tools[index]);
    const id = methodOf(message) === undefined ? undefined : idOf(message);
    if (id === undefined) continue;
    // The id is all that says whose rules a result falls under.
    if (pending.has(id)) throw new Refusal("invalid_request", "Two requests of the batch have the same id.");
    pending.set(id, { tool: tools[index], task: message.get("params")?.get("taskId")?.string });
  }
  const { observed } = exchange.record;
  const mirrors = sent.filter(isMirror);
  if (!observed) mirrorsOf(mirrors, root, root);

  const others = sent.filter((header) => !isMirror(header));
  const cleared: Cleared[] = [];
  for (const [index, message] of messages.entries()) {
    const tool = tools[index];
    const next = await clearRequest(exchange, route, tool, others, (rules) =>
      jsonDocument(message, "assistant", rules, toServer),
    );
    if (next.body !== message.source) {
      const restored = toolOf(route, parseJson(next.body));
      requireSameTool(tool, restored.listedAs);
      requireAllowed(exchange, restored);
    }
    cleared.push(next);
  }
  const body = joinMessages(
    root,
    cleared.map((message) => message.body),
  );
  const copies =
    observed || mirrors.length === 0
      ? mirrors
      : mirrorsOf(mirrors, root, body === root.source ? root : parseJson(body));
  return {
    method: exchange.request.method,
    target: cleared[0].target,
    headers: [...cleared[0].headers, ...copies],
    body,
  };
}

export async function callMcp(exchange: Exchange, route: Route, speak: Served["speak"]): Promise<Response> {
  const { request } = exchange;
  const sent = forwardedHeaders(request.headers);
  const pending: Pending = new Map();
  const call = await withBody(request, async (bytes) => {
    if (request.method !== "POST") {
      return new UpstreamCall(
        exchange,
        route,
        await prepareEmpty(
          exchange,
          route,
          sent.filter((header) => !isMirror(header)),
        ),
      );
    }
    const root = parseJson(requireText(bytes));
    const id = idOf(root);
    speak({ ...mcp, error: (refusal, requestId) => rpcError(refusal, requestId, id) });
    return new UpstreamCall(exchange, route, await prepare(exchange, route, root, sent, pending));
  });
  return relayMcp(exchange, route, call, pending);
}
