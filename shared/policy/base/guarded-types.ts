import type { GuardedTypes } from "../../detect/types.ts";
import { ACTIONS, type Actions } from "../common-schema.ts";
import { toolRulesOf, typesOf } from "../cross-check.ts";
import type { Policy } from "../schema.ts";
import { isSame, rankOfForms, usualAction } from "./strictness.ts";

/** How strict each action is that the policy may take on a type when it leaves. */
function ranksOf(policy: Policy, tables: Actions[], type: string): number[] {
  const stated = tables.flatMap((table) => (Object.hasOwn(table, type) ? [table[type]] : []));
  return [usualAction(policy, type), ...stated].map(rankOfForms);
}

const declaredIn = (policy: Policy): unknown[] =>
  [...toolRulesOf(policy)].flatMap(([steps, { results }]) => (results?.fields ? [[steps, results.fields]] : []));

/** What keeps a tenant's own rules, word lists and declared fields from giving a locked type's values a looser type. */
export function guardedTypesOf(base: Policy, lockedTypes: string[], policy: Policy): GuardedTypes | undefined {
  if (lockedTypes.length === 0) return undefined;
  const idsOf = ({ rules, wordLists }: Policy): string[] => [...rules, ...wordLists].map(({ id }) => id);
  const inherited = new Set(idsOf(base));
  const against = idsOf(policy).filter((id) => !inherited.has(id));
  if (!isSame(declaredIn(base), declaredIn(policy))) against.push("declared");
  if (against.length === 0) return undefined;
  const tools = [...toolRulesOf(policy)].map(([, rules]) => rules);
  const tables = [
    ...[...Object.values(policy.sinks), ...Object.values(policy.profiles), ...tools].map(
      ({ actions }) => actions ?? {},
    ),
    ...tools.flatMap((rules) => Object.values(rules.arguments ?? {})),
  ];
  const byType = (types: Iterable<string>, pick: (a: number, b: number) => number): Record<string, number> =>
    Object.fromEntries(Array.from(types, (type) => [type, ranksOf(policy, tables, type).reduce((a, b) => pick(a, b))]));
  const needs = byType(lockedTypes, Math.max);
  // A secret's placeholder is restored in fewer places than any other.
  if (needs.secret >= ACTIONS.indexOf("pseudonymize")) needs.secret = ACTIONS.indexOf("block");
  return { against, needs, offers: byType(typesOf(policy), Math.min) };
}
