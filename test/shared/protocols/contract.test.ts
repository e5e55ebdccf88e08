import { beforeAll, describe, expect, it } from "vitest";
import { fakeKey, placeholdersIn, randomText } from "../../support/fakes.ts";
import { type TestTenant, useGateway } from "../../support/gateway.ts";
import type { AskOptions, Cutting, Said, Turn } from "./drivers/driver.ts";
import { MODES } from "./drivers/drivers.ts";

const gateway = useGateway();
const EMAIL = "odile.varga@fernhollow.example";
const ADDRESS = '12 Mill Lane, "The Oaks"\nFlat 3';
const user = (text: string): Turn => ({ role: "user", text });
const session = () => ({ headers: { "x-weir-session": randomText(12) } });

let tenant: TestTenant;
beforeAll(async () => {
  tenant = await gateway.tenant({
    media: "allow",
    localTools: { Write: { restoreSecrets: true }, Edit: { restoreSecrets: true } },
    actions: { iban: "block" },
  });
});

describe.each(MODES)("$name", ({ driver, stream }) => {
  const ask = (turns: Turn[], options?: AskOptions) => driver.ask(gateway, tenant, turns, { stream, ...options });
  /** Has the model answer, given the placeholders that it was sent. */
  const model = (script: (placeholders: string[]) => Said, cutting?: Cutting) => {
    gateway.upstream.handler = driver.mock(({ body }) => script(placeholdersIn(body)), cutting);
  };

  it("hides a value on the way out, restores it on the way back, and adds the upstream's credential", async () => {
    model(([email]) => ({ text: `Sent to ${email} today.` }), { cut: 1 });
    const heard = await ask([user(`Write to ${EMAIL}.`)]);
    expect(heard.text).toBe(`Sent to ${EMAIL} today.`);
    expect(heard.headers.get("x-weir-findings")).toBe("email=1");
    expect(gateway.upstream.raw).not.toContain(EMAIL);
    expect(gateway.upstream.raw).not.toContain(tenant.key);
    expect(gateway.upstream.raw).toContain(tenant.credential);
  });

  it("survives events and characters that the network splits", async () => {
    model(([email]) => ({ text: `Grüße an ${email} 🎈` }), { cut: 100, bytes: 1 });
    expect((await ask([user(EMAIL)])).text).toBe(`Grüße an ${EMAIL} 🎈`);
  });

  it("redacts a secret in text and reasoning, in every copy", async () => {
    const key = fakeKey();
    model(() => ({ text: `Use ${key} to push.`, reasoning: `The token is ${key}` }), { cut: 9 });
    const heard = await ask([user("How do I push?")]);
    expect(heard.text).toMatch(/^Use \[GITHUB\w+_REDACTED\] to push\.$/);
    expect(heard.reasoning).toMatch(/^The token is \[\w+_REDACTED\]$/);
    for (let at = 4; at + 6 <= key.length; at++) expect(heard.raw).not.toContain(key.slice(at, at + 6));
  });

  it("restores tool arguments, escaped for JSON, and lets a made-up password pass", async () => {
    const password = `${randomText(10)}7!`;
    model(([street, house, flat, email]) => ({
      calls: [
        { name: "invite", input: { guests: [{ address: `${street}, "${house}"\n${flat}`, mail: email }], password } },
      ],
    }));
    const heard = await ask([user(JSON.stringify({ street_address: ADDRESS, email: EMAIL }))]);
    expect(heard.calls).toEqual([{ name: "invite", input: { guests: [{ address: ADDRESS, mail: EMAIL }], password } }]);
  });

  it("scans the system prompt, earlier tool calls and tool results", async () => {
    const key = fakeKey();
    model(() => ({ text: "Done." }));
    await ask([
      { role: "system", text: "Caller is on +44 7700 900412" },
      user("Refund it."),
      { role: "assistant", calls: [{ name: "refund", input: { refund: { card: "4539 2178 0346 5527" } } }] },
      { role: "tool", text: `CI_TOKEN=${key}` },
    ]);
    expect(gateway.upstream.raw).not.toMatch(new RegExp(`900412|0346|${key}`));
    expect(
      placeholdersIn(gateway.upstream.last.body)
        .map((placeholder) => placeholder.slice(1, -10))
        .sort(),
    ).toEqual(["CARD", "PHONE", "SECRET"]);
  });

  it("gives a secret back to the editor, and not to the text", async () => {
    const key = fakeKey();
    model(([secret]) => ({
      text: `It is ${secret}.`,
      calls: ["Write", "Edit"].map((name) => ({ name, input: { content: `token: ${secret}\nport: 8200` } })),
    }));
    const heard = await ask([
      user("Change the port."),
      { role: "assistant", calls: [{ name: "Read", input: {} }] },
      { role: "tool", text: `token: ${key}\nport: 8100` },
    ]);
    const [secret] = placeholdersIn(gateway.upstream.last.body);
    expect(heard.calls.map(({ input }) => input.content)).toEqual([
      `token: ${key}\nport: 8200`,
      `token: ${key}\nport: 8200`,
    ]);
    expect(heard.text).toBe(`It is ${secret}.`);
  });

  it("restores placeholders that the model respelled, and leaves a bare mask alone", async () => {
    model(([email]) => {
      const escaped = email.replace(/[[\]_]/g, "\\$&");
      return {
        text: `${escaped} ${email.toLowerCase()} &#91;${email.slice(1, -1)}&#93; ${email.slice(1, -1)} [EMAIL]`,
      };
    });
    const heard = await ask([user(`${EMAIL} and kofi@millrace.example`)]);
    expect(heard.text).toBe(`${EMAIL} ${EMAIL} ${EMAIL} ${EMAIL} [EMAIL]`);
  });

  it.each([
    ["a session", session],
    ["no session", () => ({})],
  ])("rewrites history the same way on every turn, in %s", async (_, optionsOf) => {
    const options = optionsOf();
    model((placeholders) => ({ text: `Noted ${placeholders.at(-1) ?? "it"}.` }));
    const turns: Turn[] = [{ role: "system", text: "Keep <risk-assessment-summary> tags." }];
    let before: string[] = [];
    for (const text of [
      "The zorblat wrote.",
      `Landlord: ${EMAIL}`,
      '{"last_name":"zorblat"}',
      `Ask zorblat, copy ${EMAIL}`,
    ]) {
      turns.push(user(text));
      turns.push({ role: "assistant", text: (await ask(turns, options)).text });
      const history = driver.history(gateway.upstream.last);
      expect(history.slice(0, before.length)).toEqual(before);
      before = history;
    }
    expect(before.join()).toContain("<risk-assessment-summary>");
    expect(before.at(-1)).not.toContain("zorblat");
    expect(new Set(placeholdersIn(before.join(), "EMAIL")).size).toBe(1);
  });

  it("restores from an earlier turn only in that session, and only for the key that sent the value", async () => {
    const options = session();
    model(() => ({ text: "Noted." }));
    await ask([user(EMAIL)], options);
    const [email] = placeholdersIn(gateway.upstream.last.body);
    model(() => ({ text: email }));
    expect((await ask([user("Who?")], options)).text).toBe(EMAIL);
    expect((await ask([user(`Who is ${email}?`)], session())).text).toBe(email);
    expect((await ask([user(`Who is ${email}?`)], { ...options, key: await tenant.newKey() })).text).toBe(email);
  });

  it("refuses in the protocol's own error shape, and sends nothing", async () => {
    await expect(ask([user("Pay DE89 3704 0044 0532 0130 00")])).rejects.toMatchObject({
      status: 403,
      message: expect.stringMatching(/blocked.*iban/),
    });
    expect(gateway.upstream.received).toEqual([]);
  });

  it("keeps an upstream's status and wording, less the credential that it echoes", async () => {
    gateway.upstream.handler = (_, response) => {
      const error = { code: 400, type: "invalid_request_error", message: `Bad things about ${tenant.credential} here` };
      response
        .writeHead(400, { "content-type": "application/json" })
        .end(JSON.stringify({ error, message: error.message }));
    };
    await expect(ask([user("Hello")])).rejects.toMatchObject({
      status: 400,
      message: expect.stringContaining("Bad things about [CREDENTIAL_REDACTED] here"),
    });
  });

  it.runIf(stream)("never lets a broken stream look finished", async () => {
    model(() => ({ text: `Use ${fakeKey().slice(0, 20)}` }), { unfinished: true });
    await expect(ask([user("Hello")])).rejects.toThrow(/upstream_failed/);
  });
});
