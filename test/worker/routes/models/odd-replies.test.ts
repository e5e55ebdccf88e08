import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { MAX_JSON_VALUES } from "../../../../shared/base/limits.ts";
import { CHAT, conversation, email } from "../../../support/chat.ts";
import { fakeKey, placeholdersIn } from "../../../support/fakes.ts";
import { type TestTenant, useGateway } from "../../../support/gateway.ts";
import { openStream, pieces, sse, writeEvents } from "../../../support/upstream.ts";

const gateway = useGateway();
const REGENERATE = { replies: { types: { secret: "regenerate" } } };
const chunk = (choice: object) => sse({ choices: [{ index: 0, ...choice }] });
const END = [chunk({ delta: {}, finish_reason: "stop" }), sse("[DONE]")];

async function streamedChoices(tenant: TestTenant, text: string): Promise<any[]> {
  const events = await (await tenant.post(CHAT, { ...conversation(text), stream: true })).text();
  return [...events.matchAll(/^data: (\{.*)$/gm)].flatMap(([, json]) => JSON.parse(json).choices ?? []);
}

describe("a chat stream", () => {
  it("keeps a tool call's arguments in order when its pieces have no index", async () => {
    gateway.upstream.handler = ({ body }, response) => {
      const [first, ...rest] = pieces(JSON.stringify({ to: placeholdersIn(body)[0] }), 10);
      const calls = [
        { id: "call_1", type: "function", function: { name: "invite", arguments: first } },
        ...rest.map((piece) => ({ function: { arguments: piece } })),
      ];
      return writeEvents(response, [...calls.map((call) => chunk({ delta: { tool_calls: [call] } })), ...END]);
    };
    const choices = await streamedChoices(await gateway.tenant(), `Invite ${email(1)}`);
    const written = choices.map(({ delta }) => delta.tool_calls?.[0].function.arguments ?? "").join("");
    expect(JSON.parse(written)).toEqual({ to: email(1) });
  });

  it("shows no part of a secret in a running copy of the message", async () => {
    const key = fakeKey();
    const parts = pieces(`Use ${key} now.`, 8);
    const events = parts.map((content, index) =>
      chunk({
        delta: { content },
        message: { role: "assistant", content: parts.slice(0, index + 1).join("") },
        finish_reason: index === parts.length - 1 ? "stop" : null,
      }),
    );
    gateway.upstream.handler = (_, response) => writeEvents(response, events);
    const choices = await streamedChoices(await gateway.tenant(), "How?");
    expect(JSON.stringify(choices)).not.toContain(key.slice(0, 10));
    expect(choices.at(-1).message.content).toBe("Use [GITHUB_TOKEN_REDACTED] now.");
  });
});

describe("a held reply", () => {
  it("may take longer than the time-out while the upstream keeps talking", async () => {
    const tenant = await gateway.tenant({ ...REGENERATE, upstreams: { openai: { timeoutSeconds: 3 } } });
    gateway.upstream.handler = async (_, response) => {
      openStream(response);
      for (let count = 0; count < 35; count++) {
        response.write(chunk({ delta: { content: "." } }));
        await sleep(100);
      }
      response.end(END.join(""));
    };
    const choices = await streamedChoices(tenant, "Count.");
    expect(choices.map(({ delta }) => delta.content ?? "").join("")).toBe(".".repeat(35));
  });

  it("is asked for again with thinking off, which would be signed over the note", async () => {
    const tenant = await gateway.tenant(REGENERATE);
    const texts = [`Use ${fakeKey()}.`, "Ask your admin."];
    gateway.upstream.handler = () => ({ type: "message", content: [{ type: "text", text: texts.shift() }] });
    const response = await tenant.post("/anthropic/v1/messages", {
      ...conversation("How?"),
      thinking: { type: "adaptive" },
    });
    expect(await response.text()).toContain("Ask your admin.");
    expect(gateway.upstream.last.json).toMatchObject({ messages: [{}, {}], thinking: { type: "disabled" } });
  });
});

it.each([
  [10, 502, "upstream_error"],
  [200_000, 200, "cut_off"],
])("says so when an upstream breaks off its vectors after %i numbers", async (count, status, outcome) => {
  const tenant = await gateway.tenant();
  gateway.upstream.handler = async (_, response) => {
    response.setHeader("content-type", "application/json").write(`{"data":[{"embedding":[${"0.5,".repeat(count)}`);
    await (status === 200 ? begun : new Promise((flushed) => response.write("0.5,", flushed)));
    response.socket?.end();
  };
  const begun = tenant.post("/openai/v1/embeddings", { input: "harbour" });
  const response = await begun;
  expect(response.status).toBe(status);
  expect(await response.text()).toContain("broke off its reply");
  expect(await tenant.recordOf(response)).toMatchObject({ outcome, code: "upstream_failed" });
});

it("names the limit that a reply is past", async () => {
  gateway.upstream.handler = () => ({ choices: [{ logprobs: { content: Array(MAX_JSON_VALUES).fill(0) } }] });
  const response = await (await gateway.tenant()).post(CHAT, conversation("Hello"));
  expect(response.status).toBe(502);
  expect((await response.text()).replace(",000", "000")).toContain(`${MAX_JSON_VALUES}`);
});
