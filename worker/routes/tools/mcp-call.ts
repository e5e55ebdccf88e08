import type { JsonNode } from "../../../shared/base/json/node.ts";
import { parseJson } from "../../../shared/base/json/parse.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { namedTool, type Tool, upstreamTool } from "../../../shared/policy/tools/tool.ts";
import { fitCall } from "../../../shared/protocols/mcp/input-schemas.ts";
import {
  idOf,
  joinMessages,
  messagesOf,
  methodOf,
  requireMessage,
  rpcError,
  toolNameOf,
} from "../../../shared/protocols/mcp/mcp.ts";
import { isMirror, mirrorsOf } from "../../../shared/protocols/mcp/mirrors.ts";
import { toServer } from "../../../shared/protocols/mcp/to-server.ts";
import { jsonDocument, textDocument } from "../../../shared/read/document.ts";
import type { HeaderList } from "../../../shared/read/headers.ts";
import type { CallContext } from "../../pipeline/context.ts";
import { forwardedHeaders } from "../../pipeline/envelope.ts";
import type { Route } from "../../pipeline/route.ts";
import type { Endpoint, Message } from "../../pipeline/serve.ts";
import { takeText } from "../../platform/body.ts";
import { askedWith, readToolRequest, requireAllowed, requireSameTool } from "./boundary.ts";
import { type Pending, relayMcp } from "./mcp-reply.ts";
import { schemasFor } from "./mcp-schemas.ts";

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
async function readEmpty(call: CallContext, route: Route, headers: HeaderList): Promise<Message> {
  const { method } = call.request;
  const tool = toolOf(route, undefined);
  call.recorder.describe({ operation: method === "GET" ? "stream" : "other" });
  requireAllowed(call, tool);
  const request = await readToolRequest(call, route, tool, headers, (rules) => textDocument("", "assistant", rules));
  return {
    call,
    disclosures: [request],
    write: ([cleared]) => ({
      route,
      outgoing: { ...request.write(cleared), method, body: undefined },
      relay: relayMcp.bind(null, cleared.call, route, new Map()),
    }),
  };
}

function pendingOf(messages: JsonNode[], tools: Tool[]): Pending {
  const pending: Pending = new Map();
  for (const [index, message] of messages.entries()) {
    const id = methodOf(message) === undefined ? undefined : idOf(message);
    if (id === undefined) continue;
    // The id is all that says whose rules a result falls under.
    if (pending.has(id)) throw new Refusal("invalid_request", "Two requests of the batch have the same id.");
    pending.set(id, { tool: askedWith(tools[index], message.raw), task: message.get("params")?.get("taskId")?.string });
  }
  return pending;
}

async function readMessages(
  call: CallContext,
  route: Route,
  root: JsonNode,
  headers: HeaderList,
  sentMirrors: HeaderList,
): Promise<Message> {
  const messages = messagesOf(root);
  for (const message of messages.length > 0 ? messages : [undefined]) requireMessage(message);
  const tools = messages.map((message) => toolOf(route, message));
  call.recorder.describe({ operation: operationOf(messages, tools) });
  for (const tool of tools) requireAllowed(call, tool);
  const pending = pendingOf(messages, tools);
  const mirrorsFor = (body: string): HeaderList =>
    !call.mode.isStrict || sentMirrors.length === 0
      ? sentMirrors
      : mirrorsOf(sentMirrors, root, body === root.source ? root : parseJson(body));
  // Headers that differ from the body are refused before anything is charged.
  mirrorsFor(root.source);
  const requests = await Promise.all(
    messages.map((message, index) =>
      readToolRequest(call, route, tools[index], headers, (rules) =>
        jsonDocument(message, "assistant", rules, toServer),
      ),
    ),
  );
  const schemas = await schemasFor(call, route, messages);
  return {
    call,
    disclosures: requests,
    write(cleared) {
      const written = requests.map((request, index) => request.write(cleared[index]));
      const bodies = written.map(({ body }, index) => {
        if (body === messages[index].source) return body;
        const restored = parseJson(body);
        const tool = toolOf(route, restored);
        requireSameTool(tools[index], tool.listedAs);
        requireAllowed(call, tool);
        const schema = schemas?.get(toolNameOf(restored) ?? "");
        return schema ? fitCall(messages[index], restored, schema) : body;
      });
      const body = joinMessages(root, bodies);
      const outgoing = {
        method: "POST",
        target: written[0].target,
        headers: [...written[0].headers, ...mirrorsFor(body)],
        body,
      };
      return { route, outgoing, relay: relayMcp.bind(null, cleared[0].call, route, pending) };
    },
  };
}

export function mcpEndpoint(route: Route): Endpoint {
  /** An error names the request that it answers, once that has been read. */
  let id: ReturnType<typeof idOf>;
  return {
    name: route.name,
    error: (refusal, requestId) => rpcError(refusal, requestId, id),
    accept: (call) => (bytes) => {
      const sent = forwardedHeaders(call.request.headers);
      const headers = sent.filter((header) => !isMirror(header));
      if (call.request.method !== "POST") return readEmpty(call, route, headers);
      const root = parseJson(takeText(bytes));
      id = idOf(root);
      return readMessages(call, route, root, headers, sent.filter(isMirror));
    },
  };
}
