import { beforeAll, describe, expect, it } from "vitest";
import { fakeKey, placeholdersIn, randomText } from "../../support/fakes.ts";
import { type TestTenant, useGateway } from "../../support/gateway.ts";
import { pieces, sse, writeEvents } from "../../support/upstream.ts";
import { INJURY, injury, sessionWith } from "../../worker/features/evidence/records.ts";
import { anthropic } from "./drivers/anthropic.ts";
import { gemini, geminiClient, generated, generatedChunks, STOP } from "./drivers/gemini.ts";
import { gather, interactionEvents, interactionOf } from "./drivers/interactions.ts";
import { answers, base64, EMAIL, eventsIn, leaks, PNG, streams } from "./support.ts";

const gateway = useGateway();
let tenant: TestTenant;
beforeAll(async () => {
  tenant = await gateway.tenant();
});
const post = (method: string, body: object = { contents: [{ parts: [{ text: EMAIL }] }] }) =>
  tenant.post(`/gemini/v1beta/models/gemini-2.5-flash:${method}`, body);
const candidate = async (): Promise<any> => ((await (await post("generateContent")).json()) as any).candidates[0];

it.each([false, true])(
  "streams a JSON array cut at every byte, and leaves it open if unfinished: %s",
  async (unfinished) => {
    gateway.upstream.handler = ({ body }, response) => {
      const chunks = generatedChunks({ text: `"}\\ ${placeholdersIn(body)[0]} ${fakeKey()}` }, { cut: 20, unfinished });
      return writeEvents(response, [JSON.stringify(chunks, null, 1)], 1);
    };
    const text = await (await post("streamGenerateContent")).text();
    if (unfinished) return expect(text).toMatch(/upstream_failed.*\}$/);
    const parts = JSON.parse(text).flatMap((chunk: any) => chunk.candidates[0].content.parts);
    expect(parts.map((part: any) => part.text).join("")).toMatch(/^"\}\\ odile\S+ \[\w+_REDACTED\]$/);
  },
);

it("keeps the chat helper's history whole, with no value in halves", async () => {
  gateway.upstream.handler = gemini.mock(({ body }) => ({ text: `To ${placeholdersIn(body)[0]}.` }), { cut: 2 });
  const chat = geminiClient(gateway, tenant.key).chats.create({ model: "mock" });
  for (const message of [EMAIL, "Again."]) for await (const _ of await chat.sendMessageStream({ message }));
  const texts = gateway.upstream.last.json.contents.map(({ parts }: any) => parts[0].text);
  expect(texts.join("")).toBe(`${texts[0]}To ${texts[0]}.Again.`);
  expect(texts.slice(0, -2)).not.toContain("");
});

it("reads snake_case, text attachments and media", async () => {
  answers(gateway, () => ({ totalTokens: 3 }));
  const signed = { function_call: { name: "f", args: {} }, thought_signature: `AIza${fakeKey().slice(5)}` };
  const files = [
    ["text/csv", base64(EMAIL)],
    ["image/png", PNG],
  ].map(([mime_type, data]) => ({ inline_data: { mime_type, data } }));
  await post("countTokens", {
    system_instruction: { parts: { text: EMAIL } },
    contents: { parts: [signed, ...files] },
  });
  const { system_instruction, contents } = gateway.upstream.last.json;
  expect(contents.parts[0]).toEqual(signed);
  expect(atob(contents.parts[1].inline_data.data)).toBe(system_instruction.parts.text);
  expect(contents.parts[2].text).toContain("withheld");
  expect(gateway.upstream.last.url).toBe("/v1beta/models/gemini-2.5-flash:countTokens");
  expect(gateway.upstream.raw).not.toContain(EMAIL);
});

it("returns a signed thought as the model wrote it", async () => {
  const thought = {
    text: `Try help@vendor.example, ${fakeKey()}`,
    thought: true,
    thoughtSignature: "c2lnbmVkIGFuZCBzZWFsZWQ=",
  };
  answers(gateway, () => generated([thought], STOP));
  const { content } = await candidate();
  expect(content.parts[0].text).toContain("_REDACTED]");
  await post("generateContent", { contents: [content] });
  expect(gateway.upstream.last.json.contents[0].parts).toEqual([thought]);
});

it("shifts citations in bytes, and drops tokens that spell a secret", async () => {
  const key = fakeKey();
  answers(gateway, ([mail]) => {
    const segment = { startIndex: mail.length + 6, endIndex: mail.length + 10 };
    const logprobsResult = { chosenCandidates: pieces(key, 4).map((token) => ({ token })) };
    return generated([{ text: `🎈 ${mail} here ${key}` }], {
      groundingMetadata: { groundingSupports: [{ segment }] },
      logprobsResult,
    });
  });
  const { content, groundingMetadata, logprobsResult } = await candidate();
  const { startIndex, endIndex } = groundingMetadata.groundingSupports[0].segment;
  expect(Buffer.from(content.parts[0].text).subarray(startIndex, endIndex).toString()).toBe("here");
  expect(logprobsResult).toEqual({});
});

it("finds a secret across the parts of a whole reply, and otherwise keeps their bounds", async () => {
  const [key, plain] = [fakeKey(), [{ text: "Use gh" }, { text: "ost [" }, { text: "1]" }]];
  answers(gateway, () =>
    generated(
      pieces(key, 20).map((text) => ({ text })),
      STOP,
    ),
  );
  expect(leaks(JSON.stringify(await candidate()), key)).toBe(false);
  answers(gateway, () => generated(plain, STOP));
  expect((await candidate()).content.parts).toEqual(plain);
});

it("lets no split secret through in parts of an unknown kind, or in partial arguments", async () => {
  const key = fakeKey();
  const parts = pieces(key, 9).flatMap((piece, at) => [
    { song: { words: piece } },
    { functionCall: { partialArgs: [{ jsonPath: "$.a", stringValue: piece, willContinue: at < 4 }] } },
  ]);
  streams(gateway, () => [...parts.map((part) => sse(generated([part]))), sse(generated([], STOP))]);
  const text = await (await post("streamGenerateContent?alt=sse")).text();
  expect([leaks(text, key), eventsIn(text).at(-1).error.message]).toEqual([false, expect.stringMatching(/^unusable/)]);

  const songs = parts.filter((part) => "song" in part);
  streams(gateway, () => [...songs.map((part) => sse(generated([part]))), sse(generated([], STOP))]);
  const redacted = await (await post("streamGenerateContent?alt=sse")).text();
  expect([leaks(redacted, key), redacted.match(/_REDACTED/g)?.length]).toEqual([false, 1]);
});

it.each([false, true])("redacts a key that is split around a function call, streamed: %s", async (stream) => {
  const [key, call] = [fakeKey(), { functionCall: { name: "f", args: {} } }];
  const parts = [{ text: `key ${key.slice(0, 12)}` }, call, { text: `${key.slice(12)} done` }];
  if (stream) streams(gateway, () => [...parts.map((part) => sse(generated([part]))), sse(generated([], STOP))]);
  else answers(gateway, () => generated(parts, STOP));
  const text = await (await post(stream ? "streamGenerateContent?alt=sse" : "generateContent")).text();
  const given = (stream ? eventsIn(text) : [JSON.parse(text)]).flatMap((chunk) => chunk.candidates[0].content.parts);
  expect(given.map((part) => part.text ?? "").join("")).toMatch(/^key \[\w+_REDACTED\] done$/);
  expect(given.filter((part) => part.functionCall)).toEqual([call]);
  if (stream) expect(given.at(-1)).toEqual(call);
});

it("gives what is embedded a stand-in, and refuses uploads", async () => {
  answers(gateway, () => ({ embeddings: [{ values: [0.5, -1] }] }));
  const { embeddings } = await geminiClient(gateway, tenant.key).models.embedContent({
    model: "mock",
    contents: EMAIL,
  });
  expect(embeddings?.[0].values).toEqual([0.5, -1]);
  expect(gateway.upstream.last.body).toMatch(/"[a-z]+@example\.(com|org|net)"/);
  expect((await tenant.post("/gemini/upload/v1beta/files", {})).status).toBe(400);
});

it("restores what was hidden in a cache, and keeps calls that share a harmless one apart", async () => {
  const { caches, models } = geminiClient(gateway, tenant.key);
  const ask = (cachedContent?: string) =>
    models.generateContent({ model: "m", contents: "Who?", config: { cachedContent } });
  const cached = async (text: string) => {
    answers(gateway, () => ({ name: `cachedContents/${randomText(24)}` }));
    const parts = [{ text }, { fileData: { fileUri: "https://cdn.example/a.png", mimeType: "image/png" } }];
    return (await caches.create({ model: "m", config: { contents: [{ role: "user", parts }] } })).name;
  };
  const name = await cached(`The owner is ${EMAIL}`);
  const [email] = placeholdersIn(gateway.upstream.last.body);
  expect(gateway.upstream.last.body).not.toMatch(/odile|cdn/);
  const harmless = await cached("The harbour opens at nine.");
  answers(gateway, () => generated([{ text: email }], STOP));
  expect([(await ask(name)).text, (await ask(harmless)).text]).toEqual([EMAIL, email]);
  const call = await post("generateContent", { cachedContent: harmless, contents: [] });
  expect((await tenant.recordOf(call)).session).toBeUndefined();
});

describe("a cache", () => {
  const GENERATE = "/gemini/v1beta/models/m:generateContent";
  const saying = (text: string) => [{ role: "user", parts: [{ text }] }];

  async function cacheOf(text: string, headers = {}) {
    const name = `cachedContents/${randomText(12)}`;
    answers(gateway, () => ({ name }));
    await tenant.post("/gemini/v1beta/cachedContents", { contents: saying(text) }, headers);
    const [placeholder = "Fine."] = placeholdersIn(gateway.upstream.last.body);
    answers(gateway, () => generated([{ text: placeholder }], STOP));
    return (question: string, as = {}) =>
      tenant.post(GENERATE, { cachedContent: name, contents: saying(question) }, as);
  }

  it("is restored for each subject and session, which share no budget", async () => {
    const use = await cacheOf(`Escalate to ${EMAIL}`);
    const callers = [{}, { "x-weir-subject": "a" }, { "x-weir-subject": "b" }, { "x-weir-session": "new" }];
    const left = new Set();
    for (const [index, headers] of callers.entries()) {
      const response = await use(`I am kofi${index}@millrace.example`, headers);
      expect(await response.text()).toContain(EMAIL);
      left.add(response.headers.get("x-weir-budget-remaining"));
    }
    expect([...left]).toEqual([expect.stringMatching(/^\d/)]);
    expect(await (await use("I am kofi3@millrace.example, as I said", callers[3])).text()).toContain(EMAIL);
  });

  it("is refused to a session under way, and to another subject", async () => {
    const use = await cacheOf(`Escalate to ${EMAIL}`, { "x-weir-subject": "a" });
    const busy = { "x-weir-session": "busy" };
    await tenant.post(GENERATE, { contents: saying("I am kofi@millrace.example") }, busy);
    gateway.upstream.received = [];
    const statuses = [(await use("Who?", busy)).status, (await use("Who?", { "x-weir-subject": "b" })).status];
    expect([statuses, gateway.upstream.received]).toEqual([[409, 403], []]);
  });

  it("keeps its purpose limits in another session, as a stored interaction does", async () => {
    const { as } = await sessionWith(tenant, injury());
    const other = (purpose: string) => ({ "x-weir-session": randomText(8), "x-weir-purpose": purpose });
    const use = await cacheOf(INJURY, as("exercise_advice"));
    const allowed = { ...other("exercise_advice"), "x-weir-subject": "patient-a" };
    const statuses = [];
    for (const headers of [other("ads"), allowed, allowed]) statuses.push((await use("Well?", headers)).status);
    answers(gateway, () => interactionOf([], "v1_limited"));
    await tenant.post("/gemini/v1beta/interactions", { input: INJURY }, as("exercise_advice"));
    const next = { input: "Well?", previous_interaction_id: "v1_limited" };
    statuses.push((await tenant.post("/gemini/v1beta/interactions", next, other("ads"))).status);
    expect(statuses).toEqual([403, 200, 200, 403]);
  });
});

describe.each([false, true])("Interactions (stream: %s)", (stream) => {
  /** Has the model take these steps, and returns them as the client got them. */
  async function interact(request: object, steps: (placeholders: string[]) => any[], id?: string): Promise<any[]> {
    gateway.upstream.handler = ({ body }, response) => {
      const taken = steps(placeholdersIn(body));
      return stream ? writeEvents(response, interactionEvents(taken, {}, id)) : interactionOf(taken, id);
    };
    const reply: any = await geminiClient(gateway, tenant.key).interactions.create({
      model: "m",
      stream,
      ...request,
    } as any);
    return (stream ? await gather(reply) : reply).steps;
  }

  it("carries on from a stored one with no header, and moves its citations", async () => {
    const id = randomText(20);
    await interact({ input: EMAIL }, () => [], id);
    const [email] = placeholdersIn(gateway.upstream.last.body);
    const annotations = [{ type: "url_citation", start_index: email.length + 1, end_index: email.length + 6 }];
    const content = [{ type: "text", text: `${email} wrote`, annotations }];
    const [step] = await interact({ input: "Who?", previous_interaction_id: id }, () => [
      { type: "model_output", content },
    ]);
    const [{ text, annotations: moved }] = step.content;
    expect([text, text.slice(moved[0].start_index, moved[0].end_index)]).toEqual([`${EMAIL} wrote`, "wrote"]);
  });

  it("withholds media, reads a text file, and returns a thought as it was signed", async () => {
    const key = fakeKey();
    const thought = { type: "thought", summary: [{ type: "text", text: `Use ${key}` }], signature: randomText(60) };
    const file = { type: "document", mime_type: "text/csv", data: base64(EMAIL) };
    const content = [{ type: "image", uri: "https://cdn.example/a.png" }, file];
    const steps = await interact({ input: content, store: false }, () => [thought]);
    const [image, { data }] = gateway.upstream.last.json.input;
    expect([image.text, `${Buffer.from(data, "base64")}`]).toEqual(
      [/withheld/, /^\[EMAIL_/].map((text) => expect.stringMatching(text)),
    );
    expect(leaks(JSON.stringify(steps), key)).toBe(false);
    await interact({ input: [{ type: "user_input", content }, ...steps], store: false }, () => []);
    expect(gateway.upstream.last.json.input[1]).toEqual(thought);
  });
});

it("serves Claude on Vertex with an access token, and leaves the project and the model in the path", async () => {
  gateway.upstream.handler = anthropic.mock(({ body }) => ({ text: placeholdersIn(body, "EMAIL")[0] }));
  const path =
    "/v1/projects/442079460018/locations/us-east5/publishers/anthropic/models/claude-opus-4@20250514:streamRawPredict";
  const body = { stream: true, messages: [{ role: "user", content: `I am Claude Opus, ${EMAIL}` }] };
  for (const upstream of ["gemini", "anthropic"]) {
    const events = eventsIn(await (await tenant.post(`/${upstream}${path}`, body)).text());
    expect(events.map(({ delta }) => delta?.text ?? "").join("")).toBe(EMAIL);
    expect(gateway.upstream.last).toMatchObject({
      url: path,
      headers: { authorization: `Bearer ${tenant.credential}` },
    });
  }
});
