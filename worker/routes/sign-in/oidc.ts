import * as oauth from "oauth4webapi";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { Env } from "../../platform/env.ts";
import { logFailure } from "../../platform/failures.ts";
import { PROVIDER_TIMEOUT_MS, providerUrl } from "./provider.ts";
import type { Claims } from "./roles.ts";

/** What the browser holds while it is at the provider. */
export interface Attempt {
  state: string;
  nonce: string;
  verifier: string;
}

interface Provider {
  server: oauth.AuthorizationServer;
  client: oauth.Client;
  options: Omit<oauth.DiscoveryRequestOptions, typeof oauth.customFetch>;
}

/** The library's errors name the check that failed, and quote no claim. */
function failed(error: unknown): Refusal {
  logFailure("a sign-in failed", error);
  if (error instanceof oauth.AuthorizationResponseError || error instanceof oauth.ResponseBodyError) {
    const code = /^\w{1,40}$/.test(error.error) ? ` (${error.error})` : "";
    return new Refusal("unauthorized", `The identity provider refused the sign-in${code}.`).because(error);
  }
  const cause = error instanceof oauth.OperationProcessingError ? `: ${error.message}` : "";
  const fix = "Try again, or have the operator check the WEIR_OIDC_ variables.";
  return new Refusal("upstream_failed", `The identity provider gave no usable answer${cause}. ${fix}`).because(error);
}

async function withProvider<Result>(env: Env, work: (provider: Provider) => Promise<Result>): Promise<Result> {
  const issuer = providerUrl("WEIR_OIDC_ISSUER", env.WEIR_OIDC_ISSUER);
  if (!env.WEIR_OIDC_CLIENT_ID) throw new Refusal("misconfigured", "Set WEIR_OIDC_CLIENT_ID beside WEIR_OIDC_ISSUER.");
  const options = {
    signal: () => AbortSignal.timeout(PROVIDER_TIMEOUT_MS),
    [oauth.allowInsecureRequests]: issuer.protocol === "http:",
  };
  try {
    const server = await oauth.processDiscoveryResponse(issuer, await oauth.discoveryRequest(issuer, options));
    return await work({ server, client: { client_id: env.WEIR_OIDC_CLIENT_ID }, options });
  } catch (error) {
    throw failed(error);
  }
}

/** The code flow with PKCE. It gives the address to send the browser to. */
export const begin = (env: Env, redirectUri: string): Promise<{ url: string; attempt: Attempt }> =>
  withProvider(env, async ({ server, client }) => {
    const attempt = {
      state: oauth.generateRandomState(),
      nonce: oauth.generateRandomNonce(),
      verifier: oauth.generateRandomCodeVerifier(),
    };
    const url = new URL(server.authorization_endpoint as string);
    for (const [name, value] of Object.entries({
      client_id: client.client_id,
      redirect_uri: redirectUri,
      response_type: "code",
      scope: env.WEIR_OIDC_SCOPES || "openid email profile",
      state: attempt.state,
      nonce: attempt.nonce,
      code_challenge: await oauth.calculatePKCECodeChallenge(attempt.verifier),
      code_challenge_method: "S256",
    })) {
      url.searchParams.set(name, value);
    }
    return { url: url.href, attempt };
  });

function authenticationOf({ WEIR_OIDC_CLIENT_SECRET: secret }: Env, { server }: Provider): oauth.ClientAuth {
  if (!secret) return oauth.None();
  // Providers differ in how they decode a secret in a header, but not in a body.
  const takesPost = server.token_endpoint_auth_methods_supported?.includes("client_secret_post");
  return takesPost ? oauth.ClientSecretPost(secret) : oauth.ClientSecretBasic(secret);
}

/** The claims of whoever has come back. Providers put some in the ID token, and others only in the user's info. */
export const complete = (env: Env, redirectUri: string, returnedTo: URL, attempt: Attempt): Promise<Claims> =>
  withProvider(env, async (provider) => {
    const { server, client, options } = provider;
    const code = oauth.validateAuthResponse(server, client, returnedTo, attempt.state);
    const auth = authenticationOf(env, provider);
    const response = await oauth.authorizationCodeGrantRequest(
      server,
      client,
      auth,
      code,
      redirectUri,
      attempt.verifier,
      options,
    );
    const tokens = await oauth.processAuthorizationCodeResponse(server, client, response, {
      expectedNonce: attempt.nonce,
    });
    const claims = oauth.getValidatedIdTokenClaims(tokens) as oauth.IDToken;
    if (!server.userinfo_endpoint) return claims;
    const info = await oauth.userInfoRequest(server, client, tokens.access_token, options);
    return { ...(await oauth.processUserInfoResponse(server, client, claims.sub, info)), ...claims };
  });
