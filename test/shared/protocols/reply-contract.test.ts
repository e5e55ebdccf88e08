import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { fakeKey, placeholdersIn, randomText } from "../../support/fakes.ts";
import { type TestTenant, useGateway } from "../../support/gateway.ts";
import type { Said, Turn } from "./drivers/driver.ts";
import { DRIVERS, MODES } from "./drivers/drivers.ts";
import { EMAIL, leaks } from "./support.ts";

const gateway = useGateway();
const user = (text: string): Turn[] => [{ role: "user", text }];

let plain: TestTenant;
let stopping: TestTenant;
let retrying: TestTenant;
let penniless: TestTenant;
beforeAll(async () => {
  const editor = { restoreSecrets: true };
  const localTools = {
    Write: editor,
    shell: editor,
    lookup: { results: { fields: { "$.buyer": "mask", "$._debug": "drop" } } },
  };
  [plain, stopping, retrying, penniless] = await Promise.all([
    gateway.tenant({ media: "allow", localTools }),
    gateway.tenant({ replies: { types: { secret: "truncate" }, truncate: "reply" } }),
    gateway.tenant({ replies: { types: { secret: "regenerate" } } }),
    gateway.tenant({ actions: { email: ["allow"] }, budget: { session: 0, fixedReply: "No more today." } }),
  ]);
});

describe.each(MODES)("$name", ({ driver, stream }) => {
  it.each([
    ["in the middle", (key: string) => `Use ${key} to push. Then rest.`],
    ["at the very end", (key: string) => `Use ${key}`],
  ])("ends as filtered at a secret %s, and lets no tool call out", async (_, say) => {
    const key = fakeKey();
    gateway.upstream.handler = driver.mock(() => ({ text: say(key), calls: [{ name: "push", input: {} }] }));
    const heard = await driver.ask(gateway, stopping, user("How?"), { stream });
    expect(heard).toMatchObject({ text: "Use ", filtered: true, calls: [] });
    expect(leaks(heard.raw, key)).toBe(false);
  });

  it("asks again with a note after the conversation", async () => {
    const replies = [`Use ${fakeKey()}.`, "Ask your admin."];
    gateway.upstream.handler = driver.mock(() => ({ text: replies.shift() }));
    expect((await driver.ask(gateway, retrying, user("How?"), { stream })).text).toBe("Ask your admin.");
    const [first, second] = gateway.upstream.received.map(driver.history);
    expect(second.slice(0, -1)).toEqual(first);
  });

  it("gives the fixed reply in a form that the SDK reads", async () => {
    expect((await driver.ask(gateway, penniless, user(EMAIL), { stream })).text).toBe("No more today.");
    expect(gateway.upstream.received).toEqual([]);
  });
});

describe.each(DRIVERS)("$name", (driver) => {
  it("applies a local tool's field rules, and scans an argument named signature", async () => {
    const key = fakeKey();
    gateway.upstream.handler = driver.mock(() => ({ calls: [{ name: "sign", input: { signature: key } }] }));
    const asked = driver.ask(gateway, plain, [
      ...user("Look it up."),
      { role: "assistant", calls: [{ name: "lookup", input: { signature: EMAIL } }] },
      { role: "tool", text: '{"buyer":"quux","_debug":"trace","amount":12}' },
    ]);
    await expect(asked).rejects.toThrow(/holds a redaction/);
    expect(gateway.upstream.last.body).not.toMatch(/quux|trace|odile/);
    expect(gateway.upstream.last.body).toContain("amount");
  });

  it.each(["x-claude-code-session-id", "session-id"])("keeps a session by %s", async (header) => {
    const [key, options] = [fakeKey(), { headers: { [header]: randomText(12) }, stream: true }];
    gateway.upstream.handler = driver.mock(() => ({ text: "Noted." }));
    await driver.ask(gateway, plain, user(`TOKEN=${key}`), options);
    const [content] = placeholdersIn(gateway.upstream.last.body);
    gateway.upstream.handler = driver.mock(() => ({ calls: [{ name: "shell", input: { content } }] }));
    expect((await driver.ask(gateway, plain, user("Save it."), options)).calls[0].input.content).toBe(key);
  });

  it("passes text on while the upstream is paused", async () => {
    const said = () => ({ text: "The harbour opens at nine. " });
    gateway.upstream.handler = driver.mock(said);
    await driver.ask(gateway, plain, user("When?"), { stream: true });
    const { url, body } = gateway.upstream.last;
    gateway.upstream.handler = (received, response) =>
      driver.mock(said, { cut: 99, unfinished: true })(received, Object.assign(response, { end: () => response }));
    let [heard, received] = ["", Buffer.alloc(0)];
    for await (const bytes of (await plain.post(`/${driver.upstream}${url}`, body)).body as any) {
      received = Buffer.concat([received, bytes]);
      heard = driver.decode?.(received) ?? `${received}`;
      if (heard.includes("opens at nine")) break;
    }
    expect(heard).toContain("The harbour opens at nine");
  });

  it("gives each value one placeholder across messages", async () => {
    gateway.upstream.handler = driver.mock(({ body }) => ({ text: placeholdersIn(body).join() }));
    const other = "kofi@millrace.example";
    const { text } = await driver.ask(gateway, plain, [...user(EMAIL), ...user(`${other}, copy ${EMAIL}`)]);
    expect([text, new Set(placeholdersIn(gateway.upstream.last.body)).size]).toEqual([`${[EMAIL, other, EMAIL]}`, 2]);
  });

  it("gives the unstreamed result however the reply is cut", async () => {
    const key = fakeKey();
    const words = fc.constantFrom("<mail>", key, " ", "\n", "[", '"', "\\", "🎈", "ghp_", "Grüße", ". ", "[EMAIL_");
    const text = fc.array(words, { minLength: 1, maxLength: 10 }).map((all) => all.join(""));
    const sizes = fc.array(fc.integer({ min: 1, max: 24 }), { minLength: 1, maxLength: 6 });
    const property = fc.asyncProperty(text, text, text, sizes, async (answer, reasoning, input, steps) => {
      const cut = (whole: string) => {
        const [characters, pieces] = [[...whole], [] as string[]];
        while (characters.length > 0) pieces.push(characters.splice(0, steps[pieces.length % steps.length]).join(""));
        return pieces;
      };
      const said: Said = { text: answer, reasoning, calls: [{ name: "Write", input: { input } }] };
      gateway.upstream.handler = driver.mock(
        ({ body }) => JSON.parse(JSON.stringify(said).replaceAll("<mail>", placeholdersIn(body)[0])),
        { cut },
      );
      const { raw: _, headers: __, ...whole } = await driver.ask(gateway, plain, user(EMAIL));
      expect(await driver.ask(gateway, plain, user(EMAIL), { stream: true })).toMatchObject(whole);
    });
    await fc.assert(property, { seed: 3, numRuns: 25 });
  }, 30_000);
});
