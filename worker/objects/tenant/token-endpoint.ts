import { Buffer } from "node:buffer";
import { createSign } from "node:crypto";
import * as z from "zod";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { RenewingCredential } from "../../../shared/policy/renewing-credential.ts";
import { withBody } from "../../platform/body.ts";

const TIMEOUT_MS = 15_000;
const MAX_ANSWER_BYTES = 100_000;
const ASSERTION_SECONDS = 3600;
/** For a server that does not say how long its token lasts. A 401 ends it sooner. */
const USUAL_SECONDS = 3600;

/** RFC 6749, section 5.2. Only these are repeated, since a server's own words may quote what it was sent. */
const ERROR_CODES =
  /"error"\s*:\s*"(invalid_(?:request|client|grant|scope|target)|unauthorized_client|unsupported_grant_type)"/;

const answerSchema = z.object({
  access_token: z.string().regex(/^[!-~]+$/),
  // Entra's first endpoint gives it as a string.
  expires_in: z.coerce.number().positive().catch(USUAL_SECONDS),
  refresh_token: z.string().nullish(),
});

type TokenAnswer = z.infer<typeof answerSchema>;

type ServiceAccount = Extract<RenewingCredential, { type: "service_account" }>;

/** RFC 7523. */
function assertionOf({ client_email, private_key, private_key_id, scope, token_uri }: ServiceAccount): string {
  const iat = Math.floor(Date.now() / 1000);
  const header = { alg: "RS256", typ: "JWT", kid: private_key_id };
  const claims = { iss: client_email, scope, aud: token_uri, iat, exp: iat + ASSERTION_SECONDS };
  const signed = [header, claims].map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
  try {
    return `${signed}.${createSign("RSA-SHA256").update(signed).sign(private_key, "base64url")}`;
  } catch (error) {
    throw new Refusal("misconfigured", "The service account's private key is damaged. Store its file again.").because(
      error,
    );
  }
}

function requestFor(credential: RenewingCredential): { body: URLSearchParams; headers: Headers } {
  const headers = new Headers({ accept: "application/json" });
  if (credential.type === "service_account") {
    const grant = { grant_type: "urn:ietf:params:oauth:grant-type:jwt-bearer", assertion: assertionOf(credential) };
    return { headers, body: new URLSearchParams(grant) };
  }
  const { client_id, client_secret, scope, resource, audience } = credential;
  const isBasic = credential.token_endpoint_auth_method === "client_secret_basic";
  if (isBasic) {
    const pair = [client_id, client_secret ?? ""].map(encodeURIComponent).join(":");
    headers.set("authorization", `Basic ${btoa(pair)}`);
  }
  const grant =
    credential.type === "client_credentials"
      ? { grant_type: credential.type }
      : { grant_type: "refresh_token", refresh_token: credential.refresh_token };
  const fields = Object.entries({ ...grant, scope, resource, audience, ...(!isBasic && { client_id, client_secret }) });
  return { headers, body: new URLSearchParams(fields.filter((field): field is [string, string] => Boolean(field[1]))) };
}

/** Asks the credential's server for an access token. `name` is the credential's, for errors. */
export async function requestToken(tenant: string, name: string, credential: RenewingCredential): Promise<TokenAnswer> {
  const failed = (what: string, cause?: unknown): Refusal =>
    new Refusal("upstream_failed", `The credential ${name} could not be renewed: its token endpoint ${what}.`).because(
      cause,
    );
  const message = await fetch(credential.token_uri, {
    method: "POST",
    ...requestFor(credential),
    redirect: "manual",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error) => Promise.reject(failed("could not be reached", error)));
  const source = {
    tenant,
    message,
    maxBytes: MAX_ANSWER_BYTES,
    tooLarge: (): Refusal => failed("gave too long an answer"),
    broken: (cause: unknown): Refusal => failed("broke off its answer", cause),
  };
  const text = await withBody(source, (bytes) => new TextDecoder().decode(bytes));
  const code = ERROR_CODES.exec(text)?.[1];
  if (code) {
    const remedy = 'Store it again, or run "weir credentials login".';
    throw new Refusal("misconfigured", `The credential ${name} was refused by its token endpoint (${code}). ${remedy}`);
  }
  if (!message.ok) throw failed(`answered with status ${message.status}`);
  try {
    return answerSchema.parse(JSON.parse(text));
  } catch (error) {
    throw failed("gave no access token", error);
  }
}
