import { text } from "node:stream/consumers";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { expect, test } from "vitest";
import * as z from "zod";
import { proposeClearances } from "../../cli/policy/clearances.ts";
import { PRESET_NAMES } from "../../shared/policy/presets.ts";
import { workspace } from "./weir.ts";

const { weir, json, write, read, listen } = workspace();
const string = { type: "string" };

test("arguments are cleared by name and format, through lists and references, and free text for nothing", () => {
  const properties = {
    to: { type: "array", items: { type: "string", format: "email" } },
    customer: { anyOf: [{ $ref: "#/$defs/customer" }, { type: "null" }] },
    "home address": string,
    body: string,
    password: string,
    notify_email: { type: "boolean" },
    token: { type: "string", description: "Pagination cursor" },
    "*": { type: "string", format: "email" },
  };
  const $defs = { customer: { properties: { name: string, phoneNumber: string } } };
  expect(proposeClearances({ name: "send", inputSchema: { properties, $defs } })).toEqual({
    arguments: {
      "$.to": { email: "allow" },
      "$.customer.name": { person: "allow" },
      "$.customer.phoneNumber": { phone: "allow" },
      "$['home address']": { address: "allow" },
    },
    allowArguments: ["token"],
  });
});

test("a schema that refers to itself comes to an end", () => {
  const properties = {
    email: string,
    ...Object.fromEntries([..."abcdefghijklmnop"].map((key) => [key, { $ref: "#" }])),
  };
  expect(proposeClearances({ name: "tree", inputSchema: { properties } }).arguments!["$.email"]).toEqual({
    email: "allow",
  });
});

test("presets make a valid policy, and a file is not replaced unasked", async () => {
  expect((await weir(`init --preset ${PRESET_NAMES}`)).code).toBe(0);
  expect(await json("rules check")).toMatchObject({ ok: true, upstreams: ["openai", "anthropic", "gemini"] });
  expect(await weir("init")).toMatchObject({ code: 2, stderr: expect.stringContaining("--force") });
  expect((await weir("init other.json --preset bank")).stderr).toContain("use one of default, support");
});

test("a real MCP server's tools join an existing policy, whose comments stay", async () => {
  const server = new McpServer({ name: "crm", version: "1" });
  server.registerTool("find", { inputSchema: { email: z.string() } }, () => ({ content: [] }));
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => "session" });
  await server.connect(transport);
  const url = await listen((request, response) => {
    if (request.headers.authorization === "Bearer let-me-in") void transport.handleRequest(request, response);
    else response.writeHead(401).end();
  });
  write("kept.json", '{\n  // Ours\n  "budget": { "session": 5 }\n}');
  expect((await weir(`init kept.json --mcp ${url}`)).stderr).toContain("--credential");
  const { tools } = await json(`init kept.json --mcp ${url} --name crm --credential CRM`, {
    env: { CRM: "let-me-in" },
  });
  expect(tools).toEqual({ find: { arguments: { "$.email": { email: "allow" } } } });
  expect(read("kept.json")).toContain("// Ours");
  expect(await json("rules check kept.json")).toMatchObject({ upstreams: ["crm"], credentials: ["CRM"] });
});

test("a server with no handshake is read page by page, and a saved list gives the same", async () => {
  const pages = [{ tools: [{ name: "a" }], nextCursor: "1" }, { tools: [{ name: "b" }] }];
  const url = await listen(async (request, response) => {
    const { id, method, params } = JSON.parse(await text(request));
    if (method === "initialize") response.writeHead(400).end();
    else response.end(JSON.stringify({ id, result: pages[params.cursor ?? 0] }));
  });
  write("tools.json", { result: { tools: pages.flatMap((page) => page.tools) } });
  expect((await json(`init paged.json --mcp ${url}`)).tools).toEqual({ a: {}, b: {} });
  await json(`init saved.json --mcp ${url} --tools tools.json`);
  expect(read("saved.json")).toBe(read("paged.json"));
});
