import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { FAULTY_WORKER, inject } from "../../faults/inject.ts";
import { chat } from "../../shared/protocols/drivers/chat.ts";
import { CHAT, newSession } from "../../support/chat.ts";
import { placeholdersIn } from "../../support/fakes.ts";
import { useGateway } from "../../support/gateway.ts";
import { sse, writeEvents } from "../../support/upstream.ts";

const gateway = useGateway(FAULTY_WORKER);
const NUMBER = "748213905";
const ASKED = { role: "user", content: `Book me a flight. Passport number: ${NUMBER}` };
const NEXT = { role: "user", content: "And a hotel, please." };

const answering = (text: (hidden: string) => string) => {
  gateway.upstream.handler = chat.mock(({ body }) => ({ text: text(placeholdersIn(body).at(-1) ?? "") }));
};
const lastSent = () => gateway.upstream.received.at(-1)!.body;

async function send(tenant, messages, headers = {}, stream = false) {
  const response = await tenant.post(CHAT, { model: "mock", messages, stream }, headers);
  const body = await response.text();
  expect(response.status, body).toBe(200);
  if (!stream) return JSON.parse(body).choices[0].message;
  const chunks = [...body.matchAll(/^data: (\{.*)$/gm)].map(([, json]) => JSON.parse(json));
  return { role: "assistant", content: chunks.map(({ choices }) => choices[0]?.delta.content ?? "").join("") };
}

describe("a value that was restored where no detector would find it", () => {
  test.each([
    ["a sentence", (x) => `Booked under ${x}. Have a good trip!`],
    ["a quotation among lines", (x) => `Done.\n\n- I used "${x}" for it\n- Seat 14C  \n`],
    ["a long reply", (x) => `${"All is well. ".repeat(900)}It is ${x}, ${"and more ".repeat(1200)}`],
    ["JSON", (x) => JSON.stringify({ note: `caf\u00e9 "ref"\nused ${x}` }).replace("\u00e9", "\\u00e9")],
  ])("stays hidden in %s once the client drops where it came from", async (_, text) => {
    for (const stream of [false, true]) {
      const tenant = await gateway.tenant();
      answering(text);
      const reply = await send(tenant, [ASKED], {}, stream);
      expect(reply.content).toContain(NUMBER);
      await send(tenant, [reply, NEXT]);
      expect(lastSent()).not.toContain(NUMBER);
    }
  });

  test("stays hidden though it looks like a placeholder's id", async () => {
    const tenant = await gateway.tenant();
    answering((hidden) => `Booked under ${hidden}.`);
    const reply = await send(tenant, [{ role: "user", content: "Driver's license number: M2905317" }]);
    expect([lastSent().includes("M2905317"), reply.content]).toEqual([false, "Booked under M2905317."]);
    await send(tenant, [reply, NEXT]);
    expect(lastSent()).not.toContain("M2905317");
  });

  test("is still restored, is hidden wherever it stands afterwards, and outlasts a restart", async () => {
    const tenant = await gateway.tenant();
    answering((x) => `I have ${x} on file.`);
    const reply = await send(tenant, [ASKED]);
    await gateway.runtime.restart();
    const history = [reply, { role: "user", content: `Is ${NUMBER} right?` }];
    const second = await send(tenant, history);
    expect(second.content).toBe(reply.content);
    const before = JSON.parse(lastSent()).messages;
    await send(tenant, [...history, second, NEXT]);
    expect(lastSent()).not.toContain(NUMBER);
    expect(JSON.parse(lastSent()).messages.slice(0, 2)).toEqual(before);
  });

  test("stays hidden in a tool call's arguments", async () => {
    const tenant = await gateway.tenant();
    gateway.upstream.handler = ({ body }) => {
      const call = { name: "book", arguments: JSON.stringify({ ref: placeholdersIn(body).at(-1) ?? "" }) };
      const message = { role: "assistant", tool_calls: [{ id: "c1", type: "function", function: call }] };
      return { choices: [{ index: 0, message, finish_reason: "tool_calls" }] };
    };
    const reply = await send(tenant, [ASKED]);
    expect(reply.tool_calls[0].function.arguments).toContain(NUMBER);
    await send(tenant, [reply, { role: "tool", tool_call_id: "c1", content: "ok" }]);
    expect(lastSent()).not.toContain(NUMBER);
  });

  test("stays hidden after its session has expired", async () => {
    const tenant = await gateway.tenant({ sessions: { idleSeconds: 1 } });
    const session = newSession();
    answering((x) => `Booked under ${x}.`);
    const reply = await send(tenant, [ASKED], session);
    await sleep(1200);
    await send(tenant, [reply, NEXT], session);
    expect(lastSent()).not.toContain(NUMBER);
  });

  test("is no business of another key's conversations", async () => {
    const tenant = await gateway.tenant();
    answering((x) => `Booked under ${x}.`);
    const reply = await send(tenant, [ASKED]);
    await send(tenant, [reply, NEXT], { authorization: `Bearer ${await tenant.newKey()}` });
    expect(lastSent()).toContain(NUMBER);
  });
});

test("a conversation that restores only what is found again touches no storage for this", async () => {
  const tenant = await gateway.tenant();
  answering((x) => `I will write to ${x}.`);
  await inject(gateway, { before: { LOCKERS: 1 } });
  const messages = [{ role: "user", content: "Write to odile.varga@fernhollow.example" }];
  for (let turn = 0; turn < 3; turn++) messages.push(await send(tenant, messages), NEXT);
  expect(await inject(gateway, {})).toBe(0);
});

test("what a stream had restored before it broke stays hidden", async () => {
  const tenant = await gateway.tenant();
  gateway.upstream.handler = ({ body }, response) => {
    const delta = { content: `Booked under ${placeholdersIn(body).at(-1)}.\nAnd then the ` };
    return writeEvents(response, [sse({ choices: [{ index: 0, delta }] })]);
  };
  const broken = await (await tenant.post(CHAT, { model: "mock", messages: [ASKED], stream: true })).text();
  expect(broken).toContain("upstream_failed");
  const { content } = JSON.parse(/^data: (.*)/.exec(broken)![1]).choices[0].delta;
  expect(content).toContain(NUMBER);
  answering(() => "Fine.");
  await expect.poll(() => send(tenant, [{ role: "assistant", content }, NEXT]).then(lastSent)).not.toContain(NUMBER);
});

test("a line counts at once, though its stash was just found empty", async () => {
  const tenant = await gateway.tenant();
  answering((x) => `Booked under ${x}.`);
  const reply = await send(tenant, [{ role: "assistant", content: "Hello." }, ASKED]);
  await send(tenant, [reply, NEXT]);
  expect(lastSent()).not.toContain(NUMBER);
});
