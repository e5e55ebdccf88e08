export interface Scope {
  /** The conversation, whose placeholders and budget the calls share. */
  session?: string;
  /** The end user. */
  subject?: string;
  purpose?: string;
  /** The ids of the evidence that the calls rely on. */
  cites?: string[];
}

/** Data that may be used only for the purposes that it was collected for. */
export interface Evidence {
  id: string;
  /** A text, or a JSON object or list. Weir keeps only its fingerprints. */
  content: string | object;
  /** Whom it is about. Only unrestricted evidence may leave it out. */
  subject?: string;
  /** `"*"` for evidence that any purpose may use. */
  purpose: string;
  secondaryPurposes?: string[];
  tags?: ("no_sharing" | "no_retention" | "no_linking" | "pseudonymized" | (string & {}))[];
  /** A number is seconds or milliseconds since 1970. */
  expiresAt?: Date | string | number;
  source?: string;
}

export interface WeirOptions extends Scope {
  /** The gateway, like `http://127.0.0.1:8787`. */
  url: string;
  /** An agent key. */
  key: string;
  /** The addresses that `fetch` sends through Weir, by upstream: `{ openai: "https://api.openai.com" }`. */
  upstreams?: Record<string, string>;
  /** Pass the SDK's own API key on to the upstream, in the place of the credential that Weir keeps. */
  ownCredentials?: boolean;
  fetch?: typeof fetch;
}

export interface Session {
  status: "open" | "frozen" | "closed";
  /** Milliseconds since 1970. */
  createdAt: number;
  lastCallAt: number;
  expiresAt: number;
  budget: { limit: number; spent: number; granted: number; remaining: number };
  /** How many values its vault holds, by type. */
  values: Record<string, number>;
}

/** One of the policy's sinks. */
export type Sink =
  "memory" | "log" | "external_llm" | "internal_llm" | "sensitive_tool" | "public_tool" | (string & {});

/** A text stays a text. In any other value a number may become a placeholder, and fields may be dropped. */
export type Filtered<T> = T extends string ? string : unknown;

/** Weir's refusal. `code` is one like `blocked` or `budget_exceeded`, and the message says what to do next. */
export class WeirError extends Error {
  override readonly name = "WeirError";
  readonly status: number;
  readonly code: string;
  readonly requestId: string | undefined;

  constructor(status: number, code: string, message: string, requestId?: string) {
    super(message);
    this.status = status;
    this.code = code;
    this.requestId = requestId;
  }
}

const KEY_HEADERS = ["authorization", "x-api-key", "api-key", "x-goog-api-key"];

const baseOf = (url: string): string => new URL(url).href.replace(/\/+$/, "");

/** What follows `base` in an address. `https://a.example.org` does not lie under `https://a.example`. */
const below = (base: string, href: string): string | undefined =>
  href.startsWith(base) && /^(?:[/?#]|$)/.test(href.slice(base.length)) ? href.slice(base.length) : undefined;

/** A header's value that leaves as UTF-8. A Worker sends any text so. Elsewhere each character stands for one byte. */
const inUtf8 = (text: string): string =>
  Reflect.get(globalThis, "navigator")?.userAgent === "Cloudflare-Workers"
    ? text
    : String.fromCharCode(...new TextEncoder().encode(text));

/** An agent's side of a Weir gateway. */
export class Weir {
  readonly #options: WeirOptions;
  readonly #base: string;

  constructor(options: WeirOptions) {
    if (!options.key) throw new TypeError("Give Weir an agent key as `key`.");
    this.#options = options;
    this.#base = baseOf(options.url);
  }

  /** The same gateway and key, for another session, subject or purpose. */
  with(scope: Scope): Weir {
    return new Weir({ ...this.#options, ...scope });
  }

  /** The base URL to give an SDK for one of the policy's upstreams. */
  urlOf(upstream: string): string {
    return `${this.#base}/${encodeURIComponent(upstream)}`;
  }

  /** A `fetch` for SDKs. It sends every call to Weir with the key and scope, and throws for one that has no route there. */
  readonly fetch = async (input: string | URL | Request, init?: RequestInit): Promise<Response> => {
    const { key, session, subject, purpose, cites, ownCredentials, fetch: send = fetch } = this.#options;
    const request = input instanceof Request ? new Request(input, init) : undefined;
    const url = this.#routed(new URL(request?.url ?? `${input}`));
    const headers = new Headers(request?.headers ?? init?.headers);
    const claim = { purpose: purpose && encodeURIComponent(purpose), evidence: cites?.map(encodeURIComponent).join() };
    if (!ownCredentials) for (const name of KEY_HEADERS) headers.delete(name);
    for (const [name, value] of Object.entries({ key, session, subject, ...claim })) {
      if (value !== undefined) headers.set(`x-weir-${name}`, inUtf8(value));
    }
    const rest = request
      ? { method: request.method, signal: request.signal, body: request.body && (await request.arrayBuffer()) }
      : init;
    // A redirect would carry the key to wherever it points.
    return send(url, { ...rest, headers, redirect: "manual" });
  };

  /** A text or JSON value as a sink may have it. What is written to `memory` restores in the subject's later sessions. */
  filter<T>(value: T, sink: Sink): Promise<Filtered<T>> {
    return this.#value("filter", { sink, value });
  }

  /** The arguments for a tool that the agent runs itself, with the values that it is cleared for. */
  toolArguments<T>(tool: string, value: T): Promise<Filtered<T>> {
    return this.#value("filter", { tool, part: "arguments", value });
  }

  /** That tool's result, as the agent may hold it. */
  toolResult<T>(tool: string, value: T): Promise<Filtered<T>> {
    return this.#value("filter", { tool, part: "result", value });
  }

  /** Turns placeholders into their values for the end user's screen. It is charged, and needs a key with that right. */
  reveal<T>(value: T): Promise<Filtered<T>> {
    return this.#value("reveal", { value });
  }

  /** Registers evidence in the session. Content that is not `matchable` has no telling word, and can only be cited. */
  register(...evidence: Evidence[]): Promise<{ id: string; matchable: boolean }[]> {
    return this.#session("POST", "/evidence", JSON.stringify(evidence));
  }

  /** The session's state and budget. */
  session(): Promise<Session> {
    return this.#session("GET");
  }

  /** Ends the session for good, and erases its vault. */
  close(): Promise<Session> {
    return this.#session("DELETE");
  }

  #routed({ href, origin }: URL): string {
    if (below(this.#base, href) !== undefined) return href;
    const routes = Object.entries(this.#options.upstreams ?? {}).map(([name, url]) => [name, baseOf(url)]);
    for (const [name, base] of routes.sort((a, b) => b[1].length - a[1].length)) {
      const rest = below(base, href);
      if (rest !== undefined) return this.urlOf(name) + rest;
    }
    throw new TypeError(`Weir has no route for this address at ${origin}. Add it to \`upstreams\`, or use urlOf().`);
  }

  async #session<T>(method: string, path = "", body?: string): Promise<T> {
    const { session } = this.#options;
    if (session === undefined) throw new TypeError("This client has no session. Give it one: weir.with({ session }).");
    return this.#call(`sessions/${encodeURIComponent(session)}${path}`, { method, body });
  }

  async #value<T>(path: string, body: object): Promise<T> {
    const init = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
    return (await this.#call<{ value: T }>(path, init)).value;
  }

  async #call<T>(path: string, init: RequestInit): Promise<T> {
    const response = await this.fetch(`${this.#base}/_weir/v1/${path}`, init);
    if (response.ok) return (await response.json()) as T;
    const { status, headers } = response;
    // Something in front of Weir may answer with a page of its own.
    const body = (await response.json().catch(() => undefined)) as { error?: Record<string, string> } | undefined;
    const { code = "unknown", message = `The gateway answered with ${status}.` } = body?.error ?? {};
    throw new WeirError(status, code, message, headers.get("x-weir-request-id") ?? undefined);
  }
}
