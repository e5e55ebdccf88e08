import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { findNodeAtLocation, getLocation, type JSONPath, parseTree } from "jsonc-parser";
import policySchema from "../../rules/policy.schema.json" with { type: "json" };
import { DATA_TYPES } from "../../shared/detect/data-types.ts";

/** As much of JSON Schema as the policy's uses. */
interface Schema {
  type?: string;
  description?: string;
  enum?: unknown[];
  const?: unknown;
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
}

/** Tables whose names are types of data, which the schema cannot list since a policy may add its own. */
const BY_TYPE = new Set(["actions", "types", "thresholds"]);

const branchesOf = (schema: Schema | boolean | undefined): Schema[] =>
  typeof schema !== "object" ? [] : (schema.anyOf?.flatMap(branchesOf) ?? [schema]);

const schemasAt = (path: JSONPath): Schema[] =>
  path.reduce(
    (schemas, step) =>
      schemas.flatMap(({ items, properties, additionalProperties }) =>
        branchesOf(typeof step === "number" ? items : (properties?.[step] ?? additionalProperties)),
      ),
    [policySchema as Schema],
  );

function namesAt(path: JSONPath, text: string): Completion[] {
  const root = parseTree(text);
  const written = (root && findNodeAtLocation(root, path))?.children?.map(({ children }) => children?.[0].value) ?? [];
  const settings = schemasAt(path).flatMap(({ properties = {} }) => Object.entries(properties));
  const types = BY_TYPE.has(`${path.at(-1)}`) ? [...DATA_TYPES.keys()].map((type): [string, Schema] => [type, {}]) : [];
  return [...settings, ...types]
    .filter(([name]) => !written.includes(name))
    .map(([name, { description }]) => ({ label: `"${name}"`, apply: `"${name}": `, info: description }));
}

const valuesAt = (path: JSONPath): Completion[] =>
  schemasAt(path)
    .flatMap((schema) => schema.enum ?? schema.const ?? (schema.type === "boolean" ? [true, false] : []))
    .map((value) => ({ label: JSON.stringify(value) }));

/** Offers the names or the values that the policy's schema has for the place of the cursor. */
export function completePolicy(context: CompletionContext): CompletionResult | null {
  const word = context.matchBefore(/"?[\w-]*/);
  if (!word || (word.text === "" && !context.explicit)) return null;
  const text = context.state.doc.toString();
  const { path, isAtPropertyKey, previousNode } = getLocation(text, context.pos);
  // The quote before the cursor closes a text.
  if (word.text === '"' && previousNode && previousNode.offset < word.from) return null;
  const options = isAtPropertyKey ? namesAt(path.slice(0, -1), text) : valuesAt(path);
  const isClosed = word.text.startsWith('"') && text[context.pos] === '"';
  const to = context.pos + Number(isClosed);
  const replacing = options.map((option): Completion => {
    const insert = (option.apply as string | undefined) ?? option.label;
    const selection = { anchor: word.from + insert.length };
    return { ...option, apply: (view) => view.dispatch({ changes: { from: word.from, to, insert }, selection }) };
  });
  return { from: word.from, options: replacing };
}
