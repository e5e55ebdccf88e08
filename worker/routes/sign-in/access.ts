import { createRemoteJWKSet, type JWKSCacheInput, jwksCache } from "jose/jwks/remote";
import { jwtVerify } from "jose/jwt/verify";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { Env } from "../../platform/env.ts";
import { logFailure } from "../../platform/failures.ts";
import { PROVIDER_TIMEOUT_MS, providerUrl } from "./provider.ts";
import type { Claims } from "./roles.ts";

/** The team's public keys, as data. A key set would share its pending fetch between requests. */
const teamKeys: JWKSCacheInput = {};

/** The claims of the token that Cloudflare Access adds to a request. Anyone can send the header, so it is verified. */
export async function accessClaims(env: Env, token: string): Promise<Claims | undefined> {
  const { origin: issuer } = providerUrl("WEIR_ACCESS_TEAM", env.WEIR_ACCESS_TEAM);
  const audience = env.WEIR_ACCESS_AUDIENCE;
  if (!audience) throw new Refusal("misconfigured", "Set WEIR_ACCESS_AUDIENCE beside WEIR_ACCESS_TEAM.");
  const options = { [jwksCache]: teamKeys, timeoutDuration: PROVIDER_TIMEOUT_MS };
  const keys = createRemoteJWKSet(new URL("/cdn-cgi/access/certs", issuer), options);
  try {
    const { payload } = await jwtVerify(token, keys, {
      issuer,
      audience,
      algorithms: ["RS256"],
      requiredClaims: ["exp"],
    });
    // Access has had the address proved by its own provider.
    return { ...payload, email_verified: true };
  } catch (error) {
    logFailure("a token of Cloudflare Access was not accepted", error);
    return undefined;
  }
}
