import { keyedHash, type TenantKeys } from "../crypto/keyring.ts";

export const ID_LENGTH = 8;

export const labelOf = (name: string): string => name.toUpperCase().replaceAll("-", "_");

export const maskOf = (type: string): string => `[${labelOf(type)}]`;

export const redactionOf = (rule: string): string => `[${labelOf(rule)}_REDACTED]`;

/** The id is a letter, a digit and six of either, so that it never spells a word. `attempt` steps past a collision. */
export function placeholderOf(keys: TenantKeys, scope: string, type: string, value: string, attempt: number): string {
  const hash = keyedHash(keys, "placeholder", scope, type, `${attempt}`, value);
  const rest = (hash.readUIntBE(4, 6) % 36 ** 6).toString(36).padStart(6, "0");
  const id = (10 + (hash.readUInt16BE(0) % 26)).toString(36) + (hash.readUInt16BE(2) % 10) + rest;
  return `[${labelOf(type)}_${id}]`;
}

const PLACEHOLDER_ID = /_[a-z]\d[a-z\d]{6}/i;

/** A quick test that spares most texts the search for markers. */
export const mayHoldPlaceholder = (text: string): boolean => PLACEHOLDER_ID.test(text);
