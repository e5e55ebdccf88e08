import { isRenewing } from "../../shared/policy/renewing-credential.ts";
import { TokenEchoes } from "../../shared/reply/token-echoes.ts";
import type { AccessToken } from "../objects/tenant/token-store.ts";
import { accessToken } from "../objects/tenant/tokens.ts";
import type { CallContext } from "./context.ts";
import { credentialFor, type Route } from "./route.ts";

/** Sends a request with this token. */
export type Attempt = (token: string) => Promise<Response>;

/** The route's access token, if its credential is one that renews itself. */
export function tokenFor(
  { env, tenant }: Pick<CallContext, "env" | "tenant">,
  route: Route,
  rejected?: string,
): Promise<AccessToken> | undefined {
  const name = route.upstream.credential?.name;
  if (name === undefined || !isRenewing(credentialFor(tenant, route) ?? "")) return undefined;
  return accessToken(env, tenant, name, rejected);
}

function withoutTokens({ status, headers: sent, body }: Response, tokens: string[]): Response {
  const echoes = new TokenEchoes(tokens);
  const headers = new Headers([...sent].map(([name, value]) => [name, echoes.redact(value)]));
  headers.delete("content-length");
  const redacting = new TransformStream<Uint8Array, Uint8Array>({
    transform: (bytes, output) => output.enqueue(echoes.push(bytes)),
    flush: (output) => output.enqueue(echoes.end()),
  });
  return new Response(body?.pipeThrough(redacting), { status, headers });
}

/**
 * The answer to a request that was sent with `token`, and with no token in it. A 401 has the token renewed, and the request
 * is made `again` if it was kept.
 */
export async function answerWithRenewal(
  call: Pick<CallContext, "env" | "tenant">,
  route: Route,
  token: AccessToken,
  first: Promise<Response>,
  again: Attempt | undefined,
): Promise<Response> {
  const response = await first;
  const renewed = response.status === 401 ? await tokenFor(call, route, token.value) : undefined;
  if (!renewed || !again || renewed.value === token.value) return withoutTokens(response, token.secrets);
  await response.body?.cancel();
  return withoutTokens(await again(renewed.value), [...token.secrets, ...renewed.secrets]);
}
