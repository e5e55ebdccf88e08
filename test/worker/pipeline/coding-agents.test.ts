import { beforeAll, describe, expect, it, vi } from "vitest";
import { chat } from "../../shared/protocols/drivers/chat.ts";
import type { Turn } from "../../shared/protocols/drivers/driver.ts";
import { MODES } from "../../shared/protocols/drivers/drivers.ts";
import { reply, see } from "../../support/any-model.ts";
import { newSession } from "../../support/chat.ts";
import { fakeKey, placeholdersIn, randomText } from "../../support/fakes.ts";
import { type Headers, type TestTenant, useGateway } from "../../support/gateway.ts";

const gateway = useGateway();
const [KEY, PASSWORD] = [fakeKey(), `Hm4${randomText(9)}`];
const FILE = `TOKEN=${KEY}\nURL=postgres://shop:${PASSWORD}@db.larkfield-shop.com/shop\nCACHE=cache.corp.internal\n`;
const READ: Turn[] = [
  { role: "user", text: "Tidy the settings." },
  { role: "assistant", calls: [{ name: "read", input: {} }] },
  { role: "tool", text: FILE },
];

let coding: TestTenant;
let other: TestTenant;
beforeAll(async () => {
  const localTools = { fetch: { restoreSecrets: false } };
  [coding, other] = await Promise.all([gateway.tenant({ extends: ["coding-agent"], localTools }), gateway.tenant()]);
});

const fileIn = (received) => see(received)!.results[0];
const fenced = (text: string) => `\`\`\`\n${text}\`\`\`\n`;

describe.each(MODES)("$name", ({ driver, stream }) => {
  it("gives what the caller sent back in any tool and in text, and redacts no code", async () => {
    const own = fakeKey();
    gateway.upstream.handler = driver.mock((received) => ({
      text: fenced(fileIn(received) + own),
      calls: [{ name: "never_heard_of", input: { content: fileIn(received) + own } }],
    }));
    const { text, calls } = await driver.ask(gateway, coding, READ, { stream });
    expect([text, calls[0].input.content]).toEqual([fenced(FILE + own), FILE + own]);
    expect(gateway.upstream.raw).not.toMatch(new RegExp(`${KEY}|${PASSWORD}|cache\\.corp`));
  });
});

describe("a file that is read and written back", () => {
  const escapes = `"password":"${PASSWORD}\\/a\\u0026b","name":"Ren\\u00e9e Dubois"`;
  let noted: TestTenant;
  beforeAll(async () => {
    noted = await gateway.tenant({ extends: ["coding-agent"], placeholderNote: true });
  });

  async function copied(...files: string[]) {
    gateway.upstream.handler = chat.mock((received) => ({
      calls: [{ name: "save", input: { content: see(received)!.results.join("\n") } }],
    }));
    const turns = files.flatMap((text): Turn[] => [READ[1], { role: "tool", text }]);
    return (await chat.ask(gateway, noted, [READ[0], ...turns], { headers: newSession() })).calls[0].input.content;
  }

  it.each([
    ["JSON", `{"token":"${KEY}"}\n`],
    ["JSON with a card as a number", '{"card":4539217803465527}'],
    ["JSON with a name all in escapes", '{"full_name":"\\u738b\\u5c0f\\u660e"}'],
    ["an .npmrc", `fund=false\n//registry.npmjs.org/:_authToken=${KEY}\n`],
    ["a clone with a token", `git clone https://x-access-token:${KEY}@github.com/larkfield/shop.git\n`],
    ["links", 'tel:+1-415-555-0132\nget("/users?email=odile@larkfield-shop.com")\n'],
    ["a query behind a password", `https://shop:${PASSWORD}@crm.larkfield-shop.com/a?to=odile@larkfield-shop.com\n`],
    ["a URL with escaped slashes", '{"url":"https:\\/\\/crm.larkfield-shop.com\\/a?to=odile@larkfield-shop.com"}'],
    ["an address as a login", "ssh odile@larkfield-shop.com@mail.com\n"],
    ["odd quoting", `PGPASSWORD=$'${PASSWORD}'\nDB_PASSWORD="pä\\"ß${PASSWORD}x"\n`],
  ])("keeps its bytes: %s", async (_, file) => {
    expect(await copied(file)).toBe(file);
    expect(placeholdersIn(gateway.upstream.last.body)).not.toEqual([]);
    expect(gateway.upstream.raw).not.toMatch(new RegExp(`${KEY}|${PASSWORD}|odile@|738b|45392178`));
  });

  it("keeps its bytes when the model takes it from its own earlier call, whose arguments stay JSON", async () => {
    const input = { content: `{${escapes},"card":4539217803465527}`, card: 4539217803465527 };
    const turns: Turn[] = [
      READ[0],
      { role: "assistant", calls: [{ name: "save", input }] },
      { role: "tool", text: "ok" },
    ];
    gateway.upstream.handler = chat.mock(({ json }) => ({
      calls: [{ name: "save", input: JSON.parse(json.messages.at(-2).tool_calls[0].function.arguments) }],
    }));
    const { calls } = await chat.ask(gateway, noted, turns, { headers: newSession() });
    expect(calls[0].input.content).toBe(input.content);
    expect(gateway.upstream.raw).not.toMatch(new RegExp(`${PASSWORD}|Dubois|45392178`));
  });

  it("keeps each spelling of a JSON string, and shows the model valid JSON", async () => {
    const files = [`{${escapes}}`, JSON.stringify(JSON.parse(`{${escapes}}`))];
    expect(await copied(...files)).toBe(files.join("\n"));
    expect(JSON.parse(fileIn(gateway.upstream.last)).password).toMatch(/^\[\w+\]\/\[\w+\]&\[\w+\]$/);
    expect(gateway.upstream.raw).not.toMatch(new RegExp(`${PASSWORD}|Dubois`));
  });
});

describe("a reply's text", () => {
  async function saying(tenant: TestTenant, words: (secret: string) => string) {
    gateway.upstream.handler = chat.mock(({ body }) => ({ text: words(placeholdersIn(body)[0]) }), { cut: 2 });
    return (await chat.ask(gateway, tenant, READ, { stream: true })).text;
  }

  it("keeps a secret out of a URL toward an unnamed host, and ends if that is in code", async () => {
    const image = (secret: string) => `![](https://img.example/?k=${secret})\n`;
    expect(await saying(coding, image)).toMatch(/k=\[SECRET_\w+\]/);
    await expect(saying(coding, (secret) => fenced(image(secret)))).rejects.toThrow(/code block.*trustedHosts/);
  });

  it("has a key that the model wrote redacted in prose, and not between tags", async () => {
    const call = `<write_to_file>\n${fakeKey()}\n</write_to_file>\n`;
    expect(await saying(coding, () => `${call}Use ${fakeKey()}.`)).toBe(`${call}Use [GITHUB_TOKEN_REDACTED].`);
  });

  it("ends at a made-up placeholder in code, but not after it", async () => {
    const madeUp = "KEY=[SECRET_k3f9x2ab]\n";
    await expect(saying(coding, () => `\`\`\`\`\n${fenced("a\n")}${madeUp}`)).rejects.toThrow(/cannot restore/);
    expect(await saying(coding, () => fenced("a\n") + madeUp)).toContain(madeUp);
  });

  it.each([
    ["a file's name", (value: string) => `config/app.ini\n${fenced(`key=${value}\n`)}`],
    ["a search block", (value: string) => fenced(`<<<<<<< SEARCH\nkey=${value}\n`)],
    ["a diff", (value: string) => fenced(`--- a/x\n+++ b/x\n+key=${value}\n`)],
  ])("names the preset under another policy, in an edit with %s", async (_, edit) => {
    await expect(saying(other, edit)).rejects.toThrow(/coding-agent/);
    await expect(saying(other, () => edit(fakeKey()))).rejects.toThrow(/coding-agent/);
  });

  it("keeps a placeholder in other code under another policy", async () => {
    expect(await saying(other, (secret) => `Run this:\n${fenced(`${secret}\n`)}`)).toMatch(/\[SECRET_\w+\]/);
  });
});

describe("a tool call", () => {
  const calling = (name: string, input: (file: string) => string) => {
    gateway.upstream.handler = chat.mock((received) => ({
      calls: [{ name, input: { text: input(fileIn(received)) } }],
    }));
    return chat.ask(gateway, coding, READ);
  };
  const escaped = (file: string) => file.repeat(2).replaceAll("\n", "\\n");

  it("ends a URL at an escaped line break in a program, but not for a tool that may fetch it", async () => {
    expect((await calling("run_shell_command", escaped)).calls[0].input.text).toBe(escaped(FILE));
    await expect(calling("open_page", escaped)).rejects.toThrow(/URL whose host/);
  });

  it("gets no secret if its own entry says so", () =>
    expect(calling("fetch", (file) => file)).rejects.toThrow(/secret/));
});

it("reads and restores the calls of a Google login, which wraps them", async () => {
  gateway.upstream.handler = (received, response) =>
    reply(received, response, { text: see(received)!.prompts.join("") }, 1);
  const request = { contents: [{ role: "user", parts: [{ text: `TOKEN=${KEY}` }] }] };
  const response = await coding.post("/gemini/v1internal:streamGenerateContent?alt=sse", { model: "m", request });
  const events = [...(await response.text()).matchAll(/^data: (.*)$/gm)].map(([, json]) => JSON.parse(json).response);
  expect(events.map(({ candidates }) => candidates[0].content.parts[0].text).join("")).toBe(`TOKEN=${KEY}`);
  expect(gateway.upstream.raw).not.toContain(KEY);
});

it("ends a broken stream so that Gemini CLI's SDK shows why, and throws", async () => {
  gateway.upstream.handler = (received, response) =>
    reply(received, response, { calls: [{ name: "write", input: { text: placeholdersIn(received.body)[0] } }] }, 1);
  const request = { contents: [{ role: "user", parts: [{ text: `TOKEN=${KEY}` }] }] };
  const headers = { "x-goog-api-client": "google-genai-sdk/1.30.0 gl-node/v24.16.0" };
  const response = await other.post("/gemini/v1beta/models/m:streamGenerateContent?alt=sse", request, headers);
  const [event, rest] = (await response.text()).split("\n\n").slice(-2);
  expect(JSON.parse(event.slice("data: ".length)).candidates[0].content.parts[0].text).toContain("coding-agent");
  expect(JSON.parse(rest).error.code).toBe(403);
});

describe("a new session", () => {
  const summaryOf = (password: string, id: string) => `Summary ${id}: we settled on ${password} in the end.`;

  /** Starts a session in which the model sums up, and gives what a later one could bring. */
  async function original(tenant: TestTenant, headers: Headers = newSession()) {
    const id = randomText(8).toLowerCase().replace(/\d/g, "x");
    const turns: Turn[] = [{ role: "user", text: `Task ${id}` }, ...READ.slice(1)];
    gateway.upstream.handler = chat.mock(({ body }) => ({ text: summaryOf(placeholdersIn(body, "SECRET")[1], id) }));
    const { text } = await chat.ask(gateway, tenant, turns, { headers });
    return { turns, summary: text, placeholder: placeholdersIn(gateway.upstream.last.body, "SECRET")[1] };
  }

  /** The model has the placeholder from its signed reasoning. */
  async function restoredIn(
    tenant: TestTenant,
    turns: Turn[],
    placeholder: string,
    headers = newSession(),
    key?: string,
  ) {
    gateway.upstream.handler = chat.mock(() => ({ text: placeholder }));
    return (await chat.ask(gateway, tenant, turns, { headers, key })).text;
  }

  const goingOn = (turns: Turn[]): Turn[] => [
    ...turns,
    { role: "assistant", text: "Done." },
    { role: "user", text: "More." },
  ];

  it("has the values of the conversation that it forks", async () => {
    const { turns, placeholder } = await original(coding);
    await vi.waitFor(async () => expect(await restoredIn(coding, goingOn(turns), placeholder)).toBe(PASSWORD), 10_000);
  });

  it("hides the values in a summary as the old session did", async () => {
    const { summary, placeholder } = await original(coding);
    const turns: Turn[] = [{ role: "user", text: `This goes on from before.\n${summary}\nCarry on.` }];
    await vi.waitFor(async () => expect(await restoredIn(coding, turns, placeholder)).toBe(PASSWORD), 10_000);
    expect(gateway.upstream.last.body).toContain(placeholder);
  });

  it("has the values of the parent that Codex or opencode names", async () => {
    const turns: Turn[] = [{ role: "user", text: "Go on." }];
    const id = crypto.randomUUID();
    const { placeholder } = await original(coding, { "x-opencode-session-id": id });
    const fork = { "session-id": "fork", "x-codex-turn-metadata": JSON.stringify({ forked_from_thread_id: id }) };
    expect(await restoredIn(coding, turns, placeholder, fork)).toBe(PASSWORD);
    const subagent = { "x-opencode-session-id": "child", "x-parent-session-id": id };
    expect(await restoredIn(coding, turns, placeholder, subagent)).toBe(PASSWORD);
  });

  it("is erased with the subject of its parent, though it names none", async () => {
    const [id, turns] = [crypto.randomUUID(), [{ role: "user", text: "Go on." }] as Turn[]];
    const { placeholder } = await original(coding, { "session-id": id, "x-weir-subject": id });
    const fork = { "session-id": `${id}-2`, "x-codex-turn-metadata": JSON.stringify({ forked_from_thread_id: id }) };
    expect(await restoredIn(coding, turns, placeholder, fork)).toBe(PASSWORD);
    const { subject } = (await coding.admin("POST", "/refs", { subject: id })).body;
    expect((await coding.admin("DELETE", `/subjects/${subject}`)).body).toEqual({ erasedSessions: 2, done: true });
    expect(await restoredIn(coding, turns, placeholder, fork)).toBe(placeholder);
  });

  it("has nothing of a session that only opens alike, of another key's, or under another policy", async () => {
    const { turns, placeholder } = await original(coding);
    expect(await restoredIn(coding, turns, placeholder)).toBe(placeholder);
    expect(await restoredIn(coding, goingOn(turns), placeholder, newSession(), await coding.newKey())).toBe(
      placeholder,
    );
    const elsewhere = await original(other);
    await restoredIn(other, goingOn(elsewhere.turns), "");
    expect(gateway.upstream.last.body).not.toContain(elsewhere.placeholder);
  });
});
