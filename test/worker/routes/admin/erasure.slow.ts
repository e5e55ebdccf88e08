import { beforeEach, describe, expect, it } from "vitest";
import { messageOf } from "../../../shared/protocols/drivers/anthropic.ts";
import { outputOf, responseOf } from "../../../shared/protocols/drivers/responses.ts";
import { newSession, repeating, say } from "../../../support/chat.ts";
import { fakeKey, placeholdersIn, randomText } from "../../../support/fakes.ts";
import { type Headers, type TestTenant, useGateway } from "../../../support/gateway.ts";

const gateway = useGateway();
const PHONE = "+1 415 555 0132";
const ADA = { "x-weir-subject": "ada" };
const BOB = { "x-weir-subject": "bob" };
const SESSION = { "x-weir-session": "visit" };

const pathOf = async (tenant: TestTenant, kind: "session" | "subject", id: string) =>
  `/${kind}s/${(await tenant.admin("POST", "/refs", { [kind]: id })).body[kind]}`;

async function erase(tenant: TestTenant, kind: "session" | "subject" = "subject") {
  const { ok, body } = await tenant.admin("DELETE", await pathOf(tenant, kind, kind === "subject" ? "ada" : "visit"));
  expect([ok, body.done ?? true]).toEqual([true, true]);
}

async function remember(tenant: TestTenant, headers: Headers): Promise<string> {
  const response = await tenant.post("/_weir/v1/filter", { sink: "memory", value: `Call ${PHONE}` }, headers);
  return placeholdersIn(await response.text())[0];
}

beforeEach(() => {
  gateway.upstream.handler = repeating;
});

it("leaves nothing of a subject who opened sessions while being erased", async () => {
  const tenant = await gateway.tenant();
  const path = await pathOf(tenant, "subject", "ada");
  for (let round = 0; round < 4; round++) {
    const placeholder = await remember(tenant, newSession(ADA));
    const sessions = Array.from({ length: 8 }, () => newSession(ADA));
    expect((await say(tenant, placeholder, sessions[0])).text).toBe(PHONE);
    // Half bring the value themselves, and half have it recalled. The erasure starts at another point each round.
    const open = (session: Headers, index: number) => say(tenant, index % 2 ? `Call ${PHONE}` : placeholder, session);
    const calls = sessions.map(open);
    const erased = Promise.all(calls.slice(0, round)).then(() => tenant.admin("DELETE", path));
    await Promise.all([erased, ...calls.map((call, index) => call.then(() => open(sessions[index], index)))]);
    const given = [...new Set(placeholdersIn(gateway.upstream.raw))].join(" ");

    await erase(tenant);
    expect((await tenant.admin("GET", path)).body).toMatchObject({ sessions: [], keptValues: 0 });
    for (const { status, text } of await Promise.all(sessions.map((session) => say(tenant, given, session)))) {
      expect([status, text.includes(PHONE)]).toEqual([200, false]);
    }
  }
});

it.each([{}, SESSION])("erases a subject's memory and nobody else's, written with %j", async (session) => {
  const tenant = await gateway.tenant();
  const [hers, his] = [await remember(tenant, { ...session, ...ADA }), await remember(tenant, BOB)];
  expect((await say(tenant, hers, ADA)).text).toBe(PHONE);
  await erase(tenant);
  for (const headers of [ADA, { ...SESSION, ...ADA }])
    expect((await say(tenant, hers, headers)).text).not.toContain(PHONE);
  expect((await say(tenant, his, BOB)).text).toBe(PHONE);
});

describe("requests for approval", () => {
  const named = { ...SESSION, ...ADA };
  const close = async (tenant: TestTenant) =>
    tenant.admin("PUT", await pathOf(tenant, "session", "visit"), { status: "closed" });

  it.each<[string, Headers, ((tenant: TestTenant) => Promise<unknown>)?]>([
    ["with no session", ADA],
    ["in a session", named],
    ["before the same call named the subject", SESSION, (tenant) => say(tenant, `Call ${PHONE}`, named)],
    [
      "before a session that has ended named the subject",
      SESSION,
      (tenant) => say(tenant, "Hi", named).then(() => close(tenant)),
    ],
  ])("go, with their samples, if made %s", async (_, headers, afterwards) => {
    const tenant = await gateway.tenant({ actions: { phone: "allow" }, budget: { session: 5, onExceed: "approve" } });
    const id = (await say(tenant, `Call ${PHONE}`, headers)).header("approval");
    const other = (await say(tenant, "Call +1 415 555 0199", BOB)).header("approval");
    await afterwards?.(tenant);
    await tenant.admin("POST", `/approvals/${id}/marks`, { excerpt: 0, as: "false_alarm" });
    const samples = async () => JSON.stringify((await tenant.admin("GET", "/samples")).body);
    expect(await samples()).toContain(PHONE);
    await erase(tenant);
    expect(await samples()).not.toContain(PHONE);
    expect((await tenant.admin("GET", "/approvals")).body.approvals).toMatchObject([{ id: other }]);
  });
});

it.each<[Headers, "session" | "subject"]>([
  [ADA, "subject"],
  [{ ...SESSION, ...ADA }, "subject"],
  [SESSION, "session"],
])("erases the original of signed reasoning, made with %j, with its %s", async (headers, kind) => {
  const tenant = await gateway.tenant();
  const key = fakeKey();
  const thinking = { type: "thinking", thinking: `Try ${key} here`, signature: randomText(24) };
  gateway.upstream.handler = () => messageOf([thinking, { type: "text", text: "Done." }]);
  const ask = (...messages: object[]) =>
    tenant.post("/anthropic/v1/messages", { model: "mock", max_tokens: 9, messages }, headers);
  const opening = { role: "user", content: "Hello" };
  const { content }: any = await (await ask(opening)).json();
  expect(JSON.stringify(content)).not.toContain(key);

  gateway.upstream.handler = () => messageOf([{ type: "text", text: "Fine." }]);
  const goOn = async () => {
    gateway.upstream.received = [];
    await (await ask(opening, { role: "assistant", content }, { role: "user", content: "Go on" })).text();
    return gateway.upstream.raw;
  };
  expect(await goOn()).toContain(key);
  await erase(tenant, kind);
  expect(await goOn()).not.toContain(key);
});

it.each([{}, SESSION])("erases the values behind a stored reply, made with %j", async (session) => {
  const tenant = await gateway.tenant();
  let placeholder = "";
  gateway.upstream.handler = ({ body }) => {
    placeholder ||= placeholdersIn(body)[0];
    return responseOf(outputOf({ text: placeholder }), { id: `resp_${randomText(12)}` });
  };
  const ask = async (body: object, headers?: Headers): Promise<any> =>
    (await tenant.post("/openai/v1/responses", { model: "mock", ...body }, headers)).json();
  const { id } = await ask({ input: `Call ${PHONE}` }, { ...session, ...ADA });
  const again = async () => (await ask({ input: "Again", previous_response_id: id })).output[0].content[0].text;
  expect(await again()).toBe(PHONE);
  await erase(tenant);
  expect(await again()).not.toContain(PHONE);
});

it.each(["frozen", "closed"])("keeps a %s session refused once it is erased", async (status) => {
  // Closing has already erased all that tied it to its subject.
  for (const kind of status === "frozen" ? (["session", "subject"] as const) : (["session"] as const)) {
    const tenant = await gateway.tenant();
    await say(tenant, PHONE, { ...SESSION, ...ADA });
    const path = await pathOf(tenant, "session", "visit");
    await tenant.admin("PUT", path, { status });
    await erase(tenant, kind);
    await erase(tenant, kind);
    expect((await say(tenant, "Hello", SESSION)).code).toBe("blocked");
    expect([
      (await tenant.admin("GET", path)).status,
      (await tenant.admin("PUT", path, { status: "open" })).status,
    ]).toEqual([404, 409]);
    expect((await tenant.admin("GET", "/usage/sessions")).body.sessions).toMatchObject([{ status: "erased" }]);
  }
});

it("erases a session's forks and theirs, also past one that was closed, and no other session", async () => {
  const tenant = await gateway.tenant({ sessions: { followForks: true } });
  await say(tenant, PHONE, SESSION);
  const [placeholder] = placeholdersIn(gateway.upstream.raw);
  const recall = async (id: string, parent?: string) => {
    const from: Headers = parent ? { "x-codex-turn-metadata": `{"forked_from_thread_id":"${parent}"}` } : {};
    return (await say(tenant, placeholder, { "x-weir-session": id, ...from })).text;
  };
  await say(tenant, "Mail ada@larkfield.example", { "x-weir-session": "stranger" });
  const forked = [
    await recall("child", "visit"),
    await recall("grandchild", "child"),
    await recall("stranger", "visit"),
  ];
  expect(forked).toEqual([PHONE, PHONE, placeholder]);
  await tenant.admin("PUT", await pathOf(tenant, "session", "child"), { status: "closed" });
  await erase(tenant, "session");
  expect(await recall("grandchild")).toBe(placeholder);
  expect((await tenant.admin("GET", await pathOf(tenant, "session", "stranger"))).body.values).toEqual({ email: 1 });
});
