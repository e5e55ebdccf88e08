import { once } from "node:events";
import { createServer } from "node:http";
import { exportJWK, generateKeyPair } from "jose";
import Provider from "oidc-provider";
import { randomText } from "./fakes.ts";

export interface IdentityProvider {
  issuer: string;
  /** The Worker's variables for it. */
  vars: Record<string, string>;
  /** The claims of whoever signs in next. With none, they cancel. */
  person?: Record<string, unknown>;
  stop(): void;
}

/** Runs the certified `oidc-provider` on loopback, with a login page that asks nothing. */
export async function startProvider(gatewayUrl: string): Promise<IdentityProvider> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const issuer = `http://127.0.0.1:${(server.address() as any).port}`;
  const client = {
    client_id: "weir",
    client_secret: randomText(32),
    redirect_uris: [`${gatewayUrl}/_weir/sign-in/callback`],
  };
  const { privateKey } = await generateKeyPair("RS256", { extractable: true });
  const own: IdentityProvider = {
    issuer,
    vars: {
      WEIR_OIDC_ISSUER: issuer,
      WEIR_OIDC_CLIENT_ID: client.client_id,
      WEIR_OIDC_CLIENT_SECRET: client.client_secret,
    },
    stop: () => server.close().closeAllConnections(),
  };
  const provider = new Provider(issuer, {
    clients: [client],
    jwks: { keys: [await exportJWK(privateKey)] },
    cookies: { keys: [randomText(32)], long: { sameSite: "lax" } },
    claims: { openid: ["sub"], email: ["email", "email_verified"], profile: ["groups"] },
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 60, Grant: 60, IdToken: 60, Interaction: 60, Session: 60 },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...own.person }) }),
  });
  const answer = provider.callback();
  server.on("request", async (request, response) => {
    if (!request.url?.startsWith("/interaction/")) return answer(request, response);
    if (!own.person) return provider.interactionFinished(request, response, { error: "access_denied" });
    const grant = new provider.Grant({ accountId: "u1", clientId: client.client_id });
    grant.addOIDCScope("openid email profile");
    await provider.interactionFinished(request, response, {
      login: { accountId: "u1" },
      consent: { grantId: await grant.save() },
    });
  });
  return own;
}
