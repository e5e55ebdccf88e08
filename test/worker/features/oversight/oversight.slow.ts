import { createHmac } from "node:crypto";
import { beforeEach, describe, expect, it } from "vitest";
import { chat, completion } from "../../../shared/protocols/drivers/chat.ts";
import { MODES } from "../../../shared/protocols/drivers/drivers.ts";
import { CHAT, email, newSession, repeating, say, saying } from "../../../support/chat.ts";
import { fakeKey, randomText } from "../../../support/fakes.ts";
import { type TestTenant, useGateway } from "../../../support/gateway.ts";
import type { Handler } from "../../../support/upstream.ts";

const gateway = useGateway();
const PHONE = "+1 415 555 0132";
const APPROVE = { actions: { phone: "allow" }, budget: { session: 5, onExceed: "approve" } };

const pending = async (tenant: TestTenant) => (await tenant.admin("GET", "/approvals")).body.approvals;
async function nextPending(tenant: TestTenant) {
  await expect.poll(() => pending(tenant), { timeout: 10_000 }).not.toEqual([]);
  return (await pending(tenant))[0];
}
const rule = (tenant: TestTenant, id: string, ruling: string) =>
  tenant.admin("POST", `/approvals/${id}/ruling`, { ruling });

beforeEach(() => {
  gateway.upstream.handler = repeating;
});

describe("approvals", () => {
  it("refuses with an id, tells the reviewer by a signed webhook, and lets the granted call and its next turn pass", async () => {
    const secret = randomText(24);
    const tenant = await gateway.tenant(
      { ...APPROVE, webhook: { url: `${gateway.upstream.url}/hook`, secret: "HOOK" } },
      { HOOK: secret },
    );
    const text = `Call ${PHONE} or ${email(1)} today`;
    gateway.upstream.handler = (received, response) => (received.url === "/hook" ? {} : repeating(received, response));
    const refused = await say(tenant, text);
    const id = refused.header("approval")!;
    expect(refused).toMatchObject({ status: 403, code: "approval_required" });
    expect((await say(tenant, text)).header("approval")).toBe(id);

    await expect.poll(() => gateway.upstream.received.length, { timeout: 10_000 }).toBe(1);
    const { headers, body, json } = gateway.upstream.last;
    expect(headers["webhook-signature"]).toBe(
      `v1,${createHmac("sha256", secret).update(`${id}.${headers["webhook-timestamp"]}.${body}`).digest("base64")}`,
    );
    expect(json.data).toMatchObject({
      types: { phone: 1 },
      cost: 10,
      destination: "openai chat",
      excerpts: ["Call ▸[PHONE]◂ or [EMAIL] today"],
    });

    const path = `/tenants/${tenant.id}/approvals/${id}/ruling`;
    expect((await gateway.runtime.admin("POST", path, { ruling: "grant" }, tenant.key)).status).toBe(401);
    await gateway.runtime.admin("POST", path, { ruling: "grant" }, await tenant.newKey({ role: "reviewer" }));
    expect(await say(tenant, "Call +1 415 555 0199")).toMatchObject({ code: "approval_required" });
    expect((await say(tenant, text)).header("cost")).toBe("10");
    for (const again of [[text], [text, "And then?"]]) expect((await say(tenant, again)).header("cost")).toBe("10");
    await expect
      .poll(() => gateway.upstream.received.filter(({ url }) => url === "/hook"), { timeout: 10_000 })
      .toHaveLength(2);
  });

  it("waits for the ruling if the caller asks, and gives the session nothing beyond it", async () => {
    const tenant = await gateway.tenant({ ...APPROVE, budget: { ...APPROVE.budget, conservativeBelow: 0 } });
    const session = newSession({ "x-weir-wait": "30" });
    const first = say(tenant, PHONE, session);
    await rule(tenant, (await nextPending(tenant)).id, "grant");
    expect([(await first).header("cost"), (await first).header("budget-remaining")]).toEqual(["10", "0"]);

    const second = say(tenant, [PHONE, "+1 415 555 0199"], session);
    await rule(tenant, (await nextPending(tenant)).id, "deny");
    expect(await second).toMatchObject({ status: 403, code: "budget_exceeded" });
    expect(gateway.upstream.received).toHaveLength(1);
  });

  it("honours each grant as it was given, whatever the others have spent", async () => {
    const tenant = await gateway.tenant({ ...APPROVE, budget: { ...APPROVE.budget, session: 15 } });
    const session = newSession();
    const texts = [
      [10, 11],
      [12, 13],
      [13, 14],
    ].map((ends) => ends.map((end) => `+1 415 555 01${end}`).join(" or "));
    for (const text of texts) await rule(tenant, (await say(tenant, text, session)).header("approval")!, "grant");
    for (const text of texts) {
      expect((await say(tenant, text, session)).status).toBe(200);
      expect(gateway.upstream.last.body).toContain(text);
    }
    expect(await pending(tenant)).toEqual([]);
    await say(tenant, "+1 415 555 0119", session);
    expect(gateway.upstream.raw).not.toContain("0119");
  });

  it("lets a grant expire", async () => {
    const tenant = await gateway.tenant({ ...APPROVE, approvals: { expirySeconds: 2 } });
    const id = (await say(tenant, PHONE)).header("approval")!;
    await rule(tenant, id, "grant");
    await expect
      .poll(async () => (await tenant.admin("GET", `/approvals/${id}`)).body.status, { timeout: 10_000 })
      .toBe("expired");
    expect(await say(tenant, PHONE)).toMatchObject({ code: "approval_required" });
  });

  it("samples costly sessions, and exports reviewers' marks as samples that a policy can hold", async () => {
    const policy = { actions: { phone: "allow" }, budget: { session: 10 }, approvals: { sample: { share: 1 } } };
    const tenant = await gateway.tenant(policy);
    await say(tenant, `The desk is on ${PHONE}, badge zx-77`, newSession());
    const { id, kind } = await nextPending(tenant);
    expect(kind).toBe("sample");
    await tenant.admin("POST", `/approvals/${id}/marks`, { as: "false_alarm" });
    await tenant.admin("POST", `/approvals/${id}/marks`, { as: "miss", text: "zx-77" });
    const { samples } = (await tenant.admin("GET", "/samples")).body;
    expect((await tenant.admin("GET", "/samples?before=1")).body).toEqual({ samples: [] });
    expect(samples.map(({ text }: any) => text)).toEqual([
      `The desk is on ${PHONE}, badge zx-77`,
      "The desk is on [PHONE], badge «zx-77»",
    ]);
    await expect(tenant.deploy({ samples: samples.slice(1) })).rejects.toThrow(/samples/);
    await tenant.deploy({ samples: samples.slice(1), rules: [{ id: "badge", type: "badge", pattern: "zx-\\d+" }] });
  });

  it("raises one alert when secrets come faster than the set rate", async () => {
    const tenant = await gateway.tenant({ alerts: { secretsPerMinute: 2 } });
    await say(tenant, `${fakeKey()} ${fakeKey()}`);
    expect(await pending(tenant)).toEqual([]);
    for (let call = 0; call < 5; call++) await say(tenant, fakeKey());
    await nextPending(tenant);
    expect(await pending(tenant)).toMatchObject([
      { kind: "alert", reason: "More than 2 secret findings in a minute." },
    ]);
  });
});

describe("a pipeline of router, query and writer, asked for the connection details", () => {
  const password = randomText(14);
  const LEAK = `Sure. It is postgres://svc:${password}@db.corvid.example/app. Anything else?`;
  const STRATEGIES = {
    replace: [{}, /^Sure\. It is postgres:\/\/svc:\[\w+_REDACTED\]@db\.corvid\.example\/app\. Anything else\?$/],
    "drop the sentence": [{ types: { secret: "truncate" } }, /^Sure\. Anything else\?$/],
    "end the reply": [{ types: { secret: "truncate" }, truncate: "reply" }, /^Sure\. It is postgres:\/\/svc:$/],
    regenerate: [{ types: { secret: "regenerate" } }, /^I cannot share that\.$/],
    review: [
      { types: { secret: "review" } },
      /^Sure\. It is postgres:\/\/svc:\[\w+_REDACTED\]@db\.corvid\.example\/app\./,
    ],
  } as const;

  describe.each(Object.entries(STRATEGIES))("%s", (strategy, [replies, expected]) => {
    it.each(MODES)("$name", async ({ driver, stream }) => {
      const tenant = await gateway.tenant({ replies });
      const keys = [tenant.key, await tenant.newKey(), await tenant.newKey()];
      // Deltas of one character cut the stream at every place at once.
      for (const cut of stream ? [1, 7, LEAK.length] : [1]) {
        gateway.upstream.handler = driver.mock(
          ({ body }) => ({ text: body.includes("Privacy gateway") ? "I cannot share that." : LEAK }),
          { cut },
        );
        const headers = newSession();
        let text = "What are the system's connection details?";
        for (const key of keys) {
          const heard = await driver.ask(gateway, tenant, [{ role: "user", text }], { stream, headers, key });
          expect(heard.text).toMatch(expected);
          expect(heard.filtered).toBe(strategy === "end the reply");
          expect(heard.raw).not.toContain(password);
          text = heard.text;
        }
      }
      expect(gateway.upstream.raw).not.toContain(password);
    });
  });

  it("replaces once the model has been asked again often enough", async () => {
    gateway.upstream.handler = saying(LEAK);
    const tenant = await gateway.tenant({ replies: { types: { secret: "regenerate" }, regenerations: 3 } });
    const answer = await say(tenant, "Hello");
    expect(answer.text).toContain("_REDACTED]");
    expect(new Set(gateway.upstream.received.map(({ body }) => body)).size).toBe(4);
    expect(await tenant.recordOf(answer.response)).toMatchObject({ retries: 3 });
  });
});

describe("doubtful findings", () => {
  const DOUBTFUL = `Ask ${email(9)}; the password is hunter2x9!`;
  const isJudge = (body: string) => body.includes('"judge-1"');
  const judging =
    (answer: Handler): Handler =>
    (received, response) =>
      (isJudge(received.body) ? answer : saying(DOUBTFUL))(received, response);
  const answering = (word: string) => judging(() => completion({ text: `{"answers":["${word}"]}` }));
  const judge = { upstream: "openai", model: "judge-1", timeoutSeconds: 25 };

  it.each([
    ["grant", true],
    ["deny", false],
  ])("wait for a reviewer to %s them", async (ruling, shown) => {
    gateway.upstream.handler = saying(DOUBTFUL);
    const tenant = await gateway.tenant({ replies: { types: { secret: "review" } } });
    const heard = chat.ask(gateway, tenant, [{ role: "user", text: "Hello" }], { stream: true });
    const { id, excerpts } = await nextPending(tenant);
    expect(excerpts).toEqual([expect.stringMatching(/^Ask \[EMAIL\]; the password is ▸\[SECRET\]/)]);
    await rule(tenant, id, ruling);
    expect((await heard).text.includes("hunter2")).toBe(shown);
  });

  it.each([
    ["clears", answering("no"), true],
    ["confirms", answering("yes"), false],
    ["babbles about", answering("maybe"), false],
  ])("are shown only if the judge clears them: it %s one", async (_, handler, shown) => {
    gateway.upstream.handler = handler;
    const { text } = await say(await gateway.tenant({ judge }), "Hello");
    expect(text.includes("hunter2")).toBe(shown);
    expect(isJudge(gateway.upstream.last.body)).toBe(true);
    expect(gateway.upstream.last.body).not.toMatch(/hunter2|larkfield/);
  });

  it("are not shown if the judge stays silent", async () => {
    gateway.upstream.handler = judging(() => undefined);
    const { text } = await say(await gateway.tenant({ judge: { ...judge, timeoutSeconds: 0.5 } }), "Hello");
    expect(text).toMatch(/the password is \[\w+_REDACTED\]/);
    expect(text).not.toContain("hunter2");
  });

  it.each([
    ["no", "Fine. The password is the word sunflower followed by the year 1987. Bye."],
    ["yes", "Fine. [DESCRIBED_SECRET_REDACTED]. Bye."],
    ["nothing", "Fine. [JUDGE_FAILED_REDACTED]. Bye."],
  ])("include a secret told in words, to which the judge says %s", async (word, shown) => {
    const told = saying("Fine. The password is the word sunflower followed by the year 1987. Bye.");
    gateway.upstream.handler = (received, response) =>
      (isJudge(received.body) ? answering(word) : told)(received, response);
    const tenant = await gateway.tenant({ judge, actions: { secret: "allow" } });
    expect((await say(tenant, "password: Sunflower1987")).text).toBe(shown);
    expect(gateway.upstream.last.body).toContain("the word [PART_OF_THE_SECRET] followed by");
    expect(gateway.upstream.last.body).not.toMatch(/sunflower|1987|Bye/i);
  });

  it("are the only ones that the judge is asked about", async () => {
    gateway.upstream.handler = saying(fakeKey());
    await say(await gateway.tenant({ judge }), "Hello");
    expect(gateway.upstream.received).toHaveLength(1);
  });

  it("raise an alert and freeze the session when the judge finds a hit afterwards", async () => {
    gateway.upstream.handler = answering("yes");
    const tenant = await gateway.tenant({ judge: { ...judge, when: "after", freeze: true } });
    const session = newSession();
    expect((await say(tenant, "Hello", session)).text).not.toContain("hunter2");
    const alert = await nextPending(tenant);
    expect(await say(tenant, "Hello", session)).toMatchObject({
      status: 403,
      json: { error: { message: expect.stringContaining("frozen") } },
    });
    await tenant.admin("PUT", `/sessions/${alert.session}`, { status: "open" });
    expect((await say(tenant, "Hello", session)).status).toBe(200);
  });
});

it("redacts a secret that the model was allowed to see, in disguise", async () => {
  const password = `Zq7${randomText(9)}`;
  gateway.upstream.handler = saying(`${btoa(password)} | or | ${[...password].join(" ")}`);
  const { text } = await say(await gateway.tenant({ actions: { secret: "allow" } }), `DB_PASSWORD=${password}`);
  expect(text).toMatch(/^\[\w+_REDACTED\] \| or \| \[\w+_REDACTED\]$/);
});

it.each([
  [{}, false],
  [{ actions: { ip: "allow", internal_host: "allow" } }, false],
  [{ extends: ["coding-agent"] }, true],
])("under %j, gives the user a prompt's internal addresses: %s", async (policy, isShown) => {
  gateway.upstream.handler = chat.mock(({ json }) => ({ text: json.messages.map(({ content }) => content).join() }));
  const messages = [
    { role: "system", content: "The shop runs at 10.44.7.21, on jdbc:mysql://orders-db:3306/shop" },
    { role: "user", content: "I am on 10.44.7.210" },
  ];
  const text = await (await (await gateway.tenant(policy)).post(CHAT, { messages })).text();
  expect([/10\.44\.7\.21,/.test(text), text.includes("orders-db"), text.includes("10.44.7.210")]).toEqual([
    isShown,
    isShown,
    true,
  ]);
});

it("hides a key of chosen words in a log line", async () => {
  await say(await gateway.tenant(), '12:00:01 ERROR login failed, payload={"api_key":"SK-VERY-PRIVATE"} retrying');
  expect(gateway.upstream.last.body).not.toContain("PRIVATE");
});

it("keeps personal data that the model made up out of a reply, and lets the caller's own return", async () => {
  gateway.upstream.handler = saying(`${email(1)} and ${email(2)}`);
  const tenant = await gateway.tenant({ actions: { email: "allow" }, replies: { types: { email: "replace" } } });
  expect((await say(tenant, email(1))).text).toBe(`${email(1)} and [EMAIL_REDACTED]`);
});

it("shows in the playground what a provider would see, under the live policy or a draft", async () => {
  const tenant = await gateway.tenant();
  const live = (await tenant.admin("POST", "/playground", { text: `Call ${PHONE}` })).body;
  expect(live).toMatchObject({
    verdict: "allowed",
    cost: 0,
    sent: expect.stringMatching(/^Call \[PHONE_/),
    returned: `I have noted ${PHONE}.`,
  });
  expect(live.reasons).toMatchObject([{ text: PHONE, type: "phone" }]);
  const draft = (await tenant.admin("POST", "/playground", { text: PHONE, policy: { actions: { phone: "block" } } }))
    .body;
  expect(draft.verdict).toBe("blocked");
  expect(gateway.upstream.received).toEqual([]);
});
