import { ElicitRequestSchema, LoggingMessageNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { acceptedContent, inputRequired } from "@modelcontextprotocol/server";
import { describe, expect, test, vi } from "vitest";
import * as z from "zod";
import { placeholdersIn, randomText } from "../../../support/fakes.ts";
import { useGateway } from "../../../support/gateway.ts";
import { connect, type Peers, text } from "./mcp-peers.ts";
import { EMAIL } from "./support.ts";

const gateway = useGateway();
const SSN = "536-41-7720";
const CUSTOMER = { email: EMAIL, account: 70412233, alias: "zqx lantern", level: "gold", _debug: "trace" };
const rules = {
  sink: "sensitive_tool",
  tools: {
    customer: { results: { fields: { "$.alias": "mask", "$.account": "pseudonymize", "$._debug": "drop" } } },
    send: { actions: { email: "allow" } },
    "erase_*": { allow: false },
  },
};

function build(server) {
  const outputSchema = z.strictObject({
    email: z.email(),
    account: z.int(),
    alias: z.enum(["zqx lantern"]),
    level: z.string().describe("The tier."),
    _debug: z.string(),
  });
  server.registerTool("customer", { outputSchema }, () => ({ content: [text(CUSTOMER)], structuredContent: CUSTOMER }));
  server.registerTool("copies", {}, () => {
    const note = `SSN ${SSN}`;
    const blob = { uri: "file:///b.txt", mimeType: "text/plain", blob: Buffer.from(note).toString("base64") };
    const resources = [{ uri: "file:///a.txt", text: note }, blob].map((resource) => ({ type: "resource", resource }));
    return { content: [text(note), ...resources], structuredContent: { note } };
  });
  const inputSchema = z.object({ to: z.string().meta({ "x-mcp-header": "To" }), api_key: z.string().optional() });
  for (const name of ["send", "search", "erase_all"]) {
    server.registerTool(name, { inputSchema }, ({ to }) => ({ content: [text(`Done for ${to}`)] }));
  }
  server.registerTool("fail", {}, () => {
    throw new Error(`No mailbox ${EMAIL}`);
  });
  server.registerTool("photo", {}, () => ({
    content: [
      { type: "image", mimeType: "image/png", data: randomText(64) },
      {
        type: "resource",
        resource: { uri: "file:///a.pdf", mimeType: "application/pdf", blob: `AAAA${randomText(60)}` },
      },
    ],
  }));
  server.registerResource("inbox", `mail://inbox/?of=${EMAIL}`, {}, (uri) => ({
    contents: [{ uri: uri.href, text: `To: ${EMAIL}` }],
  }));
  server.registerPrompt("greet", {}, () => ({ messages: [{ role: "user", content: text(`Greet ${EMAIL}`) }] }));
}

describe.each([
  ["2025-11-25", false],
  ["2025-11-25", true],
  ["2026-07-28", false],
  ["2026-07-28", true],
] as const)("revision %s, JSON replies: %s", (revision, json) => {
  const peers: Peers = { revision, json, build };

  test("field rules hold for both copies, and the client accepts the result", async () => {
    const { client } = await connect(gateway, peers, rules);
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toEqual(["customer", "copies", "send", "search", "fail", "photo"]);
    expect(tools[0].outputSchema.properties.level).toEqual({ type: "string", description: "The tier." });
    const { content, structuredContent } = await client.callTool({ name: "customer", arguments: {} });
    expect(structuredContent).toEqual({
      email: expect.stringMatching(/^\[EMAIL_/),
      account: expect.stringMatching(/^\[FIELD_/),
      alias: "[FIELD]",
      level: "gold",
    });
    expect(JSON.parse(content[0].text)).toEqual(structuredContent);
  });

  test("every copy of a value gets the same placeholder", async () => {
    const { client } = await connect(gateway, peers, rules);
    const { content, structuredContent } = await client.callTool({ name: "copies", arguments: {} });
    expect(structuredContent.note).toMatch(/^SSN \[NATIONAL_ID_\w+\]$/);
    expect([content[0].text, content[1].resource.text, atob(content[2].resource.blob)]).toEqual(
      Array(3).fill(structuredContent.note),
    );
  });

  test("only a cleared tool gets the value, and a refusal reaches the client with its code", async () => {
    const { client } = await connect(gateway, peers, rules);
    await client.listTools();
    const to = (await client.callTool({ name: "customer", arguments: {} })).structuredContent.email;
    await expect(client.callTool({ name: "search", arguments: { to } })).rejects.toThrow(/blocked: .*email/);
    await expect(client.callTool({ name: "erase_all", arguments: { to: "x" } })).rejects.toThrow(/blocked/);
    expect(gateway.upstream.raw).not.toContain(EMAIL);
    const sent = await client.callTool({ name: "send", arguments: { to, api_key: "k" } });
    expect(sent.content).toEqual([text(`Done for ${to}`)]);
    const { json: call, headers } = gateway.upstream.received.findLast(({ method }) => method === "POST");
    expect(call.params.arguments).toEqual({ to: EMAIL });
    expect(headers["mcp-param-to"]).toBe(revision === "2026-07-28" ? EMAIL : undefined);
  });

  test("errors, prompts and resources are filtered, and media is withheld", async () => {
    const { client } = await connect(gateway, peers, { actions: { email: "allow" } });
    const { resources } = await client.listResources();
    const seen = JSON.stringify([
      await client.callTool({ name: "fail", arguments: {} }),
      await client.getPrompt({ name: "greet" }),
      await client.readResource({ uri: resources[0].uri }),
    ]);
    expect(seen).not.toContain("odile");
    expect(placeholdersIn(seen)).toEqual(Array(4).fill(placeholdersIn(resources[0].uri)[0]));
    const { content } = await client.callTool({ name: "photo", arguments: {} });
    expect([content[0].text, content[1].resource.text]).toEqual(Array(2).fill(expect.stringMatching(/withheld/)));
  });

  test("with the upstream not allowed, only its allowed tools exist", async () => {
    const { client } = await connect(gateway, peers, { allow: false, tools: { copies: { allow: true } } });
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["copies"]);
    await expect(client.getPrompt({ name: "greet" })).rejects.toThrow(/blocked/);
  });
});

describe("the server asks the client", () => {
  const requestedSchema = { type: "object", properties: { to: { type: "string" } } } as const;
  const question = { message: `Send to ${EMAIL}?`, requestedSchema };
  const capabilities = { elicitation: { form: {} } };

  test.each(["2025-11-25", "2026-07-28"] as const)("in revision %s", async (revision) => {
    const current = revision === "2026-07-28";
    let [asked, answered] = ["", undefined];
    const ask = (server) =>
      server.registerTool("ask", {}, async (context) => {
        answered = current
          ? acceptedContent(context.mcpReq.inputResponses, "who")
          : (await server.server.elicitInput(question, { relatedRequestId: context.requestId })).content;
        return answered ? { content: [] } : inputRequired({ inputRequests: { who: inputRequired.elicit(question) } });
      });
    const { client } = await connect(gateway, { revision, build: ask, capabilities }, { actions: { email: "allow" } });
    client.setRequestHandler(current ? "elicitation/create" : ElicitRequestSchema, ({ params }) => {
      asked = params.message;
      return { action: "accept", content: { to: placeholdersIn(asked)[0] } };
    });
    await client.callTool({ name: "ask", arguments: {} });
    expect(asked).toMatch(/^Send to \[EMAIL_\w+\]\?$/);
    expect(answered).toEqual({ to: EMAIL });
  });
});

describe("sessions of revision 2025-11-25", () => {
  test("the GET stream is filtered, and DELETE ends the session", async () => {
    const { client, server, transport } = await connect(gateway, { revision: "2025-11-25", build });
    const logged = [];
    client.setNotificationHandler(LoggingMessageNotificationSchema, ({ params }) => void logged.push(params.data));
    await vi.waitFor(async () => {
      await server.server.sendLoggingMessage({ level: "info", data: { user: EMAIL, api_key: "t" } });
      expect(logged[0]).toEqual({ user: expect.stringMatching(/^\[EMAIL_/) });
    }, 20_000);
    const { sessionId } = transport;
    await transport.terminateSession();
    expect(gateway.upstream.received.find(({ method }) => method === "DELETE").headers["mcp-session-id"]).toBe(
      sessionId,
    );
  });

  test("a result on a resumed stream still falls under its tool's rules", async () => {
    const slow = (server) =>
      server.registerTool("customer", {}, async ({ closeSSEStream }) => {
        closeSSEStream();
        await vi.waitUntil(() => gateway.upstream.received.some(({ headers }) => headers["last-event-id"]), 20_000);
        await new Promise((resolve) => setTimeout(resolve, 50));
        return { content: [text(CUSTOMER)] };
      });
    const { client } = await connect(gateway, { revision: "2025-11-25", build: slow }, rules);
    const { content } = await client.callTool({ name: "customer", arguments: {} });
    expect(JSON.parse(content[0].text).alias).toBe("[FIELD]");
  });
});
