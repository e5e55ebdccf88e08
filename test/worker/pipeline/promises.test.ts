import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import OpenAI from "openai";
import { beforeAll, beforeEach, describe, expect, it } from "vitest";
import { chat, chunk } from "../../shared/protocols/drivers/chat.ts";
import { CHAT, conversation, email, newSession, repeating, say, saying } from "../../support/chat.ts";
import { fakeKey, placeholdersIn } from "../../support/fakes.ts";
import { type TestTenant, useGateway } from "../../support/gateway.ts";
import { storedFiles } from "../../support/stored-files.ts";
import { MockUpstream, openStream, sse } from "../../support/upstream.ts";

const gateway = useGateway();
const EMAIL = "canary.ibsen@thornwick.example";
const streamed = (text: string) => ({ ...conversation(text), stream: true });

let tenant: TestTenant;
beforeAll(async () => {
  tenant = await gateway.tenant({ actions: { iban: "block" } });
});
beforeEach(() => {
  gateway.upstream.handler = repeating;
});

describe("1. nothing unread leaves", () => {
  it("scans every string, key and identifying number of a call, and its path, query and headers", async () => {
    const client = new OpenAI({
      baseURL: `${gateway.url}/openai/${email(1)}`,
      apiKey: tenant.key,
      defaultHeaders: { "x-note": email(2) },
      defaultQuery: { to: email(3) },
    });
    const csv = Buffer.from(`name,email\nYusuf Lindqvist,${email(4)}`).toString("base64");
    await client.chat.completions.create({
      model: "mock",
      user: email(5),
      stop: [email(6)],
      metadata: { [email(7)]: "key" },
      tools: [
        {
          type: "function",
          function: { name: "send", description: `Mails ${email(8)}`, parameters: { default: email(9) } },
        },
      ],
      messages: [
        {
          role: "user",
          name: email(10),
          content: [{ type: "file", file: { file_data: `data:text/csv;base64,${csv}` } }],
        },
        {
          role: "user",
          content: JSON.stringify({ nested: JSON.stringify({ mail: email(11), phone: 13800138000 }) }).replace(
            "@",
            "\\\\u0040",
          ),
        },
      ],
      ...{ added_next_year: { deep: [email(12)] } },
    });
    const { raw, json } = gateway.upstream.last;
    const file = Buffer.from(json.messages[0].content[0].file.file_data.split(",")[1], "base64").toString();
    expect(raw + file).not.toMatch(/larkfield|13800138000|Lindqvist/);
    expect(new Set(placeholdersIn(decodeURIComponent(raw) + file, "EMAIL")).size).toBe(12);
    expect(JSON.parse(JSON.parse(json.messages[1].content).nested).phone).toMatch(/^\[PHONE_/);
  });

  it("scans a route that it does not know", async () => {
    gateway.upstream.handler = ({ json }) => ({ echo: json.input });
    const response = await tenant.post("/openai/v1/novel", { input: EMAIL });
    expect(await response.json()).toEqual({ echo: EMAIL });
    expect(gateway.upstream.raw).not.toContain(EMAIL);
  });

  it("puts a note in the place of an image", async () => {
    const content = [{ type: "image_url", image_url: { url: "data:image/png;base64,iVBORw0KGgoAAAA" } }];
    const response = await tenant.post(CHAT, { messages: [{ role: "user", content }] });
    expect(gateway.upstream.last.json.messages[0].content).toEqual([
      { type: "text", text: expect.stringContaining("withheld") },
    ]);
    expect(await tenant.recordOf(response)).toMatchObject({ withheld: 1 });
  });

  const body = JSON.stringify(conversation(EMAIL));
  it.each([
    ["broken JSON", body.slice(0, -1), {}, 400, /not valid JSON/],
    ["a broken escape", body.replace("@", "\\x"), {}, 400, /not valid JSON/],
    ["Latin-1", Buffer.from(body.replace("@", "é@"), "latin1"), {}, 415, /UTF-8/],
    ["UTF-16", Buffer.from(body, "utf16le"), {}, 415, /UTF-8/],
    ["gzip", gzipSync(body), { "content-encoding": "gzip" }, 415, /compress/],
    ["an upload", body, { "content-type": "multipart/form-data; boundary=x" }, 415, /upload/],
    ["deep nesting", `${"[".repeat(20_000)}${"]".repeat(20_000)}`, {}, 400, /nested more than 256/],
    ["too many values", `[${"0,".repeat(500_000)}0]`, {}, 413, /more than 400000 values/],
    ["an unknown key", body, { authorization: "Bearer unknown" }, 401, /agent key/],
    ["a misspelt dry run", body, { "x-weir-dry-run": "yes please" }, 400, /true or false/],
  ])("refuses %s with the cause", async (_, sent, headers, status, cause) => {
    const response = await tenant.post(CHAT, sent, headers);
    const text = await response.text();
    expect([response.status, text]).toEqual([status, expect.stringMatching(cause)]);
    expect(text).not.toContain("thornwick");
    expect(gateway.upstream.received).toEqual([]);
  });

  it("takes a body with a byte-order mark", async () => {
    expect((await tenant.post(CHAT, `\ufeff${body}`)).status).toBe(200);
  });
});

describe("2. failure closes", () => {
  it("names an unknown upstream, a dead one, and a credential that is missing", async () => {
    const dead = await MockUpstream.start();
    await dead.close();
    const own = await gateway.tenant({
      upstreams: {
        dead: { protocol: "openai", url: dead.url },
        bare: { protocol: "openai", credential: { name: "ABSENT" } },
      },
    });
    const answers = await Promise.all(
      ["nowhere", "dead", "bare"].map((name) => own.post(`/${name}/v1/chat/completions`, conversation(EMAIL))),
    );
    expect(answers.map(({ status }) => status)).toEqual([404, 502, 500]);
    expect(await answers[2].text()).toContain("ABSENT");
    expect(gateway.upstream.received).toEqual([]);
  });

  it.each([
    ["resets the connection", (response: any) => setTimeout(() => response.destroy(), 50), "upstream_failed"],
    [
      "ends inside an event",
      (response: any) => response.end('data: {"choices":[{"delta":{"content":"x'),
      "upstream_failed",
    ],
    ["sends garbage", (response: any) => response.end(sse("<html>") + sse("[DONE]")), "upstream_failed"],
    ["stalls", () => {}, "upstream_timeout"],
  ])("ends a stream with an error, and drops what it held, when the upstream %s", async (_, misbehave, code) => {
    const own = await gateway.tenant({ upstreams: { openai: { timeoutSeconds: 1 } } });
    const half = fakeKey().slice(0, 20);
    gateway.upstream.handler = (_, response) => {
      openStream(response).write(chunk({ role: "assistant", content: `Use ${half}` }));
      misbehave(response);
    };
    const response = await own.post(CHAT, streamed("Hello"));
    const text = await response.text();
    expect(text).toContain(`"code":"${code}"`);
    expect(text).not.toMatch(new RegExp(`DONE|${half.slice(4)}`));
    expect(await own.recordOf(response)).toMatchObject({ outcome: "cut_off" });
  });

  it("does not pass on a reply that it cannot read", async () => {
    gateway.upstream.handler = (_, response) => void response.end(`{"choices":[{"message":{"content":"${fakeKey()}`);
    expect(await say(tenant, "Hello")).toMatchObject({ status: 502, code: "upstream_failed" });
  });
});

describe("3. only what must change changes", () => {
  it("sends and returns every other byte as it was", async () => {
    const own = await gateway.tenant({ media: "allow" });
    const image =
      '{"type":"image_url","image_url":{"url":"data:image/png;base64,iVBORw0KGgoAAAA"},"cache_control":{"type":"ephemeral"}}';
    const body = `{"9":1,"1":1.0,"seed":4539217803465527,"big":12345678901234567890123,\n "messages":[{"role":"user","content":[${image},{"type":"text","text":"v4.86.0 at 2027-01-02T06:31:18Z, 550e8400-e29b-41d4-a716-446655440000 caf\\u00e9 ${EMAIL}"}]}]}`;
    const reply =
      '{"id":"x", "big":12345678901234567890123,"choices":[{"message":{"content":"caf\\u00e9"},"new":1.50}]}';
    gateway.upstream.handler = (_, response) =>
      void response.writeHead(200, { "content-type": "application/json", "x-ratelimit-remaining": "7" }).end(reply);
    const response = await own.post(CHAT, body);
    const { body: sent } = gateway.upstream.last;
    expect(sent).toBe(body.replace(EMAIL, placeholdersIn(sent)[0]));
    expect([await response.text(), response.headers.get("x-ratelimit-remaining")]).toEqual([reply, "7"]);
    expect(await own.recordOf(response)).toMatchObject({ unscanned: 1 });
  });
});

describe("4. cuts don't matter", () => {
  it("gives the unstreamed text for every place of one cut", async () => {
    const key = fakeKey();
    const script = ({ body }: { body: string }) => ({ text: `To ${placeholdersIn(body)[0]}: ${key} 🎈` });
    const turns = [{ role: "user" as const, text: EMAIL }];
    gateway.upstream.handler = chat.mock(script);
    const { text: whole } = await chat.ask(gateway, tenant, turns);
    expect(whole).toMatch(/^To canary.*: \[\w+_REDACTED\] 🎈$/);
    for (let at = 1; at < 64; at++) {
      gateway.upstream.handler = chat.mock(script, { cut: (text) => [text.slice(0, at), text.slice(at)] });
      expect((await chat.ask(gateway, tenant, turns, { stream: true })).text).toBe(whole);
    }
  });

  it("passes prose on while the upstream is still paused, and cancels it when the client leaves", async () => {
    gateway.upstream.handler = (_, response) =>
      void openStream(response).write(chunk({ role: "assistant", content: "The harbour opens at nine. " }));
    const response = await tenant.post(CHAT, streamed(EMAIL));
    const reader = response.body!.getReader();
    expect(Buffer.from((await reader.read()).value!).toString()).toContain("The harbour opens at nine. ");
    await reader.cancel();
    await gateway.upstream.last.closed;
    await expect.poll(() => tenant.recordOf(response)).toMatchObject({ outcome: "abandoned" });
  });

  it("stops reading from the upstream while the client does not read", async () => {
    const event = chunk({ content: "Nine o'clock, and all is well. ".repeat(300) });
    let written = 0;
    gateway.upstream.handler = async (_, response) => {
      openStream(response);
      while (written < 400e6 && !response.destroyed) {
        written += event.length;
        if (!response.write(event)) await new Promise((resolve) => response.once("drain", resolve));
      }
    };
    const response = await tenant.post(CHAT, streamed("Hello"));
    for (let before = -1; before !== written; await sleep(700)) before = written;
    expect(written).toBeLessThan(100e6);
    await response.body!.cancel();
  });
});

describe("8. no raw value at rest", () => {
  it("leaves no canary in a file, a log line, a header or an error", async () => {
    const key = fakeKey();
    const own = await gateway.tenant({
      actions: { iban: "block", phone: "allow" },
      budget: { session: 5, onExceed: "approve" },
      alerts: { refusalsPerMinute: 1 },
    });
    const headers = { "x-weir-session": EMAIL, "x-weir-subject": EMAIL, "x-note": EMAIL };
    const path = `${CHAT}?mail=${EMAIL}`;
    gateway.upstream.handler = saying(`Here: ${key}`);
    const responses = [
      await own.post(path, { ...conversation(`${EMAIL} ${key}`), metadata: { [EMAIL]: EMAIL } }, headers),
      await own.post(path, conversation(`${EMAIL} DE89 3704 0044 0532 0130 00`), headers),
      await own.post(path, conversation(`${EMAIL} +1 415 555 0132`), headers),
      await own.post(path, `{"${EMAIL}`, headers),
      await own.post(`/${EMAIL}/x`, {}, headers),
      await own.post(path, {}, { ...headers, "x-weir-profile": EMAIL }),
      await own.post(path, {}, { authorization: `Bearer ${key}` }),
    ];
    expect(responses.map(({ status }) => status)).toEqual([200, 403, 403, 400, 404, 400, 401]);
    const shown = await Promise.all(
      responses.map(async (response) => JSON.stringify([...response.headers]) + (await response.text())),
    );
    const audit = JSON.stringify((await own.admin("POST", "/audit/query", {})).body);

    const { stateDir, logs } = gateway.runtime;
    const stored = storedFiles(stateDir);
    const canaries = new RegExp(["thornwick", key, "0532 0130", "555 0132", own.key, own.credential].join("|"));
    expect([...shown, audit, ...logs, ...stored].filter((text) => canaries.test(text))).toEqual([]);
    expect(stored.length).toBeGreaterThan(5);
  });
});

describe("9. tenants are apart", () => {
  it("shares neither sessions, placeholders, rules nor credentials", async () => {
    const other = await gateway.tenant({ rules: [{ id: "order", type: "order_id", pattern: "O_\\d{8}" }] });
    const session = newSession();
    await say(tenant, `${EMAIL} O_12345678`, session);
    const [placeholder, ...rest] = placeholdersIn(gateway.upstream.last.body);
    expect(rest).toEqual([]);
    expect((await say(other, placeholder, session)).text).toBe(placeholder);
    await say(other, `${EMAIL} O_12345678`, session);
    expect(placeholdersIn(gateway.upstream.last.body)).toEqual([
      expect.not.stringContaining(placeholder),
      expect.stringContaining("ORDER_ID"),
    ]);
    expect(gateway.upstream.last.headers.authorization).toBe(`Bearer ${other.credential}`);
  });

  it("follows no redirect, and lets no path climb out of the upstream's", async () => {
    const own = await gateway.tenant({ upstreams: { openai: { url: `${gateway.upstream.url}/base` } } });
    gateway.upstream.handler = (_, response) =>
      void response.writeHead(307, { location: `${gateway.upstream.url}/elsewhere` }).end();
    expect(await say(own, "Hello")).toMatchObject({ status: 502 });
    expect((await own.post("/openai/..%2fadmin", {})).status).toBe(400);
    expect(gateway.upstream.received.map(({ url }) => url)).toEqual(["/base/v1/chat/completions"]);
  });

  it("passes on the caller's own credential beside x-weir-key, and never the agent key or the client's address", async () => {
    const own = fakeKey();
    await say(tenant, "Hello", {
      "x-weir-key": tenant.key,
      authorization: `Bearer ${own}`,
      "x-forwarded-for": "203.0.113.9",
      cookie: "a=b",
    });
    expect(gateway.upstream.last.headers.authorization).toBe(`Bearer ${own}`);
    expect(gateway.upstream.raw).not.toMatch(new RegExp(`${tenant.key}|${tenant.credential}|203.0.113.9|a=b|x-weir`));
  });

  it("holds a key to its upstreams", async () => {
    const key = await tenant.newKey({ upstreams: ["anthropic"] });
    expect(await say(tenant, "Hello", { authorization: `Bearer ${key}` })).toMatchObject({
      status: 403,
      code: "forbidden",
    });
  });
});

describe("10. work is linear and bounded", () => {
  it("finds an address after half a megabyte of separators, under a tenant rule that would backtrack", async () => {
    const own = await gateway.tenant({ rules: [{ id: "slow", type: "code", pattern: "(\\d+)+#" }] });
    expect((await say(own, `${"7-x.".repeat(125_000)} ${"1".repeat(100_000)} ${EMAIL}`)).text).toBe(EMAIL);
  });

  it("passes a million-token conversation whole", async () => {
    const filler = "The harbour opens at nine, and the ferry leaves when it is full. ".repeat(46);
    const texts = [...Array.from({ length: 1400 }, (_, index) => `${filler}(${index})`), EMAIL];
    expect((await say(tenant, texts, newSession())).text).toBe(EMAIL);
    expect(gateway.upstream.last.json.messages.slice(0, -1)).toEqual(conversation(...texts.slice(0, -1)).messages);
  });

  it("refuses a body over the limit, and too many findings", async () => {
    const chunks = Array.from({ length: 17 }, () => new Uint8Array(2 ** 20).fill(32));
    const init = { method: "POST", headers: { authorization: `Bearer ${tenant.key}` } };
    expect((await fetch(gateway.url + CHAT, { ...init, body: new Blob(chunks) })).status).toBe(413);
    expect(await say(tenant, `${EMAIL} `.repeat(120_001))).toMatchObject({ status: 413 });
    expect(gateway.upstream.received).toEqual([]);
  });
});
