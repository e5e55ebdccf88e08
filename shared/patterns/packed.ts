import type { CharSet } from "./char-set.ts";
import { type Keys, keysOf } from "./keys.ts";
import type { Pattern } from "./parse.ts";

/** Patterns that have been parsed, and the keys of those that have any. */
export interface Prepared {
  patterns: Pattern[];
  keys: (Keys | undefined)[];
}

export const prepare = (patterns: Pattern[]): Prepared => ({ patterns, keys: patterns.map(keysOf) });

/** A set or a node, in which each part is the place of an earlier one. */
type Item = CharSet | Record<string, unknown>;

/** JSON in which equal parts stand once. Unpacking it takes a tenth of the time that preparing does. */
export function pack({ patterns, keys }: Prepared): string {
  const places = new Map<string, number>();
  const placeOf = (item: Item): number => {
    const json = JSON.stringify(item);
    if (!places.has(json)) places.set(json, places.size);
    return places.get(json) as number;
  };
  const add = (node: Pattern): number => {
    if ("set" in node) return placeOf({ ...node, set: placeOf(node.set) });
    return placeOf("items" in node ? { ...node, items: node.items.map(add) } : { ...node, item: add(node.item) });
  };
  const roots = patterns.map(add);
  return `[[${[...places.keys()]}],[${roots}],${JSON.stringify(keys)}]`;
}

export function unpack(json: string): Prepared {
  const [items, roots, keys]: [Item[], number[], (Keys | null)[]] = JSON.parse(json);
  const at = (place: unknown): Pattern => items[place as number] as Pattern;
  for (const item of items) {
    if (!("kind" in item)) continue;
    if ("set" in item) item.set = items[item.set as number];
    else if ("items" in item) item.items = (item.items as number[]).map(at);
    else item.item = at(item.item);
    // JSON has no infinity.
    if (item.max === null) item.max = Number.POSITIVE_INFINITY;
  }
  return {
    patterns: roots.map(at),
    keys: keys.map((each) => (each ? { ...each, reach: each.reach ?? Number.POSITIVE_INFINITY } : undefined)),
  };
}
