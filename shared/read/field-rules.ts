import type { JsonNode } from "../base/json/node.ts";
import { PathCursor, pathPattern } from "../base/json/path.ts";
import { Refusal } from "../base/refusal.ts";
import type { Span } from "../base/text.ts";
import { headerAmong, type TableHeader } from "../detect/records/arrangements.ts";
import { credentialName } from "../detect/secrets/fields.ts";
import type { Actions } from "../policy/common-schema.ts";
import type { Declared, PayloadRules } from "../policy/tools/payload-rules.ts";
import { isBareList, mayHoldRows, startsWithBareRow } from "./bare-rows.ts";
import { declaredOf, HiddenNames, hiddenName } from "./hidden-names.ts";
import { holdsNoCredential } from "./plain-tokens.ts";
import { namedValuesIn } from "./text-fields/find.ts";
import { isMessageKey } from "./text-fields/messages.ts";

/** A value in a text that has a rule, by its key or heading. */
export interface DeclaredSpan extends Span {
  declared: Declared;
}

interface FieldRule extends Declared {
  /** The last name in its path, if it hides. */
  name: string | undefined;
}

type Tracked<T> = readonly (readonly [PathCursor, T])[];

const track = <T, Rule>(
  table: Record<string, T> | undefined,
  ruleOf: (entry: T, path: string) => Rule,
): Tracked<Rule> =>
  Object.entries(table ?? {}).map(([path, entry]) => [new PathCursor(pathPattern(path)), ruleOf(entry, path)]);

const NO_SPANS: readonly DeclaredSpan[] = [];

/** Where a walk stands in a payload, as far as the rules for its fields go. */
export class FieldScope {
  readonly #rules: PayloadRules;
  readonly #names: HiddenNames | undefined;
  readonly #fields: Tracked<FieldRule>;
  readonly #clearances: Tracked<Actions>;
  readonly #keep: readonly PathCursor[] | undefined;
  /** Of the table whose rows lie here or further in. None for its header. */
  #columns: readonly string[] | undefined;
  /** The rows of a `SELECT *` may lie here, and no header has been met on the way. */
  #needsHeader = false;
  /** A rule names this value by its column. */
  isCell = false;

  private constructor(
    rules: PayloadRules,
    names: HiddenNames | undefined,
    fields: Tracked<FieldRule>,
    clearances: Tracked<Actions>,
    keep: readonly PathCursor[] | undefined,
  ) {
    this.#rules = rules;
    this.#names = names;
    this.#fields = fields;
    this.#clearances = clearances;
    this.#keep = keep;
  }

  static root(rules: PayloadRules): FieldScope {
    if (rules.of === "arguments") {
      return new FieldScope(
        rules,
        undefined,
        [],
        track(rules.clearances, (actions) => actions),
        undefined,
      );
    }
    const keep = rules.keep?.map((path) => new PathCursor(pathPattern(path)));
    const fields = track(rules.fields, (rule, path) => ({ ...declaredOf(rule), name: hiddenName(path, rule) }));
    const names = fields.flatMap(([, { name }]) => name ?? []);
    const hidden = rules.texts && names.length > 0 ? new HiddenNames(names, rules.selected) : undefined;
    const scope = new FieldScope(rules, hidden, fields, [], keep);
    scope.#needsHeader = rules.selected?.needsHeader === true;
    return scope;
  }

  /** Gives the scope of each child of a container. A cell in a list goes by the name that a header or the query gives its column. */
  within(container: JsonNode): (child: JsonNode, index: number) => FieldScope {
    const readsColumns = this.#rules.of === "result" && this.#rules.columns && this.#fields.length > 0;
    if (!readsColumns) return (child, index) => this.enter(child.key ?? index);
    const { kind, key, children } = container;
    const isRow = kind === "array" && key === undefined;
    const columns = this.#columns ?? (isRow ? this.#names?.columnsOf(children) : undefined);
    if (columns && isRow) {
      return (_cell, index) => {
        const cell = this.enter(index, columns[index]);
        cell.isCell = cell.declared !== undefined && !this.enter(index).declared;
        if (columns.length === 0) cell.#columns = columns;
        return cell;
      };
    }
    const mayHoldTable = children.length > 1 && !(columns && kind === "array");
    const table = mayHoldTable ? this.#headerOf(container) : undefined;
    const holdsRows = this.#needsHeader && !table ? mayHoldRows(container) : undefined;
    return (child, index) => {
      const inner = this.enter(child.key ?? index);
      inner.#needsHeader = holdsRows?.(child) === true;
      inner.#columns = child === table?.header ? [] : (table?.names ?? columns);
      return inner;
    };
  }

  enter(step: string | number, column?: string): FieldScope {
    if (this.#fields.length === 0 && this.#clearances.length === 0 && !this.#keep) return this;
    const follow = <T>(tracked: Tracked<T>, name = column): Tracked<T> => {
      const entered = tracked.map(([cursor, rule]) => [cursor.enter(step, name), rule, cursor.matched] as const);
      // Rules that matched further out come first, so that the one nearest to a value is the last.
      const alive = entered.filter(([cursor]) => cursor.alive).sort((a, b) => Number(b[2]) - Number(a[2]));
      return alive.map(([cursor, rule]) => [cursor, rule]);
    };
    const keep = this.#keep?.map((cursor) => cursor.enter(step)).filter((cursor) => cursor.alive);
    const field = this.#names?.selectedAs(column ?? step);
    // An alias must not borrow the rule of a field that may pass.
    const fields = field ? this.#fields.filter(([, { name }]) => name !== undefined) : this.#fields;
    return new FieldScope(this.#rules, this.#names, follow(fields, field), follow(this.#clearances), keep);
  }

  /** A header may lie under a title, but a row of data must not pass for one that lets a column through. */
  #headerOf({ kind, children }: JsonNode): TableHeader | undefined {
    const names = this.#names;
    const hiding = names && headerAmong(children, (name) => names.fieldOf(name));
    return hiding ?? headerAmong(kind === "array" ? children.slice(0, 1) : children, () => true);
  }

  get declared(): Declared | undefined {
    return this.#fields.findLast(([cursor]) => cursor.matched)?.[1];
  }

  /** Whether this is rows in which no rule could find its column. */
  lacksHeader(value: JsonNode | string): boolean {
    if (!this.#needsHeader || this.#fields.length === 0 || this.declared) return false;
    const isNamed = (name: string): unknown => this.#names?.fieldOf(name);
    return typeof value === "string" ? startsWithBareRow(value, isNamed) : isBareList(value, isNamed);
  }

  /** The values in a text that rules hide. Nothing if they cannot be told from the rest. */
  declaredIn(text: string, key: string | undefined): readonly DeclaredSpan[] | undefined {
    const names = this.#names;
    if (!names || this.#fields.length === 0 || this.declared || !names.mayBeIn(text)) return NO_SPANS;
    const ruleFor = (name: string): Declared | undefined => {
      const field = names.fieldOf(name);
      return field === undefined ? field : this.#fields.findLast(([, rule]) => rule.name === field)?.[1];
    };
    const sought = {
      pattern: names.pattern,
      queries: names.queries,
      isNamed: (name: string) => !!ruleFor(name),
      isMessage: isMessageKey(key),
    };
    return namedValuesIn(text, sought, key === undefined)?.map(({ start, end, name }) => ({
      start,
      end,
      declared: ruleFor(name) as Declared,
    }));
  }

  get clearances(): Actions | undefined {
    const matched = this.#clearances.filter(([cursor]) => cursor.matched);
    return matched.length > 0 ? Object.assign({}, ...matched.map(([, actions]) => actions)) : undefined;
  }

  get maxLength(): number | undefined {
    return this.#rules.of === "result" ? this.#rules.maxLength : undefined;
  }

  /** Whether the field that this scope has just entered is left out, by a rule or as a credential. With no value, its name decides. */
  drops(key: string | undefined, value?: JsonNode | string): "rule" | "credential" | undefined {
    const declared = this.declared;
    if (declared?.action === "drop") return "rule";
    const node = typeof value === "string" ? undefined : value;
    if (this.#keep && !this.#keep.some((cursor) => cursor.matched || (node?.children.length ?? 0) > 0)) return "rule";
    const kind = key === undefined || declared || node?.kind === "literal" ? undefined : credentialName(key);
    if (!kind) return undefined;
    const rules = this.#rules;
    if (kind === "token" && value !== undefined && holdsNoCredential(key as string, value, rules)) return undefined;
    if (rules.of === "result") return "credential";
    if (rules.allowArguments?.includes(key as string)) return undefined;
    if (kind === "token") return "credential";
    throw new Refusal(
      "blocked",
      `An argument is named like a password or secret, and tools are never sent one. Leave it out, or add its name to ${rules.policyPath}.allowArguments in the policy.`,
    );
  }
}
