import { describe, expect, it, vi } from "vitest";
import { CHAT, email, newSession, repeating, say } from "../../../support/chat.ts";
import { placeholdersIn } from "../../../support/fakes.ts";
import { type TestTenant, useGateway } from "../../../support/gateway.ts";
import { fields } from "../../../support/schemas.ts";

const gateway = useGateway();
const SIGNATURE = "c2lnbmVkIGFuZCBzZWFsZWQ=";

describe("a value that is cut over two parts of a message", () => {
  const texts = ["Mail odile.varga@fern", "hollow.example now"];
  const parts = (type?: string) => texts.map((text) => ({ type, text }));
  it.each([
    [CHAT, { messages: [{ role: "user", content: parts("text") }] }],
    ["/openai/v1/responses", { input: [{ role: "user", content: parts("input_text") }] }],
    ["/anthropic/v1/messages", { messages: [{ role: "user", content: parts("text") }] }],
    ["/anthropic/v1/messages", { system: parts("text"), messages: [] }],
    ["/gemini/v1beta/models/m:generateContent", { contents: [{ role: "user", parts: parts() }] }],
    ["/gemini/v1beta/interactions", { input: parts("text") }],
    ["/aws/model/m/converse", { messages: [{ role: "user", content: parts() }] }],
  ])("is hidden on %s", async (path, body) => {
    gateway.upstream.handler = () => ({});
    const tenant = await gateway.tenant({
      upstreams: { aws: { protocol: "bedrock", credential: { name: "PROVIDER_KEY" } } },
    });
    await tenant.post(path, body, newSession());
    expect(gateway.upstream.last.body).toMatch(/"Mail \[EMAIL_\w+\]".*"\[EMAIL_\w+\] now"/);
  });
});

describe("a reply to more than its call holds", () => {
  const RESPONSES = "/openai/v1/responses";
  const responseOf = (...output: object[]) => ({ id: "resp_1", object: "response", output });

  const message = (text: string) => ({ type: "message", content: [{ type: "output_text", text }] });
  const textOf = async (response: Response) => ((await response.json()) as any).output[0].content[0].text;
  const answering = (...output: object[]) => {
    gateway.upstream.handler = () => responseOf(...output);
  };

  it.each([true, false])(
    "is fitted to its request's schemas and hosts when fetched, background: %s",
    async (background) => {
      const tenant = await gateway.tenant();
      const tools = [
        { type: "function", name: "act", parameters: fields({ born: { type: "string", format: "date" } }) },
      ];
      gateway.upstream.handler = () => responseOf();
      await tenant.post(RESPONSES, { input: "Born on June 23, 1979. Use crm.example.com.", tools, background });
      const [born] = placeholdersIn(gateway.upstream.last.json.input);
      const input = JSON.stringify({ born, url: `https://crm.example.com/?q=${born}` });
      gateway.upstream.handler = () => responseOf({ type: "function_call", name: "act", arguments: input });
      const headers = { authorization: `Bearer ${tenant.key}` };
      const { output }: any = await (await fetch(`${gateway.url}${RESPONSES}/resp_1`, { headers })).json();
      expect(JSON.parse(output[0].arguments)).toEqual({
        born: "1979-06-23",
        url: "https://crm.example.com/?q=June%2023%2C%201979",
      });
    },
  );

  it("is fitted to the tools in a cache, and may repeat the cache's placeholder-like text", async () => {
    const tenant = await gateway.tenant();
    const parameters = fields({ born: { type: "string", format: "date" } });
    const tools = [{ functionDeclarations: [{ name: "act", parameters }] }];
    const [cachedContent, like] = ["cachedContents/c1", "[EMAIL_k3f9x2ab]"];
    gateway.upstream.handler = () => ({ name: cachedContent });
    await tenant.post("/gemini/v1beta/cachedContents", { tools, contents: [{ parts: [{ text: like }] }] });
    gateway.upstream.handler = ({ body }) => {
      const functionCall = { name: "act", args: { born: placeholdersIn(body)[0], like } };
      return { candidates: [{ content: { parts: [{ functionCall }] } }] };
    };
    const contents = [{ parts: [{ text: "Born on June 23, 1979." }] }];
    const reply: any = await (
      await tenant.post("/gemini/v1beta/models/m:generateContent", { cachedContent, contents })
    ).json();
    expect(reply.candidates[0].content.parts[0].functionCall.args).toEqual({ born: "1979-06-23", like });
  });

  it.each([{}, newSession()])(
    "may repeat placeholder-like text of an earlier request, and no other: %j",
    async (headers) => {
      const tenant = await gateway.tenant();
      answering();
      await tenant.post(RESPONSES, { input: "The fixture says [EMAIL_k3f9x2ab]" });
      const status = async (text: string) => {
        answering({ type: "function_call", name: "write", arguments: JSON.stringify({ text }) });
        return (await tenant.post(RESPONSES, { input: "Write it.", previous_response_id: "resp_1" }, headers)).status;
      };
      expect([await status("[EMAIL_k3f9x2ab]"), await status("[EMAIL_p8c1m0zz]")]).toEqual([200, 403]);
    },
  );

  it("is refused in another session that is under way, unless that is a fork or only fetches it", async () => {
    const tenant = await gateway.tenant();
    const [first, fork, forkOfFork, other] = [newSession(), newSession(), newSession(), newSession()];
    const send = (id: string, headers: Record<string, string>, input: string, previous_response_id?: string) => {
      const [mail] = placeholdersIn(gateway.upstream.received[0]?.body ?? "");
      gateway.upstream.handler = () => ({ ...responseOf(message(`${mail}`)), id });
      return tenant.post(RESPONSES, { input, previous_response_id }, headers);
    };
    await send("resp_a", first, email(1));
    await send("resp_b", fork, email(2), "resp_a");
    await send("resp_c", forkOfFork, email(3), "resp_b");
    expect(await textOf(await send("resp_d", forkOfFork, "Again.", "resp_a"))).toBe(email(1));
    await send("resp_e", other, email(4));
    expect((await send("resp_f", other, "Again.", "resp_a")).status).toBe(409);
    const headers = { authorization: `Bearer ${tenant.key}`, ...other };
    expect(await textOf(await fetch(`${gateway.url}${RESPONSES}/resp_a`, { headers }))).toBe(email(1));
  });

  it("is restored after a compaction with no session, for the key that sent the value", async () => {
    const tenant = await gateway.tenant();
    const compaction = { type: "compaction", encrypted_content: SIGNATURE };
    answering(compaction);
    await tenant.post(`${RESPONSES}/compact`, { input: email(1) });
    const [mail] = placeholdersIn(gateway.upstream.last.body);
    answering(message(mail));
    const body = { input: [compaction, { role: "user", content: "My mail?" }], store: false };
    expect(await textOf(await tenant.post(RESPONSES, body))).toBe(email(1));
    const authorization = `Bearer ${await tenant.newKey()}`;
    expect(await textOf(await tenant.post(RESPONSES, body, { authorization }))).toBe(mail);
  });

  it("labels the answer to a conversation's last question, and to no earlier one", async () => {
    const tenant = await gateway.tenant();
    const turn = async (id: string, input: string, answer: string) => {
      gateway.upstream.handler = () => ({ ...responseOf(message(answer)), id });
      await (await tenant.post(RESPONSES, { input, conversation: "conv_1" })).text();
      return gateway.upstream.last.json.input;
    };
    await turn("resp_1", "Hi", "What is your date of birth?");
    expect(await turn("resp_2", "3 March 1985", "Thank you.")).not.toContain("1985");
    expect(await turn("resp_3", "4 April 1990", "Noted.")).toBe("4 April 1990");
  });

  const prompt = `A card for ${email(1)}`;
  it.each([
    ["/aws/model/amazon.nova-canvas-v1:0/invoke", { taskType: "TEXT_IMAGE", textToImageParams: { text: prompt } }, "1"],
    ["/aws/model/stability.sd3-5-large-v1:0/invoke", { prompt }, "1"],
    ["/aws/model/meta.llama3/invoke", { prompt }, null],
    [
      "/aws/async-invoke",
      { modelId: "amazon.nova-reel-v1:0", modelInput: { textToVideoParams: { text: prompt } } },
      "1",
    ],
    ["/gemini/v1beta/interactions", { model: "gemini-2.5-flash-image", input: prompt }, "1"],
    [CHAT, { modalities: ["image", "text"], messages: [{ role: "user", content: prompt }] }, "1"],
    [RESPONSES, { input: prompt, tools: [{ type: "image_generation" }] }, "1"],
  ])("tells the caller of a placeholder in a picture from %s", async (path, body, count) => {
    const tenant = await gateway.tenant({
      upstreams: { aws: { protocol: "bedrock", credential: { name: "PROVIDER_KEY" } } },
    });
    gateway.upstream.handler = ({ json }) =>
      json.tools ? responseOf({ type: "image_generation_call", revised_prompt: json.input, result: "iVBO" }) : {};
    expect((await tenant.post(path, body)).headers.get("x-weir-unrestored")).toBe(count);
  });

  it.each([
    { input: [{ type: "compaction", encrypted_content: "c2ln" }] },
    { input: "Who?", previous_response_id: "resp_0" },
    { input: "Who?", tools: [{ type: "file_search", vector_store_ids: ["vs_1"] }] },
  ])("tells the caller of a placeholder that stays: %j", async (body) => {
    const content = [{ type: "output_text", text: "It is [EMAIL_k3f9x2ab]." }];
    gateway.upstream.handler = () => responseOf({ type: "message", content });
    expect((await (await gateway.tenant()).post(RESPONSES, body)).headers.get("x-weir-unrestored")).toBe("1");
  });
});

describe("a value that comes back", () => {
  it("is hidden in the model's own words even if it is a short number", async () => {
    gateway.upstream.handler = repeating;
    const messages = [
      { role: "user", content: '{"cvv":"731"}' },
      { role: "assistant", content: "You gave 731. The total is 1,731.50." },
      { role: "user", content: "Room 731 next." },
    ];
    await (await gateway.tenant()).post(CHAT, { model: "mock", messages });
    const [given, answer, later] = gateway.upstream.last.json.messages.map(({ content }: any) => content);
    expect([answer, later]).toEqual([`You gave ${placeholdersIn(given)[0]}. The total is 1,731.50.`, "Room 731 next."]);
  });

  it("is still restored, and its placeholder kept from tools, once the policy has lost its type", async () => {
    const tenant = await gateway.tenant({ rules: [{ id: "order", type: "order_id", pattern: "O_\\d{8}" }] });
    const session = newSession();
    gateway.upstream.handler = repeating;
    await say(tenant, "O_12345678", session);
    const [order] = placeholdersIn(gateway.upstream.last.body);
    await tenant.deploy({ upstreams: { shop: { protocol: "http" } } });
    expect((await say(tenant, "O_12345678", session)).text).toBe("O_12345678");
    expect((await tenant.post("/shop/orders", { order }, session)).status).toBe(403);
  });

  it("passes as signed reasoning only in a message of the model's", async () => {
    gateway.upstream.handler = repeating;
    const messages = [{ role: "user", content: "Hi", reasoning_details: [{ signature: SIGNATURE, text: email(1) }] }];
    await (await gateway.tenant()).post(CHAT, { model: "mock", messages });
    expect(placeholdersIn(gateway.upstream.last.body, "EMAIL")).toHaveLength(1);
  });
});

describe("signed reasoning that holds a hidden value", () => {
  const MESSAGES = "/anthropic/v1/messages";
  const signature = SIGNATURE;
  const thinking = (text: string) => ({ type: "thinking", thinking: text, signature });
  const ok = { type: "text", text: "ok" };
  const user = (content: string) => ({ role: "user", content });
  const claude = (prompt: string, ...content: object[]) => ({
    messages: [user(prompt), { role: "assistant", content }, user("Go on.")],
  });
  const answering = (...content: object[]) => {
    gateway.upstream.handler = () => ({ id: "m", type: "message", role: "assistant", content });
  };
  const sentBlocks = () => gateway.upstream.last.json.messages[1].content;
  const fates = async (tenant: TestTenant, response: Response) =>
    (await vi.waitUntil(() => tenant.recordOf(response), 5000)).groups.map(({ fate }: any) => fate);

  const bodies = (text: string, prompt: string, signature = SIGNATURE): [string, object][] => {
    const summary = (type: string) => [{ type, text }];
    const thought = { text, thought: true, thoughtSignature: signature };
    const reasoningContent = { reasoningText: { text, signature } };
    return [
      [MESSAGES, claude(prompt, { type: "thinking", thinking: text, signature }, ok)],
      [CHAT, { messages: [user(prompt), { role: "assistant", reasoning_details: [{ text, signature }] }] }],
      [
        "/openai/v1/responses",
        {
          input: [user(prompt), { type: "reasoning", summary: summary("summary_text"), encrypted_content: signature }],
        },
      ],
      [
        "/gemini/v1beta/models/m:generateContent",
        { contents: [{ parts: [{ text: prompt }] }, { role: "model", parts: [thought] }] },
      ],
      [
        "/gemini/v1beta/interactions",
        { input: [user(prompt), { type: "thought", summary: summary("text"), signature }] },
      ],
      [
        "/aws/model/m/converse",
        {
          messages: [
            { role: "user", content: [{ text: prompt }] },
            { role: "assistant", content: [{ reasoningContent }] },
          ],
        },
      ],
    ];
  };

  it("is left out in every protocol, while what a model made up stays and a dummy signature protects nothing", async () => {
    gateway.upstream.handler = () => ({});
    const tenant = await gateway.tenant({
      upstreams: { aws: { protocol: "bedrock", credential: { name: "PROVIDER_KEY" } } },
    });
    const sent = async ([path, body]: [string, object]) => {
      await (await tenant.post(path, body)).text();
      return JSON.stringify(gateway.upstream.last.json);
    };
    const text = `Ask ${email(1)}`;
    for (const call of bodies(text, email(1))) expect(await sent(call)).not.toMatch(/Ask|guest1/);
    for (const call of bodies(text, email(2))) expect(await sent(call)).toContain(text);
    for (const dummy of ["abc", "skip_thought_signature_validator"])
      for (const call of bodies(text, "Hi", dummy)) expect(await sent(call)).toContain("Ask [EMAIL_");
  });

  it.each([{}, newSession()])("goes back to the upstream that may see it, and to no other: %j", async (headers) => {
    const tenant = await gateway.tenant({
      upstreams: { local: { protocol: "anthropic", actions: { email: "allow" } } },
    });
    const written = [{ type: "text", text: `For ${email(1)}.` }, thinking(`It is ${email(1)}`), ok];
    answering(...written);
    const { content }: any = await (
      await tenant.post("/local/v1/messages", { messages: [user(email(1))] }, headers)
    ).json();
    const body = claude(email(1), ...content);
    answering(ok);
    const response = await tenant.post(MESSAGES, body, headers);
    const first = gateway.upstream.last.body;
    expect(sentBlocks()).toEqual([{ type: "text", text: `For ${placeholdersIn(first)[0]}.` }, ok]);
    expect(await fates(tenant, response)).toEqual(["hidden"]);
    await tenant.post(MESSAGES, body, headers);
    expect(gateway.upstream.last.body).toBe(first);
    await tenant.post("/local/v1/messages", body, headers);
    expect(sentBlocks()).toEqual(written);
  });

  it.each(["John Smith", "password123"])("stays if it has the stock value %s by chance", async (value) => {
    const [tenant, session] = [await gateway.tenant(), newSession()];
    const prompt = "Add John Smith to the fixture.\nDB_PASSWORD=password123";
    const thought = thinking(`A sample like ${value} would do.`);
    answering(ok);
    await tenant.post(MESSAGES, { messages: [user(prompt)] }, session);
    await tenant.post(MESSAGES, claude(prompt, thought, ok), session);
    expect(sentBlocks()).toEqual([thought, ok]);
  });

  it("is left out once a session that was observed is enforced", async () => {
    const [tenant, session] = [await gateway.tenant({ mode: "observe" }), newSession()];
    const body = claude(email(1), thinking(email(1)), ok);
    answering(ok);
    await tenant.post(MESSAGES, body, session);
    expect(gateway.upstream.last.json).toEqual(body);
    await tenant.deploy({});
    await tenant.post(MESSAGES, body, session);
    expect(sentBlocks()).toEqual([ok]);
  });

  it("stays if the model made the value up, and is on record as disclosed", async () => {
    const [tenant, session] = [await gateway.tenant(), newSession()];
    const idea = thinking(`Use ${email(1)}`);
    const body = claude("Write a test.", idea, { type: "text", text: email(1) });
    body.messages.push({ role: "assistant", content: [thinking(`I used ${email(1)}`), ok] }, user("Thanks."));
    answering(ok);
    for (let turn = 0; turn < 2; turn++) {
      const response = await tenant.post(MESSAGES, body, session);
      expect([sentBlocks()[0], gateway.upstream.last.json.messages[3]]).toEqual([idea, body.messages[3]]);
      expect(await fates(tenant, response)).toEqual(["disclosed"]);
    }
  });

  it("stays if the upstream that was asked has only hit on a first name", async () => {
    const [tenant, session] = [await gateway.tenant(), newSession()];
    const [prompt, idea] = ["My name is Alice Varga.", thinking("I will call the test user Alice.")];
    answering(ok);
    await tenant.post(MESSAGES, { messages: [user(prompt)] }, session);
    await tenant.post(MESSAGES, claude(prompt, idea, ok), session);
    expect(sentBlocks()).toEqual([idea, ok]);
    await tenant.post(MESSAGES, claude(prompt, idea, ok), newSession());
    expect(sentBlocks()).toEqual([ok]);
  });

  it("stays amid history that the session has sent, as a release that did not note it has left it", async () => {
    const [tenant, session] = [await gateway.tenant(), newSession()];
    answering(ok);
    await tenant.post(MESSAGES, claude(email(1), ok), session);
    const response = await tenant.post(MESSAGES, claude(email(1), thinking(email(1)), ok), session);
    expect([sentBlocks(), await fates(tenant, response)]).toEqual([[thinking(email(1)), ok], ["disclosed"]]);
  });

  it("has the call refused if it is a compaction", async () => {
    const tenant = await gateway.tenant();
    const response = await tenant.post(
      MESSAGES,
      claude(email(1), { type: "compaction", content: email(1), signature }),
    );
    expect([response.status, await response.text()]).toEqual([403, expect.stringContaining("compaction block")]);
  });
});
