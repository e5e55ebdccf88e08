import {
  headingsOf,
  isAllColumns,
  isFigure,
  itemsOf,
  namesIn,
  type SelectList,
  selectListsIn,
} from "../detect/records/queries.ts";
import type { Column } from "../detect/types.ts";
import type { PayloadRules, Selected } from "../policy/tools/payload-rules.ts";
import { hiddenName } from "./hidden-names.ts";
import { spelled } from "./text-fields/names.ts";

const MOST_LISTS = 64;
const MOST_QUERIES = 8;

function selectedIn(lists: readonly string[], hidden: readonly string[]): Selected {
  const fields = new Map(hidden.map((name) => [spelled(name), name]));
  const queries = new Map<string, Column[]>();
  // A subquery stands after the query that uses its names, and a common table before it.
  for (const list of [...lists.toReversed(), ...lists]) {
    const items = itemsOf(list);
    const columns = items.map((item): Column => {
      const names = namesIn(item);
      const field = isFigure(item) ? undefined : names.map((name) => fields.get(spelled(name))).find(Boolean);
      if (field === undefined) return { name: names.at(-1) ?? "" };
      const headings = headingsOf(item, names);
      for (const heading of headings) if (!fields.has(spelled(heading))) fields.set(spelled(heading), field);
      return { name: headings[0], field };
    });
    if (columns.some(({ field }) => field) && !items.some(isAllColumns)) queries.set(list, columns);
  }
  return {
    aliases: [...fields].filter(([alias, field]) => alias !== spelled(field) && alias !== ""),
    queries: [...queries.values()].slice(0, MOST_QUERIES),
  };
}

/** A subquery's `*` does not reach the result unless the query around it has one too. */
function selectsAll(lists: readonly SelectList[]): boolean {
  const outer = lists.filter(({ isInner }) => !isInner);
  return (outer.length > 0 ? outer : lists).some(({ list }) => itemsOf(list).some(isAllColumns));
}

/** A result's rules, with what the SQL in the calls that it answers has made of their fields. */
export function answering<Rules extends PayloadRules | undefined>(rules: Rules, calls: readonly string[]): Rules {
  if (rules?.of !== "result" || !rules.fields) return rules;
  const lists = [...selectListsIn(calls)].slice(0, MOST_LISTS);
  const hidden = Object.entries(rules.fields).flatMap(([path, rule]) => hiddenName(path, rule) ?? []);
  const selected = selectedIn(
    lists.map(({ list }) => list),
    hidden,
  );
  if (hidden.length > 0 && selectsAll(lists)) return { ...rules, selected: { ...selected, needsHeader: true } };
  return selected.aliases.length + selected.queries.length > 0 ? { ...rules, selected } : rules;
}
