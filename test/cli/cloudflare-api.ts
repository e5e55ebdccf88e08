import type { RequestListener } from "node:http";
import { buffer } from "node:stream/consumers";
import { afterAll, beforeAll } from "vitest";
import { type Runtime, startRuntime } from "../support/runtime.ts";

interface MockAccount {
  /** The Worker's secrets. Like Cloudflare, an upload adds to them. */
  secrets: Record<string, string>;
  /** The metadata of each upload. */
  uploads: any[];
  namespaces: { id: string; title: string }[];
  /** A new account has none. */
  subdomain?: string;
  /** The routes whose next call fails. */
  failing: string[];
  onUpload(): Promise<void>;
}

class ApiError {
  constructor(
    readonly code: number,
    readonly message: string,
  ) {}
}

/** As much of Cloudflare's API as wrangler asks for in a deploy. */
function cloudflareApi(account: MockAccount): RequestListener {
  async function resultOf(route: string, body: Response): Promise<unknown> {
    const last = account.uploads.at(-1);
    if (account.failing[0] === route) return new ApiError(10021, `Failed: ${account.failing.shift()}`);
    if (route === "PUT /workers/subdomain") {
      const { subdomain } = (await body.json()) as any;
      if (subdomain === "taken") return new ApiError(10031, "Subdomain is unavailable");
      account.subdomain = subdomain;
      return { subdomain };
    }
    if (route === "PUT /workers/scripts/weir" || route === "POST /workers/scripts/weir/versions") {
      if (!account.subdomain) return new ApiError(10063, "You need a workers.dev subdomain in order to proceed");
      const metadata = JSON.parse((await body.formData()).get("metadata") as string);
      const inherit = (binding: any) =>
        binding.type === "inherit" ? last.bindings.find(({ name }: any) => name === binding.name) : binding;
      account.uploads.push({ ...metadata, bindings: metadata.bindings.map(inherit) });
      for (const { type, name, text } of metadata.bindings) if (type === "secret_text") account.secrets[name] = text;
      await account.onUpload();
      return { id: "weir", resources: { script: {} } };
    }
    if (route === "POST /storage/kv/namespaces") {
      const { title } = (await body.json()) as any;
      if (account.namespaces.some((other) => other.title === title)) return new ApiError(10014, "The title exists");
      account.namespaces.push({ id: `namespace-${account.namespaces.length}`, title });
      return account.namespaces.at(-1);
    }
    const results: Record<string, unknown> = {
      "GET /user/tokens/verify": { status: "active" },
      "GET /user": { email: "owner@example.com" },
      "GET /accounts": [{ id: "one", name: "Team" }],
      "GET /memberships": [{ account: { id: "one", name: "Team" } }],
      "GET /storage/kv/namespaces": account.namespaces,
      "GET /workers/subdomain": account.subdomain && { subdomain: account.subdomain },
      "GET /workers/scripts": last ? [{ id: "weir", migration_tag: "v2" }] : [],
      ...(last && {
        "GET /workers/services/weir": {
          default_environment: { environment: "production", script: { last_deployed_from: "wrangler" } },
        },
        "GET /workers/scripts/weir/secrets": Object.keys(account.secrets).map((name) => ({ name })),
        "GET /workers/scripts/weir/settings": { bindings: last.bindings },
        "POST /workers/scripts/weir/deployments": { id: "deployment" },
        "PATCH /workers/scripts/weir/script-settings": {},
        "GET /workers/scripts/weir/deployments": { deployments: [] },
        "GET /workers/scripts/weir/subdomain": { enabled: true, previews_enabled: false },
        "POST /workers/scripts/weir/subdomain": { enabled: true, previews_enabled: false },
      }),
    };
    return results[route];
  }

  return async (request, response) => {
    const path = request.url!.split("?")[0].replace("/accounts/one", "");
    const body = new Response(await buffer(request), {
      headers: { "content-type": `${request.headers["content-type"]}` },
    });
    const result = await resultOf(`${request.method} ${path}`, body);
    const missing = new ApiError(path.includes("/services/") ? 10090 : 10007, `Not found: ${path}`);
    const error = result instanceof ApiError ? result : result ? undefined : missing;
    response.writeHead(error === missing ? 404 : error ? 400 : 200, { "content-type": "application/json" });
    response.end(
      JSON.stringify({ success: !error, errors: error ? [error] : [], messages: [], result: error ? null : result }),
    );
  };
}

/** An account whose uploads give their secrets to a Worker in local workerd. Call it at the top of a file. */
export function useCloudflare(listen: (listener: RequestListener) => Promise<string>, subdomain?: string) {
  let runtime: Runtime;
  const onUpload = () => runtime.restart(account.secrets);
  const account: MockAccount = { secrets: {}, uploads: [], namespaces: [], failing: [], subdomain, onUpload };
  /** For wrangler. */
  const env = { CLOUDFLARE_API_BASE_URL: "", CLOUDFLARE_API_TOKEN: "made-up-token" };
  beforeAll(async () => {
    runtime = await startRuntime({ vars: { WEIR_MASTER_SECRET: undefined, WEIR_ADMIN_TOKEN: undefined } });
    env.CLOUDFLARE_API_BASE_URL = await listen(cloudflareApi(account));
  });
  afterAll(() => runtime.dispose());
  return { account, env, workerUrl: () => runtime.url };
}
