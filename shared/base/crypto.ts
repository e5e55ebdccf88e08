import { Buffer } from "node:buffer";
import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { sharedCache } from "./memory.ts";

/** A tenant's own keys, each 32 bytes in base64url. They outlive a rotation of the master secret, which wraps them. */
export interface TenantKeys {
  hashing: string;
  sealing: string;
}

const SEALED_FORMAT_VERSION = 1;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const REF_LENGTH = 22;

const utf8 = new TextEncoder();

/** workerd's `Buffer.from` copies bytes one at a time, and converts strings slowly. */
const asBuffer = ({ buffer, byteOffset, length }: Uint8Array): Buffer => Buffer.from(buffer, byteOffset, length);

export const newKey = (): string => randomBytes(32).toString("base64url");

/** Encrypts a text. It opens only under the same key and `label`, so a record cannot be moved elsewhere. */
export function seal(key: string, label: string, text: string): Uint8Array {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv("aes-256-gcm", Buffer.from(key, "base64url"), nonce).setAAD(utf8.encode(label));
  const body = [cipher.update(utf8.encode(text)), cipher.final()];
  return Buffer.concat([Uint8Array.of(SEALED_FORMAT_VERSION), nonce, ...body, cipher.getAuthTag()]);
}

export function unseal(key: string, label: string, sealed: Uint8Array): string {
  if (sealed[0] !== SEALED_FORMAT_VERSION) throw new Error("Unknown format of a sealed value");
  const nonce = sealed.subarray(1, 1 + NONCE_BYTES);
  const decipher = createDecipheriv("aes-256-gcm", Buffer.from(key, "base64url"), nonce);
  decipher.setAAD(Buffer.from(label)).setAuthTag(sealed.subarray(-TAG_BYTES));
  return Buffer.concat([decipher.update(sealed.subarray(1 + NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
}

const KEYED_STATE_BYTES = 1200;
const keyedStates = sharedCache<string, ReturnType<typeof hmac.create>>("lookups", () => KEYED_STATE_BYTES, {
  memoMethod: (key) => hmac.create(sha256, utf8.encode(key)),
});

/**
 * An HMAC-SHA256 of several texts, of which only the last may hold a NUL. A call takes dozens of these, all short, and
 * copying a keyed state costs a fraction of setting up a native one.
 */
export function keyedHash(keys: TenantKeys, ...parts: string[]): Buffer {
  const keyed = keyedStates.memo(keys.hashing);
  return asBuffer(
    keyed
      .clone()
      .update(utf8.encode(parts.join("\0")))
      .digest(),
  );
}

/** Stands for a session, subject or value in records and object names, where the real one may not appear. */
export const refOf = (keys: TenantKeys, kind: string, value: string): string =>
  keyedHash(keys, kind, value).toString("base64url").slice(0, REF_LENGTH);
