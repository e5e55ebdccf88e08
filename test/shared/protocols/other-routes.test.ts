import { randomBytes } from "node:crypto";
import OpenAI from "openai";
import { beforeAll, describe, expect, it } from "vitest";
import { fakeKey, placeholdersIn, randomText } from "../../support/fakes.ts";
import { type TestTenant, useGateway } from "../../support/gateway.ts";
import { sse } from "../../support/upstream.ts";
import { generated, STOP } from "./drivers/gemini.ts";
import { responseOf } from "./drivers/responses.ts";
import { answers, base64, EMAIL, PNG, streams } from "./support.ts";

const gateway = useGateway();
const GENERATE = "/gemini/v1beta/models/m:generateContent";

let tenant: TestTenant;
let lenient: TestTenant;
beforeAll(async () => {
  [tenant, lenient] = await Promise.all([
    gateway.tenant({ upstreams: { desk: { protocol: "mcp", tools: { pay: {} } } } }),
    gateway.tenant({ media: "allow", actions: { coordinates: "generalize" } }),
  ]);
});

const openai = (as = tenant) => new OpenAI({ baseURL: `${gateway.url}/openai/v1`, apiKey: as.key, maxRetries: 0 });

async function sent(path: string, body: object, as = tenant): Promise<any> {
  answers(gateway, () => ({}));
  const response = await as.post(path, body);
  expect([response.status, await response.text()]).toEqual([200, "{}"]);
  return gateway.upstream.last.json;
}

async function refusal(path: string, body: object, as = tenant): Promise<string> {
  gateway.upstream.received = [];
  const response = await as.post(path, body);
  expect([Math.floor(response.status / 100), gateway.upstream.received]).toEqual([4, []]);
  return response.text();
}

describe("a generated image", () => {
  // It holds what looks like a key, as a large one does by chance.
  const image = `${PNG.slice(0, 12)}${randomBytes(30_000).toString("base64")}/AKIA${"QW7ZRT2XKM4PLV6N"}/${"A".repeat(18)}`;
  const key = fakeKey();

  it.each<[string, (text: string) => object]>([
    ["/openai/v1/images/generations", (prompt) => ({ prompt, user: EMAIL })],
    ["/openai/v1/videos", (prompt) => ({ prompt })],
    ["/gemini/v1beta/models/imagen-4:predict", (prompt) => ({ instances: [{ prompt }] })],
    ["/gemini/v1beta/models/gemini-flash-image:generateContent", (text) => ({ contents: [{ parts: [{ text }] }] })],
  ])("comes from %s with the count of placeholders that it was drawn from", async (path, bodyWith) => {
    answers(gateway, () => ({}));
    const count = async (text: string) => (await tenant.post(path, bodyWith(text))).headers.get("x-weir-unrestored");
    expect([await count(`A card for ${EMAIL} and [FIRST_NAME_k3f9x2ab]`), await count("A kite")]).toEqual(["2", null]);
  });

  it.each<[string, (data: string) => object]>([
    ["/openai/v1/images/generations", (b64_json) => ({ data: [{ b64_json }] })],
    ["/openai/v1/responses", (result) => responseOf([{ type: "image_generation_call", result }])],
    [
      "/openai/v1/chat/completions",
      (data) => ({ choices: [{ message: { images: [{ image_url: { url: `data:image/png;base64,${data}` } }] } }] }),
    ],
    ["/anthropic/v1/messages", (data) => ({ content: [{ type: "picture", source: { type: "base64", data } }] })],
    [GENERATE, (data) => generated([{ inlineData: { mimeType: "image/png", data } }], STOP)],
    [
      "/gemini/v1beta/interactions",
      (data) => ({ steps: [{ type: "model_output", content: [{ type: "image", data }] }] }),
    ],
    ["/gemini/v1beta/models/imagen:predict", (data) => ({ predictions: [{ bytesBase64Encoded: data.slice(12) }] })],
  ])("arrives intact from %s, and a secret beside it does not", async (path, replyWith) => {
    answers(gateway, () => ({ ...replyWith(image), note: key }));
    expect(await (await tenant.post(path, {})).json()).toEqual({
      ...replyWith(image),
      note: "[GITHUB_TOKEN_REDACTED]",
    });
  });

  it("keeps its signed address, has its prompt restored, and streams", async () => {
    const url = `https://files.example/a.png?sv=2024-08-04&sig=${randomText(43)}%3D`;
    answers(gateway, ([email]) => ({ data: [{ url, revised_prompt: `A card for ${email}` }] }));
    const { data } = await openai().images.generate({ prompt: `Card for ${EMAIL}` });
    expect(data).toEqual([{ url, revised_prompt: `A card for ${EMAIL}` }]);
    const events = ["partial_image", "completed"].map((kind) => ({
      type: `image_generation.${kind}`,
      b64_json: image,
    }));
    streams(gateway, () => events.map((event) => sse(event, event.type)));
    const heard = [];
    for await (const event of await openai().images.generate({ prompt: EMAIL, stream: true })) heard.push(event);
    expect([heard, gateway.upstream.raw.includes("odile")]).toEqual([events, false]);
  });
});

it("edits an image and transcribes a sound where media may pass, with the prompt and the file's name scanned", async () => {
  const file = (content: BlobPart) => new File([content], `${EMAIL} 1.png`, { type: "image/png" });
  const [image, prompt] = [file(Buffer.from(PNG, "base64")), `For ${EMAIL}`];
  await expect(openai().images.edit({ image, prompt })).rejects.toThrow(/unsupported_media/);
  await expect(openai(lenient).images.edit({ image: file(EMAIL), prompt })).rejects.toThrow(/unsupported_media/);
  expect(gateway.upstream.received).toEqual([]);
  answers(gateway, () => ({ data: [{ b64_json: PNG }] }));
  expect((await openai(lenient).images.edit({ image, prompt })).data).toEqual([{ b64_json: PNG }]);
  const { body, headers } = gateway.upstream.last;
  const form = await new Response(body, { headers: { "content-type": `${headers["content-type"]}` } }).formData();
  expect([form.get("prompt"), await (form.get("image") as File).text()]).toEqual([
    expect.stringMatching(/^For \[EMAIL_/),
    await image.text(),
  ]);
  gateway.upstream.handler = ({ body }, response) =>
    void response.setHeader("content-type", "text/plain").end(placeholdersIn(body)[0]);
  const transcript = openai(lenient).audio.transcriptions.create({
    file: image,
    model: "m",
    prompt,
    response_format: "text",
  });
  expect([await transcript, gateway.upstream.raw.includes("odile")]).toEqual([EMAIL, false]);
});

describe("speech", () => {
  const speak = (input: string) => openai().audio.speech.create({ model: "tts-1", voice: "marin", input });

  it.each([{}, { "content-length": 200_000 }])(
    "passes the sound on, but not half of it as if whole: %o",
    async (length) => {
      const [sound, headers] = [randomBytes(200_000), { "content-type": "audio/mpeg", ...length }];
      const heard = async () =>
        Buffer.from(await (await speak("Your parcel is on its way.")).arrayBuffer()).equals(sound);
      gateway.upstream.handler = (_, response) => void response.writeHead(200, headers).end(sound);
      expect(await heard()).toBe(true);
      gateway.upstream.handler = (_, response) =>
        void response.writeHead(200, headers).write(sound.subarray(9), () => response.destroy());
      await expect(heard()).rejects.toThrow();
    },
  );

  it.each([
    ["/openai/v1/audio/speech", { input: `Write to ${EMAIL}` }],
    ["/openai/v1/audio/speech", { input: "Hello, [FIRST_NAME_k3f9x2ab]" }],
    ["/gemini/v1/text:synthesize", { input: { text: EMAIL } }],
    [
      "/gemini/v1beta/models/gemini-2.5-flash-preview-tts:generateContent",
      { contents: [{ parts: [{ text: EMAIL }] }] },
    ],
  ])("is refused on %s where it would read a placeholder aloud", async (path, body) => {
    expect(await refusal(path, body, lenient)).toMatch(/read aloud/);
  });

  it("hides what is not read aloud", async () => {
    const { instructions } = await sent("/openai/v1/audio/speech", { input: "Hello.", instructions: `For ${EMAIL}` });
    expect(instructions).toMatch(/\[EMAIL_/);
  });
});

describe("a route that Weir does not know", () => {
  const NOVEL = "/openai/v1/novel";

  it.each<object>([
    { input: [{ type: "image_url", image_url: { url: "https://cdn.example/a" } }] },
    { input: [{ type: "image", source: { type: "url", url: "https://cdn.example/a" } }] },
    { parts: [{ fileData: { fileUri: "https://files.example/a" } }] },
    { parts: [{ inlineData: { mimeType: "audio/flac", data: "ZkxhQwAAACI=" } }] },
    { instances: [{ source: "gs://clips/a.mp4" }] },
    { file_ids: ["file-7Hq2"] },
    { training_file: "file-7Hq2" },
    { picture: PNG },
    { image_urls: ["https://cdn.example/a"] },
    { first_frame_image: "https://cdn.example/a" },
    { attachments: [{ url: "https://cdn.example/a" }] },
    { source: "https://cdn.example/scan.pdf?v=2" },
    { image_url: { url: "HTTPS://cdn.example/my scan" } },
    { s3Location: { uri: "s3://clips/my clip" } },
    { fileName: "files/abc" },
    { blob: randomBytes(6000).toString("base64") },
  ])("refuses media, or with leave passes it as it is: %#", async (media) => {
    const body = { ...media, note: EMAIL };
    expect(await refusal(NOVEL, body)).toMatch(/unsupported_media/);
    expect(await sent(NOVEL, body, lenient)).toEqual({ ...media, note: expect.stringMatching(/^\[EMAIL_/) });
  });

  it("passes the id of a file that Weir has read", async () => {
    answers(gateway, () => ({ id: "file-9Kp4", object: "file" }));
    const { id } = await openai().files.create({ file: new File([EMAIL], "notes.txt"), purpose: "assistants" });
    expect(await sent("/openai/v1/vector_stores", { file_ids: [id] })).toEqual({ file_ids: ["file-9Kp4"] });
    expect(await refusal("/openai/v1/vector_stores", { file_ids: [id, "file-7Hq2"] })).toMatch(/unsupported_media/);
  });

  it("reads a text file, leaves signatures and links alone, and refuses a document", async () => {
    const rest = {
      thoughtSignature: randomText(80),
      homepage: "https://shop.example/a",
      type: "file",
      mask: "none",
      documents: [{ text: "Open", url: "https://shop.example/a" }],
    };
    const json = await sent(NOVEL, { ...rest, part: { mime_type: "text/csv", data: base64(`mail\n${EMAIL}`) } });
    expect(json).toMatchObject(rest);
    expect(Buffer.from(json.part.data, "base64").toString()).toMatch(/^mail\n\[EMAIL_/);
    const pdf = `data:application/pdf;base64,${base64(`%PDF-1.7 ${EMAIL}`)}`;
    expect(await refusal(NOVEL, { pdf }, lenient)).toMatch(/no place for a document/);
  });

  it.each<[string, object?]>([
    ["/openai/v1/live/sessions"],
    ["/openai/v1/realtime/client_secrets"],
    ["/openai/v1/chatkit/sessions"],
    ["/openai/v1/organization/projects/p/service_accounts"],
    ["/gemini/v1alpha/auth_tokens"],
    ["/gemini/v1/projects/p/locations/l/batchPredictionJobs"],
    [NOVEL, { sdp: "v=0" }],
  ])("refuses %s, which leads past Weir", async (path, body = {}) => {
    expect(await refusal(path, body, lenient)).toMatch(/past Weir/);
  });

  it.each([`${NOVEL}?alt=sse`, `${NOVEL}/stream`, "/gemini/v1/engines/e:streamQuery"])(
    "refuses the stream %s",
    async (path) => {
      expect(await refusal(path, {})).toMatch(/cannot rewrite a stream/);
    },
  );

  it("rewrites a text file that is given as its content", async () => {
    const { file } = await sent(NOVEL, { file: { content: base64(`Write to ${EMAIL}`) } });
    expect(Buffer.from(file.content, "base64").toString()).toMatch(/^Write to \[EMAIL_/);
  });

  it("reads an object of many members in linear time", async () => {
    const wide = Object.fromEntries(Array.from({ length: 40_000 }, (_, index) => [`k${index}`, "a"]));
    expect(Object.keys((await sent(NOVEL, { wide })).wide)).toHaveLength(40_000);
  }, 20_000);

  it("hands a page's cursor back and forth as it is", async () => {
    const nextPageToken = randomText(64);
    answers(gateway, () => ({ nextPageToken }));
    const response = await tenant.post(`/gemini/v1beta/corpora?pageToken=${nextPageToken}`, {});
    expect([await response.json(), gateway.upstream.last.url]).toEqual([
      { nextPageToken },
      `/v1beta/corpora?pageToken=${nextPageToken}`,
    ]);
  });
});

describe("a value that cannot hold a placeholder", () => {
  it("keeps Gemini's labels and its key for Maps valid", async () => {
    const tools = [{ googleMaps: { authConfig: { apiKey: `AIza${randomText(35)}` } } }];
    const json = await sent(GENERATE, { tools, labels: { team: "billing", phone: "415-555-0132" } });
    expect(json).toEqual({ tools, labels: { team: "billing", phone: expect.stringMatching(/^phone_[a-z\d]{8}$/) } });
  });

  it("sends Azure the key of a data source", async () => {
    const authentication = { type: "api_key", key: randomText(52) };
    const body = { data_sources: [{ parameters: { endpoint: "https://acme.search.windows.net", authentication } }] };
    expect(await sent("/openai/openai/deployments/main/chat/completions", body)).toEqual(body);
  });

  it("refuses a location, or sends a coarser one", async () => {
    const body = { toolConfig: { retrievalConfig: { latLng: { latitude: 37.774929, longitude: -122.419416 } } } };
    expect(await refusal(GENERATE, body)).toMatch(/location.*generalize/);
    const { latitude, longitude } = (await sent(GENERATE, body, lenient)).toolConfig.retrievalConfig.latLng;
    expect([latitude, longitude].map((degrees) => Number.isFinite(degrees) && `${degrees}`.length < 8)).toEqual([
      true,
      true,
    ]);
  });

  it.each<[string, (url: string) => object]>([
    ["/openai/v1/responses", (server_url) => ({ tools: [{ type: "mcp", server_url }] })],
    ["/anthropic/v1/messages", (url) => ({ mcp_servers: [{ type: "url", url }] })],
    [GENERATE, (url) => ({ tools: [{ mcpServers: [{ streamableHttpTransport: { url } }] }] })],
  ])("sends the key in an MCP server's address on %s, and refuses an email there", async (path, bodyWith) => {
    const body = bodyWith(`https://mcp.example/s/9${randomText(40)}/mcp?api_key=${fakeKey()}1`);
    expect(await sent(path, body)).toEqual(body);
    expect(await refusal(path, bodyWith(`https://mcp.example/?user=${encodeURIComponent(EMAIL)}`))).toMatch(
      /server's address/,
    );
  });

  it("hands on the link of an MCP server that asks the user to sign in", async () => {
    const elicitation = { mode: "url", elicitationId: "e1", url: `https://pay.example/go?token=7${randomText(40)}` };
    const error = { code: -32042, message: "Sign in.", data: { elicitations: [elicitation] } };
    const result = {
      resultType: "input_required",
      inputRequests: { pay: { method: "elicitation/create", params: elicitation } },
    };
    for (const answer of [{ error }, { result }]) {
      answers(gateway, () => ({ jsonrpc: "2.0", id: 1, ...answer }));
      const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "pay", arguments: {} } };
      expect(await (await tenant.post("/desk", call)).json()).toMatchObject(answer);
    }
  });

  it("keeps the tenant's credential out of such a link", async () => {
    const secret = `7${randomText(31)}`;
    const desk = { protocol: "mcp", credential: { name: "DESK" }, tools: { pay: {} } };
    const paying = await gateway.tenant({ upstreams: { desk } }, { DESK: secret });
    const data = { elicitations: [{ mode: "url", url: `https://pay.example/go?token=${secret}` }] };
    answers(gateway, () => ({ jsonrpc: "2.0", id: 1, error: { code: -32042, message: "Sign in.", data } }));
    const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "pay", arguments: {} } };
    expect(await (await paying.post("/desk", call)).text()).toContain("?token=[CREDENTIAL_REDACTED]");
  });

  it("refuses the mask of an image, and withholds a video or an upload", async () => {
    const masked = {
      tools: [{ type: "image_generation", input_image_mask: { image_url: `data:image/png;base64,${PNG}` } }],
    };
    expect(await refusal("/openai/v1/responses", masked)).toMatch(/unsupported_media/);
    expect(await sent("/openai/v1/responses", masked, lenient)).toEqual(masked);
    const turn = (type: string) => [{ role: "user", content: [{ type, file_id: "file-7Hq2" }] }];
    const { input } = await sent("/openai/v1/responses", { input: turn("input_video_reference") });
    const { messages } = await sent("/anthropic/v1/messages", { messages: turn("container_upload") });
    for (const [{ content }] of [input, messages]) expect(content[0].text).toMatch(/withheld/);
  });

  it("gives a user the same id in every conversation, and another user another", async () => {
    const idOf = async (safety_identifier: string, input: string) =>
      (await sent("/openai/v1/responses", { safety_identifier, input })).safety_identifier;
    const ids = [
      await idOf(EMAIL, "Hello"),
      await idOf(EMAIL, `I am ${EMAIL}`),
      await idOf("kofi@millrace.example", "Hello"),
    ];
    expect([ids[0] === ids[1], ids[0] === ids[2], placeholdersIn(ids.join()).length]).toEqual([true, false, 3]);
    expect(await idOf("user-17", "Hello")).toBe("user-17");
  });
});

it("reranks for Google, with the same placeholder in the query as in the records", async () => {
  const path = "/gemini/v1/projects/442079460018/locations/global/rankingConfigs/default:rank";
  const { query, records } = await sent(path, { query: EMAIL, records: [{ id: "1", content: EMAIL }] });
  expect([query, query.includes("odile"), gateway.upstream.last.url]).toEqual([
    records[0].content,
    false,
    path.slice(7),
  ]);
});

it("refuses an image beside a text that is to be reranked", async () => {
  const documents = [{ text: "A passport", image: "https://cdn.example/a" }];
  expect(await refusal("/openai/v1/rerank", { query: "Whose?", documents })).toMatch(/unsupported_media/);
});
