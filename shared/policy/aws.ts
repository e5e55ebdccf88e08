import type { Upstream } from "./upstream-schema.ts";

interface AccessKey {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
}

/** Reads a credential for `sigv4`: `ID:SECRET`, or `ID:SECRET:TOKEN` for a temporary key. */
export function accessKeyIn(credential: string): AccessKey | undefined {
  const [, accessKeyId, secretAccessKey, sessionToken] =
    /^(\w+):([^\s:]+)(?::([^\s:]+))?$/.exec(credential.trim()) ?? [];
  return accessKeyId ? { accessKeyId, secretAccessKey, sessionToken } : undefined;
}

const REGION_IN_HOST = /^https:\/\/[^/]*?\.([a-z]{2,4}(?:-[a-z]+)+-\d+)\.(?:vpce\.)?(?:amazonaws\.|api\.aws)/;

export const regionOf = ({ credential, url }: Pick<Upstream, "credential" | "url">): string | undefined =>
  credential?.region ?? REGION_IN_HOST.exec(url)?.[1];
