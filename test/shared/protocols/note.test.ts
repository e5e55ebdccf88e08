import { beforeAll, describe, expect, it } from "vitest";
import { NOTE } from "../../../shared/decide/note.ts";
import { randomText } from "../../support/fakes.ts";
import { type TestTenant, useGateway } from "../../support/gateway.ts";
import type { Turn } from "./drivers/driver.ts";
import { DRIVERS } from "./drivers/drivers.ts";
import { EMAIL } from "./support.ts";

const gateway = useGateway();
const user = (text: string): Turn => ({ role: "user", text });
const OK: Turn = { role: "assistant", text: "Yes." };
const LOOK_UP: Turn[] = [user("Look it up."), { role: "assistant", calls: [{ name: "read", input: {} }] }];
const notesIn = (texts: string[]) => texts.map((text) => text.split(NOTE).length - 1).join("");

let tenant: TestTenant;
beforeAll(async () => {
  tenant = await gateway.tenant({
    placeholderNote: undefined,
    localTools: { read: { results: { fields: { "$.debug": "drop" } } } },
  });
});

describe.each(DRIVERS)("$name", (driver) => {
  async function sent(turns: Turn[], headers = {}, as = tenant): Promise<string[]> {
    gateway.upstream.handler = driver.mock(() => ({ text: "Yes." }));
    await driver.ask(gateway, as, turns, { headers });
    return driver.history(gateway.upstream.last).filter((turn) => turn !== '""');
  }

  it.each([false, true])("sends the note once, with the first placeholder (session: %s)", async (inSession) => {
    const headers = inSession ? { "x-weir-session": randomText(12) } : {};
    const turns = [user("Hello."), OK, user(`I am ${EMAIL}.`), OK, user("Or kofi@millrace.example.")];
    const histories = [];
    for (const length of [1, 3, 5]) histories.push(await sent(turns.slice(0, length), headers));
    expect(histories.map(notesIn)).toEqual(["0", "001", "00100"]);
    expect([histories[2].slice(0, 1), histories[2].slice(0, 3)]).toEqual(histories.slice(0, 2));
  });

  it.each([false, true])(
    "hides a bare answer by its question, on every later turn too (session: %s)",
    async (inSession) => {
      const headers = inSession ? { "x-weir-session": randomText(12) } : {};
      const asking = (text: string): Turn[] => [{ role: "assistant", text }, user("536417720")];
      const turns = [user("Hello."), ...asking("What is your social security number?"), OK, user("Thanks.")];
      const [first, second] = [await sent(turns.slice(0, 3), headers), await sent(turns, headers)];
      expect(first[2]).toContain("[NATIONAL_ID_");
      expect(second.slice(0, 3)).toEqual(first);
      // The same message is in the cache by now.
      expect((await sent([user("Hello."), ...asking("What is your order number?")]))[2]).toContain("536417720");
    },
  );

  it("keeps a session's history when the setting changes", async () => {
    const changing = await gateway.tenant({ placeholderNote: false });
    const headers = { "x-weir-session": randomText(12) };
    const turns = [user(EMAIL), OK, user("And?"), OK, user(`Again, ${EMAIL}`)];
    const first = await sent(turns.slice(0, 1), headers, changing);
    await changing.deploy({ placeholderNote: true });
    const second = await sent(turns.slice(0, 3), headers, changing);
    await changing.deploy({ placeholderNote: false });
    const third = await sent(turns, headers, changing);
    expect([notesIn(third), third.slice(0, 1), third.slice(0, 3)]).toEqual(["00100", first, second]);
  });

  it.each([false, true])("takes the note out of what the model copies (stream: %s)", async (stream) => {
    const text = `${NOTE}\n\na = (1)`;
    gateway.upstream.handler = driver.mock(() => ({ text, calls: [{ name: "save", input: { text } }] }), { cut: 1 });
    const heard = await driver.ask(gateway, tenant, [user(EMAIL)], { stream });
    expect([heard.text, heard.calls[0].input.text]).toEqual(["a = (1)", "a = (1)"]);
  });

  it("refuses a call that would write the note into JSON", async () => {
    const text = JSON.stringify({ a: 1, _note: NOTE });
    gateway.upstream.handler = driver.mock(() => ({ calls: [{ name: "save", input: { text } }] }));
    await expect(driver.ask(gateway, tenant, [user(EMAIL)], { stream: true })).rejects.toThrow(/repeats Weir's note/);
  });

  it("sends it with a tool's JSON", async () => {
    const text = JSON.stringify({ email: EMAIL, debug: "x" });
    expect(notesIn(await sent([...LOOK_UP, { role: "tool", text }]))).toBe("001");
  });
});

describe("a tool's result", () => {
  async function result(content: string): Promise<string[]> {
    gateway.upstream.handler = () => ({});
    const messages = [
      { role: "tool", name: "read", content },
      { role: "user", content: "And?" },
    ];
    await tenant.post("/openai/v1/chat/completions", { messages });
    return gateway.upstream.last.json.messages.map((message: any) => message.content);
  }

  it.each([
    [`{"debug":1,"email":"${EMAIL}"}`, "10"],
    [`{\n "email": "${EMAIL}",\n "debug": "}"\n}\n`, "10"],
    [`[{"email":"${EMAIL}"},{}]`, "10"],
    [`["${EMAIL}"]`, "01"],
    [`"${EMAIL}"`, "01"],
    [`{"email":"${EMAIL}","_note":1}`, "01"],
  ])("stays JSON: %s", async (content, notes) => {
    const texts = await result(content);
    expect(() => JSON.parse(texts[0])).not.toThrow();
    expect(notesIn(texts)).toBe(notes);
  });
});

it.each([
  ["/openai/v1/embeddings", { input: EMAIL }],
  ["/openai/v1/completions", { prompt: `${EMAIL} wrote` }],
])("%s gets no note", async (path, body) => {
  gateway.upstream.handler = () => ({});
  await tenant.post(path, body);
  expect(gateway.upstream.last.body).not.toMatch(/in brackets|odile/);
});
