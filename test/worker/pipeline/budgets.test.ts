import { beforeEach, describe, expect, it } from "vitest";
import { MODES } from "../../shared/protocols/drivers/drivers.ts";
import { email, newSession, repeating, say } from "../../support/chat.ts";
import { placeholdersIn } from "../../support/fakes.ts";
import { type TestTenant, useGateway } from "../../support/gateway.ts";

const gateway = useGateway();
const PHONE = "+1 415 555 0132";
const ORDER_RULE = { id: "order", type: "order_id", pattern: "O_\\d{8}", weight: 1 };
const actions = { email: "allow", phone: "allow" };
const withBudget = (budget: object, more: object = {}) =>
  gateway.tenant({ actions, budget: { conservativeBelow: 0, ...budget }, ...more });
const disclosed = () => new Set(gateway.upstream.raw.match(/guest\d+@/g)).size;
const lastText = () => gateway.upstream.last.json.messages.at(-1).content;
const range = (length: number) => Array.from({ length }, (_, index) => index);

async function sessionView(tenant: TestTenant, headers: Record<string, string>) {
  const { session } = (await tenant.admin("POST", "/refs", { session: headers["x-weir-session"] })).body;
  return { path: `/sessions/${session}`, ...(await tenant.admin("GET", `/sessions/${session}`)).body };
}

beforeEach(() => {
  gateway.upstream.handler = repeating;
});

describe("prices", () => {
  it.each([
    ["external_llm", "11"],
    ["sensitive_tool", "6.6"],
    ["internal_llm", "2.2"],
    ["unheard_of", "11"],
  ])("a phone and an order id sent to %s cost %s", async (sink, cost) => {
    const tenant = await gateway.tenant({
      actions: { ...actions, order_id: "allow" },
      rules: [ORDER_RULE],
      upstreams: { openai: { sink } },
    });
    expect((await say(tenant, `${PHONE} O_12345678`)).header("cost")).toBe(cost);
  });

  it.each([
    ["allow", "10", /^13800138000$/],
    ["partial", "3", /^138\*{4}8000$/],
    ["hash", "1", /^phone#[\da-f]{16}$/],
    ["pseudonymize", "0", /^\[PHONE_\w{8}\]$/],
    ["mask", "0", /^\[PHONE\]$/],
    ["drop", "0", /^$/],
  ])("%s costs %s", async (action, cost, form) => {
    const answer = await say(await gateway.tenant({ actions: { phone: action } }), "电话13800138000");
    expect([answer.header("cost"), lastText().slice(2)]).toEqual([cost, expect.stringMatching(form)]);
  });

  it("lets a person's own attribute pass and charges it, and general talk pass for nothing", async () => {
    const tenant = await gateway.tenant();
    expect((await say(tenant, "I have diabetes.")).header("cost")).toBe("8");
    expect(lastText()).toBe("I have diabetes.");
    expect((await say(tenant, "What causes diabetes?")).header("cost")).toBe("0");
  });

  it("charges a value once per session and recipient", async () => {
    const tenant = await withBudget({}, { upstreams: { second: { protocol: "openai" } } });
    const session = newSession();
    await say(tenant, PHONE, session);
    const again = await say(tenant, [PHONE, `Again: ${PHONE}`], session);
    expect([again.header("cost"), again.header("budget-remaining")]).toEqual(["0", "90"]);
    const other = await tenant.post(
      "/second/v1/chat/completions",
      { messages: [{ role: "user", content: PHONE }] },
      session,
    );
    expect(other.headers.get("x-weir-budget-remaining")).toBe("80");
  });

  it("counts every occurrence if asked, and a retry once", async () => {
    const tenant = await withBudget({ charge: "occurrence" });
    const session = newSession();
    const costs = [];
    for (const more of [{}, { "x-stainless-retry-count": "1" }, {}] as Record<string, string>[]) {
      costs.push((await say(tenant, `${PHONE} or ${PHONE}`, { ...session, ...more })).header("cost"));
    }
    expect(costs).toEqual(["20", "0", "20"]);
  });

  it("gives the price in a dry run, without spending or sending", async () => {
    const tenant = await withBudget({ subject: { limit: 10 } });
    const session = newSession({ "x-weir-subject": "ada" });
    for (const _ of range(2)) {
      expect((await say(tenant, PHONE, { ...session, "x-weir-dry-run": "true" })).json).toMatchObject({
        verdict: "allowed",
        cost: 10,
        remaining: 90,
      });
    }
    expect(gateway.upstream.received).toEqual([]);
    await say(tenant, email(1), session);
    expect(lastText()).toBe(email(1));
  });

  it("discloses nothing under a budget of 0, not even what has no weight", async () => {
    await say(
      await withBudget({ session: 0 }, { types: { email: { weight: 0 } } }),
      `${email(1)} ${PHONE}, I have diabetes`,
    );
    expect(placeholdersIn(lastText())).toHaveLength(3);
  });
});

describe("an overrun", () => {
  it("is blocked, and leaves nothing behind", async () => {
    const tenant = await withBudget({ session: 12, onExceed: "block" });
    const session = newSession();
    expect(await say(tenant, `${PHONE} ${email(1)}`, session)).toMatchObject({ status: 403, code: "budget_exceeded" });
    expect((await say(tenant, PHONE, session)).header("budget-remaining")).toBe("2");
  });

  it("gives up as little as the budget needs", async () => {
    const tenant = await withBudget(
      { session: 12 },
      { actions: { ...actions, birth_date: "allow", order_id: "allow" }, rules: [ORDER_RULE] },
    );
    const answer = await say(tenant, `${PHONE}; ${email(1)}; DOB: 1987-04-05; O_12345678`);
    expect(lastText()).toMatch(/^\+1 415 555 0132; \[EMAIL_\w{8}\]; DOB: 1980s; O_12345678$/);
    expect([answer.header("cost"), answer.header("verdict")]).toEqual(["12", "degraded"]);
  });

  it.each(MODES)("ends in the fixed reply when no form fits: $name", async ({ driver, stream }) => {
    const tenant = await gateway.tenant({
      actions: { phone: ["allow"] },
      budget: { session: 5, fixedReply: "I cannot go on." },
    });
    expect((await driver.ask(gateway, tenant, [{ role: "user", text: PHONE }], { stream })).text).toBe(
      "I cannot go on.",
    );
    expect(gateway.upstream.received).toEqual([]);
  });

  it.each([
    ["a session", newSession()],
    ["no session", {}],
  ])("never rewrites earlier turns of 50 as it turns conservative, in %s", async (_, headers) => {
    const tenant = await gateway.tenant({ actions });
    let before: unknown[] = [];
    for (const turn of range(50)) {
      await say(tenant, range(turn + 1).map(email), headers);
      const { messages } = gateway.upstream.last.json;
      expect(messages.slice(0, turn)).toEqual(before);
      before = messages;
    }
    // The seventeenth leaves 15 of 100, which is under a fifth.
    expect(disclosed()).toBe(17);
  });
});

describe("7. budgets are exact", () => {
  it.each(["block", "degrade"])("under 200 concurrent calls on one session, with %s", async (onExceed) => {
    const tenant = await withBudget({ session: 100, onExceed });
    const session = newSession();
    const answers = await Promise.all(range(200).map((index) => say(tenant, email(index), session)));
    expect(disclosed()).toBe(20);
    expect(answers.filter(({ status }) => status === 200)).toHaveLength(onExceed === "block" ? 20 : 200);
  });

  it.each(["block", "degrade"])(
    "under 200 concurrent calls on one subject over 20 sessions, with %s",
    async (onExceed) => {
      const tenant = await withBudget({ onExceed, subject: { limit: 135 } });
      const sessions = range(20).map(() => newSession({ "x-weir-subject": "ada" }));
      await Promise.all(range(200).map((index) => say(tenant, email(index), sessions[index % 20])));
      expect(disclosed()).toBe(27);
    },
  );

  it("holds a subject's budget with no session, and is not dodged by leaving out the subject", async () => {
    const tenant = await withBudget({ onExceed: "block", subject: { limit: 10, periodSeconds: 3 } });
    const ada = { "x-weir-subject": "ada" };
    expect(await say(tenant, email(0))).toMatchObject({ status: 403, code: "blocked" });
    await say(tenant, email(0), ada);
    expect((await say(tenant, [email(0), email(1)], ada)).header("cost")).toBe("5");
    expect(await say(tenant, email(2), ada)).toMatchObject({ code: "budget_exceeded" });
    await expect
      .poll(async () => (await say(tenant, email(2), ada)).status, { timeout: 10_000, interval: 300 })
      .toBe(200);
  });

  it("has charged every disclosure, and restores every placeholder, after the runtime is killed under load", async () => {
    const tenant = await gateway.tenant({ actions: { email: "allow" }, budget: { session: 100_000 } });
    const session = newSession();
    const phone = (index: number) => `+1 415 555 ${`${index}`.padStart(4, "0")}`;
    let next = 0;
    const load = range(16).map(async () => {
      while (next < 2000) await say(tenant, `${email(next)} ${phone(next++)}`, session);
    });
    const ended = Promise.allSettled(load);
    await expect.poll(() => gateway.upstream.received.length, { timeout: 30_000 }).toBeGreaterThan(100);
    await gateway.runtime.restart();
    next = 2000;
    await ended;

    const sent = gateway.upstream.received.map(({ json }) => json.messages[0].content);
    expect((await sessionView(tenant, session)).budget.spent).toBeGreaterThanOrEqual(5 * sent.length);
    const { text } = await say(tenant, sent.flatMap((content) => placeholdersIn(content)).join(" "), session);
    expect(text).toBe(sent.map((content) => phone(Number(/\d+/.exec(content)![0]))).join(" "));
  });
});

describe("profiles and sessions", () => {
  const profiles = {
    trusted: { actions: { phone: "allow" }, budget: { session: 200 }, coefficients: { external_llm: 0.5 } },
    strict: { actions: { email: "mask" }, budget: { session: 10 } },
  };

  it("vary by key, and a header can only tighten them", async () => {
    const tenant = await gateway.tenant({ actions: { email: "allow" }, profiles });
    const sent = async (headers: Record<string, string>) => {
      const answer = await say(tenant, `${email(1)} ${PHONE}`, newSession(headers));
      return [lastText().replace(/_\w{8}\]/g, "]"), answer.header("budget-remaining")];
    };
    const trusted = { authorization: `Bearer ${await tenant.newKey({ profile: "trusted" })}` };
    expect(await sent(trusted)).toEqual([`${email(1)} ${PHONE}`, "192.5"]);
    expect(await sent({ "x-weir-profile": "trusted", "x-weir-budget": "500" })).toEqual([`${email(1)} [PHONE]`, "95"]);
    expect(await sent({ ...trusted, "x-weir-profile": "strict" })).toEqual([`[EMAIL] ${PHONE}`, "5"]);
    expect(await sent({ "x-weir-budget": "0" })).toEqual(["[EMAIL] [PHONE]", "0"]);
  });

  it("share one budget among the agents of a session", async () => {
    const tenant = await withBudget({ session: 15, onExceed: "block" });
    const session = newSession();
    await say(tenant, PHONE, session);
    const other = { ...session, authorization: `Bearer ${await tenant.newKey()}` };
    expect(await say(tenant, `${email(1)} ${email(2)}`, other)).toMatchObject({ code: "budget_exceeded" });
  });

  it("can be required, read, closed and erased", async () => {
    const tenant = await withBudget({}, { sessions: { require: true } });
    expect(await say(tenant, "Hello")).toMatchObject({ status: 403 });
    const session = newSession({ "x-weir-subject": "ada" });
    await say(tenant, `${PHONE}, card 4539 2178 0346 5527`, session);
    const [card] = placeholdersIn(lastText());
    const view = await sessionView(tenant, session);
    expect(view).toMatchObject({ status: "open", budget: { spent: 10, remaining: 90 }, values: { phone: 1, card: 1 } });

    expect((await tenant.admin("DELETE", `/subjects/${view.subject}`)).body).toEqual({ erasedSessions: 1, done: true });
    expect((await say(tenant, [`${PHONE}, card ${card}`], session)).text).toBe(card);
    expect((await tenant.admin("PUT", view.path, { status: "closed" })).body).toMatchObject({
      status: "closed",
      values: {},
    });
    expect(await say(tenant, "Hello", session)).toMatchObject({ status: 403, code: "blocked" });
  });

  it("a dry run in observe mode shows the body that would go, beside what enforcement would say", async () => {
    const tenant = await gateway.tenant({ mode: "observe", actions: { phone: "block" } });
    const { json } = await say(tenant, PHONE, { "x-weir-dry-run": "true" });
    expect(json).toMatchObject({ observed: true, verdict: "blocked", body: expect.stringContaining(PHONE) });
  });

  it("observe says what enforcement would do, and changes nothing", async () => {
    const tenant = await gateway.tenant({ mode: "observe", actions: { phone: "block" } });
    const answer = await say(tenant, `${PHONE} ${email(1)}`, newSession());
    expect([answer.status, answer.header("mode"), answer.header("verdict")]).toEqual([200, "observe", "blocked"]);
    expect(lastText()).toBe(`${PHONE} ${email(1)}`);
    expect(await tenant.recordOf(answer.response)).toMatchObject({
      observed: true,
      verdict: "blocked",
      outcome: "completed",
    });
  });
});

it("weighs only a rule's own finds by its weight, though a built-in rule has its id", async () => {
  const tenant = await withBudget({ session: 100 }, { rules: [{ ...ORDER_RULE, id: "email" }] });
  expect((await say(tenant, email(1), newSession())).header("cost")).toBe("5");
});
