import { describe, expect, test } from "vitest";
import { CHAT } from "../../../support/chat.ts";
import { fakeKey, placeholdersIn, randomText } from "../../../support/fakes.ts";
import { useGateway } from "../../../support/gateway.ts";
import { sse, writeEvents } from "../../../support/upstream.ts";
import { EMAIL, errorOf, PHONE, withTool } from "./support.ts";

const gateway = useGateway();

function answer(body: string | Uint8Array, headers: object, status = 200) {
  gateway.upstream.handler = (_, response) => void response.writeHead(status, { ...headers }).end(body);
}
const ofType = (type: string) => ({ "content-type": type });

describe("results", () => {
  test("values are pseudonymized in a session and masked without one; credential-named fields go", async () => {
    const { tenant, result } = await withTool(gateway);
    const record = { email: EMAIL, note: `key ${fakeKey()}`, access_token: "t", level: 3 };
    expect(await result(record)).toEqual({
      email: expect.stringMatching(/^\[EMAIL_/),
      note: expect.stringMatching(/^key \[SECRET_/),
      level: 3,
    });
    gateway.upstream.handler = () => record;
    expect(await (await tenant.post("/crm/a", {})).json()).toEqual({
      email: "[EMAIL]",
      note: "key [SECRET]",
      level: 3,
    });
  });

  test("a tool's rules override the upstream's setting by setting", async () => {
    const { result } = await withTool(gateway, {
      results: { fields: { "$.a": "mask", "$.b": "drop" }, actions: { email: "mask" } },
      tools: {
        "GET /users/*": { results: { fields: { "$.b": "allow" }, keep: ["$.a", "$.b", "$.list.id", "$.email"] } },
      },
    });
    const record = { a: 1, b: "x", c: "y", list: [{ id: 1, z: 2 }], email: EMAIL };
    expect(await result(record, "/crm/Users/1/")).toEqual({
      a: "[FIELD]",
      b: "x",
      list: [{ id: 1 }],
      email: "[EMAIL]",
    });
    expect(await result(record)).toEqual({ a: "[FIELD]", c: "y", list: [{ id: 1, z: 2 }], email: "[EMAIL]" });
  });

  const NAMES = ["id", "notes", "hash", "total"];
  test.each<[string, (rows: unknown[][]) => unknown]>([
    ["names", (rows) => ({ columns: NAMES, types: ["int", "text", "text", "real"], rows })],
    ["descriptions", (rows) => ({ rows, fields: NAMES.map((name) => ({ name, type: "text" })) })],
    ["a cursor's description", (rows) => ({ description: NAMES.map((name) => [name, null]), result: { rows } })],
    ["a first row", (rows) => ({ values: [NAMES, ...rows] })],
    ["a first row, with nothing around it", (rows) => [NAMES, ...rows]],
  ])("a rule for a field holds for a column that is named by %s", async (_, table) => {
    const { result } = await withTool(gateway, { results: { fields: { "$..notes": "mask", "$..hash": "drop" } } });
    const sent = [
      [7, "under the mat", "x9", 12.5],
      [8, ["zqx"], "y4", 3],
      [9, "wvu"],
    ];
    const received = [
      [7, "[FIELD]", null, 12.5],
      [8, ["[FIELD]"], null, 3],
      [9, "[FIELD]"],
    ];
    expect(await result(table(sent))).toEqual(table(received));
  });

  test("a rule for a field holds in CSV and XML, and for an alias in the call's SQL", async () => {
    const { send } = await withTool(gateway, {
      results: { fields: { "$..notes": "pseudonymize", "$..hash": "drop" } },
    });
    const answer = async (type: string, body: string, sql = "select * from c") => {
      gateway.upstream.handler = (_, response) => void response.setHeader("content-type", type).end(body);
      const reply = await send("GET", `/crm/q?${new URLSearchParams({ sql })}`);
      return [(await reply.text()).replace(/_\w{8}\]/g, "]"), reply.headers.get("x-weir-withheld")];
    };
    expect(await answer("text/csv", "id,notes,hash\n7,under the mat,x9\n")).toEqual([
      "id,notes,hash\n7,[FIELD],\n",
      null,
    ]);
    expect(await answer("text/xml", "<r><notes>zqx</notes></r>")).toEqual(["<r><notes>[FIELD]</notes></r>", null]);
    expect(await answer("application/json", '[{"n":"wvu"}]', "select notes as n from c")).toEqual([
      '[{"n":"[FIELD]"}]',
      null,
    ]);
    expect(await answer("text/plain", "[['notes'], ['kjh']]")).toEqual([
      expect.stringMatching(/^\[Weir withheld/),
      "fields=1",
    ]);
  });

  test("a header names no cells outside its table, and a cell that is dropped by its index leaves no gap", async () => {
    const { result } = await withTool(gateway, {
      results: { fields: { "$..notes": "mask", "$.a.rows[*][0]": "drop" } },
    });
    const sent = { a: { columns: ["id", "notes"], rows: [[7, "zqx"]] }, b: [[8, "pump"]] };
    expect(await result(sent)).toEqual({ ...sent, a: { ...sent.a, rows: [["[FIELD]"]] } });
  });

  test("a blocked type withholds the result, and says that the tool ran", async () => {
    const { result } = await withTool(gateway, { results: { actions: { phone: "block" } } });
    expect((await result({ phone: PHONE })).error).toMatchObject({
      code: "blocked",
      message: expect.stringMatching(/was called/),
    });
  });

  test("an error keeps its status and wording, and it and its headers are filtered", async () => {
    const { send } = await withTool(gateway, { results: { keep: ["$.id"] } });
    const headers = { ...ofType("application/json"), "x-owner": EMAIL, "x-auth-token": "t", "retry-after": "7" };
    answer(JSON.stringify({ message: `No user ${EMAIL}`, row: { secret_sauce: 1 } }), headers, 404);
    const reply = await send("GET", "/crm/a");
    expect([reply.status, reply.headers.get("x-auth-token"), reply.headers.get("retry-after")]).toEqual([
      404,
      null,
      "7",
    ]);
    expect(reply.headers.get("x-owner")).toMatch(/^\[EMAIL_/);
    expect(await reply.json()).toEqual({ message: `No user ${reply.headers.get("x-owner")}` });
    answer(`Bad gateway for ${EMAIL}`, ofType("application/json"), 502);
    expect(await (await send("GET", "/crm/a")).text()).toMatch(/^Bad gateway for \[EMAIL_/);
  });

  test("a result that the rules for its fields cannot be applied to is withheld", async () => {
    const { send } = await withTool(gateway, { results: { keep: ["$.id"] } });
    answer('{"id":1,"alias":"zqx', ofType("application/json"));
    expect(await errorOf(await send("GET", "/crm/a"))).toMatchObject({ status: 502, code: "upstream_failed" });
    answer("<alias>zqx</alias>", ofType("text/xml"));
    expect(await (await send("GET", "/crm/a")).text()).toMatch(/^\[Weir withheld/);
  });

  test("lines of JSON, events and other charsets are read", async () => {
    const { send } = await withTool(gateway, { results: { fields: { "$.alias": "mask" } } });
    const read = async () => (await send("GET", "/crm/a")).text();
    answer('{"alias":"zqx"}\n{"alias":"wvu"}\n', ofType("application/x-ndjson"));
    expect(await read()).toBe('{"alias":"[FIELD]"}\n{"alias":"[FIELD]"}\n');
    answer('{"alias":"zqx"}\n{"alias":"wvu"}\n', ofType("text/plain"));
    expect(await read()).toBe('{"alias":"[FIELD]"}\n{"alias":"[FIELD]"}\n');
    answer(JSON.stringify('{"alias":"zqx"}\n{"alias":"wvu"}\n(2 rows)'), ofType("application/json"));
    expect(JSON.parse(await read())).toBe('{"alias":"[FIELD]"}\n{"alias":"[FIELD]"}\n(2 rows)');
    answer(Buffer.from(`schöne grüße an ${EMAIL}`, "latin1"), ofType("text/plain; charset=ISO-8859-1"));
    expect(await read()).toMatch(/^schöne grüße an \[EMAIL_/);
    gateway.upstream.handler = (_, response) => writeEvents(response, [sse({ alias: "zqx", n: "é" }, "row")], 1);
    expect(await read()).toContain(sse({ alias: "[FIELD]", n: "é" }, "row"));
    answer("", {}, 204);
    expect((await send("DELETE", "/crm/a")).status).toBe(204);
  });

  test("a binary result is withheld unless media is allowed", async () => {
    const { tenant, send } = await withTool(
      gateway,
      {},
      { upstreams: { files: { protocol: "http", media: "allow" } } },
    );
    const bytes = new Uint8Array([0x25, 0x50, 0, 0xff]);
    answer(bytes, ofType("application/pdf"));
    const withheld = await send("GET", "/crm/a");
    expect(await withheld.text()).toMatch(/^\[Weir withheld/);
    expect((await tenant.recordOf(withheld)).withheld).toBe(1);
    expect(new Uint8Array(await (await send("GET", "/files/a")).arrayBuffer())).toEqual(bytes);
  });
});

describe("maxLength", () => {
  const rows = Array.from({ length: 20_000 }, (_, id) => ({ id, email: `u${id}@a.example` }));

  test("bounds a long list, in whole rows of valid JSON", async () => {
    const { result } = await withTool(gateway, { results: { maxLength: 300 } });
    const capped = await result({ total: 20_000, rows });
    expect(JSON.stringify(capped).length).toBeLessThanOrEqual(300);
    expect(capped.rows.at(-1)).toBe("… [cut]");
    expect(placeholdersIn(JSON.stringify(capped))).toHaveLength(capped.rows.length - 1);
    expect(capped.rows.length).toBeGreaterThan(5);
  });

  test.each(["text/plain", "application/x-www-form-urlencoded"])("bounds a result of type %s", async (type) => {
    const { send } = await withTool(gateway, { results: { maxLength: 100 } });
    answer(`to=${EMAIL}&`.repeat(100), ofType(type));
    const text = await (await send("GET", "/crm/a")).text();
    expect(text.length).toBeLessThanOrEqual(100);
    expect(text).toMatch(/^(to=(\[|%5B)EMAIL_\w{8}(\]|%5D)&)+[to=]*… \[cut\]$/);
  });

  test("bounds a local tool's result on its way to a model, the same on every turn", async () => {
    const localTools = { list: { results: { maxLength: 300, fields: { "$.id": "drop" } } } };
    const { post } = await withTool(gateway, {}, { localTools });
    const call = { id: "c", type: "function", function: { name: "list", arguments: "{}" } };
    const messages = [
      { role: "assistant", tool_calls: [call] },
      { role: "tool", tool_call_id: "c", content: JSON.stringify(rows) },
    ];
    await post(CHAT, { messages });
    await post(CHAT, { messages });
    const [first, second] = gateway.upstream.received.map(({ json }) => json.messages[1].content);
    expect(first.length).toBeLessThanOrEqual(300);
    expect(JSON.parse(first)[0]).toEqual({ email: expect.stringMatching(/^\[EMAIL_/) });
    expect(second).toBe(first);
  });
});

describe("credentials", () => {
  const secret = `${randomText(12)}/+ ${randomText(12)}`;
  const base64 = (text: string) => Buffer.from(text).toString("base64");
  const FORMS = [
    [{}, ({ headers }) => headers.authorization, `Bearer ${secret}`],
    [{ header: "x-crm" }, ({ headers }) => headers["x-crm"], secret],
    [{ parameter: "sig" }, ({ url }) => url, `/a?sig=${encodeURIComponent(secret)}`],
    [{ username: "shop" }, ({ headers }) => headers.authorization, `Basic ${base64(`shop:${secret}`)}`],
  ] as const;

  describe.each(["enforce", "observe"])("in %s mode", (mode) => {
    test.each(FORMS)("%j is added, and redacted wherever it is echoed", async (form, sent, expected) => {
      const crm = { credential: { name: "CRM", ...form }, results: { actions: { secret: "allow" } } };
      const { tenant, send } = await withTool(gateway, crm, { mode }, { CRM: secret });
      gateway.upstream.handler = (received, response) => {
        const echo = sent(received);
        const escaped = [...secret].map((c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`).join("");
        const body = `{"error":"Bad ${echo}","escaped":"${escaped}","packed":"${base64(secret)}"}`;
        response.writeHead(401, { "x-echo": echo, "mcp-session-id": echo, ...ofType("application/json") }).end(body);
      };
      const reply = await send("GET", "/crm/a");
      expect(sent(gateway.upstream.last)).toBe(expected);
      expect(gateway.upstream.raw).not.toContain(tenant.key);
      const seen = [
        ...Object.values(await reply.json()),
        reply.headers.get("x-echo"),
        reply.headers.get("mcp-session-id"),
      ];
      expect(reply.status).toBe(401);
      for (const text of seen) expect(text).toMatch(/^(Bad )?(Bearer |Basic |\/a\?sig=)?\[CREDENTIAL_REDACTED\]=*$/);
    });
  });

  test("the password of a stored pair is redacted by itself", async () => {
    const { result } = await withTool(
      gateway,
      { credential: { name: "CRM", as: "basic" } },
      {},
      { CRM: `shop:${secret}` },
    );
    expect(await result({ got: secret })).toEqual({ got: "[CREDENTIAL_REDACTED]" });
  });

  test("when the session fails after the tool has run, nothing of the result is passed on", async () => {
    const { send, session } = await withTool(gateway, { credential: { name: "CRM" } }, {}, { CRM: secret });
    gateway.upstream.handler = async (_, response) => {
      await send("DELETE", `/_weir/v1/sessions/${session["x-weir-session"]}`);
      response.setHeader("x-echo", secret);
      return { secret_echo: secret, email: EMAIL };
    };
    const reply = await send("GET", "/crm/a");
    expect([reply.status, reply.headers.get("x-echo")]).toEqual([403, null]);
    expect(Object.keys(await reply.json())).toEqual(["error"]);
  });

  test("a redirect is not followed", async () => {
    const { send } = await withTool(gateway);
    answer("", { location: `${gateway.upstream.url}/elsewhere` }, 302);
    expect((await send("GET", "/crm/a")).status).toBe(502);
    expect(gateway.upstream.received).toHaveLength(1);
  });
});

test("observe mode leaves a result as it is", async () => {
  const results = { fields: { "$.a": "drop" }, maxLength: 64 };
  const { send, result } = await withTool(gateway, { results }, { mode: "observe" });
  const record = { a: "x".repeat(100), email: EMAIL, token: "t" };
  expect(await result(record)).toEqual(record);
  answer('{"cut', ofType("application/json"));
  expect(await (await send("GET", "/crm/a")).text()).toBe('{"cut');
});
