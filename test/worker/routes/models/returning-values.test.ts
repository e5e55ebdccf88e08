import { describe, expect, it } from "vitest";
import { CHAT, email, newSession, repeating, say } from "../../../support/chat.ts";
import { placeholdersIn } from "../../../support/fakes.ts";
import { useGateway } from "../../../support/gateway.ts";
import { fields } from "../../../support/schemas.ts";

const gateway = useGateway();

describe("a value that is cut over two parts of a message", () => {
  const texts = ["Mail odile.varga@fern", "hollow.example now"];
  const parts = (type?: string) => texts.map((text) => ({ type, text }));
  it.each([
    [CHAT, { messages: [{ role: "user", content: parts("text") }] }],
    ["/openai/v1/responses", { input: [{ role: "user", content: parts("input_text") }] }],
    ["/anthropic/v1/messages", { messages: [{ role: "user", content: parts("text") }] }],
    ["/anthropic/v1/messages", { system: parts("text"), messages: [] }],
    ["/gemini/v1beta/models/m:generateContent", { contents: [{ role: "user", parts: parts() }] }],
    ["/gemini/v1beta/interactions", { input: parts("text") }],
    ["/aws/model/m/converse", { messages: [{ role: "user", content: parts() }] }],
  ])("is hidden on %s", async (path, body) => {
    gateway.upstream.handler = () => ({});
    const tenant = await gateway.tenant({
      upstreams: { aws: { protocol: "bedrock", credential: { name: "PROVIDER_KEY" } } },
    });
    await tenant.post(path, body, newSession());
    expect(gateway.upstream.last.body).toMatch(/"Mail \[EMAIL_\w+\]".*"\[EMAIL_\w+\] now"/);
  });
});

describe("a reply to more than its call holds", () => {
  const RESPONSES = "/openai/v1/responses";
  const responseOf = (...output: object[]) => ({ id: "resp_1", object: "response", output });

  it("is fitted to its request's schemas and hosts when it was made in the background", async () => {
    const tenant = await gateway.tenant();
    const tools = [{ type: "function", name: "act", parameters: fields({ born: { type: "string", format: "date" } }) }];
    gateway.upstream.handler = () => responseOf();
    await tenant.post(RESPONSES, { input: "Born on June 23, 1979. Use crm.example.com.", tools, background: true });
    const [born] = placeholdersIn(gateway.upstream.last.json.input);
    const input = JSON.stringify({ born, url: `https://crm.example.com/?q=${born}` });
    gateway.upstream.handler = () => responseOf({ type: "function_call", name: "act", arguments: input });
    const headers = { authorization: `Bearer ${tenant.key}` };
    const { output }: any = await (await fetch(`${gateway.url}${RESPONSES}/resp_1`, { headers })).json();
    expect(JSON.parse(output[0].arguments)).toEqual({
      born: "1979-06-23",
      url: "https://crm.example.com/?q=June%2023%2C%201979",
    });
  });

  it.each([
    { input: [{ type: "compaction", encrypted_content: "c2ln" }] },
    { input: "Who?", previous_response_id: "resp_0" },
    { input: "Who?", tools: [{ type: "file_search", vector_store_ids: ["vs_1"] }] },
  ])("tells the caller of a placeholder that stays: %j", async (body) => {
    const content = [{ type: "output_text", text: "It is [EMAIL_k3f9x2ab]." }];
    gateway.upstream.handler = () => responseOf({ type: "message", content });
    expect((await (await gateway.tenant()).post(RESPONSES, body)).headers.get("x-weir-unrestored")).toBe("1");
  });
});

describe("a value that comes back", () => {
  it("is hidden in the model's own words even if it is a short number", async () => {
    gateway.upstream.handler = repeating;
    const messages = [
      { role: "user", content: '{"cvv":"731"}' },
      { role: "assistant", content: "You gave 731. The total is 1,731.50." },
      { role: "user", content: "Room 731 next." },
    ];
    await (await gateway.tenant()).post(CHAT, { model: "mock", messages });
    const [given, answer, later] = gateway.upstream.last.json.messages.map(({ content }: any) => content);
    expect([answer, later]).toEqual([`You gave ${placeholdersIn(given)[0]}. The total is 1,731.50.`, "Room 731 next."]);
  });

  it("is still restored, and its placeholder kept from tools, once the policy has lost its type", async () => {
    const tenant = await gateway.tenant({ rules: [{ id: "order", type: "order_id", pattern: "O_\\d{8}" }] });
    const session = newSession();
    gateway.upstream.handler = repeating;
    await say(tenant, "O_12345678", session);
    const [order] = placeholdersIn(gateway.upstream.last.body);
    await tenant.deploy({ upstreams: { shop: { protocol: "http" } } });
    expect((await say(tenant, "O_12345678", session)).text).toBe("O_12345678");
    expect((await tenant.post("/shop/orders", { order }, session)).status).toBe(403);
  });

  it("passes as signed reasoning only in a message of the model's", async () => {
    gateway.upstream.handler = repeating;
    const messages = [{ role: "user", content: "Hi", reasoning_details: [{ signature: "c2ln", text: email(1) }] }];
    await (await gateway.tenant()).post(CHAT, { model: "mock", messages });
    expect(placeholdersIn(gateway.upstream.last.body, "EMAIL")).toHaveLength(1);
  });
});
