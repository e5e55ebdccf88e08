import { keyedHash, type TenantKeys } from "../base/crypto.ts";
import type { Action } from "../policy/common-schema.ts";
import { generalize } from "./actions/generalize.ts";
import { partial } from "./actions/partial.ts";
import { maskOf } from "./placeholders/placeholder.ts";
import type { Entry } from "./state.ts";

const HASH_LENGTH = 16;

/** What an action puts in a value's place, or nothing where the value has no such form. */
export function formOf(action: Action, { value, type, placeholder }: Entry, keys: TenantKeys): string | undefined {
  switch (action) {
    case "allow":
      return value;
    case "partial":
      return partial(type, value);
    case "generalize":
      return generalize(type, value);
    case "hash":
      return `${type}#${keyedHash(keys, "hash", value).toString("hex").slice(0, HASH_LENGTH)}`;
    case "pseudonymize":
      return placeholder;
    case "mask":
      return maskOf(type);
    case "drop":
    case "block":
      return "";
  }
}
