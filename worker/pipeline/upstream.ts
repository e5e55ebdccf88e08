import { Refusal } from "../../shared/base/refusal.ts";
import type { UnsignedRequest } from "../../shared/protocols/protocol.ts";
import type { HeaderList } from "../../shared/read/headers.ts";
import { withBody } from "../platform/body.ts";
import type { CallContext, ClientConnection } from "./context.ts";
import { authorize, type Route } from "./route.ts";

/** A call that has been decided and may leave. */
export interface Outgoing {
  method: string;
  target: string;
  headers: HeaderList;
  body?: string | Uint8Array;
}

/** A call of Weir's own has no request or client behind it. */
type Sender = Pick<CallContext, "tenant"> & Partial<Pick<CallContext, "request" | "client">>;

const READABLE_ENCODING = /^(?:identity|gzip|br)$/;

function urlOf({ upstream }: Route, target: string): URL {
  const [path] = target.split("?", 1);
  // A restored value, or an encoded slash, must not lead out of the path that was decided on.
  if (/(?:^|\/|%2f|%5c)(?:\.|%2e){1,2}(?:$|\/|%2f|%5c|;)/i.test(path)) {
    throw new Refusal("invalid_request", "A path may not hold . or .. as a step.");
  }
  return new URL(path === "" ? upstream.url + target : upstream.url.replace(/\/+$/, "") + target);
}

/** Adds the credential and sends. It returns once the request is on its way, and does not wait for the reply. */
export async function send(
  { tenant, request, client }: Sender,
  route: Route,
  outgoing: Outgoing,
): Promise<UpstreamCall> {
  const { method, target, headers, body } = outgoing;
  const signed = { method, url: urlOf(route, target), headers: new Headers(headers), body };
  await authorize(tenant, route, signed, request?.headers ?? new Headers());
  if (client?.cutOffBy) throw client.cutOffBy;
  return new UpstreamCall(tenant.id, route, signed, client);
}

/** One request to an upstream. It ends when the client leaves or is cut off, or when the upstream stays silent for too long. */
export class UpstreamCall {
  readonly response: Promise<Response>;
  readonly tenant: string;
  readonly #name: string;
  readonly #silenceMs: number;
  readonly #client: ClientConnection | undefined;
  readonly #controller = new AbortController();
  #timer: ReturnType<typeof setTimeout>;
  #heardAt = Date.now();
  #timedOut = false;

  constructor(
    tenant: string,
    route: Route,
    { method, url, headers, body }: UnsignedRequest,
    client?: ClientConnection,
  ) {
    this.tenant = tenant;
    this.#name = route.name;
    this.#silenceMs = route.upstream.timeoutSeconds * 1000;
    this.#timer = setTimeout(() => this.#checkSilence(), this.#silenceMs);
    this.#client = client;
    client?.whenLeft(() => this.cancel());
    client?.whenCutOff().then(() => this.cancel());
    this.response = this.#accept(
      fetch(url, { method, headers, body, redirect: "manual", signal: this.#controller.signal }),
    );
  }

  /** Notes a sign of life. */
  heard(): void {
    this.#heardAt = Date.now();
  }

  /** The reply has been read to its end. */
  done(): void {
    clearTimeout(this.#timer);
  }

  cancel(): void {
    this.done();
    this.#controller.abort();
  }

  /** Why the reply could not be read. The runtime's own words may hold the URL, and with it a credential. */
  failure(what = "broke off its reply"): Refusal {
    this.cancel();
    if (this.#client?.cutOffBy) return this.#client.cutOffBy;
    return this.#timedOut
      ? new Refusal(
          "upstream_timeout",
          `The upstream "${this.#name}" was silent for ${this.#silenceMs / 1000} seconds.`,
        )
      : new Refusal("upstream_failed", `The upstream "${this.#name}" ${what}.`);
  }

  /** Hands the whole reply to `work`, within the isolate's budget like a request. */
  async withBody<T>(work: (bytes: Uint8Array) => T | Promise<T>): Promise<T> {
    const source = {
      tenant: this.tenant,
      message: await this.response,
      tooLarge: (): Refusal => this.failure("sent a reply that is too large to check"),
      broken: (cause: unknown): Refusal => this.failure().because(cause),
      onChunk: (): void => this.heard(),
    };
    return withBody(source, (bytes) => {
      this.done();
      return work(bytes);
    });
  }

  async #accept(pending: Promise<Response>): Promise<Response> {
    const response = await pending.catch((error) =>
      Promise.reject(this.failure("could not be reached").because(error)),
    );
    this.heard();
    if (response.status >= 300 && response.status < 400) {
      throw this.failure("answered with a redirect, which Weir does not follow. Put the final address in the policy");
    }
    if (!READABLE_ENCODING.test(response.headers.get("content-encoding") ?? "identity")) {
      throw this.failure("compressed its reply in a way that Weir cannot read");
    }
    return response;
  }

  #checkSilence(): void {
    const left = this.#heardAt + this.#silenceMs - Date.now();
    this.#timedOut = left <= 0;
    if (this.#timedOut) this.cancel();
    else this.#timer = setTimeout(() => this.#checkSilence(), left);
  }
}
