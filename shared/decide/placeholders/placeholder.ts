import { keyedHash, type TenantKeys } from "../../base/crypto.ts";

/** A letter, a digit and six of either, so that it never spells a word. A further spelling adds a mark: `k3f9x2ab_7k`. */
export type Id = string;

export const ID_LENGTH = 8;
/** A digit and a letter. */
const MARK_COUNT = 260;

export const labelOf = (name: string): string => name.toUpperCase().replaceAll("-", "_");

/** A part of a name or an address says which it is. Every other part has its type for a label. */
export const PART_LABELS: ReadonlyMap<string, "person" | "address"> = new Map([
  ...["FIRST_NAME", "MIDDLE_NAME", "SURNAME"].map((label) => [label, "person"] as const),
  ...["STREET", "CITY", "STATE", "POSTCODE", "COUNTRY"].map((label) => [label, "address"] as const),
]);

/** A session may still hold values of types that the policy has since given up. */
export function withLabelsOf(labels: ReadonlySet<string>, types: ReadonlySet<string>): ReadonlySet<string> {
  const missing = [...types].map(labelOf).filter((label) => !labels.has(label));
  return missing.length === 0 ? labels : new Set([...labels, ...missing]);
}

export const maskOf = (type: string): string => `[${labelOf(type)}]`;

const WRITTEN_MASKS = /\[[A-Z][A-Z\d_]*\]/g;

/** The masks that a call's rewrites put in the place of values. */
export const masksIn = (rewrites: readonly string[]): Set<string> =>
  new Set(rewrites.flatMap((rewrite) => rewrite.match(WRITTEN_MASKS) ?? []));

export const redactionOf = (rule: string): string => `[${labelOf(rule)}_REDACTED]`;

/** `attempt` steps past a collision. */
export function idOf(keys: TenantKeys, scope: string, type: string, canonical: string, attempt: number): Id {
  const hash = keyedHash(keys, "placeholder", scope, type, `${attempt}`, canonical);
  const rest = (hash.readUIntBE(4, 6) % 36 ** 6).toString(36).padStart(6, "0");
  return (10 + (hash.readUInt16BE(0) % 26)).toString(36) + (hash.readUInt16BE(2) % 10) + rest;
}

/** The marks that a spelling may take, in the order in which it tries them. */
export function* markedIds(keys: TenantKeys, id: Id, spelling: string): Generator<Id> {
  const first = keyedHash(keys, "mark", id, spelling).readUInt16BE(0);
  for (let step = 0; step < MARK_COUNT; step++) {
    const mark = (first + step) % MARK_COUNT;
    yield `${id}_${mark % 10}${(10 + Math.floor(mark / 10)).toString(36)}`;
  }
}

/** As an agent, a log or memory holds it. */
export const placeholderOf = (label: string, id: Id): string => `[${label}_${id}]`;

const PLACEHOLDER = /^\[(.*?)_([a-z\d]{8}(?:_\d[a-z])?)\]$/;

export function parsePlaceholder(placeholder: string): { label: string; id: Id } | undefined {
  const match = PLACEHOLDER.exec(placeholder);
  return match ? { label: match[1], id: match[2] } : undefined;
}

/** An id fits two numbers of 32 bits, of which the first is never 0. */
export const highOf = (id: Id): number => Number.parseInt(id.slice(0, 2) + (id.slice(ID_LENGTH + 1) || "00"), 36);
export const lowOf = (id: Id): number => Number.parseInt(id.slice(2, ID_LENGTH), 36);

export function idFrom(high: number, low: number): Id {
  const head = high.toString(36);
  return head.slice(0, 2) + low.toString(36).padStart(6, "0") + (head.endsWith("00") ? "" : `_${head.slice(2)}`);
}

const PLACEHOLDER_ID = /[a-z]\d[a-z\d]{6}(?<=(?:^|[^a-z\d]|%[\da-f]{2}|\\[nrt]).{8})s?(?![a-z\d])/i;

/** A quick test that spares most texts the search for markers. */
export const mayHoldPlaceholder = (text: string): boolean => PLACEHOLDER_ID.test(text);

const WRITTEN_PLACEHOLDER = /[A-Z]_[a-z]\d[a-z\d]{6}(?:_\d[a-z])?\]/;

/** Whether a text holds one as Weir writes it. */
export const holdsPlaceholder = (text: string): boolean => WRITTEN_PLACEHOLDER.test(text);

const WRITTEN_PLACEHOLDERS = new RegExp(WRITTEN_PLACEHOLDER, "g");

export const countPlaceholders = (text: string): number => text.match(WRITTEN_PLACEHOLDERS)?.length ?? 0;
