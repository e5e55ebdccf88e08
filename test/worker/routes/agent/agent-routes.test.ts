import OpenAI from "openai";
import { describe, expect, test } from "vitest";
import { Weir } from "../../../../client/index.ts";
import { MODES } from "../../../shared/protocols/drivers/drivers.ts";
import { repeating, say, saying } from "../../../support/chat.ts";
import { fakeKey, placeholdersIn } from "../../../support/fakes.ts";
import { useGateway } from "../../../support/gateway.ts";
import { EMAIL, PHONE, withTool } from "../tools/support.ts";

const gateway = useGateway();

async function agent(policy = {}, rights = {}) {
  const tool = await withTool(gateway, {}, policy);
  const key = await tool.tenant.newKey(rights);
  return { ...tool, key, weir: new Weir({ url: gateway.url, key, session: tool.session["x-weir-session"] }) };
}

describe("filter", () => {
  test("a log gets placeholders, in a text or in JSON whose numbers stay as written", async () => {
    const { weir, post } = await agent({ actions: { email: "allow" } });
    const line = await weir.filter(`Mailed ${EMAIL}`, "log");
    expect(line).toMatch(/^Mailed \[EMAIL_\w{8}\]$/);
    const reply = await post("/_weir/v1/filter", `{"sink":"log","value":{"to":"${EMAIL}","id":12345678901234567890}}`);
    expect(await reply.text()).toBe(`{"value":{"to":"${placeholdersIn(line)}","id":12345678901234567890}}`);
  });

  test("a model class gets its own actions, at its own price", async () => {
    const { weir } = await agent({ sinks: { internal_llm: { actions: { email: "allow" } } } });
    expect(await weir.filter(EMAIL, "internal_llm")).toBe(EMAIL);
    expect(await weir.filter(EMAIL, "external_llm")).toMatch(/^\[EMAIL_/);
    expect((await weir.session()).budget.spent).toBe(1);
  });

  test("what is written to memory restores in the subject's later session, and for no other subject", async () => {
    const { weir, tenant, key } = await agent();
    const note = await weir.with({ subject: "u1" }).filter(`Prefers ${EMAIL}`, "memory");
    gateway.upstream.handler = repeating;
    const later = (subject: string) =>
      say(tenant, note, {
        "x-weir-key": key,
        authorization: "",
        "x-weir-session": `s-${subject}`,
        "x-weir-subject": subject,
      });
    expect((await later("u1")).text).toBe(EMAIL);
    expect((await later("u2")).text).toBe(placeholdersIn(note)[0]);
    expect(gateway.upstream.raw).not.toContain(EMAIL);
  });

  test("a local tool has the boundary of a remote one", async () => {
    const localTools = {
      lookup: { results: { fields: { "$.alias": "mask" } } },
      send: { sink: "sensitive_tool", actions: { email: "allow" } },
      off: { allow: false },
    };
    const { weir } = await agent({ localTools });
    const { to, alias }: any = await weir.toolResult("lookup", { to: EMAIL, alias: "zqx" });
    expect([to, alias]).toEqual([expect.stringMatching(/^\[EMAIL_/), "[FIELD]"]);
    expect(await weir.toolArguments("send", { to, api_key: "k" })).toEqual({ to: EMAIL });
    for (const [tool, input] of [
      ["search", { to }],
      ["off", {}],
    ] as const) {
      await expect(weir.toolArguments(tool, input)).rejects.toMatchObject({ status: 403, code: "blocked" });
    }
  });

  test("a tool class restores only for a key that may reveal", async () => {
    const policy = { sinks: { sensitive_tool: { actions: { email: "allow" } } } };
    const { weir, post, result } = await agent(policy, { reveal: true });
    const value = await result({ email: EMAIL });
    expect((await post("/_weir/v1/filter", { sink: "sensitive_tool", value })).status).toBe(403);
    expect(await weir.filter(value, "sensitive_tool")).toEqual({ email: EMAIL });
    await expect(weir.filter(value, "public_tool")).rejects.toMatchObject({ code: "blocked" });
  });

  test("bad input says what to send", async () => {
    const { post } = await agent();
    const bodies = [
      { sink: "log" },
      { value: 1 },
      { sink: "user", value: 1 },
      { sink: "constructor", value: 1 },
      { tool: "a", value: 1 },
      [],
      "{",
    ];
    for (const body of bodies) expect((await post("/_weir/v1/filter", body)).status).toBe(400);
    expect((await post("/_weir/v1/filter", {}, { authorization: "" })).status).toBe(401);
  });
});

describe("reveal", () => {
  test("needs the right, is charged once and recorded, and never shows a secret", async () => {
    const policy = { sinks: { user: { actions: { secret: "allow" } } } };
    const { weir, tenant, key, post, result } = await agent(policy, { reveal: true });
    const value = await result({ email: EMAIL, note: fakeKey() });
    expect((await post("/_weir/v1/reveal", { value })).status).toBe(403);
    const reply = await post("/_weir/v1/reveal", { value }, { authorization: `Bearer ${key}` });
    expect(await reply.json()).toEqual({ value: { email: EMAIL, note: value.note } });
    expect(await tenant.recordOf(reply)).toMatchObject({ upstream: "_weir/reveal", sink: "user", cost: 5 });
    expect(await weir.reveal(`${value.email} or ${PHONE}`)).toBe(`${EMAIL} or ${PHONE}`);
    expect((await weir.session()).budget.spent).toBe(5);
    expect(await weir.with({ session: "another" }).reveal(value.email)).toBe(value.email);
  });

  test("shows no more than the budget has room for", async () => {
    const { weir, result } = await agent({ budget: { session: 4 } }, { reveal: true });
    const { email } = await result({ email: EMAIL });
    expect(await weir.reveal(email)).toBe(email);
  });
});

describe.each(MODES)("the support preset, $name", ({ driver, stream }) => {
  async function converse(budget: number) {
    const { weir, tenant, session, result } = await agent({ extends: ["support"], budget: { session: budget } });
    const found = await result({ email: EMAIL, phone: PHONE, ssn: "536-41-7720" });
    const text = `${found.email}, ${found.phone}, ${found.ssn}, ${found.email}`;
    gateway.upstream.handler = driver.mock(() => ({ text, calls: [{ name: "note", input: found }] }), { cut: 3 });
    const heard = await driver.ask(gateway, tenant, [{ role: "user", text: "My details?" }], {
      stream,
      headers: session,
    });
    expect(heard.calls[0].input).toEqual(found);
    return { found, text: heard.text, spent: (await weir.session()).budget.spent };
  }

  test("shows tool-found contact details in the text alone, charged", async () => {
    const { found, text, spent } = await converse(100);
    expect([text, spent]).toEqual([`${EMAIL}, ${PHONE}, ${found.ssn}, ${EMAIL}`, 15]);
  });

  test("leaves the placeholder of what the budget has no room for", async () => {
    const { found, text, spent } = await converse(8);
    expect([text, spent]).toEqual([`${EMAIL}, ${found.phone}, ${found.ssn}, ${EMAIL}`, 5]);
  });
});

test("a session is read and closed by its own subject alone", async () => {
  const { weir: anyone } = await agent();
  const weir = anyone.with({ subject: "u1", session: "a/b c" });
  await expect(weir.session()).rejects.toMatchObject({ status: 404 });
  await weir.filter(EMAIL, "log");
  for (const subject of ["u2", undefined]) {
    await expect(weir.with({ subject }).session()).rejects.toMatchObject({ code: "forbidden" });
    await expect(weir.with({ subject }).close()).rejects.toMatchObject({ code: "forbidden" });
  }
  expect(await weir.session()).toMatchObject({ status: "open", budget: { remaining: 100 }, values: { email: 1 } });
  await weir.close();
  expect(await weir.close()).toMatchObject({ status: "closed", values: {} });
  await expect(weir.filter(EMAIL, "log")).rejects.toMatchObject({ code: "blocked" });
});

describe("an id outside ASCII", () => {
  test.each(["x-weir-session", "x-weir-subject"])(
    "is refused in %s where the SDK sends it in Latin-1",
    async (name) => {
      const { key } = await agent();
      const sdk = new OpenAI({
        baseURL: `${gateway.url}/openai/v1`,
        apiKey: key,
        defaultHeaders: { [name]: "müller" },
      });
      await expect(sdk.chat.completions.create({ model: "m", messages: [] })).rejects.toThrow(/^400 .*UTF-8/);
      expect(gateway.upstream.received).toEqual([]);
    },
  );

  test.each(["müller", "王芳"])("is sent by the client so that an erasure finds it: %s", async (id) => {
    const { weir, tenant } = await agent();
    const theirs = weir.with({ session: id, subject: id });
    await theirs.filter(EMAIL, "log");
    expect((await theirs.session()).values).toEqual({ email: 1 });
    const { subject } = (await tenant.admin("POST", "/refs", { subject: id })).body;
    expect((await tenant.admin("DELETE", `/subjects/${subject}`)).body.erasedSessions).toBe(1);
  });
});

describe("the client's fetch", () => {
  test("routes an SDK's own address through Weir, with the session and without its API key", async () => {
    const { tenant } = await agent();
    const provider = `${gateway.upstream.url}/provider`;
    const weir = new Weir({ url: `${gateway.url}/`, key: tenant.key, session: "s", upstreams: { openai: provider } });
    gateway.upstream.handler = saying("Done.");
    const sdk = new OpenAI({ baseURL: `${provider}/v1`, apiKey: "unused", fetch: weir.fetch });
    await sdk.chat.completions.create({ model: "m", messages: [{ role: "user", content: EMAIL }] });
    expect(gateway.upstream.last).toMatchObject({
      url: "/v1/chat/completions",
      headers: { authorization: `Bearer ${tenant.credential}` },
    });
    expect((await weir.session()).values).toEqual({ email: 1 });
    gateway.upstream.handler = () => ({});
    await weir.fetch(new Request(`${weir.urlOf("crm")}/a`, { method: "PUT", body: "hello" }));
    expect(gateway.upstream.last).toMatchObject({ method: "PUT", body: "hello" });
  });

  test("sends nothing to any other address", async () => {
    const { url } = gateway.upstream;
    const weir = new Weir({ url: `${url}/weir`, key: "k", upstreams: { crm: `${url}/crm` } });
    for (const path of ["/weirdo", "/crm2", "/weir/../other"])
      await expect(weir.fetch(url + path)).rejects.toThrow(/no route/);
    expect(gateway.upstream.received).toEqual([]);
  });
});
