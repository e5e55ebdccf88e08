import { keyedHash, type TenantKeys } from "../../base/crypto.ts";

export const ID_LENGTH = 8;

export const labelOf = (name: string): string => name.toUpperCase().replaceAll("-", "_");

/** A session may still hold values of types that the policy has since given up. */
export function withLabelsOf(labels: ReadonlySet<string>, types: ReadonlySet<string>): ReadonlySet<string> {
  const missing = [...types].map(labelOf).filter((label) => !labels.has(label));
  return missing.length === 0 ? labels : new Set([...labels, ...missing]);
}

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
