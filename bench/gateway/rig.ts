import assert from "node:assert/strict";
import { createServer, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { completion } from "../../test/shared/protocols/drivers/chat.ts";
import { TestGateway, type TestTenant } from "../../test/support/gateway.ts";
import { type Runtime, startRuntime } from "../../test/support/runtime.ts";
import { closeConnections, post, type Timed } from "./client.ts";
import { CANARY, Texts } from "./texts.ts";

export const CHAT_PATH = "/v1/chat/completions";

/** `placeholder` is the last email placeholder in the call, or the canary itself where nothing has hidden it. */
export type Answer = (response: ServerResponse, placeholder: string, body: Buffer) => unknown;

export const answerChat: Answer = (response, placeholder) =>
  response
    .setHeader("content-type", "application/json")
    .end(JSON.stringify(completion({ text: `Sent to ${placeholder}.` })));

/** Weir, the floor Worker and an upstream that does next to nothing, all on loopback. */
export class Rig {
  readonly texts: Texts;
  readonly gateway = new TestGateway();
  answer = answerChat;
  upstreamUrl = "";
  floor!: Runtime;
  /** Under the default policy. */
  tenant!: TestTenant;
  #leaked = false;
  readonly #upstream: Server = createServer((request, response) => {
    const pieces: Buffer[] = [];
    request.on("data", (piece) => pieces.push(piece));
    request.on("end", () => {
      const body = Buffer.concat(pieces);
      const at = body.lastIndexOf("[EMAIL_");
      // Only Weir's calls carry a credential.
      const fromWeir = Object.entries(request.headers).some(
        ([name, value]) => /^(authorization|x-api-key|x-goog-api-key)$/.test(name) && value !== "Bearer unused",
      );
      if (body.includes(CANARY) && fromWeir) this.#leaked = true;
      this.answer(response, at < 0 ? CANARY : body.toString("latin1", at, at + 16), body);
    });
  });

  constructor(dataDir: string | undefined) {
    this.texts = new Texts(dataDir);
  }

  async start(inspect = false): Promise<this> {
    this.#upstream.keepAliveTimeout = 0;
    await new Promise<void>((resolve) => this.#upstream.listen(0, "127.0.0.1", resolve));
    this.upstreamUrl = `http://127.0.0.1:${(this.#upstream.address() as AddressInfo).port}`;
    this.floor = await startRuntime({ main: "bench/floor/worker.ts", vars: { UPSTREAM: this.upstreamUrl } });
    await this.gateway.start({ inspect });
    this.gateway.placeholderNote = true;
    this.gateway.upstream.url = this.upstreamUrl;
    this.tenant = await this.gateway.tenant();
    return this;
  }

  async stop(): Promise<void> {
    closeConnections();
    this.#upstream.closeAllConnections();
    this.#upstream.close();
    await Promise.all([this.floor.dispose(), this.gateway.stop()]);
  }

  direct(body: string, path = CHAT_PATH): Promise<Timed> {
    return post({ url: this.upstreamUrl + path, body });
  }

  async viaFloor(body: string, session: string): Promise<Timed> {
    return this.#checked(await post({ url: this.floor.url + CHAT_PATH, body, headers: { "x-weir-session": session } }));
  }

  /** A call through Weir, checked: the canary stayed behind, and `expected` is in the answer. */
  async viaWeir(
    body: string,
    { tenant = this.tenant, path = `/openai${CHAT_PATH}`, session, headers, expected, decode }: WeirCall = {},
  ): Promise<Timed> {
    const all = { authorization: `Bearer ${tenant.key}`, ...(session && { "x-weir-session": session }), ...headers };
    const reply = await post({ url: this.gateway.url + path, body, headers: all });
    const text = decode ? (): string => decode(Buffer.concat(reply.arrivals.map(([, piece]) => piece))) : reply.text;
    return this.#checked({ ...reply, text }, expected);
  }

  #checked(reply: Timed, expected = CANARY): Timed {
    assert.ok(
      reply.status === 200 && reply.text().includes(expected),
      `Wrong answer: ${reply.status} ${reply.text().slice(0, 300)}`,
    );
    assert.ok(!this.#leaked, "The canary reached the upstream");
    return reply;
  }
}

export interface WeirCall {
  tenant?: TestTenant;
  path?: string;
  session?: string;
  headers?: Record<string, string>;
  expected?: string;
  /** For an answer that may not be text. */
  decode?(bytes: Buffer): string;
}
