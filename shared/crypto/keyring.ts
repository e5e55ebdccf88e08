import { Buffer } from "node:buffer";
import { createCipheriv, createDecipheriv, createHmac, randomBytes } from "node:crypto";

/** A tenant's own keys, each 32 bytes in base64url. They outlive a rotation of the master secret, which wraps them. */
export interface TenantKeys {
  hashing: string;
  sealing: string;
}

const SEALED_FORMAT_VERSION = 1;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const REF_LENGTH = 22;

export const newKey = (): string => randomBytes(32).toString("base64url");

/** Encrypts a text. It opens only under the same key and `label`, so a record cannot be moved elsewhere. */
export function seal(key: string, label: string, text: string): Uint8Array {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv("aes-256-gcm", Buffer.from(key, "base64url"), nonce).setAAD(Buffer.from(label));
  const body = [cipher.update(text, "utf8"), cipher.final()];
  return Buffer.concat([Uint8Array.of(SEALED_FORMAT_VERSION), nonce, ...body, cipher.getAuthTag()]);
}

export function unseal(key: string, label: string, sealed: Uint8Array): string {
  if (sealed[0] !== SEALED_FORMAT_VERSION) throw new Error("Unknown format of a sealed value");
  const nonce = sealed.subarray(1, 1 + NONCE_BYTES);
  const decipher = createDecipheriv("aes-256-gcm", Buffer.from(key, "base64url"), nonce);
  decipher.setAAD(Buffer.from(label)).setAuthTag(sealed.subarray(-TAG_BYTES));
  return Buffer.concat([decipher.update(sealed.subarray(1 + NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
}

/** A keyed hash of several texts, of which only the last may hold a NUL. */
export const keyedHash = (keys: TenantKeys, ...parts: string[]): Buffer =>
  createHmac("sha256", keys.hashing).update(parts.join("\0")).digest();

/** Stands for a session, subject or value in records and object names, where the real one may not appear. */
export const refOf = (keys: TenantKeys, kind: string, value: string): string =>
  keyedHash(keys, kind, value).toString("base64url").slice(0, REF_LENGTH);
