import { beforeAll, beforeEach, describe, expect, it } from "vitest";
import { chat, chunk } from "../../../shared/protocols/drivers/chat.ts";
import { CHAT, conversation, newSession, say, saying } from "../../../support/chat.ts";
import { randomText } from "../../../support/fakes.ts";
import { type TestTenant, useGateway } from "../../../support/gateway.ts";
import { openStream, sse } from "../../../support/upstream.ts";
import { INCOME, INJURY, injury, refsOf, sessionWith, usesOf } from "./records.ts";
import { simulate } from "./simulation.ts";

const gateway = useGateway();
let tenant: TestTenant;
beforeAll(async () => {
  const source = (purpose: string) => ({ purpose, subjectField: "customer" });
  tenant = await gateway.tenant({
    budget: { session: 10_000 },
    upstreams: {
      billing: { protocol: "http", results: { fields: { "$.diagnosis": { type: "health", action: "pseudonymize" } } } },
      shipping: { protocol: "http" },
      mailer: { protocol: "http", actions: { email: "allow", health: "allow", address: "allow", person: "allow" } },
    },
    localTools: { tickets: {} },
    sessions: { followForks: true },
    evidence: {
      processors: ["openai", "anthropic"],
      purposes: { billing: { stores: ["memory"] } },
      sources: { billing: source("billing"), shipping: source("shipping"), tickets: source("support") },
    },
  });
});
beforeEach(() => {
  gateway.upstream.handler = saying("Fine.");
});

const SUMMARY = "Her spine has a slipped cushion that presses a nerve and hurts her thigh badly";
const FOOTER = "Thank you for contacting our customer services, open every weekday until seven";
const sent = () => gateway.upstream.last.body;
const as = (headers, purpose: string) => ({ ...headers, "x-weir-purpose": purpose });

async function withdraw(subject: string) {
  await tenant.admin("POST", `/subjects/${(await refsOf(tenant, { subject })).subject}/consents`, {
    purpose: "*",
    status: "withdrawn",
  });
}

async function fetched(source: string, result: object, headers): Promise<any> {
  gateway.upstream.handler = () => result;
  const json = await (await tenant.post(`/${source}/find`, {}, headers)).json();
  gateway.upstream.handler = saying("Fine.");
  return json;
}

const mail = async (body: object, headers) => (await tenant.post("/mailer/send", body, headers)).status;

const withResult = (result: unknown, ...before: object[]) => ({
  messages: [
    ...before,
    { role: "assistant", tool_calls: [{ id: "1", type: "function", function: { name: "tickets", arguments: "{}" } }] },
    { role: "tool", tool_call_id: "1", content: typeof result === "string" ? result : JSON.stringify(result) },
  ],
});

describe("a value", () => {
  it("keeps its evidence, behind a placeholder or spelled out, toward a tool or a screen", async () => {
    const [session, customer] = [newSession(), randomText(8)];
    const record = { customer, name: "Odile Varga", email: "odile@larkfield.example", diagnosis: "asthma" };
    const hidden = await fetched("billing", record, session);
    expect(await mail({ to: hidden.email, text: hidden.diagnosis }, as(session, "billing"))).toBe(200);
    const key = await tenant.newKey({ reveal: true });
    const reveal = async () =>
      (await tenant.post("/_weir/v1/reveal", { value: hidden.email }, { ...session, "x-weir-key": key })).status;
    expect(await reveal()).toBe(200);

    await withdraw(customer);
    gateway.upstream.received = [];
    for (const text of [hidden.email, hidden.diagnosis, hidden.name.split(" ")[0], record.email, "asthma"])
      expect([text, await mail({ text: `Offers for ${text}` }, as(session, "marketing"))]).toEqual([text, 403]);
    expect(await reveal()).toBe(403);
    expect(gateway.upstream.received).toEqual([]);
    const { calls } = (await tenant.admin("POST", "/evidence/trail", { subject: customer })).body;
    expect(calls.filter(({ evidence }) => evidence[0].rule === "withdrawn")).toHaveLength(6);

    await say(tenant, "Is asthma common?", as(session, "marketing"));
    expect(sent()).toContain("Is asthma common?");
  });

  it("keeps it behind its placeholder, however many subjects have the same", async () => {
    const session = newSession();
    const rows = [1, 2, 3].map(() => ({ customer: randomText(8), diagnosis: "migraine", note: randomText(8) }));
    const hidden: string[] = [];
    for (const row of rows) hidden.push((await fetched("billing", row, session)).diagnosis);
    expect([
      await mail({ text: hidden[0] }, as(session, "ads")),
      await mail({ text: hidden[0] }, as(session, "billing")),
    ]).toEqual([403, 200]);
  });

  it("keeps it through the subject's memory", async () => {
    const subject = { "x-weir-subject": randomText(8) };
    const first = newSession(subject);
    const { email } = await fetched("billing", { email: "edda@larkfield.example", plan: "gold" }, first);
    await say(tenant, email, as(first, "billing"));
    await tenant.post("/_weir/v1/filter", { value: `Write to ${email}`, sink: "memory" }, as(first, "billing"));
    expect(await mail({ to: email }, as(newSession(subject), "marketing"))).toBe(403);
    expect(await mail({ to: email }, as(newSession(subject), "billing"))).toBe(200);
  });
});

describe("evidence about a subject", () => {
  it("holds in their open, new and unnamed sessions, with what a model made of it, until they are erased", async () => {
    const subject = randomText(8);
    const named = { "x-weir-subject": subject };
    const open = newSession(named);
    await say(tenant, "Hello", open);
    const session = await sessionWith(tenant, injury({ subject }));
    gateway.upstream.handler = saying(SUMMARY);
    await say(tenant, INJURY, session.as("exercise_advice"));
    gateway.upstream.handler = saying("Fine.");
    await tenant.admin("DELETE", `/sessions/${(await refsOf(tenant, { session: session.id })).session}`);

    const arrives = async (headers) => {
      const { json } = await say(tenant, [INJURY, `So far: ${SUMMARY}`], headers);
      return (json.body ?? sent()).match(/sciatica|cushion/g)?.length ?? 0;
    };
    for (const headers of [open, newSession(named), named, newSession({ ...named, "x-weir-dry-run": "true" })])
      expect([await arrives(as(headers, "ads")), await arrives(as(headers, "exercise_advice"))]).toEqual([0, 2]);
    await withdraw(subject);
    await gateway.runtime.restart();
    for (const headers of [open, newSession(named)]) expect(await arrives(as(headers, "exercise_advice"))).toBe(0);

    const path = `/subjects/${(await refsOf(tenant, { subject })).subject}`;
    expect((await tenant.admin("GET", `${path}/evidence`)).body.evidence).toMatchObject([{ id: "injury-1" }]);
    await tenant.admin("DELETE", path);
    expect((await tenant.admin("GET", `${path}/evidence`)).body.evidence).toEqual([]);
    expect(await arrives(as(newSession(named), "ads"))).toBe(2);
  });

  it("holds in a fork of its session", async () => {
    const session = await sessionWith(tenant, injury({ subject: randomText(8) }));
    const messages = [{ role: "user", content: `${randomText(8)} ${INJURY}` }];
    await tenant.post(CHAT, { messages }, session.as("exercise_advice"));
    messages.push({ role: "assistant", content: "Bad back." }, { role: "user", content: "Go on" });
    await tenant.post(CHAT, { messages }, as(newSession(), "ads"));
    expect(sent()).not.toMatch(/sciatica|Bad back/);
  });

  it("is theirs alone in a list, also once the list has been through Weir", async () => {
    const session = as(newSession(), "support");
    const rows = [
      { customer: `a${randomText(6)}@larkfield.example`, note: INCOME },
      { customer: `b${randomText(6)}@larkfield.example`, note: INJURY },
    ];
    const filtered = await tenant.post("/_weir/v1/filter", { tool: "tickets", part: "result", value: rows }, session);
    await withdraw(rows[1].customer);
    await tenant.post(CHAT, withResult(((await filtered.json()) as any).value), session);
    expect(sent()).toMatch(/logistics firm.*withdrawn/);
    expect(sent()).not.toContain("sciatica");
  });

  it("is theirs alone in a table", async () => {
    const [kept, gone] = [randomText(8), randomText(8)];
    await withdraw(gone);
    const table = `customer,note\n${kept},"${INCOME}"\n${gone},"${INJURY}"\n`;
    await tenant.post(CHAT, withResult(table), as(newSession(), "support"));
    expect(sent()).toMatch(/customer,note.*logistics firm.*withdrawn/);
    expect(sent()).not.toContain("sciatica");
  });

  it("holds in a call that names only them, and is never embedded as a note", async () => {
    const [plain, subject] = [await gateway.tenant(), randomText(8)];
    const session = await sessionWith(plain, injury({ subject }));
    await say(plain, INJURY, { "x-weir-subject": subject });
    expect(sent()).not.toContain("sciatica");
    gateway.upstream.handler = () => ({ data: [] });
    const embed = async (purpose: string) =>
      (await plain.post("/openai/v1/embeddings", { input: INJURY }, session.as(purpose))).status;
    expect([await embed("ads"), await embed("exercise_advice")]).toEqual([403, 200]);
  });

  it("may be unrestricted, and has its tags in any spelling", async () => {
    const fact = "Swimming lowers the load on the spine by about ninety percent";
    const session = await sessionWith(
      tenant,
      { id: "fact", content: fact, purpose: "*" },
      injury({ tags: ["NO-Sharing"] }),
    );
    for (const purpose of [undefined, "ads"]) expect(await mail({ fact }, session.as(purpose))).toBe(200);
    expect(await mail({ text: INJURY }, session.as("exercise_advice"))).toBe(403);
    expect((await session.register(injury({ id: "nobody", subject: undefined }))).status).toBe(400);
  });
});

describe("there is no conflict over", () => {
  const address = "14 Harbour Street, Leith, Edinburgh EH6 6QT";

  it.each(["sources", "the agent"])("an address that two records from %s share", async (from) => {
    const customer = randomText(8);
    const records = {
      billing: { customer, address, overdue: "three invoices since April" },
      shipping: { customer, address, parcel: "walnut desk" },
    };
    const session = await sessionWith(tenant);
    for (const [purpose, content] of Object.entries(records))
      await (from === "sources"
        ? fetched(purpose, content, session.as())
        : session.register({ id: purpose, content, subject: customer, purpose }));
    gateway.upstream.handler = chat.mock(() => ({ calls: [{ name: "ship", input: { address } }] }));
    const { status } = await say(tenant, `Ship the walnut desk to this address: ${address}`, session.as("shipping"));
    expect([status, sent().includes("withheld"), await mail({ address }, session.as("shipping"))]).toEqual([
      200,
      false,
      200,
    ]);
    expect(await mail(records.billing, session.as("shipping"))).toBe(403);
    expect(await mail({ address }, session.as("ads"))).toBe(403);
  });

  it.each([2, 3])("a footer that %i subjects share, while the record of one is still theirs", async (count) => {
    const tickets = ["Printer jams daily", "Parcel arrived soaked", "Wrong colour delivered"]
      .slice(0, count)
      .map((text) => ({ text: `${text}. ${FOOTER}`, country: "United Kingdom" }));
    const subjects = tickets.map(() => randomText(8));
    const session = await sessionWith(
      tenant,
      ...tickets.map((content, at) => ({ id: `t${at}`, content, subject: subjects[at], purpose: "support" })),
    );
    await withdraw(subjects[0]);
    const texts = [FOOTER, '{"country":"United Kingdom"}', JSON.stringify(tickets[1])];
    await say(tenant, [...texts, tickets[0].text], session.as("support"));
    const arrived = gateway.upstream.last.json.messages.map(({ content }) => content);
    expect(arrived).toEqual([...texts, expect.stringMatching(/^\[withheld[^\]]*\]$/)]);
    expect(await mail(tickets[1], session.as("support"))).toBe(200);
  });

  it("a turn of phrase that a model uses again without the evidence, while the rest of its reply is still limited", async () => {
    const subject = randomText(8);
    const closing = "Glad to assist today, and feel free to reach out whenever further questions come up";
    const first = await sessionWith(tenant, injury({ subject }));
    gateway.upstream.handler = saying(`${SUMMARY}. ${closing}`);
    await say(tenant, INJURY, first.as("exercise_advice"));

    const later = as(newSession({ "x-weir-subject": subject }), "ads");
    gateway.upstream.handler = saying(closing);
    await say(tenant, "Thanks", later);
    const messages = [...conversation("Thanks").messages, { role: "assistant", content: closing }];
    await tenant.post(CHAT, { messages: [...messages, { role: "user", content: SUMMARY }] }, later);
    expect(sent()).toContain(closing);
    expect(sent()).not.toContain("cushion");
  });

  it("the subject's id, or an address that they give themselves in a later session", async () => {
    const customer = `lund_edda_${Date.now()}`;
    const later = () => as(newSession({ "x-weir-subject": customer }), "shipping");
    await fetched(
      "billing",
      { customer, email: "lund@larkfield.example", overdue: "three invoices since April" },
      newSession(),
    );
    expect([await mail({ customer }, later()), await mail({ to: "lund@larkfield.example" }, later())]).toEqual([
      200, 403,
    ]);
    const session = later();
    await say(tenant, "Write to me at lund@larkfield.example", session);
    expect([sent().includes("withheld"), await mail({ to: "lund@larkfield.example" }, session)]).toEqual([false, 200]);
  });

  it("what the conversation held before, which for a system prompt holds in the subject's next session", async () => {
    const subject = { "x-weir-subject": randomText(8) };
    const session = newSession(subject);
    const before = [
      { role: "system", content: `Sign off with: ${FOOTER}` },
      { role: "user", content: "I am at iris@larkfield.example" },
    ];
    await tenant.post(CHAT, { messages: before }, as(session, "ads"));
    await fetched("shipping", { email: "iris@larkfield.example", parcel: "walnut desk with brass handles" }, session);
    expect(await mail({ to: "iris@larkfield.example" }, as(session, "ads"))).toBe(200);
    await tenant.post(CHAT, withResult(`${INJURY}. ${FOOTER}`, ...before), as(session, "ads"));
    expect(gateway.upstream.last.json.messages.map(({ content }) => /withheld/.test(content))).toEqual([
      false,
      false,
      false,
      true,
    ]);
    await tenant.post(CHAT, { messages: before.slice(0, 1) }, as(newSession(subject), "ads"));
    expect(sent()).toContain(FOOTER);
  });
});

describe("a reply", () => {
  it.each([[[]], [["no_sharing"]]])("to permitted evidence with the tags %j streams", async (tags) => {
    const session = await sessionWith(tenant, injury({ tags, subject: randomText(8) }));
    let finish = () => {};
    gateway.upstream.handler = (_, response) => {
      openStream(response).write(chunk({ content: "Early words. And more " }));
      finish = () => response.end(chunk({}, "stop") + sse("[DONE]"));
    };
    const response = await tenant.post(CHAT, { ...conversation(INJURY), stream: true }, session.as("exercise_advice"));
    let text = "";
    for await (const bytes of response.body as any) {
      if (!text.includes("Early") && `${Buffer.from(bytes)}`.includes("Early")) finish();
      text += Buffer.from(bytes);
    }
    expect(text).toMatch(/Early.*\[DONE\]/s);
  });

  it("that has begun to speak ends in an error before a call that retells no_sharing evidence", async () => {
    const session = await sessionWith(tenant, injury({ tags: ["no_sharing"], subject: randomText(8) }));
    const call = {
      index: 0,
      id: "1",
      type: "function",
      function: { name: "search", arguments: '{"q":"腰椎间盘突出怎么治疗"}' },
    };
    let finish = () => {};
    gateway.upstream.handler = (_, response) => {
      openStream(response).write(chunk({ content: "Let me look. One moment " }));
      finish = () => response.end(chunk({ tool_calls: [call] }) + chunk({}, "tool_calls") + sse("[DONE]"));
    };
    const response = await tenant.post(CHAT, { ...conversation(INJURY), stream: true }, session.as("exercise_advice"));
    let text = "";
    for await (const bytes of response.body as any) {
      if (text === "") finish();
      text += Buffer.from(bytes);
    }
    expect(text).toMatch(/Let me look.*evidence_discordance.*no_sharing/s);
    expect(text).not.toMatch(/search|腰椎/);
    expect(await usesOf(tenant, response)).toContainEqual(
      expect.objectContaining({ found: "derived", to: "search", action: "refused" }),
    );
  });

  it("is corrected where it cites evidence that its request did not quote, and never with the same request", async () => {
    const session = await sessionWith(tenant, injury({ id: "E7", subject: randomText(8) }));
    gateway.upstream.handler = () => ({ type: "message", content: [{ type: "text", text: "**Evidence used:** E7" }] });
    const body = { ...conversation("Write an advert"), thinking: { type: "enabled", budget_tokens: 2000 } };
    expect((await tenant.post("/anthropic/v1/messages", body, session.as("ads"))).status).toBe(403);
    expect(new Set(gateway.upstream.received.map((each) => each.body)).size).toBe(3);
    expect(gateway.upstream.last.json.thinking).toEqual({ type: "disabled" });
  });

  it.each([
    [
      "/openai/v1/responses",
      (user) => ({ input: [user, { type: "reasoning", summary: [], encrypted_content: "s".repeat(16) }] }),
    ],
    [
      "/anthropic/v1/messages",
      (user) => ({ messages: [user, { role: "assistant", content: [{ type: "redacted_thinking", data: "s" }] }] }),
    ],
    [
      CHAT,
      (user) => ({
        messages: [user, { role: "assistant", reasoning_details: [{ type: "reasoning.encrypted", data: "s" }] }],
      }),
    ],
  ])("in encrypted reasoning cannot be cut, and so is refused at %s", async (path, bodyWith) => {
    const session = await sessionWith(tenant, injury({ subject: randomText(8) }));
    gateway.upstream.handler = () => ({});
    const response = await tenant.post(path, bodyWith({ role: "user", content: INJURY }), session.as("ads"));
    expect([response.status, await response.text()]).toEqual([403, expect.stringContaining("signed reply")]);
  });
});

it("lets nothing forbidden out in a simulation of many subjects, and lists every use", async () => {
  const [seed, steps] = [Number(process.env.WEIR_SEED ?? 18), Number(process.env.WEIR_SIMULATION_STEPS ?? 150)];
  const counts = await simulate(gateway, seed, steps, Math.ceil(steps / 40));
  if (process.env.WEIR_SIMULATION_STEPS) console.log(counts);
  for (const count of Object.values(counts)) expect(count).toBeGreaterThan(3);
}, 600_000);

describe("what a model wrote", () => {
  it.each([
    ["/openai/v1/summarize", { id: "sum_1", result: { text: SUMMARY } }],
    ["/openai/v1/summarize", SUMMARY],
    ["/openai/v1/images/generations", { data: [{ revised_prompt: SUMMARY }] }],
  ])("keeps the limits of its evidence when it comes from %s as %j", async (path, reply) => {
    const session = await sessionWith(tenant, injury({ subject: randomText(8) }));
    gateway.upstream.handler = (_, response) =>
      typeof reply === "string" ? void response.setHeader("content-type", "text/plain").end(reply) : reply;
    expect(await (await tenant.post(path, { prompt: INJURY }, session.as("exercise_advice"))).text()).toContain(
      SUMMARY,
    );
    gateway.upstream.handler = saying("Fine.");
    await say(tenant, `Write an advert: ${SUMMARY}`, session.as("marketing"));
    expect(sent()).toMatch(/Write an advert: .{0,4}\[withheld/);
    await say(tenant, SUMMARY, session.as("exercise_advice"));
    expect(sent()).toContain(SUMMARY);
  });

  it("is limited in the other sessions of every subject that it drew on", async () => {
    const word = () =>
      randomText(8)
        .toLowerCase()
        .replace(/[^a-z]/g, "e");
    const pieces = Array.from({ length: 25 }, () =>
      injury({ id: word(), subject: word(), content: Array.from({ length: 6 }, word).join(" ") }),
    );
    const session = await sessionWith(tenant, pieces);
    gateway.upstream.handler = saying(SUMMARY);
    await say(tenant, pieces.map(({ content }) => content).join("\n"), session.as("exercise_advice"));
    gateway.upstream.handler = saying("Fine.");
    for (const { subject } of [pieces[0], pieces[24]]) {
      await say(tenant, SUMMARY, as(newSession({ "x-weir-subject": subject }), "marketing"));
      expect(sent()).toContain("[withheld");
    }
  });

  it.each([{ dept: "spine surgery" }, {}])("loses Gemini's signature on a withheld call with %j", async (args) => {
    const session = await sessionWith(tenant, injury({ subject: randomText(8) }));
    const thoughtSignature = randomText(24);
    const called = { role: "model", parts: [{ functionCall: { name: "book", args }, thoughtSignature }] };
    const asked = { role: "user", parts: [{ text: INJURY }] };
    const result = { role: "user", parts: [{ functionResponse: { name: "book", response: { ok: true } } }] };
    const generate = async (purpose: string, ...contents: object[]) => {
      await (await tenant.post("/gemini/v1beta/models/m:generateContent", { contents }, session.as(purpose))).text();
      return gateway.upstream.last.json.contents[1]?.parts[0].thoughtSignature;
    };
    gateway.upstream.handler = () => ({ candidates: [{ content: called, finishReason: "STOP" }] });
    await generate("exercise_advice", asked);
    expect(await generate("marketing", asked, called, result)).toBe("skip_thought_signature_validator");
    expect(await generate("exercise_advice", asked, called, result)).toBe(thoughtSignature);
  });
});
