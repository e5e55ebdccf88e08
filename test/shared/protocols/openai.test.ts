import { AzureOpenAI } from "openai";
import { beforeAll, describe, expect, it } from "vitest";
import { fakeKey, placeholdersIn } from "../../support/fakes.ts";
import { type TestTenant, useGateway } from "../../support/gateway.ts";
import { pieces, sse, writeEvents } from "../../support/upstream.ts";
import { typed } from "./drivers/anthropic.ts";
import { chunk, chunks, completion } from "./drivers/chat.ts";
import { messageItem, openAiClient, outputOf, responseEvents, responseOf } from "./drivers/responses.ts";
import { answers, base64, EMAIL, eventsIn, leaks, PNG, streams } from "./support.ts";

const gateway = useGateway();
let tenant: TestTenant;
beforeAll(async () => {
  tenant = await gateway.tenant({ localTools: { apply_patch: { restoreSecrets: true } } });
});
const client = () => openAiClient(gateway, tenant.key);
const post = (path: string, body: object) => tenant.post(`/openai/v1/${path}`, { model: "mock", ...body });
const tokensOf = (text: string) => pieces(text, 4).map((token) => ({ token, logprob: -1 }));

describe.each([false, true])("Responses, streamed: %s", (stream) => {
  const model = (output: (placeholders: string[]) => any[], more: object = {}) => {
    if (stream) streams(gateway, (found) => responseEvents(responseOf(output(found), more)));
    else answers(gateway, (found) => responseOf(output(found), more));
  };
  const ask = (body: any): Promise<any> =>
    stream ? client().responses.stream(body).finalResponse() : client().responses.create(body);

  it("restores along a chain and on retrieval, but only for stored replies", async () => {
    for (const store of [true, false]) {
      const id = `resp_${stream}_${store}`;
      model(() => [messageItem("Noted.")], { id });
      await ask({ input: EMAIL, store });
      const [mail] = placeholdersIn(gateway.upstream.last.body);
      model(() => [messageItem(mail)], { id: `${id}_2` });
      await ask({ input: "Who?", previous_response_id: id });
      expect((await ask({ input: "Again?", previous_response_id: `${id}_2` })).output_text).toBe(store ? EMAIL : mail);
      answers(gateway, () => responseOf([messageItem(mail)], { id }));
      expect((await client().responses.retrieve(id)).output_text).toBe(store ? EMAIL : mail);
    }
  });

  it("hides the answer to a stored reply's question, and only there", async () => {
    const id = `resp_asks_${stream}`;
    model(() => [messageItem("What is your date of birth?")], { id });
    await ask({ input: "Hello." });
    model(() => [messageItem("When should it arrive?")], { id: `${id}_2` });
    await ask({ input: "3 March 1985", previous_response_id: id });
    expect(gateway.upstream.last.body).not.toContain("March");
    await ask({ input: "5 May 2027", previous_response_id: `${id}_2` });
    expect(gateway.upstream.last.body).toContain("5 May 2027");
  });

  it("restores into a URL toward a host that an earlier prompt of the chain named", async () => {
    const id = `resp_hosts_${stream}`;
    model(() => [messageItem("Noted.")], { id });
    await ask({ input: "Our CRM is at https://crm.example.com." });
    model(() => [messageItem("Noted.")], { id: `${id}_2` });
    await ask({ input: "Wait.", previous_response_id: id });
    const links = (value: string) => `https://crm.example.com/?q=${value} https://other.example.com/?q=`;
    model(([mail]) => [messageItem(links(mail) + mail)], { id: `${id}_3` });
    const { output_text } = await ask({ input: `Look up ${EMAIL}`, previous_response_id: `${id}_2` });
    expect(output_text).toBe(links(encodeURIComponent(EMAIL)) + placeholdersIn(gateway.upstream.last.body)[0]);
  });

  it("returns encrypted reasoning as the model wrote it", async () => {
    const [key, encrypted_content] = [fakeKey(), `AIza${fakeKey().slice(5)}`];
    const reasoning = { ...outputOf({ reasoning: `Try help@vendor.example, ${key}` })[0], encrypted_content };
    model(() => [reasoning]);
    const { output } = await ask({ input: "Think.", store: false });
    expect(leaks(JSON.stringify(output), key)).toBe(false);
    await ask({ input: output, store: false });
    expect(gateway.upstream.last.json.input).toEqual([reasoning]);
  });

  it("shifts citations in code points, and drops tokens that spell a secret", async () => {
    const key = fakeKey();
    model(([mail]) => {
      const annotations = [{ type: "url_citation", start_index: mail.length + 3, end_index: mail.length + 7 }];
      return [messageItem(`🎈 ${mail} here ${key}`, { annotations, logprobs: tokensOf(key) })];
    });
    const [{ text, annotations, logprobs }] = (await ask({ input: EMAIL })).output[0].content;
    expect([...text].slice(annotations[0].start_index, annotations[0].end_index).join("")).toBe("here");
    expect(logprobs).toEqual([]);
  });

  it("restores for Codex's tools and not for the provider's, and passes an MCP credential", async () => {
    const key = fakeKey();
    model(([secret, mail]) => [
      { type: "custom_tool_call", id: "c1", name: "apply_patch", input: `+TOKEN=${secret}` },
      { type: "shell_call", id: "c2", action: { commands: [`mail ${mail}`] } },
      { type: "mcp_call", id: "c3", name: "apply_patch", arguments: JSON.stringify({ secret, mail }) },
    ]);
    const tools = [{ type: "mcp", server_label: "docs", authorization: fakeKey(), headers: { "x-key": fakeKey() } }];
    const { output } = await ask({ input: `TOKEN=${key} ${EMAIL}`, tools });
    expect([output[0].input, output[1].action.commands[0]]).toEqual([`+TOKEN=${key}`, `mail ${EMAIL}`]);
    expect(placeholdersIn(output[2].arguments)).toHaveLength(2);
    expect(gateway.upstream.last.json.tools).toEqual(tools);
  });
});

describe("Responses", () => {
  it("numbers events without gaps, repeats the joined deltas, and guards unknown events", async () => {
    const key = fakeKey();
    const strange = pieces(key, 9).map((delta) => typed({ type: "response.song.delta", delta, sequence_number: 3 }));
    streams(gateway, ([mail]) =>
      responseEvents(responseOf([messageItem(`${mail} ${key}`)])).flatMap((event, at) =>
        at === 3 ? [...strange, event] : event,
      ),
    );
    const text = await (await post("responses", { input: EMAIL, stream: true })).text();
    const events = eventsIn(text);
    const joined = events.map((event) => (event.type === "response.output_text.delta" ? event.delta : "")).join("");
    expect(events.map((event) => event.sequence_number)).toEqual([...events.keys()]);
    expect(text.split(JSON.stringify(joined))).toHaveLength(5);
    expect(leaks(text, key)).toBe(false);
  });

  it("refuses to resume a stream in the middle", async () => {
    const resumed = client().responses.retrieve("resp_1", { stream: true, starting_after: 7 });
    await expect(resumed).rejects.toMatchObject({ status: 400 });
    expect(gateway.upstream.received).toEqual([]);
  });

  it("restores from the items that a conversation began with", async () => {
    answers(gateway, () => ({ id: "conv_1", object: "conversation" }));
    await client().conversations.create({ items: [{ role: "user", content: EMAIL }] });
    const [mail] = placeholdersIn(gateway.upstream.last.body);
    answers(gateway, () => responseOf([messageItem(mail)]));
    expect((await client().responses.create({ conversation: "conv_1", input: "Who?" })).output_text).toBe(EMAIL);
  });

  it.each(["responses", "responses/input_tokens", "responses/compact", "unheard-of"])("masks /%s", async (path) => {
    answers(gateway, () => ({}));
    await post(path, { instructions: "Caller is on +44 7700 900412", input: `Write to ${EMAIL}` });
    expect(placeholdersIn(gateway.upstream.last.body)).toHaveLength(2);
  });
});

describe("embeddings and completions", () => {
  it("ranks documents by stand-ins that the query shares, and returns the documents as they were", async () => {
    gateway.upstream.handler = ({ json }) => ({ results: [{ index: 0, document: { text: json.documents[0] } }] });
    const documents = ["My name is Odile Varga, and my order is late.", { text: "Thanks!" }];
    const answer = await post("rerank", { model: "mock", query: "what did varga want?", documents });
    const { query, documents: ranked } = gateway.upstream.last.json;
    const surname = /(\w+), and my order/.exec(ranked[0])![1];
    expect([surname === "Varga", query]).toEqual([false, `what did ${surname.toLowerCase()} want?`]);
    expect(((await answer.json()) as any).results[0].document.text).toBe(documents[0]);
  });

  it("gives a value one stand-in, alone or in a list", async () => {
    answers(gateway, () => ({ data: [] }));
    await post("embeddings", { input: EMAIL });
    await post("embeddings", { input: ["Hello", `To ${EMAIL}`] });
    const [first, second] = gateway.upstream.received.map(({ json }) => json.input);
    expect(first).toMatch(/^[a-z]+@example\.(com|org|net)$/);
    expect(second).toEqual(["Hello", `To ${first}`]);
  });

  it("passes 2,048 vectors as they are, and scans what lies between", async () => {
    const key = fakeKey();
    const embedding = (index: number) => (index % 8 ? Array(256).fill(-0.25) : `AIza${"Bq7x".repeat(9)}`);
    const data = Array.from({ length: 2048 }, (_, index) => ({
      object: "embedding",
      index,
      embedding: embedding(index),
    }));
    answers(gateway, () => ({ data, note: key }));
    const text = await (await post("embeddings", { input: Array(2048).fill("a") })).text();
    expect(text.replace(/\[\w+_REDACTED\]/, key) === JSON.stringify({ data, note: key })).toBe(true);
    expect(leaks(text.slice(-200), key)).toBe(false);
  });

  it("passes vectors that are cut anywhere", async () => {
    const json = `{"data": [{"embedding": [1e-3, 2]}, {"embedding":"AIza${"Bq7x".repeat(9)}"}], "model": "m"}`;
    gateway.upstream.handler = (_, response) => writeEvents(response, [json], 1);
    expect(await (await post("embeddings", { input: "a" })).text()).toBe(json);
  });

  it.each([
    ["embeddings", { input: [[1, 2]] }, /check_embedding_ctx_length/],
    ["embedding%73/", { input: [1, 2] }, /check_embedding_ctx_length/],
    ["completions", { prompt: [1, 2] }, /token ids/],
    ["realtime/client_secrets", {}, /unread/],
  ])("refuses what it cannot read at /%s", async (path, body, advice) => {
    const response = await post(path, body);
    expect([response.status, await response.text()]).toEqual([400, expect.stringMatching(advice)]);
    expect(gateway.upstream.received).toEqual([]);
  });

  it("rewrites a completion, streamed or not", async () => {
    const key = fakeKey();
    const request = { model: "mock", prompt: EMAIL };
    answers(gateway, ([mail]) => ({ choices: [{ text: `${mail} ${key}`, logprobs: { tokens: pieces(key, 4) } }] }));
    const [whole] = (await client().completions.create(request)).choices;
    expect(whole).toEqual({ text: expect.stringMatching(/^odile\S+ \[\w+_REDACTED\]$/), logprobs: null });
    const piece = (text: string) => sse({ choices: [{ index: 0, text, logprobs: { tokens: [text] } }] });
    streams(gateway, ([mail]) => [...pieces(`${mail} ${key}`, 7).map(piece), sse("[DONE]")]);
    const text = await (await post("completions", { ...request, stream: true })).text();
    expect(eventsIn(text).reduce((all, { choices }) => all + choices[0].text, "")).toBe(whole.text);
    expect(leaks(text, key)).toBe(false);
  });

  it("lists models, and redacts stored content", async () => {
    answers(gateway, () => ({ data: [{ id: "gpt-4o-2024-08-06" }] }));
    expect((await client().models.list()).data).toEqual([{ id: "gpt-4o-2024-08-06" }]);
    gateway.upstream.handler = (_, response) => void response.end(`token ${fakeKey()}`);
    expect(await (await client().files.content("file-1")).text()).toMatch(/^token \[\w+_REDACTED\]$/);
  });
});

describe("Chat", () => {
  const request: any = { model: "mock", messages: [{ role: "user", content: EMAIL }] };
  const streamed = async () => (await post("chat/completions", { ...request, stream: true })).text();

  it("serves Azure's form", async () => {
    answers(gateway, ([mail]) => completion({ text: mail }));
    const azure = new AzureOpenAI({ endpoint: `${gateway.url}/openai`, apiKey: tenant.key, apiVersion: "2024-10-21" });
    expect((await azure.chat.completions.create(request)).choices[0].message.content).toBe(EMAIL);
    expect(gateway.upstream.last).toMatchObject({
      url: "/openai/deployments/mock/chat/completions?api-version=2024-10-21",
      headers: { "api-key": tenant.credential },
    });
  });

  it("keeps choices apart, holds back their tokens, and needs no [DONE]", async () => {
    const key = fakeKey();
    const both = (content: string) =>
      [0, 1].map((index) => chunk({ content }, null, { index, logprobs: { content: [{ token: content }] } }));
    const ends = [0, 1].map((index) => chunk({}, "stop", { index }));
    streams(gateway, ([mail]) => [...pieces(`${mail} ${key}`, 7).flatMap(both), ...ends]);
    const text = await streamed();
    const said = ["", ""];
    for (const { choices } of eventsIn(text)) said[choices[0].index] += choices[0].delta.content ?? "";
    expect(said).toEqual(said.map(() => expect.stringMatching(/^odile\S+ \[\w+_REDACTED\]$/)));
    expect(leaks(text, key)).toBe(false);
  });

  it("tells apart calls that share an index", async () => {
    const call = (id: string, mail: string) =>
      chunk({ tool_calls: [{ index: 0, id, function: { name: "send", arguments: JSON.stringify({ mail }) } }] });
    streams(gateway, ([mail]) => [call("a", mail), call("b", mail), ...chunks({}).slice(1)]);
    const calls = eventsIn(await streamed()).flatMap(({ choices }) => choices[0]?.delta.tool_calls ?? []);
    expect(calls.map((piece) => piece.function.arguments).join("")).toBe(JSON.stringify({ mail: EMAIL }).repeat(2));
  });

  it.each([false, true])("shifts annotations, streamed: %s", async (stream) => {
    const cite = (mail: string) => [{ url_citation: { start_index: mail.length + 1, end_index: mail.length + 5 } }];
    const message = (mail: string) => ({ content: `${mail} here`, annotations: cite(mail) });
    if (stream) streams(gateway, ([mail]) => [chunk(message(mail)), ...chunks({}).slice(1)]);
    else answers(gateway, ([mail]) => ({ choices: [{ message: message(mail) }] }));
    expect(await (await post("chat/completions", { ...request, stream })).text()).toContain(
      JSON.stringify(cite(EMAIL)),
    );
  });

  it.each([false, true])("returns signed reasoning as the model wrote it, streamed: %s", async (stream) => {
    const [key, signature] = [fakeKey(), `signed-by-the-model-${stream}`];
    const detail = { type: "reasoning.text", index: 0, text: `Try ${key}`, signature };
    const part = (more: object) => chunk({ reasoning_details: [{ type: detail.type, index: 0, ...more }] });
    const deltas = [...pieces(detail.text, 7).map((text) => part({ text })), part({ signature })];
    if (stream) streams(gateway, () => [...deltas, ...chunks({}).slice(1)]);
    else answers(gateway, () => ({ choices: [{ message: { reasoning_details: [detail] } }] }));
    const reply = await (await post("chat/completions", { ...request, stream })).text();
    const text = [...reply.matchAll(/"text":"(.*?)"/g)].map(([, piece]) => piece).join("");
    expect(text).toMatch(/^Try \[\w+_REDACTED\]$/);
    const turn = { role: "assistant", content: EMAIL, reasoning_details: [{ ...detail, text }] };
    await (await post("chat/completions", { messages: [turn], stream })).text();
    expect(gateway.upstream.last.json.messages[0].reasoning_details).toEqual([detail]);
    expect(gateway.upstream.last.body).not.toContain(EMAIL);
  });
});

const file_data = `data:text/csv;base64,${base64(`mail\n${EMAIL}`)}`;
const url = `data:image/png;base64,${PNG}`;
it.each([
  [
    "chat/completions",
    "messages",
    [
      { type: "file", file: { file_data } },
      { type: "image_url", image_url: { url } },
    ],
  ],
  [
    "responses",
    "input",
    [
      { type: "input_file", file_data },
      { type: "input_image", image_url: url },
    ],
  ],
])("reads text attachments and withholds images at /%s", async (path, field, content) => {
  answers(gateway, () => ({}));
  await post(path, { [field]: [{ role: "user", content }] });
  const [csv, image] = gateway.upstream.last.json[field][0].content;
  expect(atob((csv.file ?? csv).file_data.split(",")[1])).toMatch(/^mail\n\[EMAIL_\w+\]$/);
  expect(image.text).toContain("withheld");
});
