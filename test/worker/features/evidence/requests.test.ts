import { beforeAll, beforeEach, describe, expect, it } from "vitest";
import { Weir } from "../../../../client/index.ts";
import { chunk } from "../../../shared/protocols/drivers/chat.ts";
import { CHAT, conversation, say, saying } from "../../../support/chat.ts";
import { placeholdersIn } from "../../../support/fakes.ts";
import { type TestTenant, useGateway } from "../../../support/gateway.ts";
import { storedFiles } from "../../../support/stored-files.ts";
import { openStream } from "../../../support/upstream.ts";
import { INCOME, INJURY, income, injury, sessionWith, usesOf } from "./records.ts";

const gateway = useGateway();
let tenant: TestTenant;
beforeAll(async () => {
  tenant = await gateway.tenant({ upstreams: { search: { protocol: "http", sink: "public_tool" } } });
});
beforeEach(() => {
  gateway.upstream.handler = saying("Fine.");
});

const sent = () => gateway.upstream.last.json.messages.at(-1).content;

describe("registering", () => {
  it("cannot loosen evidence, by its id or by its content", async () => {
    const session = await sessionWith(tenant, injury());
    expect(await (await session.register(injury())).json()).toEqual({ id: "injury-1", matchable: true });
    expect((await session.register(injury({ secondaryPurposes: ["marketing"] }))).status).toBe(409);
    await session.register([
      injury({ id: "copy", purpose: "marketing" }),
      injury({ id: "padded", purpose: "marketing", subject: "other", content: `${INJURY} plus several further words` }),
    ]);
    await say(tenant, `${INJURY} plus several further words`, session.as("marketing"));
    expect(sent()).not.toMatch(/herniated|sciatica/i);
  });

  it.each([
    [{ content: "" }],
    [{ purpose: undefined }],
    [{ expiresAt: "soon" }],
    [{ consent: "granted" }],
    [{ tags: "x" }],
  ])("refuses %j, and quotes nothing", async (fault) => {
    const response = await (await sessionWith(tenant)).register(injury(fault));
    expect(response.status).toBe(400);
    expect(await response.text()).not.toContain("Herniated");
  });

  it("takes a piece as long as the limit, over a restart, and refuses one more than the session holds", async () => {
    const long = (prefix) =>
      Array.from({ length: 99_000 }, (_, index) => prefix + index.toString(36))
        .join(" ")
        .slice(0, 500_000);
    const session = await sessionWith(tenant, injury({ content: long("q") }), income({ content: long("z") }));
    expect((await session.register(injury({ id: "third", content: long("x") }))).status).toBe(413);
    expect((await session.register(injury({ id: "third", content: `${long("x")}x` }))).status).toBe(400);
    await gateway.runtime.restart();
    await say(tenant, `Before: ${long("q").slice(200_000, 400_000)}`, session.as("marketing"));
    expect(sent()).toMatch(/^Before: \w* ?\[withheld[^\]]*\] ?\w*$/);
  });

  it("takes an expiry as a time, in seconds or in milliseconds", async () => {
    for (const time of [Date.now() - 5000, Date.now() + 60_000]) {
      for (const expiresAt of [new Date(time).toISOString(), time, time / 1000]) {
        await say(tenant, INJURY, (await sessionWith(tenant, injury({ expiresAt }))).as("exercise_advice"));
        expect(sent()).toContain(time < Date.now() ? "expired" : INJURY);
      }
    }
  });

  it("works through the client, with a purpose in Chinese and a note to match", async () => {
    const content = "患者腰椎间盘突出，左腿放射性疼痛已有三个月";
    const weir = new Weir({ url: gateway.url, key: tenant.key, session: "in-chinese" });
    await weir.register({
      id: "病历-1",
      content,
      subject: "p",
      purpose: "运动建议",
      expiresAt: new Date(Date.now() + 9e5),
    });
    expect(await weir.with({ purpose: "运动建议", cites: ["病历-1"] }).filter(content, "external_llm")).toBe(content);
    expect(await weir.with({ purpose: "营销" }).filter(`写广告：${content}。`, "external_llm")).toMatch(
      /^写广告：\[已隐去: 证据“病历-1”[^腰]*\]。$/,
    );
  });
});

describe("a request", () => {
  it("conflicts when it states no purpose, and may state only its key's", async () => {
    const session = await sessionWith(tenant, injury());
    expect((await say(tenant, INJURY, session.as())).header("verdict")).toBe("degraded");
    expect(sent()).toContain("no_purpose");
    const limited = { "x-weir-key": await tenant.newKey({ purposes: ["marketing"] }) };
    expect((await say(tenant, INJURY, session.as("exercise_advice", limited))).code).toBe("forbidden");
  });

  it("names other evidence that would do, and withholds no_sharing evidence from a model that is no processor", async () => {
    const session = await sessionWith(tenant, injury({ tags: ["no_sharing"] }), income({ subject: "patient-a" }));
    await say(tenant, INJURY, session.as("exercise_advice"));
    expect(sent()).toMatch(
      /no_sharing.*use other evidence \(income-1\).*more general answer without it; end this subtask/,
    );
  });

  it("is withheld where it quotes what it cites, and refused where it only cites it", async () => {
    const citing = (await sessionWith(tenant, injury())).as("marketing", { "x-weir-evidence": "injury-1" });
    const quoting = await say(tenant, INJURY, citing);
    expect(await usesOf(tenant, quoting.response)).toMatchObject([{ cited: true, action: "withheld" }]);
    expect(await say(tenant, "Her back is bad.", citing)).toMatchObject({ status: 403, code: "evidence_discordance" });
    expect((await say(tenant, "Hello", { ...citing, "x-weir-evidence": "nothing" })).status).toBe(400);
    expect(gateway.upstream.received).toHaveLength(1);
  });

  it("is refused toward a tool, in its body or its query", async () => {
    const session = await sessionWith(tenant, injury());
    for (const [query, body] of [
      ["", { a: "Herniated lumbar", b: "disc at L4-L5" }],
      [`?q=${encodeURIComponent(INJURY)}`, {}],
    ]) {
      const response = await tenant.post(`/search/find${query}`, body, session.as("marketing"));
      expect([response.status, await response.text()]).toEqual([
        403,
        expect.stringMatching(/evidence_discordance.*injury-1/),
      ]);
    }
    expect(gateway.upstream.received).toEqual([]);
    gateway.upstream.handler = () => ({});
    expect(
      (await tenant.post("/search/find", { q: "lumbar disc at L4-L5" }, session.as("exercise_advice"))).status,
    ).toBe(200);
  });

  it("is matched with its identifiers swapped for placeholders, and in history from before the registration", async () => {
    const session = await sessionWith(tenant);
    const content = "mara@larkfield.example is pregnant";
    await say(tenant, content, session.as("marketing"));
    const swapped = sent();
    expect(placeholdersIn(swapped)).toHaveLength(1);
    await session.register(injury({ content }));
    await say(tenant, [content, swapped], session.as("marketing"));
    expect(gateway.upstream.last.body).not.toMatch(/pregnant|mara/);
  });

  it("may not continue a stored reply that the provider made from evidence", async () => {
    const session = await sessionWith(tenant, injury());
    gateway.upstream.handler = () => ({ id: "resp_1", output: [] });
    await tenant.post("/openai/v1/responses", { input: INJURY }, session.as("exercise_advice"));
    const next = (purpose) =>
      tenant.post("/openai/v1/responses", { input: "Go on", previous_response_id: "resp_1" }, session.as(purpose));
    expect([(await next("exercise_advice")).status, (await next("marketing")).status]).toEqual([200, 403]);
  });

  it.each([
    [
      "/anthropic/v1/messages",
      {
        messages: [{ role: "assistant", content: [{ type: "thinking", thinking: INJURY, signature: "s".repeat(16) }] }],
      },
    ],
    [
      "/openai/v1/responses",
      {
        input: [
          { type: "reasoning", summary: [{ type: "summary_text", text: INJURY }], encrypted_content: "s".repeat(16) },
        ],
      },
    ],
    [
      "/gemini/v1beta/models/m:generateContent",
      { contents: [{ role: "model", parts: [{ thought: true, text: INJURY, thoughtSignature: "s".repeat(16) }] }] },
    ],
  ])("is refused at %s where signed reasoning quotes evidence for another purpose", async (path, body) => {
    const session = await sessionWith(tenant, injury());
    gateway.upstream.handler = () => ({});
    await tenant.post(path, body, session.as("exercise_advice"));
    const refused = await tenant.post(path, body, session.as("marketing"));
    expect([refused.status, await refused.text()]).toEqual([403, expect.stringContaining("signed reply")]);
    expect(gateway.upstream.received.map(({ json }) => json)).toEqual([body]);
  });

  it("streams at once when it carries no evidence", async () => {
    const session = await sessionWith(tenant, injury());
    gateway.upstream.handler = (_, response) =>
      void openStream(response).write(chunk({ content: "Early words. And more " }));
    const response = await tenant.post(CHAT, { ...conversation("Hello"), stream: true }, session.as("marketing"));
    let text = "";
    for await (const bytes of response.body as any) {
      text += Buffer.from(bytes);
      if (text.includes("Early")) break;
    }
    expect(text).toContain("Early");
  });

  it("changes nothing as a dry run, and is only recorded in observe mode", async () => {
    const session = await sessionWith(tenant);
    await session.register(income(), { "x-weir-dry-run": "true" });
    await session.register(injury());
    const { json } = await say(tenant, `${INJURY} ${INCOME}`, session.as("marketing", { "x-weir-dry-run": "true" }));
    expect(json.evidence).toMatchObject([{ id: "injury-1", action: "withheld" }]);
    expect(gateway.upstream.received).toEqual([]);

    const observing = await gateway.tenant({ mode: "observe", evidence: { citations: true } });
    const { response } = await say(observing, INJURY, (await sessionWith(observing, injury())).as("marketing"));
    expect(sent()).toBe(INJURY);
    expect(await usesOf(observing, response)).toMatchObject([{ rule: "other_purpose" }]);
  });
});

it("keeps evidence out of memory and logs, unless its purpose stores it there and no tag forbids", async () => {
  const storing = await gateway.tenant({ evidence: { purposes: { exercise_advice: { stores: ["memory"] } } } });
  const session = await sessionWith(storing, injury(), income({ tags: ["no_retention"] }));
  const stored = async (value, sink) =>
    (await storing.post("/_weir/v1/filter", { value, sink }, session.as("exercise_advice"))).text();
  expect(await stored(INJURY, "log")).toMatch(/withheld.*context_leakage/);
  expect(await stored(INJURY, "memory")).toContain("down the left leg");
  expect(await stored(INCOME, "memory")).toMatch(/withheld.*no_retention/);
});

it("gives a tool pseudonymized evidence only without placeholders, and a purpose only the types that it needs", async () => {
  const crm = { protocol: "http", actions: { email: "allow" } };
  const strict = await gateway.tenant({ upstreams: { crm }, evidence: { purposes: { stats: { types: [] } } } });
  const content = "mara@larkfield.example attended every weekly rowing class last winter";
  const session = await sessionWith(strict, injury({ content, tags: ["pseudonymized"], secondaryPurposes: ["stats"] }));
  await say(strict, content, session.as("exercise_advice"));
  const swapped = sent();
  await say(strict, content, session.as("stats"));
  expect(sent()).toContain("not_needed");
  await say(strict, "attended every weekly rowing class", session.as("stats"));
  expect(sent()).not.toContain("withheld");
  const statusOf = async (note) => (await strict.post("/crm/notes", { note }, session.as("exercise_advice"))).status;
  expect([await statusOf(swapped), await statusOf("attended every weekly rowing class")]).toEqual([403, 200]);
});

it("registers the results of the tools that the policy names", async () => {
  const source = { purpose: "exercise_advice", subjectField: "patient" };
  const collecting = await gateway.tenant({
    upstreams: { clinic: { protocol: "http" } },
    localTools: { payroll: {} },
    evidence: { sources: { clinic: source, payroll: source } },
  });
  const session = await sessionWith(collecting);
  gateway.upstream.handler = () => ({ patient: "p-7", note: INJURY });
  expect((await collecting.post("/clinic/records", {})).status).toBe(403);
  expect(await (await collecting.post("/clinic/records", {}, session.as())).text()).toContain("down the left leg");

  gateway.upstream.handler = saying("Fine.");
  const messages = [
    { role: "assistant", tool_calls: [{ id: "1", type: "function", function: { name: "payroll", arguments: "{}" } }] },
    { role: "tool", tool_call_id: "1", content: INCOME },
    { role: "user", content: INJURY },
  ];
  await collecting.post(CHAT, { messages }, session.as("marketing"));
  expect(gateway.upstream.last.body).toMatch(/withheld: Evidence \\"payroll-.*withheld: Evidence \\"clinic-/);
  await collecting.post(CHAT, { messages }, session.as("exercise_advice"));
  expect(gateway.upstream.last.body).not.toContain("withheld");
  const { calls } = (await collecting.admin("POST", "/evidence/trail", { subject: "p-7" })).body;
  expect(calls.map(({ evidence }) => evidence[0].action)).toEqual(["allowed", "withheld", "registered"]);
});

it("registers one tool of an MCP server, and refuses a policy that names the whole server", async () => {
  const upstreams = { clinic: { protocol: "mcp", tools: { notes: {} } } };
  const sourcing = (name) => gateway.tenant({ upstreams, evidence: { sources: { [name]: { purpose: "care" } } } });
  await expect(sourcing("clinic")).rejects.toThrow("must name one of");
  const collecting = await sourcing("clinic/notes");
  const session = await sessionWith(collecting);
  for (const [name, text] of [
    ["notes", INJURY],
    ["other", INCOME],
  ]) {
    gateway.upstream.handler = () => ({ jsonrpc: "2.0", id: 1, result: { content: [{ type: "text", text }] } });
    await collecting.post("/clinic", { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name } }, session.as());
  }
  gateway.upstream.handler = saying("Fine.");
  await say(collecting, `${INJURY}. ${INCOME}`, session.as("marketing"));
  expect(sent()).toMatch(/^\[withheld: Evidence "clinic\/notes-.*mortgage payments$/);
});

it("asks for citations from a session's first request on, or never", async () => {
  const citing = await gateway.tenant();
  const [early, late] = [await sessionWith(citing, injury()), await sessionWith(citing, injury())];
  const firstOf = async (session, ...texts) => {
    await say(citing, texts, session.as("exercise_advice"));
    return gateway.upstream.last.json.messages[0].content;
  };
  await firstOf(early, "Hello");
  await citing.deploy({ evidence: { citations: true } });
  expect(await firstOf(early, "Hello", "More")).toBe("Hello");
  const instructed = await firstOf(late, "Hello");
  expect(instructed).toMatch(/^Hello\n\n.*Evidence used/);
  await citing.deploy({});
  expect(await firstOf(late, "Hello", "More")).toBe(instructed);
});

it("survives a restart, with nothing readable at rest or in records", async () => {
  const piece = injury({ id: "quill@larkfield.example", subject: "subject-quill", tags: ["call 415-555-0132"] });
  const session = await sessionWith(tenant, piece);
  await gateway.runtime.restart();
  const { response } = await say(tenant, INJURY, session.as("for quill@larkfield.example"));
  expect(sent()).toContain("withheld");
  const { stateDir, logs } = gateway.runtime;
  const record = await tenant.recordOf(response);
  const kept = storedFiles(stateDir);
  const listed = (await tenant.admin("GET", `/sessions/${record.session}/evidence`)).body;
  expect(listed.evidence).toHaveLength(1);
  for (const text of [...kept, ...logs, sent(), JSON.stringify([record, listed])])
    expect(/herniated|quill|555-0132/i.test(text)).toBe(false);
});
