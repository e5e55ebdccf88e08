import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { allFlows } from "../../../../shared/api/flows.ts";
import { chunk, completion } from "../../../shared/protocols/drivers/chat.ts";
import { CHAT, conversation, email, newSession, repeating, say } from "../../../support/chat.ts";
import { type TestTenant, useGateway } from "../../../support/gateway.ts";
import { sse, writeEvents } from "../../../support/upstream.ts";
import { withTool } from "../tools/support.ts";

const gateway = useGateway();

const SEED = Number(process.env.WEIR_SEED ?? 17);
const CALLS = Number(process.env.WEIR_TRUTH_CALLS ?? 90);
const CARD = "4556 7375 8689 9855";
const TABLE = Array.from({ length: 20 }, (_, n) => email(100 + n));
const FROM_TOOL = email(99);

function count<T>(items: T[], keyOf: (item: T) => string) {
  const counts: Record<string, number> = {};
  for (const item of items) counts[keyOf(item)] = (counts[keyOf(item)] ?? 0) + 1;
  return counts;
}
const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);

async function find(tenant: TestTenant, query: object) {
  const entries: any[] = [];
  let cursor: string | undefined;
  do {
    const { body } = await tenant.admin("POST", "/audit/query", { ...query, cursor, limit: 40 });
    entries.push(...body.entries);
    cursor = body.cursor;
  } while (cursor);
  return entries;
}

const flowsOf = (tenant: TestTenant, query: object) =>
  allFlows(async (cursor) => (await tenant.admin("POST", "/audit/flows", { ...query, cursor })).body);

describe("over mixed traffic", () => {
  const policy = {
    upstreams: {
      open: { protocol: "openai", actions: { email: "allow" } },
      crm: { protocol: "http", actions: { email: "allow" } },
    },
    actions: { card: "block" },
    budget: { session: 5000, onExceed: "block" },
  };
  const kinds = ["say", "say", "say", "stream", "table", "edit", "card", "dry", "down", "tool", "poor"];
  const step = fc.record({
    kind: fc.constantFrom(...kinds),
    // The last has no session.
    user: fc.nat(3),
    upstream: fc.constantFrom("openai", "open"),
    value: fc.nat(5),
    shouts: fc.boolean(),
  });

  /** What happened to each call, known only from what the agent and the mock saw. */
  const seen: any[] = [];
  let tenant: TestTenant;

  beforeAll(async () => {
    tenant = await gateway.tenant(policy);
    const histories = new Map<string, string[]>();
    const steps = fc.sample(step, { seed: SEED, numRuns: CALLS, unbiased: true });
    for (const [index, { kind, user, upstream: model, value, shouts }] of steps.entries()) {
      const observed = index >= CALLS * 0.7 && index < CALLS * 0.85;
      if (observed !== (seen.at(-1)?.observed ?? false))
        await tenant.deploy({ ...policy, mode: observed ? "observe" : "enforce" });
      const upstream = kind === "tool" ? "crm" : model;
      const history = histories.get(`${user} ${model}`) ?? [];
      if (kind === "edit") history.splice(0, 1);
      const own = shouts ? email(value).toUpperCase() : email(value);
      const text = `Turn ${index}: mail ${kind === "table" ? TABLE.join(", ") : own}${kind === "card" ? `, card ${CARD}` : ""}`;
      const usage = { prompt_tokens: index + 1, completion_tokens: 3 };
      gateway.upstream.handler = (_, response) => {
        if (kind === "down") return void response.writeHead(500).end("{}");
        if (kind === "tool") return { contact: FROM_TOOL };
        if (kind !== "stream") return { ...completion({ text: "Done." }), usage };
        return writeEvents(response, [
          chunk({ content: "Done." }),
          chunk({}, "stop"),
          sse({ choices: [], usage }),
          sse("[DONE]"),
        ]);
      };
      const body = JSON.stringify(
        kind === "tool" ? { to: own } : { ...conversation(...history, text), stream: kind === "stream" },
      );
      const before = gateway.upstream.received.length;
      const response = await tenant.post(kind === "tool" ? "/crm/find" : `/${model}/v1/chat/completions`, body, {
        "x-weir-subject": `user-${user}`,
        ...(user < 3 && { "x-weir-session": `session-${user}` }),
        ...(kind === "dry" && { "x-weir-dry-run": "true" }),
        ...(kind === "poor" && { "x-weir-budget": "0" }),
      });
      const answer = await response.text();
      const raw = gateway.upstream.received[before]?.raw.toLowerCase();
      if (response.ok && raw && kind !== "tool") histories.set(`${user} ${model}`, [...history, text]);
      const passed = observed ? "observed" : (response.headers.get("x-weir-verdict") ?? "allowed");
      seen.push({
        id: response.headers.get("x-weir-request-id"),
        cost: Number(response.headers.get("x-weir-cost")),
        result: kind === "dry" ? "dry_run" : !raw ? "refused" : response.ok ? passed : "failed",
        told: raw || kind === "dry" ? undefined : JSON.parse(answer).error.message,
        tokens: response.ok && raw && kind !== "tool" ? usage : undefined,
        body: body.toLowerCase(),
        ...{ kind, user, upstream, observed, raw },
      });
    }
  }, 600_000);

  const calls = () => seen.filter(({ kind }) => kind !== "dry");
  function fateOf({ kind, body, raw }, value: string) {
    if (value === FROM_TOOL) return kind === "tool" && raw ? "received" : undefined;
    return !body.includes(value) ? undefined : !raw ? "unsent" : raw.includes(value) ? "disclosed" : "hidden";
  }

  it("each record says how its call ended, and what the agent was told", async () => {
    const records = new Map((await find(tenant, {})).map(({ record }) => [record.requestId, record]));
    expect(records.size).toBe(seen.length);
    expect(Object.keys(count(seen, ({ result }) => result))).toEqual(
      expect.arrayContaining(["allowed", "observed", "refused", "failed", "dry_run"]),
    );
    for (const { id, result, told, tokens, upstream, cost } of seen) {
      const record = records.get(id);
      expect(record).toMatchObject({ result, upstream, durationMs: expect.any(Number) });
      expect(record.model).toBe(upstream === "crm" ? undefined : "mock");
      expect(record.tokens).toEqual(tokens && { input: tokens.prompt_tokens, output: 3 });
      if (result !== "dry_run") expect(record.cost).toBe(cost);
      if (told) expect(told).toContain(record.message ?? "a message");
    }
    expect([...records.values()].some(({ listedIn }) => listedIn)).toBe(true);
    expect(JSON.stringify([...records.values()])).not.toMatch(/larkfield/i);
  });

  it.each([email(0), email(3), TABLE[7], FROM_TOOL])(
    "%s is found in every call that held it, with its fate",
    async (value) => {
      const expected = seen.filter((call) => fateOf(call, value));
      expect(expected.length).toBeGreaterThan(0);
      const entries = await find(tenant, { value: value.toUpperCase(), order: "oldest" });
      const found = entries.map(({ record, matches }) => [
        record.requestId,
        [...new Set(matches.map(({ fate }) => fate))],
      ]);
      expect(Object.fromEntries(found)).toEqual(
        Object.fromEntries(expected.map((call) => [call.id, [fateOf(call, value)]])),
      );
      const { flows } = await flowsOf(tenant, { value });
      expect(Object.fromEntries(flows.map(({ upstream, fate, calls }) => [`${upstream} ${fate}`, calls]))).toEqual(
        count(
          expected.filter(({ kind }) => kind !== "dry"),
          (call) => `${call.upstream} ${fateOf(call, value)}`,
        ),
      );
    },
  );

  it("usage, searches and sessions count the same calls", async () => {
    const { body: usage } = await tenant.admin("GET", "/usage");
    expect(usage.calls).toBe(calls().length);
    expect(usage.results).toEqual(count(calls(), ({ result }) => result));
    expect(usage.tokens.input).toBe(sum(seen.map(({ tokens }) => tokens?.prompt_tokens ?? 0)));
    const cost = sum(calls().map((call) => call.cost));
    for (const totals of [[usage], usage.series, usage.by.upstream, usage.by.upstreamType, usage.by.fate]) {
      expect(sum(totals.map((total) => total.cost))).toBeCloseTo(cost);
    }
    for (const [result, calls] of Object.entries(usage.results))
      expect(await find(tenant, { result })).toHaveLength(calls as number);
    const sent = usage.by.fate.filter(({ labels }) => ["disclosed", "hidden"].includes(labels.fate));
    expect(sum(usage.by.upstreamType.map((total) => total.count))).toBe(sum(sent.map((total) => total.count)));

    const { sessions } = (await tenant.admin("GET", "/usage/sessions")).body;
    for (const user of [0, 1, 2]) {
      const own = calls().filter((call) => call.user === user);
      const { session } = (await tenant.admin("POST", "/refs", { session: `session-${user}` })).body;
      expect(sessions.find((total) => total.session === session)).toMatchObject({
        calls: own.length,
        refused: own.filter(({ result }) => result === "refused").length,
        cost: expect.closeTo(sum(own.map((call) => call.cost))),
        status: "open",
      });
    }
  });

  it.each([0, 3])("user %i's data went where the mock saw it", async (user) => {
    const own = calls().filter((call) => call.user === user);
    const { calls: found, flows } = await flowsOf(tenant, { subject: `user-${user}` });
    expect(found).toBe(own.length);
    const disclosed = flows.filter(({ type, fate }) => type === "email" && fate === "disclosed");
    expect(Object.fromEntries(disclosed.map(({ upstream, calls }) => [upstream, calls]))).toEqual(
      count(
        own.filter(({ raw }) => raw?.includes("@larkfield")),
        ({ upstream }) => upstream,
      ),
    );
  });
});

it("counts a session's calls as its subject's, also those from before it named them", async () => {
  const tenant = await gateway.tenant();
  gateway.upstream.handler = repeating;
  const session = newSession();
  await say(tenant, email(1), session);
  await say(tenant, "Hello", { ...session, "x-weir-subject": "ada" });
  await say(tenant, email(2), { ...session, "x-weir-subject": "bob" });
  expect(await flowsOf(tenant, { subject: "ada" })).toMatchObject({
    calls: 2,
    flows: [{ type: "email", fate: "hidden", calls: 1 }],
  });
  const named = await tenant.post(CHAT, { ...conversation("Hi"), model: email(3) });
  expect((await tenant.recordOf(named)).model).toBe("other");
});

it("lists what a reply showed as gone to the user, and not to the model", async () => {
  const { tenant, session, result } = await withTool(gateway, {}, { replies: { reveal: ["email"] } });
  const found = await result({ email: FROM_TOOL });
  gateway.upstream.handler = repeating;
  await say(tenant, `Sent to ${found.email}`, { ...session, "x-weir-subject": "ada" });
  for (const query of [{ subject: "ada" }, { value: FROM_TOOL }]) {
    const { flows } = await flowsOf(tenant, query);
    expect(flows.filter(({ fate }) => fate === "disclosed").map(({ upstream }) => upstream)).toEqual(["user"]);
  }
});

describe("the playground", () => {
  const withoutIds = (text: string) => text.replace(/_[a-z]\d[a-z\d]{6}/g, "");
  const text = `Mail ${email(1)} or call +1 415 555 0132`;

  it.each([
    ["an upstream's actions", { upstreams: { openai: { actions: { email: "allow", phone: "partial" } } } }],
    ["observe mode", { mode: "observe", actions: { phone: "block" } }],
    ["a policy that insists on a session", { sessions: { require: true }, budget: { subject: { limit: 50 } } }],
  ])("shows what the gateway sends and returns under %s, and leaves no record", async (_, policy) => {
    const tenant = await gateway.tenant(policy);
    gateway.upstream.handler = repeating;
    const real = await say(tenant, text, newSession({ "x-weir-subject": "ada" }));
    const sent = gateway.upstream.last.json.messages[0].content;
    const first = (await tenant.admin("POST", "/playground", { text })).body;
    expect(withoutIds(first.sent)).toBe(withoutIds(sent));
    const reply = (first.sent.match(/\[\w+\]/g) ?? []).join(" ");
    const tried = (await tenant.admin("POST", "/playground", { text, reply })).body;
    expect([tried.returned, tried.cost]).toEqual([real.text, Number(real.header("cost"))]);
    expect(tried.reasons).toHaveLength(2);
    for (const { text: value, fate } of tried.reasons)
      expect(fate).toBe(sent.includes(value.slice(-4)) ? "disclosed" : "hidden");
    expect(await find(tenant, {})).toHaveLength(1);
  });

  it("gives a draft the stored credentials, and the checks of a file", async () => {
    const tenant = await gateway.tenant({}, { CRM: "plain words of a password" });
    const tryDraft = async (policy: object) =>
      (await tenant.admin("POST", "/playground", { text: "Use plain words of a password", policy })).body;
    expect((await tryDraft({ secrets: ["CRM"] })).sent).not.toContain("plain words");
    expect((await tryDraft({ allow: ["Sophie Plus"] })).error.message).toContain('{"values": [');
    expect((await tryDraft({ allow: [{ types: ["persn"] }] })).error.message).toContain("did you mean person?");
  });
});

it("refuses a key whose profile or upstream the policy lacks, and says when a rotation ends a grace", async () => {
  const tenant = await gateway.tenant();
  const issue = (rights: object) => tenant.admin("POST", "/keys", { name: "agent", ...rights });
  expect((await issue({ upstreams: ["opnai"] })).body.error.message).toContain("did you mean openai?");
  const { id } = (await issue({})).body;
  expect((await tenant.admin("PUT", `/keys/${id}`, { name: "agent", profile: "strict" })).status).toBe(400);
  const rotate = async () => (await tenant.admin("POST", `/keys/${id}/rotate`, { graceSeconds: 60 })).body.endedGrace;
  expect([await rotate(), await rotate()]).toEqual([undefined, true]);
  expect((await tenant.admin("GET", "/keys")).body.keys[1].oldSecretUntil).toBeGreaterThan(Date.now());
});
