import { Refusal } from "../../shared/base/refusal.ts";
import type { HeaderList } from "../../shared/read/headers.ts";
import { withBody } from "../platform/body.ts";
import { SMALL_BYTES } from "../platform/memory.ts";
import { growingPiecesOf, piecesOf, type ReadPiece } from "../platform/pieces.ts";
import type { CallContext, ClientConnection } from "./context.ts";
import { answerWithRenewal, tokenFor } from "./renewal.ts";
import { authorize, type Route } from "./route.ts";

/** A call that has been decided and may leave. */
export interface Outgoing {
  method: string;
  target: string;
  headers: HeaderList;
  body?: string | Uint8Array;
}

/** A call of Weir's own has no request or client behind it. */
type Sender = Pick<CallContext, "env" | "tenant"> & Partial<Pick<CallContext, "request" | "client" | "recorder">>;

/** The address that Cloudflare gives to a request which a Worker makes. */
const WORKERS_ADDRESS = "2a06:98c0:3600::103";
const READABLE_ENCODING = /^(?:identity|gzip|br)$/;

function urlOf({ upstream }: Route, target: string): URL {
  const [path] = target.split("?", 1);
  // A restored value, or an encoded slash, must not lead out of the path that was decided on.
  if (/(?:^|\/|%2f|%5c)(?:\.|%2e){1,2}(?:$|\/|%2f|%5c|;)/i.test(path)) {
    throw new Refusal("invalid_request", "A path may not hold . or .. as a step.");
  }
  return new URL(path === "" ? upstream.url + target : upstream.url.replace(/\/+$/, "") + target);
}

/** A request whose body is written while it is sent. */
export interface Streaming extends Omit<Outgoing, "body"> {
  body: ReadableStream<Uint8Array>;
}

async function fetchFrom(
  { env, tenant, request }: Sender,
  route: Route,
  { method, target, headers: listed, body }: Outgoing | Streaming,
  signal: AbortSignal,
  token?: string,
): Promise<Response> {
  const [url, headers] = [urlOf(route, target), new Headers(listed)];
  const unsigned = { method, url, headers, body: body instanceof ReadableStream ? undefined : body };
  await authorize(tenant, route, unsigned, request?.headers ?? new Headers(), token);
  // Cloudflare fills these in with the client's address unless they are set. From outside, it refuses the second.
  headers.set("x-real-ip", WORKERS_ADDRESS);
  if (!env.WEIR_LOCAL) headers.set("cf-connecting-ip", WORKERS_ADDRESS);
  // The zone's cache would keep a tool's raw result, and serve it to another tenant.
  const init = { method, headers, body, redirect: "manual", cache: "no-store", signal };
  return fetch(url, init);
}

/** Adds the credential and sends. It returns once the request is on its way, and does not wait for the reply. */
export async function send(sender: Sender, route: Route, outgoing: Outgoing | Streaming): Promise<UpstreamCall> {
  const { tenant, client } = sender;
  const token = await tokenFor(sender, route);
  if (client?.cutOffBy) throw client.cutOffBy;
  const controller = new AbortController();
  const attempt = fetchFrom.bind(null, sender, route, outgoing, controller.signal);
  const { body } = outgoing;
  const isKept = !(body instanceof ReadableStream) && (body?.length ?? 0) <= SMALL_BYTES;
  sender.recorder?.left();
  const first = attempt(token?.value);
  const response = token ? answerWithRenewal(sender, route, token, first, isKept ? attempt : undefined) : first;
  // A reply that has had tokens taken out no longer comes straight from the network.
  return new UpstreamCall(tenant.id, route, response, controller, client, token ? piecesOf : growingPiecesOf);
}

/** One request to an upstream. It ends when the client leaves or is cut off, or when the upstream stays silent for too long. */
export class UpstreamCall {
  readonly response: Promise<Response>;
  readonly tenant: string;
  wasRedirected = false;
  readonly #name: string;
  readonly #silenceMs: number;
  readonly #client: ClientConnection | undefined;
  readonly #controller: AbortController;
  readonly #piecesOf: typeof piecesOf;
  #timer: ReturnType<typeof setTimeout>;
  #heardAt = Date.now();
  #timedOut = false;

  constructor(
    tenant: string,
    route: Route,
    response: Promise<Response>,
    controller: AbortController,
    client?: ClientConnection,
    pieces = piecesOf,
  ) {
    this.#piecesOf = pieces;
    this.tenant = tenant;
    this.#controller = controller;
    this.#name = route.name;
    this.#silenceMs = route.upstream.timeoutSeconds * 1000;
    this.#timer = setTimeout(() => this.#checkSilence(), this.#silenceMs);
    this.#client = client;
    client?.whenLeft(() => this.cancel());
    client?.whenCutOff().then(() => this.cancel());
    this.response = this.#accept(response);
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

  /** Reads the reply as it arrives. */
  async pieces(): Promise<ReadPiece> {
    const read = this.#piecesOf((await this.response).body ?? new Blob().stream());
    const fail = (error: unknown): Promise<never> => Promise.reject(this.failure().because(error));
    return async () => {
      const piece = await read().catch(fail);
      this.heard();
      return piece;
    };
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
    const response = await pending.catch((error) => {
      const failure = this.failure("could not be reached").because(error);
      throw error instanceof Refusal ? error : failure;
    });
    this.heard();
    if (response.status >= 300 && response.status < 400) {
      this.wasRedirected = true;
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
