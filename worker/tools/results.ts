import { Buffer } from "node:buffer";
import { Refusal } from "../../shared/base/refusal.ts";
import { type CompiledPolicy, credentialValues } from "../../shared/policy/compile.ts";
import type { Tool } from "../../shared/policy/tools/tool.ts";
import { type Document, documentOf } from "../../shared/read/document.ts";
import { type HeaderList, joinHeaders, needsScanning, readHeaders, splitHeaders } from "../../shared/read/headers.ts";
import { ReadPassage } from "../../shared/read/passage.ts";
import { EchoGuard, withEchoesRedacted } from "../../shared/reply/echoes.ts";
import { disclose } from "../gateway/disclose.ts";
import type { Exchange } from "../gateway/exchange.ts";
import { returnedHeaders, sandboxed } from "../gateway/reply-headers.ts";
import type { Route } from "../gateway/upstream.ts";
import { asRefusal } from "../unexpected.ts";
import { allowsMedia, type Read } from "./boundary.ts";

const guards = new WeakMap<CompiledPolicy, EchoGuard>();

/** The agent has to know that trying again would run the tool a second time. */
export function afterCall(error: unknown): Refusal {
  const { code, status, message, headers } = asRefusal(error);
  const unreadable = status < 500 && status !== 403;
  if (code === "upstream_failed" || code === "upstream_timeout") return new Refusal(code, message, headers);
  const cause = unreadable ? `Weir cannot read it. ${message}` : message;
  return new Refusal(
    unreadable ? "upstream_failed" : code,
    `The tool was called, but its result is withheld. ${cause}`,
    headers,
  );
}

/** The way back from one upstream to the agent. */
export class Results {
  readonly #exchange: Exchange;
  readonly #route: Route;
  readonly #guard: EchoGuard;

  constructor(exchange: Exchange, route: Route) {
    const { policy, credentials } = exchange.tenant;
    this.#exchange = exchange;
    this.#route = route;
    this.#guard = guards.get(policy) ?? new EchoGuard(credentialValues(policy.settings, credentials));
    guards.set(policy, this.#guard);
  }

  /** One message of a reply. */
  async text(tool: Tool, read: Read): Promise<string> {
    return (await this.#decide(tool, [read]))[0];
  }

  /** A reply's headers, decided with its body if that is at hand, so that a value of the body is known in them. */
  async reply(tool: Tool, from: Headers, read?: Read): Promise<{ headers: Headers; body?: string }> {
    const [scanned, inert]: HeaderList[] = [[], []];
    for (const header of returnedHeaders(from)) (needsScanning(header) ? scanned : inert).push(header);
    const source = joinHeaders(scanned);
    // The rules for fields are about the body: a keep-only list would leave no header.
    const readAll: Read = ({ media, payload }) =>
      documentOf(
        ReadPassage.read(source, "tool", { media, payload: payload && { of: "result" } }, (reader) =>
          readHeaders(source, reader),
        ),
      );
    const reads = read ? [read, readAll] : [readAll];
    const texts = read || source !== "" ? await this.#decide(tool, reads) : [""];
    const passed = inert.map(([name, value]): [string, string] => [name, this.opaque(value)]);
    return { headers: sandboxed(new Headers([...passed, ...splitHeaders(texts.pop() as string)])), body: texts[0] };
  }

  /** Something that passes unread. Even that may not hold a credential. */
  opaque(text: string): string {
    return this.#guard.redact(text);
  }

  media(bytes: Uint8Array): Uint8Array {
    const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1");
    const redacted = this.opaque(text);
    return redacted === text ? bytes : Buffer.from(redacted, "latin1");
  }

  async #decide(tool: Tool, reads: Read[]): Promise<string[]> {
    const exchange = this.#exchange;
    const media = allowsMedia(exchange, this.#route) ? "allow" : undefined;
    const documents = reads.map((read): Document => read({ media, payload: tool.result }));
    let { texts } = await disclose(exchange, tool.agent, documents);
    const { detector } = exchange.tenant.policy;
    if (exchange.record.observed) texts = reads.map((read) => withEchoesRedacted(read({ media }), detector));
    return texts.map((text) => this.opaque(text));
  }
}
