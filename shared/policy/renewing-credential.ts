import * as z from "zod";
import { embeddedJson } from "../base/json/parse.ts";

const GOOGLE_TOKEN_URL = "https://oauth2.googleapis.com/token";

const isTokenUrl = (url: string): boolean =>
  /^https?:\/\/[^@/?#]+([/?][^#]*)?$/i.test(url) && z.url().safeParse(url).success;

const text = z.string().min(1);
const tokenUrl = z.string().refine(isTokenUrl, "use an http or https address with no user, password or fragment");

const client = {
  token_uri: tokenUrl,
  client_id: text,
  token_endpoint_auth_method: z.enum(["client_secret_post", "client_secret_basic"]).optional(),
  scope: text.optional(),
  resource: text.optional(),
  audience: text.optional(),
};
const refreshable = { ...client, client_secret: text.optional(), refresh_token: text };
const ofGoogle = { token_uri: tokenUrl.default(GOOGLE_TOKEN_URL) };

/** The members are named as in OAuth and in Google's files, which hold more that Weir has no use for. */
export const renewingCredentialSchema = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("client_credentials"), ...client, client_secret: text }),
  z.strictObject({ type: z.literal("refresh_token"), ...refreshable }),
  z.object({ type: z.literal("authorized_user"), ...refreshable, ...ofGoogle }),
  z.object({
    type: z.literal("service_account"),
    ...ofGoogle,
    client_email: text,
    private_key: text.regex(/^-----BEGIN [A-Z ]*PRIVATE KEY-----\r?\n/, "use the key as it is in Google's file"),
    private_key_id: text.optional(),
    scope: text.default("https://www.googleapis.com/auth/cloud-platform"),
  }),
]);

export type RenewingCredential = z.infer<typeof renewingCredentialSchema>;

const RENEWING_TYPE = /"type"\s*:\s*"(?:client_credentials|refresh_token|authorized_user|service_account)"/;

/** Whether a stored value says how to get tokens. Such a value is never itself sent to an upstream, even if it is faulty. */
export const isRenewing = (value: string): boolean => RENEWING_TYPE.test(value);

export const isGooglesTokenUrl = (url: string): boolean => url === GOOGLE_TOKEN_URL;

/** A stored value was checked when it was stored, unless that was before credentials renewed themselves. */
export function parseRenewing(value: string): RenewingCredential | undefined {
  return renewingCredentialSchema.safeParse(JSON.parse(embeddedJson(value)?.raw ?? "null"), { jitless: true }).data;
}

/** What must never be seen of a stored value. A private key is found without being named. */
export function secretsIn(value: string): string[] {
  const credential = isRenewing(value) ? parseRenewing(value) : undefined;
  if (!credential) return [value];
  if (credential.type === "service_account") return [];
  return [credential.client_secret ?? "", "refresh_token" in credential ? credential.refresh_token : ""];
}
