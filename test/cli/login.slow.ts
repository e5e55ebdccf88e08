import { randomUUID } from "node:crypto";
import { DemoInMemoryAuthProvider } from "@modelcontextprotocol/sdk/examples/server/demoInMemoryOAuthProvider.js";
import { InvalidGrantError, InvalidTokenError } from "@modelcontextprotocol/sdk/server/auth/errors.js";
import { requireBearerAuth } from "@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js";
import { getOAuthProtectedResourceMetadataUrl, mcpAuthRouter } from "@modelcontextprotocol/sdk/server/auth/router.js";
import { createMcpExpressApp } from "@modelcontextprotocol/sdk/server/express.js";
import { beforeAll, expect, test } from "vitest";
import { until, workspace } from "./weir.ts";

const { weir, launch, start, write, read, listen } = workspace();

/** The SDK's own provider, with refresh tokens that work once. */
class Provider extends DemoInMemoryAuthProvider {
  refreshes = true;
  issued: string[] = [];
  readonly #unused = new Map<string, any>();

  #withRefresh(tokens: any, access: any) {
    const refresh_token = randomUUID();
    this.#unused.set(refresh_token, access);
    this.issued.push(tokens.access_token, refresh_token);
    return this.refreshes ? { ...tokens, refresh_token } : tokens;
  }

  override async exchangeAuthorizationCode(client: any, code: string) {
    const tokens = await super.exchangeAuthorizationCode(client, code);
    return this.#withRefresh(tokens, (this as any).tokens.get(tokens.access_token));
  }

  override async exchangeRefreshToken(_: any, refresh: string, __?: string[], resource?: URL) {
    const access = this.#unused.get(refresh);
    if (!this.#unused.delete(refresh) || `${resource}` !== `${access.resource}`) throw new InvalidGrantError("Used up");
    const token = randomUUID();
    (this as any).tokens.set(token, { ...access, token });
    return this.#withRefresh({ access_token: token, token_type: "bearer", expires_in: 3600 }, access);
  }

  override verifyAccessToken(token: string) {
    return super.verifyAccessToken(token).catch(() => Promise.reject(new InvalidTokenError("Unknown")));
  }
}

const provider = new Provider((resource) => resource?.pathname === "/mcp");
let url: string;

beforeAll(async () => {
  const app = createMcpExpressApp();
  const origin = await listen(app);
  const resourceServerUrl = new URL("/mcp", origin);
  app.use(mcpAuthRouter({ provider, issuerUrl: new URL(origin), resourceServerUrl, scopesSupported: ["tools"] }));
  const resourceMetadataUrl = getOAuthProtectedResourceMetadataUrl(resourceServerUrl);
  app.post(
    "/mcp",
    requireBearerAuth({ verifier: provider, requiredScopes: ["tools"], resourceMetadataUrl }),
    (request: any, response: any) => response.json({ jsonrpc: "2.0", id: request.body.id, result: { tools: [] } }),
  );
  write("weir.json", {
    upstreams: { docs: { protocol: "mcp", url: `${resourceServerUrl}`, credential: { name: "DOCS" } } },
  });
  ({ url } = await start("serve --port 0 --policy weir.json"));
});

async function login(name: string, browse: (address: URL) => Promise<unknown> = fetch) {
  const { output, done } = launch(`credentials login ${name}`);
  await browse(await until(() => new URL(/^http.*\n/m.exec(output.stderr)?.[0] ?? "")));
  return done;
}

async function listTools() {
  const key = JSON.parse(read(".weir/serve/secrets.json")).WEIR_KEY;
  const response = await fetch(`${url}/docs`, {
    method: "POST",
    headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" }),
  });
  return response.status;
}

test("a login stores a credential that renews itself, and shows no token", async () => {
  expect(await listTools()).toBe(500);
  const { code, stdout, stderr } = await login("docs");
  expect([code, stdout]).toEqual([0, "Stored DOCS.\n"]);
  expect(await listTools()).toBe(200);
  (provider as any).tokens.clear();
  expect(await Promise.all([listTools(), listTools(), listTools()])).toEqual([200, 200, 200]);
  expect(provider.issued).toHaveLength(6);
  for (const token of provider.issued) expect(stderr).not.toContain(token);
});

test("with no refresh token it stores the access token, and says that it will run out", async () => {
  provider.refreshes = false;
  expect((await login("DOCS")).stderr).toContain("Log in again in 60 minutes");
  expect(await listTools()).toBe(200);
});

test("a return without the login's state is turned away, and a denial stores nothing", async () => {
  const { code, stderr } = await login("docs", async ({ searchParams }) => {
    const back = searchParams.get("redirect_uri");
    expect((await fetch(`${back}?code=x&state=other`)).status).toBe(400);
    await fetch(`${back}?error=access_denied&state=${searchParams.get("state")}`);
  });
  expect([code, stderr]).toEqual([1, expect.stringContaining("access_denied")]);
  expect((await weir("credentials login crm")).stderr).toContain("--server");
});
