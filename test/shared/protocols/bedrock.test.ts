import { Sha256 } from "@aws-crypto/sha256-js";
import {
  ConverseCommand,
  ConverseStreamCommand,
  CountTokensCommand,
  InvokeModelCommand,
  InvokeModelWithResponseStreamCommand,
} from "@aws-sdk/client-bedrock-runtime";
import { SignatureV4 } from "@smithy/signature-v4";
import { PDFDocument } from "pdf-lib";
import { beforeAll, describe, expect, it } from "vitest";
import { NOTE } from "../../../shared/decide/note.ts";
import { fakeKey, placeholdersIn, randomText } from "../../support/fakes.ts";
import { type TestTenant, useGateway } from "../../support/gateway.ts";
import { pieces, type Received } from "../../support/upstream.ts";
import { INJURY, injury, sessionWith } from "../../worker/features/evidence/records.ts";
import { chunks, completion } from "./drivers/chat.ts";
import { claudeBedrockClient, claudeOnBedrock } from "./drivers/claude-in-clouds.ts";
import { bedrockClient, contentOf, converse, conversed, converseFrames, gather, MODEL } from "./drivers/converse.ts";
import { chunk, chunksOf, frame, writeFrames } from "./drivers/frames.ts";
import { answers, EMAIL, leaks, PNG } from "./support.ts";

const gateway = useGateway();
const ARN = `arn:aws:bedrock:eu-central-1:442079460018:inference-profile/${MODEL}`;
const AWS_KEY = { accessKeyId: randomText(20), secretAccessKey: randomText(40), sessionToken: `${randomText(90)}/+=` };
const KEY = fakeKey();

let tenant: TestTenant;
beforeAll(async () => {
  const signing = (name: string) => ({
    protocol: "bedrock",
    credential: { name, as: "sigv4", region: "eu-central-1" },
  });
  const bedrock = { protocol: "bedrock", credential: { name: "PROVIDER_KEY" } };
  tenant = await gateway.tenant(
    { placeholderNote: true, upstreams: { bedrock, signed: signing("AWS"), misspelt: signing("PROVIDER_KEY") } },
    { AWS: Object.values(AWS_KEY).join(":") },
  );
});

const send = (command: any, upstream = "bedrock"): Promise<any> =>
  bedrockClient(gateway, tenant.key, { upstream }).send(command);
const asking = (...content: any[]): any => ({ modelId: MODEL, messages: [{ role: "user", content }] });
const sentContent = (): any[] => gateway.upstream.last.json.messages[0].content;
const streams = (frames: (placeholders: string[]) => Uint8Array[]) => {
  gateway.upstream.handler = ({ body }, response) => writeFrames(response, frames(placeholdersIn(body)));
};

describe.each([converse, claudeOnBedrock])("$name", (driver) => {
  it.each([false, true])("hides, redacts, restores and counts (stream: %s)", async (stream) => {
    const say = ([email]: string[]) => ({ text: `Für ${email}: ${KEY}`, calls: [{ name: "mail", input: { email } }] });
    gateway.upstream.handler = driver.mock(({ body }) => say(placeholdersIn(body)), { bytes: 97 });
    const heard = await driver.ask(gateway, tenant, [{ role: "user", text: EMAIL }], { stream });
    expect(heard).toMatchObject({
      text: `Für ${EMAIL}: [GITHUB_TOKEN_REDACTED]`,
      calls: [{ input: { email: EMAIL } }],
    });
    expect(gateway.upstream.last.headers.authorization).toBe(`Bearer ${tenant.credential}`);
    expect(gateway.upstream.raw).not.toMatch(new RegExp(`odile|${tenant.key}|x-amz-date`));
    expect((await tenant.recordOf(heard as any)).tokens.input).toBeGreaterThan(0);
  });
});

it("follows what a model that continues a prompt wrote after seeing evidence", async () => {
  const { as } = await sessionWith(tenant, injury());
  const generation = "Her spine has a slipped cushion that presses a nerve and hurts her thigh badly";
  answers(gateway, () => ({ generation, stop_reason: "stop" }));
  await tenant.post("/bedrock/model/llama/invoke", { prompt: INJURY }, as("exercise_advice"));
  answers(gateway, () => ({}));
  await tenant.post("/bedrock/model/llama/invoke", { prompt: generation }, as("ads"));
  expect(gateway.upstream.last.json.prompt).toMatch(/^\w* ?\[withheld/);
});

describe("SigV4", () => {
  /** What AWS's own signer makes of the request that arrived. */
  async function expectedAuthorization({ method, url, headers, body }: Received): Promise<string> {
    const { pathname: path, searchParams } = new URL(url, gateway.upstream.url);
    const names = /SignedHeaders=([^,]+)/.exec(`${headers.authorization}`)![1].split(";");
    expect(Object.keys(headers).filter((name) => /^(x-amz|host$)/.test(name) && !names.includes(name))).toEqual([]);
    const signer = new SignatureV4({
      credentials: AWS_KEY,
      region: "eu-central-1",
      service: "bedrock",
      sha256: Sha256,
      applyChecksum: false,
    });
    const signingDate = new Date(`${headers["x-amz-date"]}`.replace(/(....)(..)(..T..)(..)/, "$1-$2-$3:$4:"));
    const signed = Object.fromEntries(names.map((name) => [name, `${headers[name]}`]));
    const request = {
      method,
      protocol: "http:",
      hostname: "",
      path,
      query: Object.fromEntries(searchParams),
      headers: signed,
      body,
    };
    return (await signer.sign(request, { signingDate })).headers.authorization;
  }

  it("signs the rewritten request as AWS does, with the ARN as it was sent", async () => {
    answers(gateway, () => conversed([{ text: "Yes." }]));
    await send(
      new ConverseCommand({ ...asking({ text: `I am Claude Sonnet, grüße ${EMAIL}` }), modelId: ARN }),
      "signed",
    );
    await fetch(`${gateway.url}/signed/async-invoke?sortBy=a%20b&maxResults=2`, {
      headers: { "x-weir-key": tenant.key },
    });
    expect(gateway.upstream.received.map(({ url }) => url)).toEqual([
      `/model/${encodeURIComponent(ARN)}/converse`,
      "/async-invoke?sortBy=a%20b&maxResults=2",
    ]);
    for (const received of gateway.upstream.received)
      expect(received.headers.authorization).toBe(await expectedAuthorization(received));
    expect(gateway.upstream.raw).not.toContain(AWS_KEY.secretAccessKey);
  });

  it("drops a client's own signature beside x-weir-key, and keeps an echoed token from it", async () => {
    gateway.upstream.handler = (_, response) => {
      response.writeHead(403, { "content-type": "application/json", "x-amzn-errortype": "InvalidSignatureException" });
      response.end(JSON.stringify({ message: `The canonical string was: ${AWS_KEY.sessionToken}` }));
    };
    const client = bedrockClient(gateway, "THEIROWNKEY", { headers: { "x-weir-key": tenant.key }, upstream: "signed" });
    await expect(client.send(new ConverseCommand(asking({ text: "Hi" })))).rejects.toMatchObject({
      name: "InvalidSignatureException",
      message: "The canonical string was: [CREDENTIAL_REDACTED]",
    });
    expect(gateway.upstream.raw).not.toContain("THEIROWNKEY");
  });

  it("names a key that is unknown, a credential in the wrong form, and a missing region", async () => {
    const command = () => new ConverseCommand(asking({ text: "Hi" }));
    await expect(bedrockClient(gateway, "NOBODY").send(command())).rejects.toMatchObject({
      name: "UnrecognizedClientException",
      message: expect.stringMatching(/^unauthorized/),
    });
    await expect(send(command(), "misspelt")).rejects.toThrow(/ACCESS_KEY_ID:SECRET_ACCESS_KEY/);
    const aws = { protocol: "bedrock", credential: { name: "AWS", as: "sigv4" } };
    await expect(tenant.deploy({ upstreams: { aws } })).rejects.toThrow(/region/);
    expect(gateway.upstream.received).toEqual([]);
  });
});

describe("Converse", () => {
  const document = (format: string, bytes: Uint8Array, more = {}) => ({
    document: { format, name: "CV of Odile Varga", source: { bytes }, ...more },
  });

  it("reads attachments, keeps their names valid, and withholds media", async () => {
    const pdf = await PDFDocument.create();
    pdf.addPage().drawText(`Write to ${EMAIL}`, { size: 12, x: 50, y: 700 });
    const bytes = await pdf.save();
    answers(gateway, () => conversed([{ text: "Yes." }]));
    const image = { image: { format: "png", source: { bytes: Buffer.from(PNG, "base64") } } };
    const video = { video: { format: "mp4", source: { s3Location: { uri: "s3://clips/a.mp4" } } } };
    const cited = document("pdf", bytes, { citations: { enabled: true } });
    await send(
      new ConverseCommand(asking(cited, document("pdf", bytes), document("txt", Buffer.from(EMAIL)), image, video)),
    );
    const [first, second, text, ...media] = sentContent();
    expect(first.document).toMatchObject({
      citations: { enabled: true },
      source: { text: expect.stringContaining(NOTE) },
    });
    expect(second.text).toMatch(/^File: CV of \[FIRST_NAME_.*Write to \[EMAIL_/s);
    expect(text.document.name).toMatch(/^CV of [A-Za-z\d [\]-]+$/);
    expect(Buffer.from(text.document.source.bytes, "base64").toString()).toMatch(/^\[EMAIL_/);
    expect(media).toEqual(Array(2).fill({ text: expect.stringContaining("withheld") }));
    expect(gateway.upstream.raw).not.toMatch(/odile|varga|JVBER/i);
  });

  it("moves a citation to where its quote lies in the client's document", async () => {
    const text = `${EMAIL} wrote. Pay ${EMAIL} now.`;
    gateway.upstream.handler = () => {
      const masked: string = sentContent()[0].document.source.text;
      const [start, end] = [masked.indexOf("Pay"), masked.length];
      const location = { documentChar: { documentIndex: 0, start, end } };
      return conversed([
        { citationsContent: { citations: [{ sourceContent: [{ text: masked.slice(start) }], location }] } },
      ]);
    };
    const cited = { document: { name: "Letter", source: { text }, citations: { enabled: true } } };
    const { output } = await send(new ConverseCommand(asking(cited)));
    const [{ location, sourceContent }] = output.message.content[0].citationsContent.citations;
    const { start, end } = location.documentChar;
    expect([text.slice(start, end), sourceContent[0].text]).toEqual(Array(2).fill(`Pay ${EMAIL} now.`));
  });

  it.each([false, true])(
    "returns signed reasoning, and what came before it, as it was signed (stream: %s)",
    async (stream) => {
      let written: any[] = [];
      gateway.upstream.handler = ({ body }, response) => {
        const reasoningText = { text: `Use ${KEY}`, signature: randomText(40) };
        written = [{ text: `For ${placeholdersIn(body)[0]}` }, { reasoningContent: { reasoningText } }];
        return stream ? writeFrames(response, converseFrames(written)) : conversed(written);
      };
      const request = asking({ text: EMAIL });
      const { content } = stream
        ? await gather((await send(new ConverseStreamCommand(request))).stream)
        : (await send(new ConverseCommand(request))).output.message;
      expect(leaks(JSON.stringify(content), KEY)).toBe(false);
      answers(gateway, () => conversed([]));
      await send(new ConverseCommand({ ...request, messages: [...request.messages, { role: "assistant", content }] }));
      expect(gateway.upstream.last.json.messages[1].content).toEqual(written);
    },
  );

  it.each<[string, (frames: Uint8Array[]) => Uint8Array[], object]>([
    [
      "an exception",
      (frames) => [...frames, frame("throttlingException", { message: `Slow ${KEY}` }, "exception")],
      { name: "ThrottlingException", message: "Slow [GITHUB_TOKEN_REDACTED]" },
    ],
    [
      "a damaged frame",
      (frames) => [...frames, frames[1].with(90, 0)],
      { message: expect.stringMatching(/damaged frame/) },
    ],
    ["half a frame", (frames) => [...frames, frames[1].slice(0, 30)], { name: "ModelStreamErrorException" }],
  ])("ends a stream with an exception after %s", async (_, spoil, error) => {
    streams(() => spoil(converseFrames(contentOf({ text: "Hello there" }), { unfinished: true })));
    await expect(
      send(new ConverseStreamCommand(asking({ text: "Hi" }))).then(({ stream }) => gather(stream)),
    ).rejects.toMatchObject(error);
  });

  it("redacts across the deltas of a tool that the provider ran, and sends keep-alives that the SDK passes over", async () => {
    const delta = (text: string) =>
      frame("contentBlockDelta", { contentBlockIndex: 1, delta: { toolResult: [{ text }] } });
    const [start, ...rest] = converseFrames([{ text: "Done." }]);
    gateway.upstream.handler = (_, response) =>
      writeFrames(response, [
        start,
        ...rest.slice(0, -2),
        ...pieces(KEY, 9).map(delta),
        frame("keepAlive", {}),
        ...rest.slice(-2),
      ]);
    const heard = await converse.ask(gateway, tenant, [{ role: "user", text: "Hi" }], { stream: true });
    expect([heard.text, leaks(heard.raw, KEY), heard.raw.includes("_REDACTED")]).toEqual(["Done.", false, true]);
  });

  it("counts the tokens of what would be sent", async () => {
    answers(gateway, () => ({ inputTokens: 12 }));
    const { messages } = asking({ text: EMAIL });
    expect(
      (await send(new CountTokensCommand({ modelId: MODEL, input: { converse: { messages } } }))).inputTokens,
    ).toBe(12);
    expect(gateway.upstream.last.json.input.converse.messages[0].content[0].text).toMatch(/\[EMAIL_/);
    await claudeBedrockClient(gateway, tenant.key).messages.countTokens({
      model: MODEL,
      messages: [{ role: "user", content: EMAIL }],
    });
    const { messages: sent } = JSON.parse(
      Buffer.from(gateway.upstream.last.json.input.invokeModel.body, "base64").toString(),
    );
    expect(sent[0].content).toMatch(/^\(Tokens.*\[EMAIL_\w+\]$/s);
  });
});

describe("InvokeModel", () => {
  const json = (value: object) => chunk(JSON.stringify(value));
  const said = ([email]: string[]) => `To ${email}, with ${KEY}`;
  const listOf = (key: string, text: string) => (piece: string, stop_reason: unknown) => ({
    [key]: [{ [text]: piece, stop_reason }],
  });
  const prompting = (form: (text: string, reason: string | null) => object) =>
    [
      (text: string) => form(text, "stop"),
      (text: string) => [...pieces(text, 4).map((piece) => form(piece, null)), form("", "stop")].map(json),
    ] as const;
  const novaChunks = (text: string) => [
    ...pieces(text, 4).flatMap((piece, contentBlockIndex) => [
      json({ contentBlockDelta: { delta: { text: piece }, contentBlockIndex } }),
      json({ contentBlockStop: { contentBlockIndex } }),
    ]),
    json({ messageStop: { stopReason: "end_turn" } }),
  ];
  const textsIn = (json: string) =>
    [...json.matchAll(/"(?:text|content|generation|outputText)":"(.*?)"/g)].map(([, text]) => text).join("");

  it.each<[string, object, (text: string) => object, (text: string) => Uint8Array[]]>([
    ["Nova", { messages: [{ role: "user", content: [{ text: EMAIL }] }] }, (text) => conversed([{ text }]), novaChunks],
    [
      "a chat model",
      { messages: [{ role: "user", content: EMAIL }] },
      (text) => completion({ text }),
      (text) => chunksOf(chunks({ text })),
    ],
    ["Llama", { prompt: EMAIL }, ...prompting((generation, stop_reason) => ({ generation, stop_reason }))],
    ["Titan", { inputText: EMAIL }, ...prompting((outputText, completionReason) => ({ outputText, completionReason }))],
    ["Mistral", { prompt: EMAIL }, ...prompting(listOf("outputs", "text"))],
  ])("serves %s, whole and streamed", async (_, body, whole, streamed) => {
    const request = { modelId: "profile", body: JSON.stringify(body) };
    answers(gateway, (placeholders) => whole(said(placeholders)));
    const reply = Buffer.from((await send(new InvokeModelCommand(request))).body).toString();
    streams((placeholders) => streamed(said(placeholders)));
    let events = "";
    for await (const event of (await send(new InvokeModelWithResponseStreamCommand(request))).body)
      events += Buffer.from(event.chunk.bytes);
    expect([textsIn(reply), textsIn(events)]).toEqual(Array(2).fill(`To ${EMAIL}, with [GITHUB_TOKEN_REDACTED]`));
    expect(gateway.upstream.raw).not.toContain("odile");
  });

  it("embeds, and refuses an image or a stream that it could not check", async () => {
    const invoke = (body: object, Command: any = InvokeModelCommand) =>
      send(
        new Command({
          modelId: "amazon.titan-embed-image-v1",
          contentType: "application/json",
          body: JSON.stringify(body),
        }),
      );
    await expect(invoke({ inputText: "A cat", inputImage: PNG })).rejects.toThrow(/unsupported_media/);
    await expect(invoke({ inputText: "A cat" }, InvokeModelWithResponseStreamCommand)).rejects.toThrow(
      /ConverseStream/,
    );
    expect(gateway.upstream.received).toEqual([]);
    answers(gateway, () => ({ embedding: [0.25, -1] }));
    expect(`${Buffer.from((await invoke({ inputText: EMAIL })).body)}`).toBe('{"embedding":[0.25,-1]}');
    expect(gateway.upstream.raw).not.toContain("odile");
  });
});

it.each([
  ["Converse", { upstream: "bedrock", model: MODEL }, conversed([{ text: '{"answers":["no"]}' }]), /\/converse$/],
  [
    "Claude on Vertex",
    { upstream: "gemini", model: "claude", path: "/v1/publishers/anthropic/models/claude:rawPredict" },
    { content: [{ type: "text", text: '{"answers":["no"]}' }] },
    /rawPredict.*"anthropic_version":"vertex/s,
  ],
])("the judge answers over %s", async (_, judge, ruling, asked) => {
  const bedrock = { protocol: "bedrock", credential: { name: "PROVIDER_KEY" } };
  const judged = await gateway.tenant({ judge, replies: { types: { secret: "review" } }, upstreams: { bedrock } });
  const text = "The password is Tr0ub4dor&3x, for example.";
  gateway.upstream.handler = ({ body }) => (body.includes("list of cases") ? ruling : conversed([{ text }]));
  expect((await converse.ask(gateway, judged, [{ role: "user", text: "Hi" }])).text).toBe(text);
  const { url, body } = gateway.upstream.last;
  expect(url + (judge.upstream === "gemini" ? body : "")).toMatch(asked);
});
