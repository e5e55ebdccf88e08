import { isDeepStrictEqual } from "node:util";
import { beforeAll, describe, expect, it } from "vitest";
import { fakeKey, placeholdersIn, randomText } from "../../support/fakes.ts";
import { type TestTenant, useGateway } from "../../support/gateway.ts";
import { type Handler, pieces, writeEvents } from "../../support/upstream.ts";
import { anthropic, anthropicClient, messageEvents, messageOf, typed } from "./drivers/anthropic.ts";
import { answers, base64, EMAIL, eventsIn, leaks, PNG, streams } from "./support.ts";

const gateway = useGateway();
let tenant: TestTenant;
beforeAll(async () => {
  tenant = await gateway.tenant();
});

const HEAD = { model: "mock", max_tokens: 100 };
const post = (body: object, path = "") => tenant.post(`/anthropic/v1/messages${path}`, { ...HEAD, ...body });
const saying = (content: unknown) => ({ messages: [{ role: "user", content }] });

/** Like the provider, it refuses a history in which a thinking block or anything before it has changed. */
function strictModel(script: (placeholders: string[]) => any[]): Handler {
  const signed = new Map<string, unknown>();
  const blocksIn = (messages: any[]) => messages.flatMap(({ content }) => content);
  return ({ json, body }, response) => {
    const history = blocksIn(json.messages);
    const changed = history.some(
      (block, at) => block.signature && !isDeepStrictEqual(signed.get(block.signature), history.slice(0, at + 1)),
    );
    if (changed) return void response.writeHead(400).end('{"error":{"message":"Invalid signature"}}');
    const content = script(placeholdersIn(body));
    for (const [at, block] of content.entries()) {
      if (block.signature) signed.set(block.signature, [...history, ...content.slice(0, at + 1)]);
    }
    return json.stream ? writeEvents(response, messageEvents(content)) : messageOf(content);
  };
}

describe.each([
  [false, {}],
  [true, {}],
  [false, { "x-weir-session": randomText(9) }],
  [true, { "x-weir-session": randomText(9) }],
])("signed reasoning, streamed: %s, headers: %j", (stream, defaultHeaders) => {
  const key = fakeKey();
  const thinking = (text: string) => ({ type: "thinking", thinking: text, signature: `AIza${randomText(35)}` });
  const script = ([mail]: string[]) => [
    thinking(`Ask ${mail} or try help@vendor.example with ${key}`),
    { type: "text", text: `I will ask ${mail.toLowerCase()} and kofi@millrace.example.` },
    { type: "server_tool_use", id: "srv_1", name: "web_search", input: { query: `${mail} ${key}` } },
    {
      type: "web_search_tool_result",
      tool_use_id: "srv_1",
      content: [
        { type: "web_search_result", title: "Call +44 7700 900412", encrypted_content: `AIza${randomText(35)}` },
      ],
    },
    thinking("Nothing secret."),
    { type: "text", text: `Done, ${mail}.` },
  ];
  const ask = (messages: any[]): Promise<any> => {
    const client = anthropicClient(gateway, tenant.key, { defaultHeaders }).messages;
    return stream ? client.stream({ ...HEAD, messages }).finalMessage() : client.create({ ...HEAD, messages });
  };
  const opening = { role: "user", content: EMAIL };
  const followUp = (content: unknown) =>
    ask([opening, { role: "assistant", content }, { role: "user", content: "On." }]);

  it("is accepted on the next turn, and shows the client no secret", async () => {
    gateway.upstream.handler = strictModel(script);
    const { content } = await ask([opening]);
    expect(leaks(JSON.stringify(content), key)).toBe(false);
    expect(JSON.stringify([content[0], content[2]])).not.toContain(EMAIL);
    expect(content[1].text).toContain(EMAIL);
    await followUp(content);
    expect(gateway.upstream.raw).not.toContain(EMAIL);
  });

  it("is not swapped back once the client has changed it", async () => {
    gateway.upstream.handler = strictModel(script);
    const { content } = await ask([opening]);
    content[0].thinking += "!";
    content[1].text += "!";
    await expect(followUp(content)).rejects.toMatchObject({ status: 400 });
    expect(JSON.stringify(gateway.upstream.last.json.messages[1].content.slice(0, 2))).not.toMatch(/ghp_|odile|kofi/);
  });
});

it("scans a thinking block that has no signature", async () => {
  answers(gateway, () => messageOf([]));
  await post({ messages: [{ role: "assistant", content: [{ type: "thinking", thinking: EMAIL, signature: "" }] }] });
  expect(gateway.upstream.last.body).not.toContain(EMAIL);
});

it("rewrites a block the same way when its cache marker moves and blocks follow it, also for count_tokens", async () => {
  answers(gateway, () => messageOf([]));
  const send = (content: unknown, path = "") =>
    tenant.post(`/anthropic/v1/messages${path}`, saying(content), { "x-weir-session": "markers" });
  const block = { type: "text", text: `The zorblat wrote to ${EMAIL}` };
  await send([{ ...block, cache_control: { type: "ephemeral", ttl: "1h" } }], "/count_tokens");
  await send([block, { type: "text", text: '{"last_name":"zorblat"}' }], "?beta=true");
  await send(block.text);
  const [first, second, third] = gateway.upstream.received.map(({ json }) => json.messages[0].content);
  expect(first[0]).toEqual({ type: "text", text: third, cache_control: { type: "ephemeral", ttl: "1h" } });
  expect(second[0].text).toBe(third);
  expect(third).toMatch(/^The zorblat wrote to \[EMAIL_/);
});

it("leaves Claude Code's attribution and id and an MCP token alone, but not a user id that is an address", async () => {
  answers(gateway, () => messageOf([]));
  const own = {
    system: [
      { type: "text", text: "x-anthropic-billing-header: cc_version=2.1.37.104; cc_entrypoint=cli; cch=a1b2c;" },
    ],
    metadata: { user_id: JSON.stringify({ device_id: "ab12".repeat(16), account_uuid: "", cc_entrypoint: "cli" }) },
    mcp_servers: [{ type: "url", name: "docs", authorization_token: fakeKey() }],
  };
  await post({ ...own, ...saying(EMAIL) });
  expect(gateway.upstream.last.json).toMatchObject(own);
  await post({ metadata: { user_id: EMAIL }, ...saying("Hello") });
  expect(gateway.upstream.last.body).not.toContain(EMAIL);
});

it("reads text attachments and withholds other media", async () => {
  answers(gateway, () => messageOf([]));
  const file = (type: string, media_type: string, data: string) => ({
    type,
    source: { type: "base64", media_type, data },
  });
  await post(saying([file("document", "text/csv", base64(`mail\n${EMAIL}`)), file("image", "image/png", PNG)]));
  const [csv, image] = gateway.upstream.last.json.messages[0].content;
  expect(atob(csv.source.data)).toMatch(/^mail\n\[EMAIL_\w+\]$/);
  expect(image).toEqual({ type: "text", text: expect.stringContaining("withheld") });
});

it("moves a citation to its place in the client's document", async () => {
  const data = `🎈 From ${EMAIL}. Reply to ${EMAIL} soon.`;
  answers(gateway, ([mail]) => {
    const [cited_text, start] = [`Reply to ${mail} soon.`, 9 + mail.length];
    const range = { start_char_index: start, end_char_index: start + cited_text.length };
    return messageOf([{ type: "text", text: "Soon.", citations: [{ cited_text, document_index: 0, ...range }] }]);
  });
  const document = { type: "document", source: { type: "text", data }, citations: { enabled: true } };
  const [cited] = ((await (await post(saying([document]))).json()) as any).content[0].citations;
  expect([...data].slice(cited.start_char_index, cited.end_char_index).join("")).toBe(`Reply to ${EMAIL} soon.`);
});

it("lets no split secret through in deltas or events of an unknown kind", async () => {
  const key = fakeKey();
  const events = messageEvents([{ type: "text", text: "Hi" }]);
  const strange = pieces(`use ${key} now`, 9).flatMap((piece) => [
    typed({ type: "content_block_delta", index: 0, delta: { type: "song_delta", song: piece } }),
    typed({ type: "aside", words: piece }),
  ]);
  streams(gateway, () => [...events.slice(0, 3), ...strange, ...events.slice(3)]);
  const text = await (await post({ stream: true, ...saying("Sing") })).text();
  expect(leaks(text, key)).toBe(false);
  expect(eventsIn(text).reduce((song, event) => song + (event.delta?.song ?? ""), "")).toMatch(/^use \[\w+\] now$/);
  expect(eventsIn(text).at(-1).type).toBe("message_stop");
});

it.each([
  ["stops when told to", "Ask your admin."],
  ["cannot stop", "Use [GITHUB_TOKEN_REDACTED]."],
])(
  "delivers no thinking that is signed over a note, from a model that thinks by default and %s",
  async (kind, text) => {
    const retrying = await gateway.tenant({ replies: { types: { secret: "regenerate" } } });
    gateway.upstream.handler = anthropic.mock(({ json }) => ({
      text: json.messages.length > 1 ? "Ask your admin." : `Use ${fakeKey()}.`,
      reasoning: json.thinking && kind !== "cannot stop" ? undefined : `I saw ${json.messages.length}`,
    }));
    const heard = await anthropic.ask(gateway, retrying, [{ role: "user", text: "How?" }], { stream: true });
    expect([heard.text, heard.reasoning.includes("2")]).toEqual([text, false]);
  },
);
