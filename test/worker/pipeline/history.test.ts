import { beforeAll, beforeEach, describe, expect, it } from "vitest";
import { CHAT, conversation, email, newSession, repeating, say } from "../../support/chat.ts";
import { fakeKey, placeholdersIn } from "../../support/fakes.ts";
import { type TestTenant, useGateway } from "../../support/gateway.ts";

const gateway = useGateway();
const EMAIL = "canary.ibsen@thornwick.example";

let tenant: TestTenant;
beforeAll(async () => {
  tenant = await gateway.tenant({ actions: { iban: "block" } });
});
beforeEach(() => {
  gateway.upstream.handler = repeating;
});

describe("5. history is append-only", () => {
  it("rewrites earlier turns as before, after a deploy and on a fresh isolate", async () => {
    const own = await gateway.tenant({ actions: { email: "allow" }, media: "allow" });
    const session = newSession();
    const image = {
      role: "user",
      content: [{ type: "image_url", image_url: { url: "https://pictures.example/1.png" } }],
    };
    const messages = [image, ...conversation(`Order O_12345678 for ${EMAIL}, +1 415 555 0132`).messages];
    await own.post(CHAT, { messages }, session);
    const first = gateway.upstream.last.json.messages;

    await own.deploy({ actions: { phone: "mask" }, rules: [{ id: "order", type: "order_id", pattern: "O_\\d{8}" }] });
    await gateway.runtime.restart();
    await own.post(CHAT, { messages: [...messages, ...messages] }, session);
    const second = gateway.upstream.last.json.messages;
    expect(second.slice(0, 2)).toEqual(first);
    expect(second[2].content[0].text).toContain("withheld");
    expect(second[3].content).toMatch(/^Order \[ORDER_ID_\w{8}\] for \[EMAIL_\w{8}\], \[PHONE\]$/);
  });

  it.each([
    ["a session", newSession()],
    ["no session", {}],
  ])("rewrites a turn as before once the body has grown too long to keep its slots, in %s", async (_, headers) => {
    const record = JSON.stringify({ customer: { first_name: "Odile", email: EMAIL, phone: 13800138000 } });
    const filler = Array.from({ length: 600 }, (_, index) => `${"The harbour opens at nine. ".repeat(100)}(${index})`);
    await say(tenant, record, headers);
    const [first] = gateway.upstream.last.json.messages;
    await gateway.runtime.restart();
    const { text } = await say(tenant, [record, ...filler, record], headers);
    const { messages } = gateway.upstream.last.json;
    expect([messages[0], messages.at(-1)]).toEqual([first, first]);
    expect(text).toBe(`Odile ${EMAIL} 13800138000 Odile ${EMAIL} 13800138000`);
  });

  it("gives the system prompt the same placeholders in every session, and a user's values different ones", async () => {
    const messages = [
      { role: "system", content: `Escalate to ${email(1)}` },
      { role: "user", content: email(2) },
    ];
    await tenant.post(CHAT, { messages }, newSession());
    await tenant.post(CHAT, { messages }, newSession());
    const [one, two] = gateway.upstream.received.map(({ body }) => placeholdersIn(body));
    expect(one[0]).toBe(two[0]);
    expect(one[1]).not.toBe(two[1]);
  });
});

describe("6. a reply returns only what its caller gave", () => {
  it("gives each value one placeholder, also under concurrent calls", async () => {
    const session = newSession();
    const answers = await Promise.all(
      Array.from({ length: 20 }, (_, index) => say(tenant, [email(index), email(0)], session)),
    );
    expect(answers.map(({ text }) => text)).toEqual(answers.map((_, index) => `${email(index)} ${email(0)}`));
    expect(new Set(placeholdersIn(gateway.upstream.raw)).size).toBe(20);
  });

  it("restores no secret, no internal host of the system prompt, and no type that the policy keeps back", async () => {
    const own = await gateway.tenant({ types: { card: { restore: "never" } } });
    const messages = [
      { role: "system", content: `Use db7.corp.internal with ${fakeKey()}` },
      { role: "user", content: "My card is 4539 2178 0346 5527" },
    ];
    const { choices }: any = await (await own.post(CHAT, { messages })).json();
    expect(placeholdersIn(choices[0].message.content)).toHaveLength(3);
  });

  it("keeps a session to its first subject, and forgets it when it expires", async () => {
    const own = await gateway.tenant({ sessions: { idleSeconds: 2 } });
    const session = newSession({ "x-weir-subject": "ada" });
    await say(own, EMAIL, session);
    const [placeholder] = placeholdersIn(gateway.upstream.last.body);
    expect(await say(own, placeholder, { ...session, "x-weir-subject": "eve" })).toMatchObject({ status: 403 });
    expect((await say(own, placeholder, session)).text).toBe(EMAIL);

    const { subject } = (await own.admin("POST", "/refs", { subject: "ada" })).body;
    await expect
      .poll(async () => (await own.admin("GET", `/subjects/${subject}`)).body.sessions, { timeout: 15_000 })
      .toEqual([]);
    expect((await say(own, placeholder, session)).text).toBe(placeholder);
  });

  it("restores what another call of the session has brought since, and nothing once the session is erased", async () => {
    const session = newSession();
    await say(tenant, email(1), session);
    await tenant.post("/_weir/v1/filter", { sink: "log", value: email(2) }, session);
    await say(tenant, [email(1), email(2)], session);
    const placeholders = placeholdersIn(gateway.upstream.last.body).join(" ");
    expect((await say(tenant, placeholders, session)).text).toBe(`${email(1)} ${email(2)}`);
    const { session: ref } = (await tenant.admin("POST", "/refs", { session: session["x-weir-session"] })).body;
    await tenant.admin("DELETE", `/sessions/${ref}`);
    expect((await say(tenant, placeholders, session)).text).toBe(placeholders);
  });

  it("never takes `user` or `prompt_cache_key` for a session", async () => {
    const named = { user: "u1", prompt_cache_key: "c1" };
    await tenant.post(CHAT, { ...conversation(EMAIL), ...named });
    const [placeholder] = placeholdersIn(gateway.upstream.last.body);
    expect(await (await tenant.post(CHAT, { ...conversation(placeholder), ...named })).text()).not.toContain(EMAIL);
  });
});
