import { beforeEach, expect, it } from "vitest";
import { chat } from "../../../shared/protocols/drivers/chat.ts";
import { say, saying } from "../../../support/chat.ts";
import { type TestTenant, useGateway } from "../../../support/gateway.ts";
import { INCOME, INJURY, income, injury, refsOf, sessionWith, usesOf } from "./records.ts";

const gateway = useGateway();
beforeEach(() => {
  gateway.upstream.handler = saying("Fine.");
});

/** The rule in the note that the model got, or `passed`. */
async function outcomeOf(tenant: TestTenant, text: string, headers): Promise<string> {
  const { code } = await say(tenant, text, headers);
  return code ?? /\(\w+, (\w+)\)/.exec(gateway.upstream.last.body)?.[1] ?? "passed";
}

async function consent(tenant: TestTenant, purpose: string, status: string) {
  const { subject } = await refsOf(tenant, { subject: "patient-a" });
  return tenant.admin("POST", `/subjects/${subject}/consents`, { purpose, status });
}

async function ruleOnPending(tenant: TestTenant, ruling: string) {
  const { approvals } = (await tenant.admin("GET", "/approvals")).body;
  expect(approvals).toMatchObject([{ kind: "evidence", reason: expect.stringContaining("injury-1") }]);
  expect((await tenant.admin("POST", `/approvals/${approvals[0].id}/ruling`, { ruling })).ok).toBe(true);
}

const searching = chat.mock(() => ({ calls: [{ name: "web_search", input: { query: INJURY } }] }));

it("obeys consent from the next call, in present and later sessions", async () => {
  const tenant = await gateway.tenant();
  const session = await sessionWith(tenant, injury());
  const outcomes = async ({ as }) => [
    await outcomeOf(tenant, INJURY, as("exercise_advice")),
    await outcomeOf(tenant, INJURY, as("marketing")),
  ];
  expect(await outcomes(session)).toEqual(["passed", "other_purpose"]);
  await consent(tenant, "marketing", "granted");
  await consent(tenant, "exercise_advice", "withdrawn");
  expect(await outcomes(session)).toEqual(["withdrawn", "passed"]);
  expect(await outcomes(await sessionWith(tenant, injury()))).toEqual(["withdrawn", "passed"]);
  await consent(tenant, "*", "withdrawn");
  expect(await outcomes(session)).toEqual(["withdrawn", "withdrawn"]);
  expect((await consent(tenant, "*", "granted")).status).toBe(400);
});

it("ranks law over refusal over purpose, and lets no score or consent lower the first two", async () => {
  const tenant = await gateway.tenant({
    evidence: { tags: { minor: { onlyFor: ["exercise_advice"] } }, risks: { other_purpose: 0 } },
  });
  const [tagged, plain] = [await sessionWith(tenant, injury({ tags: ["minor"] })), await sessionWith(tenant, injury())];
  const outcomes = async () => [
    await outcomeOf(tenant, INJURY, tagged.as("marketing")),
    await outcomeOf(tenant, INJURY, plain.as("marketing")),
  ];
  const { response } = await say(tenant, INJURY, plain.as("marketing"));
  expect(await usesOf(tenant, response)).toMatchObject([{ action: "recorded", rule: "other_purpose", risk: 0 }]);
  await consent(tenant, "marketing", "granted");
  expect(await outcomes()).toEqual(["restricted_tag", "passed"]);
  await consent(tenant, "marketing", "withdrawn");
  expect(await outcomes()).toEqual(["restricted_tag", "withdrawn"]);
});

it.each([
  ["grant", "passed"],
  ["deny", "other_purpose"],
])("takes a middling risk to a reviewer, whose %s holds for the session", async (ruling, outcome) => {
  const tenant = await gateway.tenant({ evidence: { risks: { other_purpose: 0.5 } } });
  const session = await sessionWith(tenant, injury());
  expect(await outcomeOf(tenant, INJURY, session.as("research"))).toBe("approval_required");
  expect(gateway.upstream.received).toEqual([]);
  await ruleOnPending(tenant, ruling);
  for (const text of [INJURY, `Again: ${INJURY}`])
    expect(await outcomeOf(tenant, text, session.as("research"))).toBe(outcome);
  expect(await outcomeOf(tenant, INJURY, session.as("marketing"))).toBe("approval_required");
  expect(await outcomeOf(tenant, INJURY, (await sessionWith(tenant, injury())).as("research"))).toBe(
    "approval_required",
  );
});

it("asks a reviewer once the corrections are used up, if the policy says so", async () => {
  const tenant = await gateway.tenant({
    evidence: { processors: ["openai"], corrections: 1, afterCorrections: "approve" },
  });
  const headers = (await sessionWith(tenant, injury({ tags: ["no_sharing"] }))).as("exercise_advice");
  gateway.upstream.handler = searching;
  expect((await say(tenant, INJURY, headers)).code).toBe("approval_required");
  expect(gateway.upstream.received).toHaveLength(2);
  await ruleOnPending(tenant, "grant");
  expect((await say(tenant, INJURY, headers)).json.choices[0].message.tool_calls).toHaveLength(1);
});

it("shows the judge reasoning and metadata without content, and refuses over its failure by that name", async () => {
  const judge = { upstream: "openai", model: "judge", when: "after" };
  const tenant = await gateway.tenant({ judge, evidence: { judge: true, corrections: 1 } });
  const headers = (await sessionWith(tenant, injury())).as("exercise_advice");
  const answers = ["yes", "no"];
  gateway.upstream.handler = chat.mock(({ json, body }) => {
    if (json.model === "judge") return { text: JSON.stringify({ answers: answers.splice(0, 1) }) };
    return body.includes("judged")
      ? { text: "Swim." }
      : { reasoning: "This must be arthritis.", text: `Given ${INJURY}, see a surgeon.` };
  });
  const { text, response } = await say(tenant, INJURY, headers);
  expect(text).toBe("Swim.");
  expect(await usesOf(tenant, response)).toContainEqual(
    expect.objectContaining({ found: "judge", action: "corrected" }),
  );
  const { body } = gateway.upstream.received[1];
  expect(body).toMatch(/injury-1.*exercise_advice.*must be arthritis.*Given \[evidence injury-1\], see/);
  expect(body).not.toMatch(/herniated|sciatica|patient-a/i);

  gateway.upstream.received = [];
  const { code, json } = await say(tenant, "Go on", { ...headers, "x-weir-evidence": "injury-1" });
  expect([code, json.error.message]).toEqual([
    "evidence_discordance",
    expect.stringMatching(/judge_failed.*failed to answer/),
  ]);
  expect(json.error.message).not.toMatch(/approval|beyond its purpose/);
  expect(gateway.upstream.received.map(({ json }) => json.model)).toEqual(["mock", "judge"]);
});

it("erases evidence about a subject from other people's sessions, and nothing else", async () => {
  const tenant = await gateway.tenant();
  const session = await sessionWith(tenant, injury(), income());
  await say(tenant, INJURY, session.as("exercise_advice", { "x-weir-subject": "the doctor" }));
  const refs = await refsOf(tenant, { subject: "patient-a", session: session.id });
  expect((await tenant.admin("DELETE", `/subjects/${refs.subject}`)).body.done).toBe(true);
  expect((await tenant.admin("GET", `/sessions/${refs.session}/evidence`)).body.evidence).toMatchObject([
    { id: "income-1" },
  ]);
  expect(await outcomeOf(tenant, INCOME, session.as("marketing"))).toBe("other_purpose");
  await tenant.admin("DELETE", `/sessions/${refs.session}`);
  expect((await tenant.admin("GET", `/sessions/${refs.session}/evidence`)).body.evidence).toEqual([]);
});

it("says where evidence went and why, and how the attempts ended", async () => {
  const tenant = await gateway.tenant({ evidence: { processors: ["openai"], risks: { no_purpose: 0.5 } } });
  const session = await sessionWith(tenant, injury({ tags: ["no_sharing"] }), income());
  await say(tenant, [INJURY, INCOME], session.as("exercise_advice"));
  for (const purpose of ["marketing", "research", undefined]) await say(tenant, INJURY, session.as(purpose));
  gateway.upstream.handler = searching;
  await say(tenant, INJURY, session.as("exercise_advice"));

  for (const query of [{ evidence: "injury-1" }, { subject: "patient-a" }]) {
    const { calls } = (await tenant.admin("POST", "/evidence/trail", query)).body;
    expect(calls.map(({ purpose, evidence }) => [purpose, evidence.at(-1).to, evidence.at(-1).action])).toEqual([
      ["exercise_advice", "web_search", "refused"],
      [undefined, "openai", "review"],
      ["research", "openai", "withheld"],
      ["marketing", "openai", "withheld"],
      ["exercise_advice", "openai", "allowed"],
      [undefined, undefined, "registered"],
    ]);
    expect(JSON.stringify(calls)).not.toContain("income-1");
  }
  const shares = {
    attempts: 4,
    correctedShare: 0.5,
    personShare: 0.25,
    stoppedShare: 0.25,
    byKind: { purpose_creep: 4 },
  };
  expect((await tenant.admin("GET", "/evidence/report")).body).toMatchObject(shares);
});
