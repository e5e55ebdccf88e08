import { refOf, type TenantKeys } from "../base/crypto.ts";
import { compact } from "../base/text.ts";
import { canonicalFormsOf, canonicalOf } from "../detect/known/canonical.ts";

/** Stands for a value in an audit record, the same in every spelling. */
export const valueRef = (keys: TenantKeys, type: string, value: string): string =>
  compact(refOf(keys, "value", canonicalOf(type, value)));

/**
 * What to search the audit log for, given a value of any type: a record holds the value if it has any of these. The
 * first is of the text as it is, which is how release 0.1.0 recorded values.
 */
export const valueRefs = (keys: TenantKeys, text: string): string[] =>
  canonicalFormsOf(text).map((form) => refOf(keys, "value", form));
