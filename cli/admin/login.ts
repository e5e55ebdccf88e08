import type { StoredPolicy } from "../../shared/api/policies.ts";
import type { Upstream } from "../../shared/policy/upstream-schema.ts";
import { Failure } from "../failure.ts";
import { secureUrl } from "../http.ts";
import { readSecret } from "../input.ts";
import { report, warn } from "../output.ts";
import { type Admin, route } from "./admin.ts";
import { connectTenant, type Target } from "./connect.ts";
import { authorize } from "./oauth-flow.ts";

interface LoginOptions extends Target {
  server?: string;
  clientId?: string;
  clientSecretFromEnv?: string;
  scope?: string;
  port?: number;
}

/** The MCP server of the live policy that has this name, or uses the credential of this name. */
async function serverFor(admin: Admin, name: string): Promise<{ url: string; credential: string }> {
  const { policy } = await admin.call<StoredPolicy>("GET", "/policy");
  const found = Object.entries((policy.upstreams ?? {}) as Record<string, Upstream>).flatMap(
    ([upstream, { protocol, url, credential }]) =>
      protocol === "mcp" && credential && [upstream, credential.name].includes(name)
        ? { url, credential: credential.name }
        : [],
  );
  if (new Set(found.map(({ url }) => url)).size === 1) return found[0];
  const cause = found.length > 0 ? "Several MCP upstreams use" : "No MCP upstream of the live policy uses";
  throw new Failure("usage", `${cause} the credential ${name}. Give the server's address with --server.`);
}

export async function login(name: string, options: LoginOptions): Promise<void> {
  const { server, clientId, clientSecretFromEnv, scope, port = 0 } = options;
  if (clientSecretFromEnv && !clientId) throw new Failure("usage", "A client's secret needs its --client-id.");
  const secret = clientSecretFromEnv && (await readSecret(clientSecretFromEnv));
  const admin = await connectTenant(options);
  const { url, credential } = server ? { url: server, credential: name } : await serverFor(admin, name);
  const client = clientId ? { client_id: clientId, client_secret: secret } : undefined;
  const { tokens, renewing } = await authorize(secureUrl(url), { client, scope, port });
  const value = renewing ? JSON.stringify(renewing) : tokens.access_token;
  await admin.call("PUT", route`/credentials/${credential}`, { value });
  if (!renewing) {
    const when = tokens.expires_in ? `in ${Math.ceil(tokens.expires_in / 60)} minutes` : "when it stops working";
    warn(`The server gave no refresh token, so Weir cannot renew this one. Log in again ${when}.`);
  }
  report({ name: credential, renews: Boolean(renewing) }, `Stored ${credential}.`);
}
