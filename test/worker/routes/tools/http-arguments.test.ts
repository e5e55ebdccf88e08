import { Document, Packer, Paragraph } from "docx";
import { describe, expect, test } from "vitest";
import { repeating, say } from "../../../support/chat.ts";
import { fakeKey, placeholdersIn, randomText } from "../../../support/fakes.ts";
import { useGateway } from "../../../support/gateway.ts";
import { EMAIL, errorOf, newSession, PHONE, withTool } from "./support.ts";

const gateway = useGateway();
const cleared = { sink: "sensitive_tool", actions: { email: "allow" } };
const FORM = { "content-type": "application/x-www-form-urlencoded" };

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

describe("forms of a request", () => {
  const AWKWARD = `A&B=<x> "q", 50%/?#\n中`;
  const declared = { actions: { field: "allow" }, results: { fields: { "$.label": "pseudonymize" } } };

  test("a restored value stays text wherever it goes", async () => {
    const { send, post, result } = await withTool(gateway, declared);
    const { label } = await result({ label: AWKWARD });
    const { upstream } = gateway;
    const encoded = encodeURIComponent(label);

    // The agent sees the quotes and the line break, and escapes them as it would in the value.
    await send("GET", `/crm/a/${encoded}/b?x=1&q=${encoded}`, undefined, { "x-label": label.replace("\n", " ") });
    expect(upstream.last.url).toBe(`/a/${encodeURIComponent(AWKWARD)}/b?x=1&q=${encodeURIComponent(AWKWARD)}`);
    expect(upstream.last.headers["x-label"]).toBe(`A&B=<x> "q", 50%/?# %E4%B8%AD`);
    await send("POST", "/crm/a", `x=1&q=${encoded}`, FORM);
    expect(Object.fromEntries(new URLSearchParams(upstream.last.body))).toEqual({ x: "1", q: AWKWARD });
    await post("/crm/a", { inner: JSON.stringify({ q: label }) });
    expect(JSON.parse(upstream.last.json.inner).q).toBe(AWKWARD);
    await send("POST", "/crm/a", `<a b="${label.replaceAll('"', "&#34;")}"/>`, { "content-type": "application/xml" });
    expect(upstream.last.body).toBe(`<a b="A&#38;B=&#60;x&#62; &#34;q&#34;, 50%/?#\n中"/>`);
    await send(
      "POST",
      "/crm/a",
      `1,${placeholdersIn(label)[1]},${placeholdersIn(label)[2]},"x ${label.replaceAll('"', '""')}"`,
      { "content-type": "text/csv" },
    );
    const cell = AWKWARD.replaceAll('"', '""');
    expect(upstream.last.body).toBe(`1,q,", 50%/?#","x ${cell}"`);
    await send("POST", "/crm/a", `See ${label}.`);
    expect(upstream.last.body).toBe(`See ${AWKWARD}.`);
  });

  test("path, query, headers, keys and every kind of body are read", async () => {
    const { send, post } = await withTool(gateway);
    const encoded = encodeURIComponent(EMAIL);
    const replies = await Promise.all([
      send("GET", `/crm/users/${encoded}`),
      send("GET", `/crm/users?q=${encoded}`),
      send("GET", "/crm/users", undefined, { "x-customer": EMAIL }),
      post("/crm/users", { [EMAIL]: 1 }),
      send("POST", "/crm/users", `q=${encoded}`, FORM),
      send("POST", "/crm/users", `<q>${EMAIL.replace("@", "&#64;")}</q>`, { "content-type": "text/xml" }),
      send("POST", "/crm/users", `{"a":1}\n{"q":"${EMAIL}"}`, { "content-type": "application/x-ndjson" }),
      send("POST", "/crm/users", new TextEncoder().encode(EMAIL), { "content-type": "application/octet-stream" }),
    ]);
    expect(replies.map(({ status }) => status)).toEqual(Array(8).fill(403));
    expect(gateway.upstream.received).toEqual([]);
  });

  test("the headers of ordinary clients are not taken for personal data", async () => {
    const { send } = await withTool(gateway);
    const agents = [
      "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0.0.0 Safari/537.36",
      "python-httpx/0.27.0",
      "claude-code/2.1.0 (cli)",
    ];
    for (const agent of agents) {
      const headers = {
        "user-agent": agent,
        "accept-language": "en-GB,en;q=0.9",
        "idempotency-key": "order-7731-retry",
      };
      expect(
        (await send("GET", "/crm/v2/orders/7731?since=2026-01-05&limit=50", undefined, headers)).status,
        agent,
      ).toBe(200);
    }
  });

  test("what cannot be read is refused, and media passes only where allowed", async () => {
    const { tenant, send, post } = await withTool(
      gateway,
      {},
      { upstreams: { files: { protocol: "http", media: "allow" } } },
    );
    const image = [new Uint8Array([0x89, 0x50, 0, 0xff]), { "content-type": "image/png" }] as const;
    const multipart = new FormData();
    multipart.set("photo", new File([image[0]], "a.png", { type: "image/png" }));
    expect((await send("PUT", "/crm/a", ...image)).status).toBe(415);
    expect((await post("/crm/a", { photo: `data:image/png;base64,${randomText(80)}` })).status).toBe(415);
    expect((await post("/crm/a", '{"a":')).status).toBe(400);
    expect((await send("POST", "/crm/a", multipart)).status).toBe(415);
    expect((await send("POST", "/files/a", image[0], { "content-type": "text/plain" })).status).toBe(415);
    expect(gateway.upstream.received).toEqual([]);
    expect(await tenant.recordOf(await send("PUT", "/files/a", ...image))).toMatchObject({ status: 200, unscanned: 1 });
  });
});

describe("a multipart body", () => {
  const received = () => {
    const { body, headers } = gateway.upstream.last;
    return new Response(body, { headers: { "content-type": headers["content-type"] as string } }).formData();
  };
  const formOf = (fields: Record<string, string | File>) => {
    const form = new FormData();
    for (const [name, value] of Object.entries(fields)) form.set(name, value);
    return form;
  };

  test("has its fields, files and their names restored where they are cleared, and its tokens dropped", async () => {
    const clearances = { "$.mail.to": cleared.actions, "$.list": cleared.actions };
    const { send, result } = await withTool(gateway, { arguments: clearances });
    const { email } = await result({ email: EMAIL });
    const list = new File([`n,email\n1,${email}\n`], `${email} list.csv`, { type: "text/csv" });
    const reply = await send("POST", "/crm/send", formOf({ "mail[to]": email, api_key: "abc", empty: "", list }));
    const form = await received();
    const file = form.get("list") as File;
    expect([[...form.keys()], form.get("mail[to]")]).toEqual([["mail[to]", "empty", "list"], EMAIL]);
    expect([file.name, file.type, await file.text()]).toEqual([
      `${EMAIL} list.csv`,
      "text/csv",
      `n,email\n1,${EMAIL}\n`,
    ]);
    expect(reply.headers.get("x-weir-dropped")).toBe("api_key");

    gateway.upstream.received = [];
    for (const fields of [{ cc: email }, { other: new File([EMAIL], "a.txt") }, { other: new File([], EMAIL) }])
      expect((await send("POST", "/crm/send", formOf(fields))).status).toBe(403);
    expect(gateway.upstream.received).toEqual([]);
  });

  test("a document is read, in a part or as the whole body, even where media may pass", async () => {
    const { send } = await withTool(gateway, { media: "allow", actions: { email: "mask" } });
    const bytes = await Packer.toBuffer(new Document({ sections: [{ children: [new Paragraph(`Ask ${EMAIL}`)] }] }));
    for (const body of [formOf({ file: new File([bytes], "a.docx") }), bytes]) {
      const reply = await send("POST", "/crm/files", body);
      expect([reply.status, reply.headers.get("x-weir-findings")]).toEqual([200, expect.stringContaining("email=1")]);
    }
  });

  test("a CSV keeps its byte order mark, and a part that holds a request is refused", async () => {
    const { send } = await withTool(gateway);
    await send("POST", "/crm/a", formOf({ list: new File(["\ufeffa,b\n"], "a.csv", { type: "text/csv" }) }));
    expect(gateway.upstream.last.body).toContain("\r\n\r\n\ufeffa,b\n\r\n");
    const inner = new File(["DELETE /users/1 HTTP/1.1\r\n\r\n"], "1", { type: "application/http" });
    expect((await send("POST", "/crm/batch", formOf({ inner }))).status).toBe(415);
  });

  test("a _method field does not get round the rules", async () => {
    const { send } = await withTool(gateway, { tools: { "DELETE /*": { allow: false } } });
    expect((await send("POST", "/crm/a", formOf({ _method: "DELETE" }))).status).toBe(403);
  });
});

test("the addresses that a tool gives for itself lead through Weir, and back", async () => {
  const base = `${gateway.upstream.url}/v2`;
  const { send, post } = await withTool(gateway, { url: base });
  const others = { html_url: `${base}/users`, other: `${base}0/users` };
  gateway.upstream.handler = (_, response) => {
    response.setHeader("link", `<${base}/users?page=2>; rel="next", </v2/users?page=9>; rel="last"`);
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ next: `${base}/users?page=2`, ...others }).replaceAll("/users?", "\\/users?"));
  };
  const reply = await send("GET", "/crm/users");
  const next = `${gateway.url}/crm/users?page=2`;
  expect(await reply.json()).toEqual({ next, ...others });
  expect(reply.headers.get("link")).toBe(`<${next}>; rel="next", <${gateway.url}/crm/users?page=9>; rel="last"`);
  await post("/crm/views", { of: next });
  expect(gateway.upstream.last.json).toEqual({ of: `${base}/users?page=2` });
  gateway.upstream.handler = () => ({});
});

test("the address of the next page keeps its cursor", async () => {
  const { send, result } = await withTool(gateway);
  const query = "?$skiptoken=RFNwdAIAAQAAACpHcm91cF85ZjNhMWM3ZS01YjJk&$top=5";
  const page = await result({ "@odata.nextLink": `${gateway.upstream.url}/groups${query}` });
  await send("GET", page["@odata.nextLink"].slice(gateway.url.length));
  expect(gateway.upstream.last.url).toBe(`/groups${query}`);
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
    const reply = await post("/crm/a?token=abc&page=2", {
      api_key: "k",
      q: { authorization: "x", n: 1 },
      page_token: "p",
    });
    expect(gateway.upstream.last).toMatchObject({ url: "/a?page=2", body: '{"q":{"n":1},"page_token":"p"}' });
    expect(reply.headers.get("x-weir-dropped")).toBe("api_key,authorization,token");
    expect((await tenant.recordOf(reply)).withheld).toBe(3);
    await send("POST", "/crm/a", "apiKey=k&q=1&auth%5Btoken%5D=t", FORM);
    expect(gateway.upstream.last.body).toBe("q=1");
    await send("POST", "/crm/a", '{"api_key":"k","q":1}', FORM);
    expect(gateway.upstream.last.body).toBe('{"q":1}');
  });

  test("a password refuses the call, and the allow-list holds for its own tool", async () => {
    const { send, post } = await withTool(gateway, { tools: { "GET /list": { allowArguments: ["token"] } } });
    expect(await errorOf(await post("/crm/a", { password: "x" }))).toMatchObject({ status: 403, code: "blocked" });
    await send("GET", "/crm/list?token=2");
    await send("GET", "/crm/other?token=2");
    expect(gateway.upstream.received.map(({ url }) => url.replace(/\?$/, ""))).toEqual(["/list?token=2", "/other"]);
  });
});

describe("which tool", () => {
  test("a forbidden route stays forbidden however it is spelled", async () => {
    const { send } = await withTool(gateway, { tools: { "* /admin/*": { allow: false }, "GET /admin/status": {} } });
    const spellings = [
      "/admin/x",
      "/ADMIN/x",
      "//admin//x/",
      "/%61dmin/x",
      "/%2561dmin/x",
      "/admin%2Fx",
      "/admin;v=1/x",
    ];
    for (const path of spellings) expect((await send("GET", `/crm${path}`)).status, path).toBe(403);
    expect((await send("POST", "/crm/admin/status")).status).toBe(403);
    expect((await send("GET", "/crm/admin/status?_method=DELETE")).status).toBe(403);
    expect((await send("GET", "/crm/a/%252e%252e/admin/x")).status).toBe(400);
    expect(gateway.upstream.received).toEqual([]);
    expect((await send("GET", "/crm/admin/status/")).status).toBe(200);
  });

  test("an upstream that is not allowed has only its allowed tools", async () => {
    const { tenant, send } = await withTool(gateway, { allow: false, tools: { "GET /users/*": { allow: true } } });
    expect((await send("GET", "/crm/orders/1")).status).toBe(403);
    expect(await tenant.recordOf(await send("GET", "/crm/users/1"))).toMatchObject({
      status: 200,
      operation: "GET /users/*",
    });
  });

  test("a restored value cannot lead to another tool", async () => {
    const results = { fields: { "$.team": "pseudonymize" } };
    const { send, result } = await withTool(gateway, {
      actions: { field: "allow" },
      results,
      tools: { "GET /payroll": { allow: false } },
    });
    const { team } = await result({ team: "payroll" });
    expect((await send("GET", `/crm/${team}`)).status).toBe(403);
    expect(gateway.upstream.received).toEqual([]);
  });

  test("a key that could match no call is refused when the policy is deployed", async () => {
    await expect(withTool(gateway, { tools: { "/admin": { allow: false } } })).rejects.toThrow(/method and a path/);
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
