import { Buffer } from "node:buffer";
import { Refusal } from "../../shared/base/refusal.ts";
import type { Upstream } from "../../shared/policy/upstream-schema.ts";
import type { Protocol } from "../../shared/protocols/protocol.ts";
import type { HeaderList } from "../../shared/read/headers.ts";
import type { Tenant } from "../objects/tenant/caller.ts";
import { signForAws } from "./sigv4.ts";

/** An upstream of the policy, and how one call gets there. */
export interface Route {
  name: string;
  upstream: Upstream;
  protocol: Protocol;
  /** The path and query that follow the upstream's name. */
  target: string;
  /** The caller's own credential, if it brought one. */
  ownHeaders: HeaderList;
  ownParameter?: string;
}

/** A request that is complete but for its credential. */
export interface UnsignedRequest {
  readonly method: string;
  readonly url: URL;
  readonly headers: Headers;
  readonly body?: string | Uint8Array;
}

const bringsOwnCredential = ({ ownHeaders, ownParameter }: Route): boolean =>
  ownHeaders.length > 0 || ownParameter !== undefined;

/** The upstream's credential. Ask before deciding, so that a call that cannot leave is not charged. */
export function credentialFor(tenant: Tenant, route: Route): string | undefined {
  const name = route.upstream.credential?.name;
  if (name === undefined || bringsOwnCredential(route)) return undefined;
  const value = tenant.credentials.get(name);
  if (value !== undefined) return value;
  throw new Refusal(
    "misconfigured",
    `The upstream "${route.name}" needs the credential ${name}, which has not been stored.`,
  );
}

/** `sent` are the headers of the caller's own request. `token` is what a renewing credential has come to. */
export async function authorize(
  tenant: Tenant,
  route: Route,
  request: UnsignedRequest,
  sent: Headers,
  token?: string,
): Promise<void> {
  const { url, headers } = request;
  const addParameter = (name: string, value: string): void => {
    if (url.searchParams.has(name)) url.searchParams.delete(name);
    url.search += `${url.search ? "&" : ""}${encodeURIComponent(name)}=${encodeURIComponent(value)}`;
  };
  for (const [name, value] of route.ownHeaders) headers.set(name, value);
  if (route.ownParameter !== undefined) addParameter("key", route.ownParameter);
  const secret = token ?? credentialFor(tenant, route);
  if (secret === undefined) return;

  const { as, header, parameter, username } = route.upstream.credential ?? {};
  if (as === "sigv4" && token === undefined) await signForAws(request, secret, route.upstream);
  else if (as === "basic" || (!as && username !== undefined)) {
    const pair = username === undefined ? secret : `${username}:${secret}`;
    headers.set("authorization", `Basic ${Buffer.from(pair).toString("base64")}`);
  } else if (parameter !== undefined && (as ?? "query") === "query") addParameter(parameter, secret);
  else if (header !== undefined && as !== "bearer") headers.set(header, secret);
  else {
    const isBearer = as === "bearer" || token !== undefined;
    const usual = isBearer ? "authorization" : route.protocol.credentialHeader(url, sent);
    headers.set(usual, usual === "authorization" ? `Bearer ${secret}` : secret);
  }
}
