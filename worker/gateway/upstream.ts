import { Buffer } from "node:buffer";
import { Refusal } from "../../shared/base/refusal.ts";
import type { Upstream } from "../../shared/policy/upstream-schema.ts";
import type { Protocol } from "../../shared/protocols/protocol.ts";
import type { HeaderList } from "../../shared/read/headers.ts";
import { readBytes } from "./body.ts";
import type { Exchange } from "./exchange.ts";

/** An upstream of the policy, and how one call gets there. */
export interface Route {
  name: string;
  upstream: Upstream;
  protocol: Protocol;
  /** The path and query that follow the upstream's name. */
  target: string;
  /** The caller's own credential, if it brought one. */
  ownHeaders: HeaderList;
  ownParameter?: string;
}

/** A call that has been decided and may leave. */
export interface Outgoing {
  method: string;
  target: string;
  headers: HeaderList;
  body?: string | Uint8Array;
}

type Sender = Pick<Exchange, "tenant" | "request" | "whenClientLeaves">;

const READABLE_ENCODING = /^(?:identity|gzip|br)$/;

const bringsOwnCredential = ({ ownHeaders, ownParameter }: Route): boolean =>
  ownHeaders.length > 0 || ownParameter !== undefined;

/** The upstream's credential. Ask before deciding, so that a call that cannot leave is not charged. */
export function credentialFor({ tenant }: Sender, route: Route): string | undefined {
  const name = route.upstream.credential?.name;
  if (name === undefined || bringsOwnCredential(route)) return undefined;
  const value = tenant.credentials.get(name);
  if (value !== undefined) return value;
  throw new Refusal(
    "misconfigured",
    `The upstream "${route.name}" needs the credential ${name}, which has not been stored.`,
  );
}

function authorize(exchange: Sender, route: Route, url: URL, headers: Headers): void {
  const addParameter = (name: string, value: string): void => {
    if (url.searchParams.has(name)) url.searchParams.delete(name);
    url.search += `${url.search ? "&" : ""}${encodeURIComponent(name)}=${encodeURIComponent(value)}`;
  };
  for (const [name, value] of route.ownHeaders) headers.set(name, value);
  if (route.ownParameter !== undefined) addParameter("key", route.ownParameter);
  const secret = credentialFor(exchange, route);
  if (secret === undefined) return;

  const { as, header, parameter, username } = route.upstream.credential ?? {};
  if (as === "basic" || (!as && username !== undefined)) {
    const pair = username === undefined ? secret : `${username}:${secret}`;
    headers.set("authorization", `Basic ${Buffer.from(pair).toString("base64")}`);
  } else if (parameter !== undefined && (as ?? "query") === "query") addParameter(parameter, secret);
  else if (header !== undefined && as !== "bearer") headers.set(header, secret);
  else {
    const usual =
      as === "bearer" ? "authorization" : route.protocol.credentialHeader(route.upstream.url, exchange.request.headers);
    headers.set(usual, usual === "authorization" ? `Bearer ${secret}` : secret);
  }
}

function urlOf({ upstream }: Route, target: string): URL {
  const [path] = target.split("?", 1);
  // A restored value, or an encoded slash, must not lead out of the path that was decided on.
  if (/(?:^|\/|%2f|%5c)(?:\.|%2e){1,2}(?:$|\/|%2f|%5c|;)/i.test(path)) {
    throw new Refusal("invalid_request", "A path may not hold . or .. as a step.");
  }
  return new URL(path === "" ? upstream.url + target : upstream.url.replace(/\/+$/, "") + target);
}

/** One request to an upstream. It ends when the client leaves, or when the upstream stays silent for too long. */
export class UpstreamCall {
  readonly response: Promise<Response>;
  readonly #name: string;
  readonly #silenceMs: number;
  readonly #controller = new AbortController();
  #timer: ReturnType<typeof setTimeout>;
  #heardAt = Date.now();
  #timedOut = false;

  constructor(exchange: Sender, route: Route, { method, target, headers: list, body }: Outgoing) {
    const url = urlOf(route, target);
    const headers = new Headers(list);
    authorize(exchange, route, url, headers);
    this.#name = route.name;
    this.#silenceMs = route.upstream.timeoutSeconds * 1000;
    this.#timer = setTimeout(() => this.#checkSilence(), this.#silenceMs);
    exchange.whenClientLeaves(() => this.cancel());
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
    return this.#timedOut
      ? new Refusal(
          "upstream_timeout",
          `The upstream "${this.#name}" was silent for ${this.#silenceMs / 1000} seconds.`,
        )
      : new Refusal("upstream_failed", `The upstream "${this.#name}" ${what}.`);
  }

  async bytes(): Promise<Uint8Array> {
    const bytes = await readBytes(await this.response, () => this.heard()).catch(() => Promise.reject(this.failure()));
    if (!bytes) throw this.failure("sent a reply that is too large to check");
    this.done();
    return bytes;
  }

  async #accept(pending: Promise<Response>): Promise<Response> {
    const response = await pending.catch(() => Promise.reject(this.failure("could not be reached")));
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
