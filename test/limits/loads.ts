import assert from "node:assert/strict";
import * as limits from "../../shared/base/limits.ts";
import { CHAT, newSession, say, saying } from "../support/chat.ts";
import type { Headers, TestGateway, TestTenant } from "../support/gateway.ts";
import { sse } from "../support/upstream.ts";
import { chatOf, customer, history, MILLION_TOKENS, type Spelling, said, TABLES, times, withImage } from "./inputs.ts";

const CANARY = customer(7).email;
const HEADER_TIMEOUT_MS = 15_000;
const TOOL = "/crm/search";

/** Sends large calls through a gateway, and checks each answer. */
export class Sender {
  readonly gateway: TestGateway;
  readonly #tenant: TestTenant;
  #result = { body: "{}", type: "application/json" };
  #leaked = false;

  private constructor(gateway: TestGateway, tenant: TestTenant) {
    this.gateway = gateway;
    this.#tenant = tenant;
    gateway.upstream.handler = (received, response) => {
      gateway.upstream.received = [];
      if (!received.url.endsWith("/search")) {
        this.#leaked ||= received.body.includes(CANARY);
        return saying("Noted.")(received, response);
      }
      response.setHeader("content-type", this.#result.type).end(this.#result.body);
    };
  }

  static async on(gateway: TestGateway): Promise<Sender> {
    const upstreams = { openai: { media: "allow" }, crm: { protocol: "http" }, desk: { protocol: "mcp" } };
    return new Sender(gateway, await gateway.tenant({ upstreams }));
  }

  /**
   * workerd gives a new connection 15 seconds for its headers, and counts the time in which it was too busy to look. One
   * measured call can take that long on a loaded machine. A runtime that has died fails the second try too.
   */
  #post(...call: Parameters<TestTenant["post"]>): Promise<Response> {
    const sentAt = Date.now();
    return this.#tenant
      .post(...call)
      .catch((error) => (Date.now() - sentAt > HEADER_TIMEOUT_MS ? this.#tenant.post(...call) : Promise.reject(error)));
  }

  async #check(sent: Promise<Response>, statuses: number[]): Promise<string> {
    const response = await sent;
    const text = await response.text();
    assert.ok(statuses.includes(response.status), `${response.status} ${text.slice(0, 300)}`);
    assert.ok(!this.#leaked && !text.includes(CANARY), "A customer's email went through");
    return text;
  }

  chat(body: string, headers?: Headers, statuses = [200]): Promise<string> {
    return this.#check(this.#post(CHAT, body, headers), statuses);
  }

  toolArguments(body: string, type: string, statuses = [200]): Promise<string> {
    return this.#check(this.#post(TOOL, body, { "content-type": type }), statuses);
  }

  toolResult(body: string, type: string, headers?: Headers): Promise<string> {
    this.#result = { body, type };
    return this.#check(this.#post(TOOL, {}, headers), [200]);
  }

  async streamedMcpResult(text: string, headers?: Headers): Promise<void> {
    const message = { jsonrpc: "2.0", id: 1 };
    this.#result = {
      body: sse({ ...message, result: { content: [{ type: "text", text }] } }),
      type: "text/event-stream",
    };
    const call = { ...message, method: "tools/call", params: { name: "list", arguments: {} } };
    const events = await this.#check(this.#post("/desk/search", call, headers), [200]);
    // With no session the values are masked, which is shorter.
    assert.ok(events.length > text.length / 2, events.slice(-300));
  }

  /** The call after a load. */
  async small(): Promise<void> {
    this.#result = { body: "{}", type: "application/json" };
    assert.equal((await say(this.#tenant, `Write to ${CANARY}`, newSession())).text, "Noted.");
  }

  /** Sessions with a long history and hundreds of customers each. */
  async fillCaches(): Promise<void> {
    for (let seed = 100; seed < 120; seed++) {
      const people = JSON.stringify(times(500, (index) => customer(seed * 500 + index)));
      await this.chat(
        chatOf([...history(150_000, "curly quotes", seed), { role: "user", content: people }]),
        newSession(),
      );
    }
  }
}

export type Load = (sender: Sender) => Promise<unknown>;

const atOnce = (count: number, call: (index: number) => Promise<unknown>) => Promise.all(times(count, call));
const SESSIONS = { "in a session": newSession, "with no session": () => undefined };
const loads: Record<string, Load> = {};

const conversations =
  (count: number, spelling: Spelling, session: () => Headers | undefined): Load =>
  (sender) => {
    // Made first, since workerd closes a connection on which nothing comes meanwhile.
    const histories = times(count, (seed) => history(MILLION_TOKENS, spelling, seed));
    return atOnce(count, async (seed) => {
      const [messages, headers] = [histories[seed], session()];
      for (const left of [6, 3, 0]) await sender.chat(chatOf(messages.slice(0, messages.length - left)), headers);
    });
  };

/** Inputs that are just within each limit, or just over one. They are not all ASCII, which doubles their size. */
const { MAX_CHARS_PER_BODY, MAX_PASSAGES_PER_BODY, MAX_JSON_VALUES, MAX_SEGMENTS_PER_PASSAGE, MAX_FINDINGS_PER_CALL } =
  limits;
const SENTENCE = "The ferry’s late, and the harbour opens at nine.\n";
const prose = (chars: number): string => SENTENCE.repeat(chars / SENTENCE.length);
const short = (count: number): string => chatOf(times(count, (index) => ({ role: "user", content: `’ok ${index}` })));
const nested = (layers: number, text: string): string =>
  layers === 0 ? text : nested(layers - 1, JSON.stringify([text]));
const AT_LIMITS: Record<string, [body: () => string, status: number]> = {
  "a 16 MiB image": [() => withImage(limits.MAX_BODY_BYTES - 1000, `中 ${CANARY}`), 200],
  "text at its limit": [() => said(prose(MAX_CHARS_PER_BODY - 1000) + CANARY), 200],
  "percent escapes at the limit of text": [() => said("%41".repeat(MAX_CHARS_PER_BODY / 3 - 1000)), 200],
  "messages at their limit": [() => short(MAX_PASSAGES_PER_BODY - 1), 200],
  "JSON values at their limit": [
    () =>
      said(
        JSON.stringify(
          times(MAX_JSON_VALUES - 10, (index) => (index < MAX_SEGMENTS_PER_PASSAGE - 10 ? `’v${index}` : 1)),
        ),
      ),
    200,
  ],
  "distinct keys at their limit": [
    () =>
      said(
        JSON.stringify(
          Object.fromEntries(times(MAX_SEGMENTS_PER_PASSAGE / 2 - 10, (index) => [`k${index}`, `’v${index}`])),
        ),
      ),
    200,
  ],
  "keys and values at their limit": [
    () => {
      const record = (row: number) =>
        JSON.stringify(Object.fromEntries(times(10, (index) => [`k${index}`, `’v${row}`])));
      return chatOf(
        times(Math.floor(limits.MAX_SEGMENTS_PER_BODY / (20 + limits.SEGMENTS_PER_PASSAGE)), (row) => ({
          role: "user",
          content: record(row),
        })),
      );
    },
    200,
  ],
  "findings at their limit": [
    () => said(times(MAX_FINDINGS_PER_CALL - 10, (index) => `g${index % 9000}@fern.example`).join(" ")),
    200,
  ],
  "layers at their limit": [() => said(nested(limits.MAX_ENCODING_LAYERS, `${"’a ".repeat(50_000)}${CANARY}`)), 200],
  "30,000 names": [() => said(JSON.stringify(times(30_000, (index) => ({ name: customer(index).name })))), 200],
  "findings far over their limit": [() => said("a@fe.io ".repeat(MAX_CHARS_PER_BODY / 8 - 100)), 413],
  "100,000 short messages": [() => short(100_000), 413],
  "11 MB of text with curly quotes": [() => said(prose(11_000_000)), 413],
  "16 MB of text with curly quotes": [() => said(prose(15_500_000)), 413],
  "15 MiB of %41": [() => said("%41".repeat(5 * 2 ** 20)), 413],
};

for (const [where, session] of Object.entries(SESSIONS)) {
  for (const spelling of ["ascii", "curly quotes", "chinese"] as const) {
    loads[`three turns of three million-token conversations, ${spelling}, ${where}`] = conversations(
      3,
      spelling,
      session,
    );
  }
  for (const [form, table] of Object.entries(TABLES)) {
    const type = form === "json" ? "application/json" : "text/csv";
    loads[`20,000 customers as ${form} to a model, twice, ${where}`] = async (sender) => {
      const [body, headers] = [said(`${table(20_000)}`), session()];
      for (let turn = 0; turn < 2; turn++) await sender.chat(body, headers);
    };
    loads[`20,000 customers as ${form} from a tool, ${where}`] = (sender) =>
      sender.toolResult(table(20_000), type, session());
  }
  loads[`16 tool results of 0.5 MB at once, ${where}`] = (sender) => {
    const rows = JSON.stringify(times(10_000, (id) => ({ id, sku: `A-${id}`, state: "open", n: id % 7 })));
    return atOnce(16, () => sender.toolResult(rows, "application/json", session()));
  };
  loads[`16 streamed MCP results of 1 MB at once, ${where}`] = (sender) => {
    const rows = JSON.stringify(times(20_000, (id) => ({ id, sku: `A-${id}`, state: "won’t fix", n: id % 7 })));
    return atOnce(16, () => sender.streamedMcpResult(rows, session()));
  };
  loads[`20,000 customers as a streamed MCP result, three at once, ${where}`] = (sender) => {
    const table = TABLES.json(20_000);
    return atOnce(3, () => sender.streamedMcpResult(table, session()));
  };
  for (const [name, [make, status]] of Object.entries(AT_LIMITS)) {
    loads[`${name}, three at once, ${where}`] = (sender) => {
      const body = make();
      return atOnce(3, () => sender.chat(body, session(), [status]));
    };
  }
}
for (const [name, piece, status] of [
  ["%41", "%41", 200],
  ["plus signs", "+++", 413],
  ["fields", "a=1&", 413],
] as const) {
  loads[`a form of 15 MiB of ${name}, three at once`] = (sender) => {
    const body = `a=${piece.repeat((15 * 2 ** 20) / piece.length)}`;
    return atOnce(3, () => sender.toolArguments(body, "application/x-www-form-urlencoded", [status]));
  };
}

export const LOADS: Readonly<Record<string, Load>> = loads;
