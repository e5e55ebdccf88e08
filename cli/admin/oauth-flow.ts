import { randomUUID } from "node:crypto";
import {
  type AuthorizationServerMetadata,
  checkResourceAllowed,
  discoverOAuthServerInfo,
  exchangeAuthorization,
  extractWWWAuthenticateParams,
  type OAuthClientInformationMixed,
  type OAuthTokens,
  registerClient,
  selectClientAuthMethod,
  startAuthorization,
} from "@modelcontextprotocol/client";
import type { RenewingCredential } from "../../shared/policy/renewing-credential.ts";
import { Failure } from "../failure.ts";
import { secureUrl, send } from "../http.ts";
import { note, printable } from "../output.ts";
import { listenForCallback } from "./callback.ts";

interface FlowOptions {
  /** One that was registered beforehand. */
  client?: OAuthClientInformationMixed;
  scope?: string;
  port: number;
}

export interface Granted {
  tokens: OAuthTokens;
  /** Missing if the server gave no refresh token. */
  renewing?: RenewingCredential;
}

interface Discovered {
  issuer: string;
  metadata: AuthorizationServerMetadata;
  resource: URL;
  scope?: string;
}

/** The SDK's errors may quote a server's whole answer, so only an OAuth error code is repeated. */
const failed =
  (step: string) =>
  (error: Error & { code?: unknown }): never => {
    const reason = /^[a-z_]{1,40}$/.test(`${error.code ?? ""}`) ? error.code : error.name;
    throw new Failure("failed", `${step} failed (${reason}). Nothing was stored.`).because(error);
  };

/** Finds who issues tokens for an MCP server, from its challenge or its published metadata (RFC 9728). */
async function discover(server: URL): Promise<Discovered> {
  const challenged = await send(server.href, {
    method: "POST",
    headers: { accept: "application/json, text/event-stream", "content-type": "application/json" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 0, method: "ping" }),
  });
  await challenged.body?.cancel();
  const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(challenged);
  const found = await discoverOAuthServerInfo(server, { resourceMetadataUrl }).catch(failed("Finding its login"));
  const { authorizationServerUrl: issuer, authorizationServerMetadata: metadata, resourceMetadata } = found;
  if (!metadata) {
    throw new Failure(
      "failed",
      `${server.origin} publishes no OAuth metadata. Store a token: weir credentials set NAME`,
    );
  }
  const resource = new URL(resourceMetadata?.resource ?? server);
  // Otherwise a server could have a token made for another, and be sent it.
  if (!checkResourceAllowed({ requestedResource: server, configuredResource: resource })) {
    throw new Failure("failed", `${server.origin} asks for a token that is meant for another address.`);
  }
  for (const endpoint of [metadata.authorization_endpoint, metadata.token_endpoint]) secureUrl(endpoint);
  return { issuer, metadata, resource, scope: scope ?? resourceMetadata?.scopes_supported?.join(" ") };
}

function register(
  { issuer, metadata }: Discovered,
  redirect: string,
  scope?: string,
): Promise<OAuthClientInformationMixed> {
  if (!metadata.registration_endpoint) {
    const remedy =
      "Register one with the redirect address http://127.0.0.1:PORT/callback, then give --client-id and --port.";
    throw new Failure("usage", `The server does not register clients by itself. ${remedy}`);
  }
  const clientMetadata = {
    client_name: "Weir",
    application_type: "native",
    redirect_uris: [redirect],
    grant_types: ["authorization_code", "refresh_token"],
    response_types: ["code"],
    token_endpoint_auth_method: "none",
  };
  return registerClient(issuer, { metadata, clientMetadata, scope }).catch(failed("Registering Weir"));
}

function renewingOf(found: Discovered, client: OAuthClientInformationMixed, refreshToken: string): RenewingCredential {
  const { token_endpoint, token_endpoint_auth_methods_supported: methods = [] } = found.metadata;
  const isBasic = selectClientAuthMethod(client, methods) === "client_secret_basic";
  return {
    type: "refresh_token",
    token_uri: token_endpoint,
    client_id: client.client_id,
    client_secret: client.client_secret,
    token_endpoint_auth_method: isBasic ? "client_secret_basic" : undefined,
    refresh_token: refreshToken,
    resource: found.resource.href,
  };
}

/** Takes the person at the terminal through an MCP server's authorization: OAuth 2.1 with PKCE. */
export async function authorize(server: URL, options: FlowOptions): Promise<Granted> {
  const found = await discover(server);
  const { issuer, metadata, resource } = found;
  // Many servers give a refresh token only when they are asked for this.
  const offline = metadata.scopes_supported?.includes("offline_access") ? ["offline_access"] : [];
  const scope =
    options.scope ?? ([...new Set([...(found.scope?.split(" ") ?? []), ...offline])].join(" ") || undefined);
  const state = randomUUID();
  const callback = await listenForCallback(options.port, state);
  try {
    const clientInformation = options.client ?? (await register(found, callback.url, scope));
    const common = { metadata, clientInformation, resource };
    const start = { ...common, redirectUrl: callback.url, scope, state };
    const { authorizationUrl, codeVerifier } = await startAuthorization(issuer, start).catch(
      failed("Starting the login"),
    );
    note(`Open this address in a browser on this machine, and log in:\n\n${authorizationUrl}\n`);
    const answer = await callback.answer();
    const authorizationCode = answer.get("code");
    if (!authorizationCode) {
      throw new Failure("failed", `The login was not granted (${printable(answer.get("error") ?? "no code")}).`);
    }
    const iss = answer.get("iss") ?? undefined;
    const exchange = { ...common, authorizationCode, iss, codeVerifier, redirectUri: callback.url };
    const tokens = await exchangeAuthorization(issuer, exchange).catch(failed("Getting a token"));
    return {
      tokens,
      renewing: tokens.refresh_token ? renewingOf(found, clientInformation, tokens.refresh_token) : undefined,
    };
  } finally {
    callback.close();
  }
}
