import { describe, expect, test } from "vitest";
import { repeating, say } from "../../../support/chat.ts";
import { fakeKey, randomText } from "../../../support/fakes.ts";
import { useGateway } from "../../../support/gateway.ts";
import { cleared, EMAIL, errorOf, FORM, newSession, PHONE, withTool } from "./support.ts";

const gateway = useGateway();

describe("clearances", () => {
  test("a cleared type is restored and charged once, and all else arrives as sent", async () => {
    const { post, result } = await withTool(gateway, cleared);
    const { email } = await result({ email: EMAIL });
    const body = (to) => `{"id": 12345678901234567890, "to":"${to}", "n":1.50}`;
    const first = await post("/crm/send", body(email));
    expect(gateway.upstream.last.body).toBe(body(EMAIL));
    expect(first.headers.get("x-weir-cost")).toBe("3");
    expect((await post("/crm/send", body(email))).headers.get("x-weir-cost")).toBe("0");
  });

  test("another type refuses the call, naming type, field and the policy line", async () => {
    const { post } = await withTool(gateway, { tools: { "POST /send": cleared } });
    const error = await errorOf(await post("/crm/send", { to: EMAIL, mobile: PHONE }));
    expect(error).toMatchObject({ status: 403, code: "blocked" });
    expect(error.message).toMatch(/phone in the field "mobile".*upstreams\.crm\.tools\["POST \/send"\]\.actions/);
    expect(error.message).not.toContain("7700");
    expect(gateway.upstream.received).toEqual([]);
  });

  test("a placeholder of another session, a mask and a redaction are never sent as data", async () => {
    const { post, result } = await withTool(gateway, cleared);
    const { email } = await result({ email: EMAIL });
    expect((await post("/crm/send", { to: email }, newSession())).status).toBe(403);
    for (const to of ["[EMAIL]", "[GITHUB_TOKEN_REDACTED]"]) expect((await post("/crm/send", { to })).status).toBe(403);
    expect(gateway.upstream.received).toEqual([]);
  });

  test("a memory service is sent placeholders, which restore in the subject's later sessions", async () => {
    const crm = { protocol: "http", sink: "memory" };
    const tenant = await gateway.tenant({ upstreams: { crm } });
    const asAda = () => ({ ...newSession(), "x-weir-subject": "ada" });
    gateway.upstream.handler = () => ({});
    expect((await tenant.post("/crm/notes", { note: `Prefers ${EMAIL}` }, asAda())).status).toBe(200);
    const { note } = gateway.upstream.last.json;
    expect(note).toMatch(/^Prefers \[EMAIL_\w{8}\]$/);
    gateway.upstream.handler = repeating;
    expect((await say(tenant, note, asAda())).text).toBe(EMAIL);
  });

  test("a field's clearance holds for that field alone", async () => {
    const { post } = await withTool(gateway, { arguments: { "$.to": { email: "allow" } } });
    expect((await post("/crm/send", { to: [EMAIL] })).status).toBe(200);
    expect((await post("/crm/send", { to: EMAIL, note: EMAIL })).status).toBe(403);
  });

  test("with no sink the price is full, and each listed tool pays for itself", async () => {
    const { post } = await withTool(gateway, { actions: { email: "allow" }, tools: { "POST /a": {}, "POST /b": {} } });
    const costs = [];
    for (const path of "aabcd") costs.push((await post(`/crm/${path}`, { to: EMAIL })).headers.get("x-weir-cost"));
    expect(costs).toEqual(["5", "0", "5", "5", "0"]);
  });

  test("an overrun refuses, unless the field accepts a coarser form", async () => {
    const tools = { "POST /sms": { actions: { phone: ["allow", "partial"] } } };
    const { post } = await withTool(gateway, { actions: { phone: "allow" }, tools }, { budget: { session: 4 } });
    expect(await errorOf(await post("/crm/call", { phone: PHONE }))).toMatchObject({ code: "budget_exceeded" });
    expect((await post("/crm/sms", { phone: PHONE })).headers.get("x-weir-cost")).toBe("3");
    expect(gateway.upstream.last.json.phone).toContain("*");
  });

  test.each([
    ["allow", /^odile\.varga@/],
    ["partial", /\*/],
    ["hash", /^email#[\da-f]{16}$/],
    ["pseudonymize", /^\[EMAIL_\w{8}\]$/],
    ["mask", /^\[EMAIL\]$/],
    ["drop", /^$/],
  ])("%s works on arguments and on results", async (action, form) => {
    const actions = { email: action };
    const { post, result } = await withTool(gateway, { actions, results: { actions } });
    expect((await result({ to: EMAIL })).to).toMatch(form);
    await post("/crm/send", { to: EMAIL });
    expect(gateway.upstream.last.json.to).toMatch(form);
  });

  test("generalize gives a coarser form, and refuses where a type has none", async () => {
    const { post } = await withTool(gateway, { actions: { birth_date: "generalize", email: "generalize" } });
    await post("/crm/send", { date_of_birth: "1987-03-14" });
    expect(gateway.upstream.last.json.date_of_birth).toMatch(/^(?!.*03-14).*198/);
    expect((await post("/crm/send", { to: EMAIL })).status).toBe(403);
  });

  test("a secret from a tool goes back only to its own upstream", async () => {
    const upstreams = { other: { protocol: "http", actions: { secret: "allow" } } };
    const { post, result } = await withTool(gateway, {}, { upstreams });
    const key = fakeKey();
    const { file } = await result({ file: `token: ${key}\nport: 8100` });
    expect(file).not.toContain(key);
    const edited = { file: file.replace("8100", "8200") };
    expect((await post("/other/write", edited)).status).toBe(403);
    await post("/crm/write", edited);
    expect(gateway.upstream.received.map(({ json }) => json.file)).toEqual([`token: ${key}\nport: 8200`]);
  });

  test("an argument that is merely named signature is scanned", async () => {
    const { post } = await withTool(gateway);
    expect((await post("/crm/send", { signature: fakeKey() })).status).toBe(403);
  });
});

describe("a request for OAuth tokens", () => {
  const [old, access_token, refresh_token] = [0, 1, 2].map(() => randomText(32));
  const grant = { grant_type: "refresh_token", refresh_token: old, client_id: "shop" };
  const asking = { allowArguments: ["refresh_token", "client_secret"], actions: { secret: "allow" } };
  const results = { fields: { "$.access_token": "allow", "$.refresh_token": "allow" } };

  test("is refused before it is sent if a token would be dropped either way", async () => {
    for (const rules of [{}, asking, { results }]) {
      const { post } = await withTool(gateway, rules);
      for (const reply of [
        await post("/crm/token", grant),
        await post("/crm/token", `${new URLSearchParams(grant)}`, FORM),
      ])
        expect((await errorOf(reply)).message).toMatch(/OAuth tokens.*upstreams\.crm/);
    }
    expect(gateway.upstream.received).toEqual([]);
    const { post } = await withTool(gateway);
    expect((await post("/crm/notes", { text: "Try grant_type=refresh_token again" })).status).toBe(200);
  });

  test("is served where the policy lets the agent hold them", async () => {
    const { post, send } = await withTool(gateway, { tools: { "POST /token": { ...asking, results } } });
    gateway.upstream.handler = () => ({ access_token, refresh_token });
    const form = `${new URLSearchParams({ ...grant, client_secret: randomText(24) })}`;
    expect(await (await post("/crm/token", form, FORM)).json()).toEqual({ access_token, refresh_token });
    expect(gateway.upstream.last.body).toBe(form);
    expect(await (await send("GET", "/crm/me", undefined, { authorization: `Bearer ${access_token}` })).json()).toEqual(
      {},
    );
    expect(gateway.upstream.last.headers.authorization).toBe(`Bearer ${access_token}`);
    gateway.upstream.handler = () => ({});
  });
});

describe("credential-named arguments", () => {
  test("tokens are dropped and reported, in JSON, form, query and mislabelled JSON", async () => {
    const { tenant, send, post } = await withTool(gateway);
    const reply = await post(`/crm/a?token=k719${randomText(24)}&page=2`, {
      api_key: "k",
      q: { authorization: "Bearer x", n: 1 },
      page_token: "p",
    });
    expect(gateway.upstream.last).toMatchObject({ url: "/a?page=2", body: '{"q":{"n":1},"page_token":"p"}' });
    expect(reply.headers.get("x-weir-dropped")).toBe("api_key,authorization,token");
    expect((await tenant.recordOf(reply)).withheld).toBe(3);
    await send("POST", "/crm/a", `apiKey=k&q=1&auth%5Btoken%5D=k719${randomText(24)}`, FORM);
    expect(gateway.upstream.last.body).toBe("q=1");
    await send("POST", "/crm/a", '{"api_key":"k","q":1}', FORM);
    expect(gateway.upstream.last.body).toBe('{"q":1}');
  });

  test("a token that is plainly no credential passes, both ways", async () => {
    const { post, result } = await withTool(gateway);
    const swap = { token: "USDC", authorization: "manager-approved", source_token: { symbol: "ETH" } };
    const kept = { token: "changeme", access_token: "USDC", credentials: { user: "bob", pass: "letmein" } };
    await post("/crm/swap?token=p2abc", { ...swap, kept });
    expect(gateway.upstream.last).toMatchObject({
      url: "/swap?token=p2abc",
      body: JSON.stringify({ ...swap, kept: {} }),
    });
    expect(await result({ token: "USDC", a: { token: `k719${randomText(24)}` } })).toEqual({ token: "USDC", a: {} });
  });

  test.each([
    "k719Qz",
    "20310405123",
    `k719${randomText(24)}`,
    `eyJvIjo${randomText(40)}719%3D%3D`,
    "9f1c2a7e-5b3d-4e8f-a6c0-1d2e3f4a5b6c",
  ])("a cursor named token goes back to the upstream that handed it out (%#)", async (cursor) => {
    const { send, result } = await withTool(gateway);
    const { next } = await result({ next: `${gateway.upstream.url}/items?token=${cursor}` });
    await send("GET", next.slice(next.indexOf("/crm/")));
    expect(decodeURIComponent(gateway.upstream.last.url)).toBe(`/items?token=${decodeURIComponent(cursor)}`);
  });

  test("a password refuses the call, and the allow-list holds for its own tool", async () => {
    const { send, post } = await withTool(gateway, { tools: { "GET /list": { allowArguments: ["api_key"] } } });
    expect(await errorOf(await post("/crm/a", { password: "x" }))).toMatchObject({ status: 403, code: "blocked" });
    await send("GET", "/crm/list?api_key=2");
    await send("GET", "/crm/other?api_key=2");
    expect(gateway.upstream.received.map(({ url }) => url.replace(/\?$/, ""))).toEqual(["/list?api_key=2", "/other"]);
  });
});

test("observe mode refuses nothing and changes nothing, but records its verdict", async () => {
  const { post } = await withTool(gateway, { tools: { "POST /off": { allow: false } } }, { mode: "observe" });
  for (const [path, body] of [
    ["a", { to: EMAIL, api_key: "k" }],
    ["a", { password: "x" }],
    ["off", {}],
  ]) {
    const reply = await post(`/crm/${path}`, body);
    expect([reply.status, reply.headers.get("x-weir-verdict")]).toEqual([200, "blocked"]);
    expect(gateway.upstream.last.json).toEqual(body);
  }
});

test("observe mode lets through a call that lacks a required session or subject", async () => {
  const { tenant } = await withTool(
    gateway,
    {},
    { mode: "observe", sessions: { require: true, requireSubject: true } },
  );
  const reply = await tenant.post("/crm/a", {});
  expect([reply.status, reply.headers.get("x-weir-verdict")]).toEqual([200, "blocked"]);
});

test("a refused call leaves no value in a log, record, header or error", async () => {
  const { tenant, post } = await withTool(gateway);
  for (const body of [{ to: EMAIL }, `{"to":"${EMAIL}`]) {
    const reply = await post(`/crm/${EMAIL}?q=${EMAIL}`, body);
    const traces = [await reply.text(), [...reply.headers], await tenant.recordOf(reply), gateway.runtime.logs];
    expect(JSON.stringify(traces)).not.toContain("odile");
  }
});
