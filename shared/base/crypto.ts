import { Buffer } from "node:buffer";
import {
  createCipheriv,
  createDecipheriv,
  createSecretKey,
  type DecipherGCM,
  type KeyObject,
  randomBytes,
} from "node:crypto";
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { borrowedUtf8 } from "./borrowed-utf8.ts";
import { sharedCache } from "./memory.ts";
import { isHighSurrogate } from "./text.ts";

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

const KEY_OBJECT_BYTES = 400;
/** Setting one up takes longer than sealing a call's changes with it. */
const keyObjects = sharedCache<string, KeyObject>("lookups", () => KEY_OBJECT_BYTES, {
  memoMethod: (key) => createSecretKey(key, "base64url"),
});

export const newKey = (): string => randomBytes(32).toString("base64url");

/** Encrypts a text. It opens only under the same key and `label`, so a record cannot be moved elsewhere. */
export function seal(key: string, label: string, text: string): Uint8Array {
  const [sealed] = sealInPieces(key, label, text, text.length);
  return sealed;
}

/** The same bytes, a piece at a time, so that a long text is never there several times over. */
export function* sealInPieces(key: string, label: string, text: string, chars: number): Generator<Uint8Array> {
  const nonce = crypto.getRandomValues(new Uint8Array(NONCE_BYTES));
  const cipher = createCipheriv("aes-256-gcm", keyObjects.memo(key), nonce).setAAD(utf8.encode(label));
  const pending: Uint8Array[] = [Uint8Array.of(SEALED_FORMAT_VERSION), nonce];
  let at = 0;
  while (text.length - at > chars) {
    const end = at + chars - (isHighSurrogate(text.charCodeAt(at + chars - 1)) ? 1 : 0);
    yield Buffer.concat([...pending.splice(0), cipher.update(utf8.encode(text.slice(at, end)))]);
    at = end;
  }
  yield Buffer.concat([...pending, cipher.update(utf8.encode(text.slice(at))), cipher.final(), cipher.getAuthTag()]);
}

function decipherFor(key: string, label: string, first: Uint8Array, last: Uint8Array): DecipherGCM {
  if (first[0] !== SEALED_FORMAT_VERSION) throw new Error("Unknown format of a sealed value");
  const decipher = createDecipheriv("aes-256-gcm", keyObjects.memo(key), first.subarray(1, 1 + NONCE_BYTES));
  return decipher.setAAD(Buffer.from(label)).setAuthTag(last.subarray(-TAG_BYTES));
}

export function unseal(key: string, label: string, sealed: Uint8Array): string {
  const decipher = decipherFor(key, label, sealed, sealed);
  return Buffer.concat([decipher.update(sealed.subarray(1 + NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
}

/** Opens a sealed value that was cut up, and empties `pieces` as it goes. Only the last may be shorter than a tag. */
export function unsealPieces(key: string, label: string, pieces: Uint8Array[]): string {
  const last = pieces.length === 1 ? (pieces.pop() as Uint8Array) : Buffer.concat(pieces.splice(-2));
  if (pieces.length === 0) return unseal(key, label, last);
  const decipher = decipherFor(key, label, pieces[0], last);
  pieces[0] = pieces[0].subarray(1 + NONCE_BYTES);
  pieces.push(last.subarray(0, -TAG_BYTES));
  const decoder = new TextDecoder("utf-8", { fatal: false, ignoreBOM: true });
  const texts: string[] = [];
  for (let piece = pieces.shift(); piece; piece = pieces.shift())
    texts.push(decoder.decode(decipher.update(piece), { stream: true }));
  return texts.join("") + decoder.decode(decipher.final());
}

const KEYED_STATE_BYTES = 1200;
const keyedStates = sharedCache<string, ReturnType<typeof hmac.create>>("lookups", () => KEYED_STATE_BYTES, {
  memoMethod: (key) => hmac.create(sha256, utf8.encode(key)),
});

/** Making a state and a buffer costs more than hashing a short text, so every hash is worked out in these. */
let working: ReturnType<typeof hmac.create> | undefined;
const output = Buffer.alloc(sha256.outputLen);

/**
 * An HMAC-SHA256 of several texts, of which only the last may hold a NUL. A call takes dozens of these, all short, and
 * copying a keyed state costs a fraction of setting up a native one. The next hash overwrites the result.
 * `_cloneInto` is internal to its library, whose version is therefore pinned.
 */
export function keyedHash(keys: TenantKeys, ...parts: string[]): Buffer {
  working = keyedStates.memo(keys.hashing)._cloneInto(working);
  working.update(borrowedUtf8(parts.join("\0"))).digestInto(output);
  return output;
}

/** Stands for a session, subject or value in records and object names, where the real one may not appear. */
export const refOf = (keys: TenantKeys, kind: string, value: string): string =>
  keyedHash(keys, kind, value).toString("base64url").slice(0, REF_LENGTH);
