import { Buffer } from "node:buffer";
import { Refusal } from "../../../shared/base/refusal.ts";
import { type CompiledPolicy, credentialValues } from "../../../shared/policy/compile.ts";
import { allowsMedia } from "../../../shared/policy/media.ts";
import type { Tool } from "../../../shared/policy/tools/tool.ts";
import { Links } from "../../../shared/protocols/http/links.ts";
import { type Document, documentOf } from "../../../shared/read/document.ts";
import { withFiles } from "../../../shared/read/files.ts";
import {
  type HeaderList,
  joinHeaders,
  needsScanning,
  readHeaders,
  splitHeaders,
} from "../../../shared/read/headers.ts";
import { ReadPassage } from "../../../shared/read/passage.ts";
import { EchoGuard } from "../../../shared/reply/echoes.ts";
import { gatewayBase } from "../../pipeline/addresses.ts";
import type { CallContext } from "../../pipeline/context.ts";
import { discloseOrThrow } from "../../pipeline/disclose.ts";
import { isUpstreamFault } from "../../pipeline/recorder.ts";
import { returnedHeaders, sandboxed } from "../../pipeline/reply-headers.ts";
import type { Route } from "../../pipeline/route.ts";
import { asRefusal } from "../../platform/failures.ts";
import type { Read } from "./boundary.ts";

const guards = new WeakMap<CompiledPolicy, EchoGuard>();

/** The agent has to know that trying again would run the tool a second time. */
export function afterCall(error: unknown): Refusal {
  const refusal = asRefusal(error);
  const { code, status, message, headers } = refusal;
  const unreadable = status < 500 && status !== 403;
  if (isUpstreamFault(refusal)) return refusal;
  const cause = unreadable ? `Weir cannot read it. ${message}` : message;
  return new Refusal(
    unreadable ? "upstream_failed" : code,
    `The tool was called, but its result is withheld. ${cause}`,
    headers,
  ).because(refusal);
}

/** The way back from one upstream to the agent. */
export class ToolResults {
  readonly #call: CallContext;
  readonly #route: Route;
  readonly #guard: EchoGuard;
  /** An MCP client calls one address, so only an HTTP tool's lead anywhere. */
  readonly #links: Links | undefined;

  constructor(call: CallContext, route: Route) {
    const { policy, credentials } = call.tenant;
    this.#call = call;
    this.#route = route;
    this.#guard = guards.get(policy) ?? new EchoGuard(credentialValues(policy.settings, credentials));
    guards.set(policy, this.#guard);
    const { protocol, url } = route.upstream;
    this.#links = protocol === "http" ? new Links(url, gatewayBase(call.request, route)) : undefined;
  }

  /** A body, prepared so that the upstream's own addresses in it come out leading through Weir. */
  linked(text: string): string {
    return this.#links?.mark(text) ?? text;
  }

  /** One message of a reply. */
  async text(tool: Tool, read: Read): Promise<string> {
    return (await this.#decide(tool, [read]))[0];
  }

  /** A reply's headers, decided with its body if that is at hand, so that a value of the body is known in them. */
  async reply(tool: Tool, from: Headers, read?: Read): Promise<{ headers: Headers; body?: string }> {
    const [scanned, inert]: HeaderList[] = [[], []];
    const asked = this.#route.upstream.url.replace(/\/+$/, "") + this.#route.target;
    for (const [name, sent] of returnedHeaders(from)) {
      const header: HeaderList[number] = [name, this.#links?.markHeader(name, sent, asked) ?? sent];
      (needsScanning(header) ? scanned : inert).push(header);
    }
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
    const call = this.#call;
    const media = allowsMedia(call.tenant.policy.settings, this.#route.name) ? "allow" : undefined;
    const documents = await withFiles(call.tenant.id, () =>
      reads.map((read): Document => read({ media, payload: tool.result })),
    );
    const cleared = await discloseOrThrow(call, { destination: tool.agent, documents });
    const { detector } = call.tenant.policy;
    const texts = call.mode.results(cleared, () => reads.map((read) => read({ media: "ignore" })), detector);
    return texts.map((text) => this.opaque(this.#links?.finish(text) ?? text));
  }
}
