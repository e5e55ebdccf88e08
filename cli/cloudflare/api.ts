import { randomBytes } from "node:crypto";
import { Failure } from "../failure.ts";
import { send } from "../http.ts";
import { parseObject } from "../input.ts";
import { note } from "../output.ts";

const NO_SUBDOMAIN = 10007;
const SUBDOMAIN_TAKEN = 10031;
const NAMESPACES_PER_PAGE = 100;

/** As `wrangler auth token` gives it. */
export interface Login {
  token?: string;
  key?: string;
  email?: string;
}

interface Answer<Result> {
  success?: boolean;
  result?: Result;
  errors?: { code: number; message: string }[];
}

const failedWith = ({ errors }: Answer<unknown>, wanted: number): boolean =>
  errors?.some(({ code }) => code === wanted) ?? false;

function resultOf<Result>({ success, result, errors }: Answer<Result>, what: string): Result {
  if (success) return result as Result;
  const cause = errors?.map(({ code, message }) => `${message} (${code})`).join("; ");
  throw new Failure("failed", `Cloudflare did not ${what}: ${cause}`);
}

/** What a first upload needs of an account, and wrangler would make too late or only once. */
export class AccountApi {
  readonly #url: string;
  readonly #headers: Record<string, string>;

  constructor(account: string, { token, key = "", email = "" }: Login) {
    this.#url = `${process.env.CLOUDFLARE_API_BASE_URL ?? "https://api.cloudflare.com/client/v4"}/accounts/${account}`;
    this.#headers = token ? { authorization: `Bearer ${token}` } : { "x-auth-key": key, "x-auth-email": email };
  }

  /** Cloudflare takes no Worker with Durable Objects until the account has a name under workers.dev. */
  async requireSubdomain(subdomain = `weir-${randomBytes(4).toString("hex")}`): Promise<void> {
    const known = await this.#ask("GET", "/workers/subdomain");
    if (!failedWith(known, NO_SUBDOMAIN)) return void resultOf(known, "give the account's workers.dev name");
    const registered = await this.#ask("PUT", "/workers/subdomain", { subdomain });
    if (failedWith(registered, SUBDOMAIN_TAKEN)) {
      throw new Failure("usage", `${subdomain}.workers.dev is taken. Choose another with --subdomain.`);
    }
    resultOf(registered, "register a workers.dev name");
    note(`The account had no workers.dev name, and now has ${subdomain}.workers.dev.`);
  }

  /** The id of the KV namespace with this title, which is created if there is none. */
  async namespace(title: string): Promise<string> {
    type Namespace = { id: string; title: string };
    const path = "/storage/kv/namespaces";
    for (let page = 1; ; page++) {
      const answer = await this.#ask<Namespace[]>("GET", `${path}?per_page=${NAMESPACES_PER_PAGE}&page=${page}`);
      const namespaces = resultOf(answer, "list KV namespaces");
      const found = namespaces.find((namespace) => namespace.title === title);
      if (found) return found.id;
      if (namespaces.length < NAMESPACES_PER_PAGE) break;
    }
    return resultOf(await this.#ask<Namespace>("POST", path, { title }), "create a KV namespace").id;
  }

  async #ask<Result>(method: string, path: string, body?: object): Promise<Answer<Result>> {
    const headers = { ...this.#headers, "content-type": "application/json" };
    const response = await send(this.#url + path, { method, headers, body: JSON.stringify(body) });
    return parseObject(await response.text()) ?? { errors: [{ code: response.status, message: response.statusText }] };
  }
}
