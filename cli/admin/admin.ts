import type { AdminError } from "../../shared/api/common.ts";
import { pagesOf } from "../../shared/api/pages.ts";
import { type Query, queryString } from "../../shared/api/query.ts";
import { Failure } from "../failure.ts";
import { send } from "../http.ts";
import { parseObject } from "../input.ts";

type Method = "GET" | "POST" | "PUT" | "DELETE";

/** Tags a template, and escapes what is put into it. */
export function route(parts: TemplateStringsArray, ...values: (string | number)[]): string {
  // No escape keeps these from naming another route.
  if (values.some((value) => /^\.{0,2}$/.test(`${value}`)))
    throw new Failure("usage", "A name cannot be empty or only dots.");
  return String.raw(parts, ...values.map(encodeURIComponent));
}

/** A client of the admin API, or of the part of it under one tenant. */
export class Admin {
  readonly origin: string;
  readonly #token: string;
  readonly #prefix: string;

  constructor(origin: string, token: string, prefix = "") {
    this.origin = origin;
    this.#token = token;
    this.#prefix = prefix;
  }

  tenant(id: string): Admin {
    return new Admin(this.origin, this.#token, route`/tenants/${id}`);
  }

  async call<Result>(method: Method, path: string, body?: unknown): Promise<Result> {
    const response = await this.request(method, path, body);
    if (response.status === 204) return undefined as Result;
    const result = parseObject(await response.text());
    if (!result) throw this.#notWeir(response);
    return result as Result;
  }

  pages<Page extends { cursor?: string }>(path: string, query: Query = {}): AsyncGenerator<Page> {
    return pagesOf((cursor) => this.call<Page>("GET", path + queryString({ ...query, cursor })));
  }

  /** Throws unless the answer is a success. */
  async request(method: Method, path: string, body?: unknown): Promise<Response> {
    const response = await send(`${this.origin}/_weir/admin${this.#prefix}${path}`, {
      method,
      headers: { authorization: `Bearer ${this.#token}`, "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    if (response.ok) return response;
    const { error } = (parseObject(await response.text()) ?? {}) as Partial<AdminError>;
    if (typeof error?.message !== "string") throw this.#notWeir(response);
    const { message, ...details } = error;
    const refused = `${this.origin} refused the token. Set WEIR_ADMIN_TOKEN to its admin token, or to an admin's or reviewer's key.`;
    throw new Failure("failed", response.status === 401 ? refused : message, details);
  }

  #notWeir({ status }: Response): Failure {
    return new Failure("failed", `${this.origin} answered ${status}, but not as Weir does. Check the address.`);
  }
}
