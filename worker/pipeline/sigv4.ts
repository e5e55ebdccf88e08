import { AwsV4Signer } from "aws4fetch";
import { Refusal } from "../../shared/base/refusal.ts";
import { accessKeyIn, regionOf } from "../../shared/policy/aws.ts";
import type { Upstream } from "../../shared/policy/upstream-schema.ts";
import type { UnsignedRequest } from "./route.ts";

const SIGNED_WITH = /^AWS4-HMAC-SHA256\s+Credential=(\S+?)\/\d{8}\//;

/** A client that insists on signing gives its Weir key as the access key id, which the signature names in the clear. */
export const signingKeyIdOf = (authorization: string): string | undefined => SIGNED_WITH.exec(authorization)?.[1];

/** What a client's own signature brings with it. It covers a body and an address that Weir changes. */
export const SIGNATURE_HEADER = /^x-amz-(?:date|security-token|content-sha256)$/;

/** Signs the request as it is about to leave. */
export async function signForAws(request: UnsignedRequest, credential: string, upstream: Upstream): Promise<void> {
  const { method, url, headers, body } = request;
  const key = accessKeyIn(credential);
  if (!key) {
    const name = upstream.credential?.name;
    throw new Refusal("misconfigured", `For sigv4, store ${name} as ACCESS_KEY_ID:SECRET_ACCESS_KEY.`);
  }
  // Other headers are left unsigned, since Cloudflare changes some on their way out. AWS insists only on its own.
  const signed = [...headers].filter(([name]) => /^(?:x-amz|content-type$)/.test(name) && !SIGNATURE_HEADER.test(name));
  const service = url.hostname.includes("bedrock-mantle") ? "bedrock-mantle" : "bedrock";
  const region = regionOf(upstream);
  const signer = new AwsV4Signer({ ...key, method, url: url.href, headers: signed, body, service, region });
  for (const [name, value] of (await signer.sign()).headers) headers.set(name, value);
}
