import { keyedHash, type TenantKeys } from "../base/crypto.ts";
import type { Action } from "../policy/common-schema.ts";
import { generalize } from "./actions/generalize.ts";
import { partial } from "./actions/partial.ts";
import { maskOf } from "./placeholders/placeholder.ts";
import type { Row, Vault } from "./vault/vault.ts";

const HASH_LENGTH = 16;

export interface Writer {
  vault: Vault;
  keys: TenantKeys;
  /** Nothing where the part can have none. */
  standInFor(part: Row): string | undefined;
}

/** A value with each of its parts replaced. */
function partByPart(vault: Vault, row: Row, replace: (part: Row) => string): string {
  if (vault.hasId(row)) return replace(row);
  const value = vault.text(row);
  let text = "";
  let copied = 0;
  for (const [part, start] of vault.parts(row)) {
    text += value.slice(copied, start) + replace(part);
    copied = start + vault.text(part).length;
  }
  return text + value.slice(copied);
}

/** Every value has every form but a general one. */
export const hasForm = (action: Action, vault: Vault, row: Row): boolean =>
  action !== "generalize" || generalize(vault.kind(row).type, vault.text(row)) !== undefined;

/** What an action puts in a value's place. */
export function formOf(action: Action, row: Row, { vault, keys, standInFor }: Writer, around: string): string {
  const value = vault.text(row);
  const { type } = vault.kind(row);
  switch (action) {
    case "allow":
      return value;
    case "partial":
      return partial(type, value);
    case "generalize":
      return generalize(type, value, around) as string;
    case "hash":
      return `${type}#${keyedHash(keys, "hash", value).toString("hex").slice(0, HASH_LENGTH)}`;
    case "substitute":
      return partByPart(vault, row, (part) => standInFor(part) ?? vault.placeholder(part));
    case "pseudonymize":
      return partByPart(vault, row, (part) => vault.placeholder(part));
    case "mask":
      return maskOf(type);
    case "drop":
    case "block":
      return "";
  }
}
