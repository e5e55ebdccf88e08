import { Readable } from "node:stream";
import * as currentClient from "@modelcontextprotocol/client";
import { Client as PreviousClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as PreviousTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { InMemoryEventStore } from "@modelcontextprotocol/sdk/examples/shared/inMemoryEventStore.js";
import { McpServer as PreviousServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { onTestFinished } from "vitest";
import type { TestGateway } from "../../../support/gateway.ts";
import { withTool } from "./support.ts";

export interface Peers {
  revision: "2025-11-25" | "2026-07-28";
  json?: boolean;
  /** Registers tools, prompts and resources. */
  build(server: any): void;
  capabilities?: object;
}

const INFO = { name: "Claude Code", version: "2.1.0" };

async function servePrevious(gateway: TestGateway, { json, build }: Peers) {
  const server = new PreviousServer(INFO, { capabilities: { logging: {} } });
  build(server);
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: () => crypto.randomUUID(),
    enableJsonResponse: json,
    eventStore: json ? undefined : new InMemoryEventStore(),
    retryInterval: 50,
  });
  await server.connect(transport);
  gateway.upstream.handler = (received, response) =>
    transport.handleRequest(response.req, response, received.body ? received.json : undefined);
  return server;
}

function serveCurrent(gateway: TestGateway, { json, build }: Peers) {
  const factory = () => {
    const server = new McpServer(INFO);
    build(server);
    return server;
  };
  const handler = createMcpHandler(factory, { responseMode: json ? "auto" : "sse" });
  gateway.upstream.handler = async ({ method, url, headers, body }, response) => {
    const request = new Request(gateway.upstream.url + url, {
      method,
      headers: headers as any,
      body: body || undefined,
    });
    const reply = await handler.fetch(request);
    response.writeHead(reply.status, Object.fromEntries(reply.headers));
    Readable.from(reply.body ?? []).pipe(response);
  };
  return handler;
}

/** An official client, connected through Weir to a server built with the official SDK of the same revision. */
export async function connect(gateway: TestGateway, peers: Peers, rules: object = {}, policy: object = {}) {
  const tool = await withTool(gateway, { protocol: "mcp", url: `${gateway.upstream.url}/mcp`, ...rules }, policy);
  const { revision, capabilities = {} } = peers;
  const current = revision === "2026-07-28";
  const server: any = current ? serveCurrent(gateway, peers) : await servePrevious(gateway, peers);
  const url = new URL(`${gateway.url}/crm`);
  const options = { requestInit: { headers: { authorization: `Bearer ${tool.tenant.key}`, ...tool.session } } };
  const client: any = current
    ? new currentClient.Client(INFO, { capabilities, versionNegotiation: { mode: { pin: revision } } })
    : new PreviousClient(INFO, { capabilities });
  const transport = new (current ? currentClient.StreamableHTTPClientTransport : PreviousTransport)(url, options);
  await client.connect(transport);
  onTestFinished(async () => {
    await client.close();
    await server.close();
  });
  return { ...tool, client, server, transport };
}

export const text = (value: unknown) => ({
  type: "text",
  text: typeof value === "string" ? value : JSON.stringify(value),
});
