import type { JsonNode } from "../base/json/node.ts";
import { PathCursor, pathPattern } from "../base/json/path.ts";
import { Refusal } from "../base/refusal.ts";
import { credentialName } from "../detect/secrets/fields.ts";
import type { Action, Actions } from "../policy/common-schema.ts";
import type { PayloadRules } from "../policy/tools/payload-rules.ts";
import { columnNamesOf } from "./column-names.ts";

export interface Declared {
  action: Action;
  type?: string;
}

type Tracked<T> = readonly (readonly [PathCursor, T])[];

const track = <T>(table: Record<string, T> = {}): Tracked<T> =>
  Object.entries(table).map(([path, rule]) => [new PathCursor(pathPattern(path)), rule]);

/** Where a walk stands in a payload, as far as the rules for its fields go. */
export class FieldScope {
  readonly #rules: PayloadRules;
  readonly #fields: Tracked<Action | Declared>;
  readonly #clearances: Tracked<Actions>;
  readonly #keep: readonly PathCursor[] | undefined;
  /** Of the table whose rows lie here or further in. */
  #columns: readonly string[] | undefined;
  /** A rule names this value by its column. */
  isCell = false;

  private constructor(
    rules: PayloadRules,
    fields: Tracked<Action | Declared>,
    clearances: Tracked<Actions>,
    keep: readonly PathCursor[] | undefined,
  ) {
    this.#rules = rules;
    this.#fields = fields;
    this.#clearances = clearances;
    this.#keep = keep;
  }

  static root(rules: PayloadRules): FieldScope {
    if (rules.of === "arguments") return new FieldScope(rules, [], track(rules.clearances), undefined);
    const keep = rules.keep?.map((path) => new PathCursor(pathPattern(path)));
    return new FieldScope(rules, track(rules.fields), [], keep);
  }

  /** Gives the scope of each child of a container. A cell in a list goes by the name that a header gives its column. */
  within(container: JsonNode): (child: JsonNode, index: number) => FieldScope {
    const readsColumns = this.#rules.of === "result" && this.#rules.columns && this.#fields.length > 0;
    if (!readsColumns) return (child, index) => this.enter(child.key ?? index);
    const columns = this.#columns;
    const isList = container.kind === "array";
    if (columns && isList && container.key === undefined) {
      return (_cell, index) => {
        const cell = this.enter(index, columns[index]);
        cell.isCell = cell.declared !== undefined && !this.enter(index).declared;
        return cell;
      };
    }
    const table = columns && isList ? undefined : columnNamesOf(container);
    return (child, index) => {
      const inner = this.enter(child.key ?? index);
      if ((child.key ?? index) !== table?.header) inner.#columns = table?.names ?? columns;
      return inner;
    };
  }

  enter(step: string | number, column?: string): FieldScope {
    if (this.#fields.length === 0 && this.#clearances.length === 0 && !this.#keep) return this;
    const follow = <T>(tracked: Tracked<T>): Tracked<T> => {
      const entered = tracked.map(([cursor, rule]) => [cursor.enter(step, column), rule, cursor.matched] as const);
      // Rules that matched further out come first, so that the one nearest to a value is the last.
      const alive = entered.filter(([cursor]) => cursor.alive).sort((a, b) => Number(b[2]) - Number(a[2]));
      return alive.map(([cursor, rule]) => [cursor, rule]);
    };
    const keep = this.#keep?.map((cursor) => cursor.enter(step)).filter((cursor) => cursor.alive);
    return new FieldScope(this.#rules, follow(this.#fields), follow(this.#clearances), keep);
  }

  get declared(): Declared | undefined {
    const rule = this.#fields.findLast(([cursor]) => cursor.matched)?.[1];
    return typeof rule === "string" ? { action: rule } : rule;
  }

  get clearances(): Actions | undefined {
    const matched = this.#clearances.filter(([cursor]) => cursor.matched);
    return matched.length > 0 ? Object.assign({}, ...matched.map(([, actions]) => actions)) : undefined;
  }

  get maxLength(): number | undefined {
    return this.#rules.of === "result" ? this.#rules.maxLength : undefined;
  }

  /** Whether the field that this scope has just entered is left out, by a rule or for its name. */
  drops(key: string | undefined, value?: JsonNode): "rule" | "credential" | undefined {
    const declared = this.declared;
    if (declared?.action === "drop") return "rule";
    if (this.#keep && !this.#keep.some((cursor) => cursor.matched || (value?.children.length ?? 0) > 0)) return "rule";
    const kind = key === undefined || declared || value?.kind === "literal" ? undefined : credentialName(key);
    if (!kind) return undefined;
    const rules = this.#rules;
    if (rules.of === "result") return "credential";
    if (rules.allowArguments?.includes(key as string)) return undefined;
    if (kind === "token") return "credential";
    throw new Refusal(
      "blocked",
      `An argument is named like a password or secret, and tools are never sent one. Leave it out, or add its name to ${rules.policyPath}.allowArguments in the policy.`,
    );
  }
}
