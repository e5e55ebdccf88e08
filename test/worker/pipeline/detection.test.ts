import { expect, test } from "vitest";
import { newSession } from "../../support/chat.ts";
import { useGateway } from "../../support/gateway.ts";

const gateway = useGateway();
const PHONE = "+1 415 555 0132";
const content = `My name is Odile Varga, on ${PHONE} or odile@ashgrove.example`;

test("an upstream that turns a type and a finder off gets those values as they are, uncharged", async () => {
  const open = { protocol: "openai", disable: ["phone", "tagger"] };
  const tenant = await gateway.tenant({ upstreams: { open, shut: { protocol: "openai" } } });
  const send = async (upstream, session, text = content) => {
    const answer = await tenant.post(
      `/${upstream}/v1/chat/completions`,
      { messages: [{ role: "user", content: text }] },
      session,
    );
    return { cost: answer.headers.get("x-weir-cost"), sent: gateway.upstream.last.json.messages.at(-1).content };
  };
  const { cost, sent } = await send("open", newSession());
  expect(sent).toContain(`Odile Varga, on ${PHONE} or `);
  expect(sent).not.toContain("ashgrove");
  expect(cost).toBe("0");

  const session = newSession();
  expect((await send("shut", session)).sent).not.toMatch(/Varga|0132/);
  expect((await send("open", session, `Ring ${PHONE}`)).sent).toBe(`Ring ${PHONE}`);
});

test("a tool's result is read without the types that its upstream turns off", async () => {
  const tenant = await gateway.tenant({ upstreams: { crm: { protocol: "http", disable: ["phone"] } } });
  gateway.upstream.handler = () => ({ phone: PHONE, email: "odile@ashgrove.example" });
  const result = await (await tenant.post("/crm/people", {}, newSession())).json();
  expect(result).toEqual({ phone: PHONE, email: expect.stringMatching(/^\[EMAIL_/) });
});

test("a reply is read without the types that its upstream turns off", async () => {
  const upstreams = { open: { protocol: "openai", disable: ["secret"] }, shut: { protocol: "openai" } };
  const tenant = await gateway.tenant({ upstreams });
  const said = "The admin password is tide-4471";
  gateway.upstream.handler = (_, response) => {
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ choices: [{ index: 0, message: { role: "assistant", content: said } }] }));
  };
  const ask = async (upstream) =>
    (await tenant.post(`/${upstream}/v1/chat/completions`, { messages: [{ role: "user", content: "Hi" }] })).text();
  expect(await ask("open")).toContain(said);
  expect(await ask("shut")).not.toContain("tide-4471");
});
