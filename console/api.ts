import type { AdminError, Problem } from "../shared/api/common.ts";
import { pagesOf } from "../shared/api/pages.ts";
import { type Query, queryString } from "../shared/api/query.ts";

export class ApiError extends Error {
  readonly status: number;
  readonly problems: Problem[];

  constructor(status: number, message: string, problems: Problem[] = [], options?: ErrorOptions) {
    super(message, options);
    this.status = status;
    this.problems = problems;
  }
}

/** A template tag that keeps each part inside its own segment of the path. */
export const path = (fixed: TemplateStringsArray, ...parts: (string | number)[]): string =>
  String.raw(fixed, ...parts.map(encodeURIComponent));

/** For `catch`, where a thing that is not there is no fault. */
export function ifMissing(error: unknown): undefined {
  if (error instanceof ApiError && error.status === 404) return undefined;
  throw error;
}

/** The admin API, or the part of it under one tenant. */
export class Api {
  readonly #token: string;
  readonly #onRejected: () => void;
  readonly #base: string;

  constructor(token: string, onRejected: () => void, base = "/_weir/admin") {
    this.#token = token;
    this.#onRejected = onRejected;
    this.#base = base;
  }

  tenant(id: string): Api {
    return new Api(this.#token, this.#onRejected, this.#base + path`/tenants/${id}`);
  }

  get<Result>(route: string, query: Query = {}): Promise<Result> {
    return this.call("GET", route + queryString(query));
  }

  pages<Page extends { cursor?: string }>(route: string, query: Query = {}): AsyncGenerator<Page> {
    return pagesOf((cursor) => this.get<Page>(route, { ...query, cursor }));
  }

  async call<Result>(method: string, route: string, body?: object): Promise<Result> {
    const response = await this.send(method, route, body);
    return (response.status === 204 ? undefined : await response.json()) as Result;
  }

  async send(method: string, route: string, body?: object): Promise<Response> {
    const headers = { authorization: `Bearer ${this.#token}`, "content-type": "application/json" };
    const response = await fetch(this.#base + route, { method, headers, body: JSON.stringify(body) }).catch((cause) => {
      throw new ApiError(0, "Weir could not be reached. Check that it is running, and your connection.", [], { cause });
    });
    if (response.ok) return response;
    if (response.status === 401) this.#onRejected();
    const { error }: Partial<AdminError> = await response.json().catch(() => ({}));
    throw new ApiError(response.status, error?.message ?? `Weir answered with ${response.status}.`, error?.problems);
  }
}

/** The steps of a problem's path: `$.rules[0].id` has "rules", 0 and "id". */
export const stepsOf = (at: string): (string | number)[] =>
  Array.from(at.matchAll(/\.([\w-]+)|\[(\d+|"(?:[^"\\]|\\.)*")\]/g), ([, name, json]) => name ?? JSON.parse(json));
