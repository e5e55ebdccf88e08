import { expect, test } from "vitest";
import { randomText } from "../../../support/fakes.ts";
import { useGateway } from "../../../support/gateway.ts";
import { faultsIn, fields } from "../../../support/schemas.ts";
import { sse, writeEvents } from "../../../support/upstream.ts";
import { EMAIL, withTool } from "./support.ts";

const gateway = useGateway();
const server = (rules = {}, policy = {}, credentials = {}) =>
  withTool(gateway, { protocol: "mcp", ...rules }, policy, credentials);
const request = (method: string, params = {}, id: unknown = 1) => ({ jsonrpc: "2.0", id, method, params });
const call = (name: string, input = {}, id: unknown = 1) => request("tools/call", { name, arguments: input }, id);
const response = (result: object, id: unknown = 1) => ({ jsonrpc: "2.0", id, result });
const reply = (answer: unknown) => {
  gateway.upstream.handler = () => answer;
};
const masking = { results: { fields: { "$.alias": "mask" } } };
const ALIAS = { structuredContent: { alias: "zqx" } };
const MASKED = { structuredContent: { alias: "[FIELD]" } };

test("a refusal is a 403 with a JSON-RPC error for the request", async () => {
  const { post } = await server();
  const refused = await post("/crm", call("send", { to: EMAIL }, "a"));
  expect(refused.status).toBe(403);
  expect(await refused.json()).toMatchObject({ jsonrpc: "2.0", id: "a", error: { data: { code: "blocked" } } });
});

test("each message of a batch has its own tool's rules, and one refusal stops all", async () => {
  const { post } = await server({ tools: { a: masking, off: { allow: false } } });
  expect((await post("/crm", [call("a"), call("off", {}, 2)])).status).toBe(403);
  expect((await post("/crm", [call("a"), call("b")])).status).toBe(400);
  expect(gateway.upstream.received).toEqual([]);
  const other = { structuredContent: { alias: "wvu" } };
  reply([response(other, 2), response(ALIAS)]);
  expect(await (await post("/crm", [call("a"), call("b", {}, 2)])).json()).toEqual([
    response(other, 2),
    response(MASKED),
  ]);
});

test("a tool's rules are not dodged by repeated keys or by case", async () => {
  const { post } = await server({ tools: { off: { allow: false } } });
  const withParams = (params: string) => `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{${params}}}`;
  const bodies = [withParams('"name":"off","name":"on"'), withParams('"name":"on","Name":"off"'), call("OFF "), {}, []];
  const replies = await Promise.all(bodies.map((body) => post("/crm", body)));
  expect(replies.map(({ status }) => status)).toEqual([400, 400, 403, 400, 400]);
  expect(gateway.upstream.received).toEqual([]);
});

test("the headers that copy the body are rewritten with it", async () => {
  const { post } = await server({ actions: { email: "mask" } });
  const wrapped = (text: string) => `=?base64?${Buffer.from(text).toString("base64")}?=`;
  const input = { to: `grüße an ${EMAIL}`, api_key: "t", page: { size: 20 } };
  await post("/crm", call("a", input), {
    "mcp-param-to": wrapped(input.to),
    "mcp-param-auth": "t",
    "mcp-param-size": "20",
  });
  expect(gateway.upstream.last.headers).toMatchObject({
    "mcp-param-to": wrapped("grüße an [EMAIL]"),
    "mcp-param-size": "20",
  });
  expect(gateway.upstream.last.headers["mcp-param-auth"]).toBeUndefined();
  const uri = `mail://inbox/?of=${EMAIL}`;
  await post("/crm", request("resources/read", { uri }), { "mcp-name": uri, "mcp-method": "resources/read" });
  expect(gateway.upstream.last.headers["mcp-name"]).toBe("mail://inbox/?of=[EMAIL]");
  expect((await post("/crm", call("a"), { "mcp-param-to": wrapped(EMAIL) })).status).toBe(400);
  expect(gateway.upstream.received).toHaveLength(2);
});

test("ids and cursors are opaque, unless they hold the credential", async () => {
  const secret = randomText(24);
  const { post } = await server({ credential: { name: "CRM" } }, {}, { CRM: secret });
  const cursor = `ghp_${randomText(36)}`;
  const sent = request("resources/list", { cursor, _meta: { progressToken: cursor } }, "4539217803465527");
  reply(response({ resources: [], nextCursor: cursor, requestState: secret }, sent.id));
  const answer = await (await post("/crm", sent)).json();
  expect(gateway.upstream.last.json).toEqual(sent);
  expect(answer).toEqual(
    response({ resources: [], nextCursor: cursor, requestState: "[CREDENTIAL_REDACTED]" }, sent.id),
  );
});

test("a result that was changed may no longer be cached in public", async () => {
  const { post } = await server();
  for (const [text, cacheScope] of [
    ["hello", "public"],
    [EMAIL, "private"],
  ]) {
    reply(response({ contents: [{ uri: "a:b", text }], cacheScope: "public" }));
    expect(await (await post("/crm", request("resources/read"))).json()).toMatchObject({ result: { cacheScope } });
  }
});

test("a stream keeps its event ids and priming event, however it is cut", async () => {
  const { post } = await server({ tools: { a: masking } });
  const progress = (message: string) => ({ jsonrpc: "2.0", method: "notifications/progress", params: { message } });
  const events = (message: string, result: object) => [
    "retry: 5\nid: e1\ndata: \n\n",
    sse(progress(message)),
    `id: e2\n${sse(response(result))}`,
  ];
  gateway.upstream.handler = (_, out) => writeEvents(out, events(`Für ${EMAIL}`, ALIAS), 1);
  const text = await (await post("/crm", call("a"), { "x-weir-session": "" })).text();
  expect(text.replaceAll(": keep-alive\n\n", "")).toBe(events("Für [EMAIL]", MASKED).join(""));
});

test("a stream that breaks, or whose result is blocked, ends in an error for the request", async () => {
  const { post } = await server({ results: { actions: { email: "block" } } });
  const cases = [
    [`data: {"jsonrpc":"2.0","id":1,"result":{"a":"${EMAIL}`, "upstream_failed"],
    [sse(`not JSON ${EMAIL}`), "upstream_failed"],
    [sse(response({ structuredContent: { to: EMAIL } })), "blocked"],
  ];
  for (const [event, code] of cases) {
    gateway.upstream.handler = (_, out) => writeEvents(out, [event]);
    const text = await (await post("/crm", call("a"))).text();
    expect(text).not.toContain("odile");
    expect(JSON.parse(text.split("data: ")[1])).toMatchObject({ id: 1, error: { data: { code } } });
  }
});

test("a protocol error is filtered, and a 202 passes", async () => {
  const { post } = await server(masking);
  reply({ jsonrpc: "2.0", id: 1, error: { code: -32602, message: `No ${EMAIL}`, data: { alias: "zqx" } } });
  expect(await (await post("/crm", call("a"))).json()).toMatchObject({
    error: { code: -32602, message: expect.stringMatching(/^No \[EMAIL_/), data: { alias: "[FIELD]" } },
  });
  gateway.upstream.handler = (_, out) => void out.writeHead(202).end();
  expect((await post("/crm", { jsonrpc: "2.0", method: "notifications/initialized" })).status).toBe(202);
});

test("a task's result falls under the rules of the tool that started it", async () => {
  const { post } = await server({ tools: { a: masking } });
  reply(response({ task: { taskId: "t1", status: "working" } }));
  await post("/crm", call("a"));
  reply(response(ALIAS));
  expect(await (await post("/crm", request("tasks/result", { taskId: "t1" }))).json()).toEqual(response(MASKED));
});

test("maxLength bounds a result of many blocks, and each copy by itself", async () => {
  const { post } = await server({ results: { maxLength: 200 } });
  const content = Array(500).fill({ type: "text", text: "a row of the table, and then some more" });
  reply(response({ content, structuredContent: { content } }));
  const { result }: any = await (await post("/crm", call("a"))).json();
  const texts = result.content.map(({ text }) => text);
  expect(texts.pop()).toBe("… [cut]");
  for (const copy of [texts.join(""), JSON.stringify(result.structuredContent)]) {
    expect(copy.length).toBeGreaterThan(120);
    expect(copy.length).toBeLessThanOrEqual(200);
  }
});

test("an image for the server is refused", async () => {
  const { post } = await server();
  const content = { type: "image", mimeType: "image/png", data: randomText(64) };
  expect((await post("/crm", response({ role: "assistant", model: "m", content }))).status).toBe(415);
});

test("observe mode leaves the list of tools as it is", async () => {
  const { post } = await server({ tools: { off: { allow: false } } }, { mode: "observe" });
  const listed = response({
    tools: [{ name: "off", outputSchema: { type: "object", required: ["a"] } }],
    cacheScope: "public",
  });
  reply(listed);
  expect(await (await post("/crm", request("tools/list"))).json()).toEqual(listed);
});

test("restored arguments take the forms that the listed schemas ask for", async () => {
  const { post } = await server({ actions: { phone: "allow", birth_date: "allow" } });
  const session = { "x-weir-session": randomText(12) };
  const ask = async (message: object, answer: object): Promise<any> => {
    reply(response(answer));
    return (await post("/crm", message, session)).json();
  };
  const inputSchema = fields({
    phone: { type: "string", pattern: "^\\+\\d+$" },
    born: { type: "string", format: "date" },
  });
  await ask(request("tools/list"), { tools: [{ name: "save", inputSchema }], nextCursor: "2" });
  await ask(request("tools/list", { cursor: "2" }), { tools: [{ name: "find", inputSchema: { type: "object" } }] });
  const person = { phone: "(415) 555-0132", date_of_birth: "June 23, 1979" };
  const { phone, date_of_birth: born } = (await ask(call("find"), { structuredContent: person })).result
    .structuredContent;

  await ask(call("save", { phone, born }), {});
  const { arguments: received } = gateway.upstream.last.json.params;
  expect([received, faultsIn(received, inputSchema)]).toEqual([{ phone: "+14155550132", born: "1979-06-23" }, ""]);
  expect((await ask(call("save", { phone, born: phone }), {})).error.message).toMatch(/^blocked: .*field "born"/);
});
