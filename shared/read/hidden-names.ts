import type { JsonNode } from "../base/json/node.ts";
import { pathPattern } from "../base/json/path.ts";
import type { Action } from "../policy/common-schema.ts";
import type { Declared, Selected } from "../policy/tools/payload-rules.ts";
import { patternOf, spelled } from "./text-fields/names.ts";

export const declaredOf = (rule: Declared | Action): Declared => (typeof rule === "string" ? { action: rule } : rule);

/**
 * The name by which a rule goes where there are no paths: `notes`, of `$.rows[*].notes`. An `allow` has none, because
 * any text can be dressed up as a field.
 */
export function hiddenName(path: string, rule: Declared | Action): string | undefined {
  if (declaredOf(rule).action === "allow") return undefined;
  return pathPattern(path).findLast(({ name }) => !/^(?:\*|\d+)$/.test(name))?.name;
}

/** The names that a result's rules hide, and what its query has called them. */
export class HiddenNames {
  readonly queries: Selected["queries"];
  readonly #fields: ReadonlyMap<string, string>;
  readonly #followsQuery: boolean;
  #pattern: RegExp | undefined;

  constructor(names: readonly string[], selected?: Selected) {
    this.queries = selected?.queries ?? [];
    this.#fields = new Map([...names.map((name) => [spelled(name), name] as const), ...(selected?.aliases ?? [])]);
    this.#followsQuery = selected !== undefined;
  }

  get pattern(): RegExp {
    this.#pattern ??= patternOf([...this.#fields.keys()]);
    return this.#pattern;
  }

  mayBeIn(text: string): boolean {
    return this.queries.length > 0 || text.search(this.pattern) >= 0;
  }

  /** The field that a key or heading in a text stands for. */
  fieldOf(name: string): string | undefined {
    return this.#fields.get(spelled(name));
  }

  /** The same in JSON, whose keys are exact unless a database has made them. */
  selectedAs(key: string | number): string | undefined {
    const field = this.#followsQuery && typeof key === "string" ? this.fieldOf(key) : undefined;
    return field === key ? undefined : field;
  }

  /** The columns of a row that has no header, if a query selected as many. A list of lists or of records is no row. */
  columnsOf(cells: readonly JsonNode[]): string[] | undefined {
    const queries = this.queries.filter(({ length }) => length === cells.length);
    if (queries.length === 0 || cells.every(({ children }) => children.length > 0)) return undefined;
    return cells.map((_, at) => queries.find((columns) => columns[at].field)?.[at].field ?? "");
  }
}
