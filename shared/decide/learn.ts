import type { TenantKeys } from "../base/crypto.ts";
import { MAX_PARTS_PER_VALUE, MAX_VALUES_PER_SESSION } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import { compact } from "../base/text.ts";
import { areToldApart, canonicalOf } from "../detect/known/canonical.ts";
import { partsOfHanName } from "../detect/known/han-name-parts.ts";
import { partsOf } from "../detect/known/parts.ts";
import type { EffectivePolicy } from "../policy/effective.ts";
import type { Origin } from "../read/types.ts";
import { ID_LENGTH, type Id, idOf, labelOf, markedIds } from "./placeholders/placeholder.ts";
import type { SessionState } from "./state.ts";
import type { Kind, PlacedPart, Row } from "./vault/vault.ts";

/** Where values are learned, and what their ids are hashed with. */
export interface Learner {
  state: SessionState;
  keys: TenantKeys;
  scope: string;
  /** Chinese names are divided. They are not where they get stand-ins: one of a single character would turn up by chance. */
  dividesHan?: boolean;
}

/**
 * Shared prompts and vectors need the same placeholder in every session; memory needs it in every later one. `opened` says
 * that the conversation has begun, after which a system message is no longer a shared prompt.
 */
export function scopeFor(
  origin: Origin,
  opened: boolean,
  { subject, scope }: SessionState,
  { sink }: EffectivePolicy,
): string {
  if (origin === "document" || (origin === "system" && !opened)) return "tenant";
  return sink === "memory" && subject ? subject : (scope as string);
}

/** A value has a few parts, unless it is a long key or a declared field of many lines. */
const MAX_ROWS_PER_SESSION = 2 * MAX_VALUES_PER_SESSION;

function requireRoom({ valueCount, vault }: SessionState): void {
  if (valueCount < MAX_VALUES_PER_SESSION && vault.size < MAX_ROWS_PER_SESSION) return;
  throw new Refusal(
    "too_large",
    `A session holds at most ${MAX_VALUES_PER_SESSION} distinct values, or ${MAX_ROWS_PER_SESSION} with their parts. Start a new one.`,
  );
}

function addWithId(text: string, kind: Kind, { state, keys, scope }: Learner): Row {
  const { vault } = state;
  requireRoom(state);
  const canonical = canonicalOf(kind.type, text);
  const alike = vault.canonicalRow(canonical, kind.type, true);
  const first = alike !== undefined && areToldApart(kind.type, text, vault.text(alike)) ? undefined : alike;
  const isFree = (id: Id): boolean => vault.rowWithId(id) === undefined;
  if (first !== undefined) {
    for (const id of markedIds(keys, vault.id(first).slice(0, ID_LENGTH), text)) {
      if (isFree(id)) return state.add(compact(text), { ...kind, label: vault.kind(first).label }, id, first);
    }
  }
  // A value with more spellings than there are marks gives each further one an id of its own.
  for (let attempt = 0; ; attempt++) {
    const id = idOf(keys, scope, kind.type, first === undefined ? canonical : text, attempt);
    if (isFree(id)) return state.add(compact(text), kind, id, first);
  }
}

const isBareStreet = (address: string): boolean =>
  /^(?:\d+\w?(?: [\p{L}.]+){1,3}|[\p{L}.-]+(?: [\p{L}.]+)? \d+\w?)$/u.test(address);

/** The row of a value, which is added with its parts if it is new. `cue` is the label or title before it. */
export function learn(value: string, found: Omit<Kind, "role" | "label">, cue: string, learner: Learner): Row {
  const { state } = learner;
  const { vault } = state;
  const known = vault.valueRow(value);
  if (known !== undefined) return known;

  const { type, rule, origin, source } = found;
  const kindOf = (role: Kind["role"], name = type): Kind => ({
    role,
    type,
    rule,
    label: labelOf(name),
    origin,
    source,
  });
  // A street that comes by itself keeps the placeholder that it had in its address.
  const asPart = vault.partRow(value, type);
  const hanParts = type === "person" && learner.dividesHan ? partsOfHanName(value) : undefined;
  const spans = asPart === undefined ? (hanParts ?? partsOf(type, value, cue)) : [];
  if (spans.length > MAX_PARTS_PER_VALUE) {
    throw new Refusal(
      "too_large",
      `A hidden value has more than ${MAX_PARTS_PER_VALUE} lines or quotes. Leave it out.`,
    );
  }
  if (spans.length === 1 && spans[0].end - spans[0].start === value.length) {
    // An address that could not be divided is more than a street.
    const role = type === "address" && !isBareStreet(value) ? undefined : spans[0].role;
    return addWithId(value, kindOf("value", role), learner);
  }

  const parts = spans.map(({ start, end, role }): PlacedPart => {
    const text = value.slice(start, end);
    const row = vault.partRow(text, type);
    return [row ?? addWithId(text, kindOf("part", role), learner), start];
  });
  requireRoom(state);
  const first = vault.canonicalRow(canonicalOf(type, value), type, false);
  return state.add(compact(value), kindOf("value"), asPart === undefined ? parts : [[asPart, 0]], first);
}
