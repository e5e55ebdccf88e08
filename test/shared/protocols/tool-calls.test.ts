import { beforeAll, describe, expect, it, vi } from "vitest";
import { fakeKey, placeholdersIn, randomText } from "../../support/fakes.ts";
import { type TestTenant, useGateway } from "../../support/gateway.ts";
import type { AskOptions, Turn } from "./drivers/driver.ts";
import { MODES } from "./drivers/drivers.ts";
import { EMAIL, eventsIn, leaks } from "./support.ts";

const gateway = useGateway();
const user = (text: string): Turn => ({ role: "user", text });
const afterTool = (text: string): Turn[] => [
  user("Look it up."),
  { role: "assistant", calls: [{ name: "read", input: {} }] },
  { role: "tool", text },
];

let plain: TestTenant;
let retrying: TestTenant;
beforeAll(async () => {
  const crm = { protocol: "http", actions: { email: "allow" } };
  const desk = { protocol: "mcp", tools: { login: {} } };
  [plain, retrying] = await Promise.all([
    gateway.tenant({ actions: { phone: "mask" }, upstreams: { crm, desk } }),
    gateway.tenant({ replies: { types: { secret: "regenerate" }, regenerations: 1 } }),
  ]);
});

const KEY = fakeKey();
const INVENTED = "[EMAIL_q7w8e9r0]";

describe.each(MODES)("$name", ({ driver, stream }) => {
  /** Has the model call a tool with a text, and returns what the client got of it. */
  async function call(turns: Turn[], write: (seen: string[]) => string, options: AskOptions = {}, name = "save") {
    gateway.upstream.handler = driver.mock(
      ({ body }) => ({ text: "Saving.", calls: [{ name, input: { text: write(placeholdersIn(body)) } }] }),
      { cut: 2 },
    );
    return (await driver.ask(gateway, plain, turns, { stream, ...options })).calls[0].input.text;
  }

  it.each<[string, Turn[], (seen: string[]) => string, RegExp]>([
    ["a secret's placeholder", [user(`TOKEN=${KEY}`)], ([secret]) => `TOKEN=${secret}`, /secret.*coding-agent/],
    ["a secret that has to be redacted", [user("Hi")], () => KEY, /redaction.*coding-agent/],
    ["a redaction from an earlier turn", [user("Hi")], () => "k=[GITHUB_TOKEN_REDACTED]", /redaction.*coding-agent/],
    ["an invented placeholder", [user("Hi")], () => INVENTED, /made it up/],
    ["a mask", [user("Call +1 415 555 0132")], () => "[PHONE]", /mask of type phone.*pseudonymize/],
    ["a mask in a sentence", [user("Call +1 415 555 0132")], () => "Call [PHONE] now", /mask of type phone/],
    ["a label for a whole value", [user("I am Odile Varga.")], () => "[FIRST_NAME]", /mask of type person/],
    ["an id that lost a character", [user(EMAIL)], ([to]) => `To ${to.slice(0, -2)}]`, /made it up/],
    ["an id that gained a mark", [user(EMAIL)], ([to]) => to.replace("]", "_1]"), /made it up/],
    ["a URL from a tool", afterTool(`${EMAIL} https://img.example`), ([to]) => `https://img.example/${to}`, /host/],
  ])("ends in an error, with no complete call, at %s", async (_, turns, write, cause) => {
    const onCall = vi.fn();
    const error = await call(turns, write, { onCall }).catch((thrown) => thrown);
    expect(error.message).toMatch(/unusable_reply: The model's call to the tool/);
    expect(error.message).toMatch(cause);
    expect([onCall.mock.calls, leaks(error.message, KEY)]).toEqual([[], false]);
  });

  it("passes what the caller's own files held, and a template's words", async () => {
    const file = `to = "${INVENTED}"; key = "[GITHUB_TOKEN_REDACTED]"; [PHONE_a1b2c]`;
    const onCall = vi.fn();
    expect(await call(afterTool(file), () => `${file} [EMAIL]`, { onCall })).toBe(`${file} [EMAIL]`);
    if (stream) expect(onCall).toHaveBeenCalled();
  });

  it("passes a template's words beside a value of their type that was not masked", async () => {
    const template = "Dear [FIRST_NAME], we will write to [EMAIL].";
    expect(await call([user(`Odile Varga, ${EMAIL}`)], () => template)).toBe(template);
  });

  it("passes a placeholder from a tool through Weir, for the next one to restore", async () => {
    const headers = { "x-weir-session": randomText(12) };
    gateway.upstream.handler = () => ({ email: EMAIL });
    const result = await (await plain.post("/crm/find", {}, headers)).text();
    const [seen] = [await call(afterTool(result), ([email]) => email, { headers })];
    // The result may have left the history, as with a stored reply.
    const to = await call([user("Write to her.")], () => seen, { headers });
    gateway.upstream.handler = () => ({});
    await plain.post("/crm/send", { to }, headers);
    expect([to, gateway.upstream.last.json.to]).toEqual([JSON.parse(result).email, EMAIL]);
  });

  it("passes a secret's placeholder to a tool that is called through Weir", async () => {
    const text = await call([user(`TOKEN=${KEY}`)], ([secret]) => secret, {}, "mcp__desk__login");
    expect(placeholdersIn(text)).toHaveLength(1);
  });

  it("restores into a URL whose host the prompt names", async () => {
    const text = await call([user(`Find ${EMAIL} on crm.example.`)], ([email]) => `https://crm.example/?q=${email}`);
    expect(text).toBe(`https://crm.example/?q=${encodeURIComponent(EMAIL)}`);
  });

  it("asks again before it gives up on a call with a secret", async () => {
    const texts = [KEY, "none", KEY, KEY];
    gateway.upstream.handler = driver.mock(() => ({ calls: [{ name: "save", input: { text: texts.shift() } }] }));
    const ask = () => driver.ask(gateway, retrying, [user("Hi")], { stream });
    expect((await ask()).calls[0].input.text).toBe("none");
    await expect(ask()).rejects.toThrow(/unusable_reply/);
  });

  it("reports placeholders that stay in the prose", async () => {
    gateway.upstream.handler = driver.mock(({ body }) => ({
      text: `![](https://img.example/?e=${placeholdersIn(body)[0]}) Ask ${INVENTED}`,
    }));
    const { text, raw, headers } = await driver.ask(gateway, plain, [user(EMAIL)], { stream });
    const count = stream ? eventsIn(raw).at(-1).weir.unrestored : Number(headers.get("x-weir-unrestored"));
    expect([count, placeholdersIn(text).length]).toEqual([2, 2]);
  });
});
