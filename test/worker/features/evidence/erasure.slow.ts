import { beforeAll, beforeEach, expect, it } from "vitest";
import { chat } from "../../../shared/protocols/drivers/chat.ts";
import { CHAT, newSession, say, saying } from "../../../support/chat.ts";
import { randomText } from "../../../support/fakes.ts";
import { type TestTenant, useGateway } from "../../../support/gateway.ts";
import { INCOME, INJURY, refsOf } from "./records.ts";

const gateway = useGateway();
let tenant: TestTenant;
let key: string;
beforeAll(async () => {
  const source = { purpose: "care", subjectField: "patient" };
  tenant = await gateway.tenant({
    budget: { session: 10_000 },
    upstreams: {
      clinic: { protocol: "http" },
      mailer: { protocol: "http", actions: { email: "allow", person: "allow" } },
    },
    localTools: { chart: {} },
    sessions: { followForks: true },
    evidence: { sources: { clinic: source, chart: source } },
  });
  key = await tenant.newKey({ reveal: true });
});
beforeEach(() => {
  gateway.upstream.handler = saying("Fine.");
});

const SUMMARY = "Her spine has a slipped cushion that presses a nerve and hurts her thigh badly";
const ERASED = /the data of its subject has been erased/;
const sent = () => gateway.upstream.last.body;
const as = (headers, purpose?: string) => ({ ...headers, ...(purpose && { "x-weir-purpose": purpose }) });
const user = (content: string) => ({ role: "user", content });
const patients = () => [
  { patient: randomText(8), name: "Odile Varga", email: "odile@larkfield.example", note: INJURY },
  { patient: randomText(8), name: "Odile Brandt", email: "brandt@moorside.example", note: INCOME },
];

async function fetched(result: object, headers): Promise<any> {
  gateway.upstream.handler = () => result;
  const json = await (await tenant.post("/clinic/find", {}, as(headers, "care"))).json();
  gateway.upstream.handler = saying("Fine.");
  return json;
}

const pathOf = async (subject: string) => `/subjects/${(await refsOf(tenant, { subject })).subject}`;
const erase = async (subject: string) => (await tenant.admin("DELETE", await pathOf(subject))).body;
const mail = (to: string, headers) => tenant.post("/mailer/send", { to }, headers);
const reveal = (value: string, headers) =>
  tenant.post("/_weir/v1/reveal", { value }, { ...headers, "x-weir-key": key });

async function valuesIn(headers) {
  const { session } = await refsOf(tenant, { session: headers["x-weir-session"] });
  return (await tenant.admin("GET", `/sessions/${session}`)).body.values;
}

it.each([{ "x-weir-subject": "nurse" }, {}])("sends and reveals nothing of an erased patient: %o", async (whose) => {
  const [session, rows] = [newSession(whose), patients()];
  const [gone, other] = await fetched(rows, session);
  expect((await mail(gone.email, as(session, "care"))).status).toBe(200);
  expect(await valuesIn(session)).toMatchObject({ email: 2, person: 2 });
  expect(await erase(rows[0].patient)).toMatchObject({ done: true, otherSessions: [expect.any(String)] });

  for (const restarts of [false, true]) {
    if (restarts) await gateway.runtime.restart();
    gateway.upstream.received = [];
    for (const purpose of ["ads", "care", undefined]) {
      const headers = as(session, purpose);
      for (const refused of [
        await mail(gone.email, headers),
        await mail(gone.name, headers),
        await mail(rows[0].email, headers),
        await mail(rows[0].name, headers),
        await reveal(gone.email, headers),
      ])
        expect([refused.status, await refused.text()]).toEqual([403, expect.stringMatching(ERASED)]);
    }
    expect(gateway.upstream.received).toEqual([]);
    expect(await valuesIn(session)).toMatchObject({ email: 1, person: 1 });
    await mail(`${other.name} ${other.email}`, as(session, "care"));
    expect(sent()).toContain("Odile Brandt brandt@moorside.example");
    expect((await mail(other.email, as(session, "ads"))).status).toBe(403);
  }
});

it("withholds the record and its summary from history, in forks from before and after too", async () => {
  const [session, before, rows] = [newSession(), newSession(), patients()];
  const [gone, other] = await fetched(rows, session);
  const messages = [user(`${randomText(8)} ${JSON.stringify(gone)}`)];
  gateway.upstream.handler = saying(SUMMARY);
  await tenant.post(CHAT, { messages }, as(session, "care"));
  gateway.upstream.handler = saying("Fine.");
  messages.push({ role: "assistant", content: SUMMARY }, user(`Now the next one: ${JSON.stringify(other)}`));
  await tenant.post(CHAT, { messages }, as(before, "care"));
  expect(sent()).toMatch(/sciatica.*cushion/);
  expect((await erase(rows[0].patient)).otherSessions).toHaveLength(2);

  for (const headers of [newSession(), session, before]) {
    expect((await tenant.post(CHAT, { messages }, as(headers, "care"))).status).toBe(200);
    expect(sent()).toMatch(ERASED);
    expect(sent()).toContain("logistics firm");
    expect(sent()).not.toMatch(/sciatica|cushion/);
    expect(sent()).not.toContain(gone.email);
    expect(await (await mail(gone.email, as(headers, "care"))).text()).toMatch(ERASED);
    expect(await valuesIn(headers)).toMatchObject({ email: 1 });
  }
  const path = await pathOf(rows[0].patient);
  expect((await tenant.admin("GET", path)).body.otherSessions).toEqual([]);
  expect((await tenant.admin("GET", `${path}/evidence`)).body.evidence).toEqual([]);
});

it("restores nothing in a reply, ends a tool call that needs it, and learns nothing again from history", async () => {
  const [session, [row]] = [as(newSession(), "care"), patients()];
  const messages = [
    user("I am Odile Lindqvist, at nurse@ward.example"),
    { role: "assistant", tool_calls: [{ id: "1", type: "function", function: { name: "chart", arguments: "{}" } }] },
    { role: "tool", tool_call_id: "1", content: JSON.stringify(row) },
  ];
  const ask = async (reply: object, body: object = { messages }) => {
    gateway.upstream.handler = chat.mock(() => reply);
    return (await tenant.post(CHAT, body, session)).text();
  };
  await ask({ text: "Fine." });
  const [own, theirs] = sent().match(/\[EMAIL_\w+\]/g) as string[];
  const ownName = /I am (.*?), at/.exec(sent())?.[1];
  expect(await ask({ text: theirs })).toContain(row.email);
  await erase(row.patient);

  for (const body of [{ messages }, { messages: [user("Hello")] }]) {
    expect(await ask({ text: theirs }, body)).not.toContain(row.email);
    for (const stream of [false, true]) {
      const answer = await ask({ calls: [{ name: "send", input: { to: theirs } }] }, { ...body, stream });
      expect(answer).toMatch(/"error".*has been erased/);
      expect(answer).not.toContain(row.email);
    }
  }
  const call = await ask({ calls: [{ name: "send", input: { to: `${ownName} ${own}` } }] });
  expect(call).toContain("Odile Lindqvist nurse@ward.example");
  await say(tenant, "Please ring Odile Varga today", session);
  expect(sent()).toMatch(ERASED);
  expect(await valuesIn(session)).toMatchObject({ email: 1, person: 1 });
});

it("finds the session again when a source has returned the erased record once more", async () => {
  const [session, [row]] = [newSession(), patients()];
  await fetched(row, session);
  await erase(row.patient);
  expect(await (await mail((await fetched(row, session)).email, as(session, "care"))).text()).toMatch(ERASED);
  expect((await erase(row.patient)).otherSessions).toHaveLength(1);
  expect(await valuesIn(session)).toEqual({});
});

it("takes an erased patient's values out of the requests for approval of another's session", async () => {
  const own = await gateway.tenant({
    budget: { session: 1, onExceed: "approve" },
    upstreams: { clinic: { protocol: "http" }, mailer: { protocol: "http", actions: { email: "allow" } } },
    evidence: { sources: { clinic: { purpose: "care", subjectField: "patient" } } },
  });
  const [headers, rows] = [as(newSession({ "x-weir-subject": "nurse" }), "care"), patients()];
  gateway.upstream.handler = () => rows;
  await (await own.post("/clinic/find", {}, headers)).text();
  const id = (await own.post("/mailer/send", { to: rows[0].email }, headers)).headers.get("x-weir-approval");
  await own.admin("POST", `/approvals/${id}/marks`, { as: "false_alarm" });
  const samples = async () => JSON.stringify((await own.admin("GET", "/samples")).body);
  expect(await samples()).toContain(rows[0].email);
  await own.admin("DELETE", `/subjects/${(await refsOf(own, { subject: rows[0].patient })).subject}`);
  expect(await samples()).not.toContain(rows[0].email);
  expect((await own.admin("GET", `/approvals/${id}`)).body).toMatchObject({ status: "pending", excerpts: [] });
});
