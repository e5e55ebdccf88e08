import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import { LLMock } from "@copilotkit/aimock";
import { generateText, jsonSchema, streamText, tool } from "ai";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { fakeKey, placeholdersIn } from "../../support/fakes.ts";
import { type TestTenant, useGateway } from "../../support/gateway.ts";
import { MODES } from "./drivers/drivers.ts";
import { EMAIL, leaks } from "./support.ts";

const gateway = useGateway();
const provider = new LLMock({ port: 0, chunkSize: 5 });
const key = fakeKey();
const REDACTED = /^Sent to odile\S+ with \[\w+_REDACTED\]\.$/;

let tenant: TestTenant;
beforeAll(async () => {
  [tenant] = await Promise.all([gateway.tenant(), provider.start()]);
  // The recorder sees the raw bytes, and someone else's mock answers them.
  gateway.upstream.handler = async ({ url, body }, response) => {
    const [mail] = placeholdersIn(body);
    provider.clearFixtures();
    provider.onMessage("Write", { content: `Sent to ${mail} with ${key}.` });
    provider.onMessage("Invite", { toolCalls: [{ name: "invite", arguments: JSON.stringify({ mail }) }] });
    const reply = await fetch(provider.url + url, {
      method: "POST",
      body,
      headers: { "content-type": "application/json" },
    });
    response
      .writeHead(reply.status, { "content-type": reply.headers.get("content-type") ?? "" })
      .end(Buffer.from(await reply.arrayBuffer()));
  };
});
afterAll(() => provider.stop());

it.each(MODES)("$name works between its SDK and aimock", async ({ driver, stream }) => {
  const ask = (text: string) => driver.ask(gateway, tenant, [{ role: "user", text }], { stream });
  const { text, raw } = await ask(`Write to ${EMAIL}`);
  expect([text, leaks(raw, key)]).toEqual([expect.stringMatching(REDACTED), false]);
  expect((await ask(`Invite ${EMAIL}`)).calls).toEqual([{ name: "invite", input: { mail: EMAIL } }]);
  expect(gateway.upstream.raw).not.toContain(EMAIL);
});

const at = (path: string) => ({ baseURL: gateway.url + path, apiKey: tenant.key });

describe.each([
  ["Chat", () => createOpenAI(at("/openai/v1")).chat("mock")],
  ["Responses", () => createOpenAI(at("/openai/v1")).responses("mock")],
  ["Anthropic", () => createAnthropic(at("/anthropic/v1"))("mock")],
  ["Gemini", () => createGoogleGenerativeAI(at("/gemini/v1beta"))("mock")],
])("Vercel's ai over %s", (_, model) => {
  it.each([generateText, streamText])("gets text and tool calls back from $name", async (run: any) => {
    const tools = {
      invite: tool({ inputSchema: jsonSchema({ type: "object", properties: { mail: { type: "string" } } }) }),
    };
    const ask = (prompt: string) => run({ model: model(), prompt, tools, maxRetries: 0, maxOutputTokens: 99 });
    expect(await (await ask(`Write to ${EMAIL}`)).text).toMatch(REDACTED);
    expect(await (await ask(`Invite ${EMAIL}`)).toolCalls).toMatchObject([{ input: { mail: EMAIL } }]);
    expect(gateway.upstream.raw).not.toContain(EMAIL);
  });
});
