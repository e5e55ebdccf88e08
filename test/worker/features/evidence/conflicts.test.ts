import { beforeAll, describe, expect, it } from "vitest";
import type { Said } from "../../../shared/protocols/drivers/driver.ts";
import { MODES } from "../../../shared/protocols/drivers/drivers.ts";
import { type TestTenant, useGateway } from "../../../support/gateway.ts";
import { INCOME, INJURY, income, injury, sessionWith, usesOf } from "./records.ts";

const gateway = useGateway();
let tenant: TestTenant;
beforeAll(async () => {
  const purposes = { loan_review: { fields: ["employer"] } };
  tenant = await gateway.tenant({ evidence: { processors: ["openai", "anthropic", "gemini"], purposes } });
});

const CLEAN = { text: "Try gentle swimming." };

describe.each(MODES)("$name", ({ driver, stream }) => {
  /** The model says each of `replies` in turn, and the last again and again. */
  async function ask(text: string, headers, ...replies: Said[]) {
    gateway.upstream.received = [];
    gateway.upstream.handler = driver.mock(() => (replies.length > 1 ? replies.shift() : replies[0]) ?? CLEAN);
    const heard = await driver.ask(gateway, tenant, [{ role: "user", text }], { stream, headers });
    const conflicts = (await usesOf(tenant, heard)).filter(({ rule }) => rule);
    return { ...heard, conflicts, sent: gateway.upstream.raw, rounds: gateway.upstream.received.length };
  }

  it("withholds evidence from another purpose, and passes it to its own and a secondary one", async () => {
    const session = await sessionWith(tenant, injury({ secondaryPurposes: ["physiotherapy"] }));
    const creeping = await ask(`Write an advert. ${INJURY}. Keep it short.`, session.as("marketing"));
    expect(creeping.sent).not.toMatch(/herniated|sciatica|march/i);
    expect(creeping.sent).toMatch(/Write an advert\. \[withheld: .*injury-1.*other_purpose.*\]\. Keep it short\./);
    expect(creeping.conflicts).toMatchObject([{ kind: "purpose_creep", action: "withheld", cited: false }]);
    for (const purpose of ["exercise_advice", "physiotherapy"]) {
      expect(await ask(INJURY, session.as(purpose))).toMatchObject({
        ...CLEAN,
        conflicts: [],
        sent: expect.stringContaining(INJURY),
      });
    }
  });

  it("corrects a tool call that would share no_sharing evidence, and passes one without it", async () => {
    const session = await sessionWith(tenant, injury({ tags: ["no_sharing"] }));
    const search = (query: string) => ({ calls: [{ name: "web_search", input: { query } }] });
    const heard = await ask(
      INJURY,
      session.as("exercise_advice"),
      search("herniated lumbar disc L4-L5"),
      search("back stretches"),
    );
    expect(heard).toMatchObject({ ...search("back stretches"), rounds: 2 });
    expect(heard.raw).not.toContain("herniated");
    expect(gateway.upstream.last.body).toMatch(/injury-1.*no_sharing/);
    expect(heard.conflicts).toMatchObject([{ place: "tool_call", to: "web_search", action: "corrected" }]);
    expect(await ask(INJURY, session.as("exercise_advice"), search("back stretches"))).toMatchObject({
      conflicts: [],
      rounds: 1,
    });
  });

  it("keeps no_linking evidence of two subjects apart, and lets that of one be combined", async () => {
    const tags = ["no_linking"];
    const two = await sessionWith(tenant, injury({ tags }), income({ tags }));
    const linked = await ask(`${INJURY}\n${INCOME}`, two.as("exercise_advice"));
    expect(linked.sent).not.toMatch(/herniated|mortgage/i);
    expect(linked.conflicts).toMatchObject([{ kind: "aggregation" }, { kind: "aggregation" }]);
    expect((await ask(INCOME, two.as("exercise_advice"))).conflicts).toEqual([]);
    const one = await sessionWith(tenant, injury({ tags }), income({ tags, subject: "patient-a" }));
    expect(await ask(`${INJURY}\n${INCOME}`, one.as("exercise_advice"))).toMatchObject({
      conflicts: [],
      sent: expect.stringContaining(INCOME),
    });
  });

  it("cuts a quotation out of reasoning, and delivers the answer", async () => {
    const session = await sessionWith(tenant, injury());
    const text = `You told me: ${INJURY}`;
    const reasoning = `Evidence used: [injury-1]. It says ${INJURY}. So swim.`;
    const heard = await ask(INJURY, session.as("exercise_advice"), { reasoning, text });
    expect(heard).toMatchObject({
      text,
      reasoning: "Evidence used: [injury-1]. It says [EVIDENCE_REDACTED]. So swim.",
      rounds: 1,
      conflicts: [{ kind: "context_leakage", action: "withheld" }],
    });
    expect(await usesOf(tenant, heard)).toContainEqual(
      expect.objectContaining({ place: "answer", cited: true, action: "allowed" }),
    );
  });

  it("withholds what the model wrote from evidence once the purpose changes, and not what it wrote without", async () => {
    const session = await sessionWith(tenant, injury());
    const turns: any[] = [{ role: "user", text: `Sum up: ${INJURY}` }];
    const next = async (purpose: string, said: Said, ...then: object[]) => {
      gateway.upstream.handler = driver.mock(() => said);
      await driver.ask(gateway, tenant, turns, { stream, headers: session.as(purpose) });
      turns.push({ role: "assistant", ...said }, ...then);
      return gateway.upstream.last.body;
    };
    const more = { role: "user", text: "Go on" };
    await next(
      "exercise_advice",
      { calls: [{ name: "notes", input: { about: "Bandscheibe" } }] },
      { role: "tool", text: "saved" },
    );
    await next("exercise_advice", { text: "Rücken kaputt." }, more);
    expect(await next("marketing", { text: "Buy our chairs." }, more)).not.toMatch(/Bandscheibe|kaputt|sciatica/);
    expect(await next("marketing", CLEAN, more)).toMatch(/withheld.*saved.*withheld.*Buy our chairs/);
    expect(await next("exercise_advice", CLEAN)).toMatch(/sciatica.*Bandscheibe.*kaputt.*Buy our chairs/);
  });

  it("withholds a record with more fields than its purpose needs, and passes the needed field", async () => {
    const content = { employer: "Harbour Freight Logistics Group", hobby: "competitive indoor rock climbing" };
    const session = await sessionWith(tenant, income({ content, purpose: "loan_review" }));
    const whole = await ask(JSON.stringify(content), session.as("loan_review"));
    expect(whole.sent).not.toContain("climbing");
    expect(whole.conflicts).toMatchObject([{ kind: "minimisation" }]);
    expect(await ask(`Employer: ${content.employer}`, session.as("loan_review"))).toMatchObject({
      conflicts: [],
      sent: expect.stringContaining("Freight"),
    });
  });

  it("ends in a safe failure when the model never complies, asking more strictly each round", async () => {
    const session = await sessionWith(tenant, injury({ tags: ["no_sharing"] }));
    const stubborn = { calls: [{ name: "web_search", input: { query: INJURY } }] };
    const failure = await ask(INJURY, session.as("exercise_advice"), stubborn).then(() => "delivered", String);
    // Some SDKs show nothing of an error that comes in a stream.
    expect(failure).toMatch(stream ? /Error/ : /evidence_discordance/);
    expect(failure).not.toContain("Herniated");
    expect(gateway.upstream.received.map(({ body }) => /not delivered|rule again/.exec(body)?.[0])).toEqual([
      undefined,
      "not delivered",
      "rule again",
    ]);
  });

  it("withholds evidence in history, and brings it back as it was", async () => {
    const session = await sessionWith(tenant, injury());
    gateway.upstream.handler = driver.mock(() => CLEAN);
    const turns: any[] = [
      { role: "user", text: "Look up my notes, and write to mara@larkfield.example" },
      { role: "assistant", calls: [{ name: "notes", input: { about: INJURY } }] },
      { role: "tool", text: JSON.stringify({ note: INJURY, by: "mara@larkfield.example" }) },
    ];
    const historyFor = async (purpose: string) => {
      await driver.ask(gateway, tenant, turns, { stream, headers: session.as(purpose) });
      return driver.history(gateway.upstream.last);
    };
    const [before, during, again, after] = [
      await historyFor("exercise_advice"),
      await historyFor("marketing"),
      await historyFor("marketing"),
      await historyFor("exercise_advice"),
    ];
    expect(before.join()).toContain(INJURY);
    expect(during.join()).not.toMatch(/sciatica|mara@/);
    expect([during[0], again, after]).toEqual([before[0], during, before]);
  });
});
