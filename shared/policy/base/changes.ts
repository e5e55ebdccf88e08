import { createHash } from "node:crypto";
import { type Difference, differences } from "../differences.ts";
import type { Policy } from "../schema.ts";

const byId = <Entry extends { id: string }>(entries: Entry[]): Record<string, Entry> =>
  Object.fromEntries(entries.map((entry) => [entry.id, entry]));

/** A word list may be long and may name people, so it stands as its size and a hash. */
const summaryOf = (words: string[]): string =>
  `${words.length} words (${createHash("sha256").update(words.join("\n")).digest("hex").slice(0, 8)})`;

/** Lists that tenants add to go by their entries, so that one change has one path for all tenants. */
function comparable({
  $schema: _,
  description: __,
  guarded: ___,
  rules,
  wordLists,
  allow,
  secrets,
  disable,
  ...rest
}: Policy): object {
  const asSet = (entries: unknown[]): object =>
    Object.fromEntries(entries.map((entry) => [typeof entry === "string" ? entry : JSON.stringify(entry), true]));
  const lists = wordLists.map((list) => ({ ...list, words: summaryOf(list.words) }));
  const sets = { allow: asSet(allow), secrets: asSet(secrets), disable: asSet(disable) };
  return { ...rest, ...sets, rules: byId(rules), wordLists: byId(lists) };
}

/** What a change of its base does to the policy that a tenant runs under. */
export const changesBetween = (before: Policy, after: Policy): Difference[] =>
  differences(comparable(before), comparable(after));
