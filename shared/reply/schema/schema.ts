import type { JsonNode } from "../../base/json/node.ts";

/** One thing that a value may be: a schema's keywords, with its references and combinations worked in. */
export type Schema = ReadonlyMap<string, JsonNode>;

/** References may lead in circles, and unions multiply. */
const MAX_STEPS = 500;
const MAX_ALTERNATIVES = 200;

/** Gemini also takes its keywords in snake_case. */
export const keywordOf = ({ key = "" }: JsonNode): string => key.replace(/_[a-z]/g, (joint) => joint[1].toUpperCase());

export const keywordsOf = (node: JsonNode): Schema =>
  new Map(node.kind === "object" ? node.children.map((member) => [keywordOf(member), member]) : []);

function referred(root: JsonNode, reference: string): JsonNode | undefined {
  const [start, ...steps] = reference.split("/").map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
  return steps.reduce<JsonNode | undefined>(
    (node, step) => (node?.kind === "array" ? node.children[Number(step)] : node?.get(step)),
    start === "#" ? root : undefined,
  );
}

/** Flattens `$ref`, `allOf`, `anyOf` and `oneOf`. Where two levels set one keyword, the outer one counts. */
export function alternativesOf(node: JsonNode, root: JsonNode): Schema[] {
  let steps = 0;
  const flatten = (current: JsonNode | undefined): Schema[] => {
    if (!current || ++steps > MAX_STEPS) return [new Map()];
    const own = keywordsOf(current);
    const reference = (own.get("$ref") ?? own.get("ref"))?.string;
    const required = [
      ...(reference === undefined ? [] : [flatten(referred(root, reference))]),
      ...(own.get("allOf")?.children.map(flatten) ?? []),
      ...[own.get("anyOf"), own.get("oneOf")].flatMap((union) => (union ? [union.children.flatMap(flatten)] : [])),
    ];
    return required.reduce(
      (outers, inners) =>
        outers.flatMap((outer) => inners.map((inner) => merged(outer, inner))).slice(0, MAX_ALTERNATIVES),
      [own],
    );
  };
  return flatten(node);
}

/** The parts of an `allOf` each bring properties of their own, so those are kept under further names. */
function merged(outer: Schema, inner: Schema): Schema {
  const all = new Map([...inner, ...outer]);
  for (const [keyword, node] of inner) {
    if (keyword.startsWith("properties") && outer.has(keyword)) all.set(`properties${all.size}`, node);
  }
  return all;
}

/** What a member or an item may be, if the schema says. */
export function childOf(schema: Schema, step: string | number): JsonNode | undefined {
  if (typeof step === "number") {
    const items = schema.get("items");
    return schema.get("prefixItems")?.children[step] ?? (items?.kind === "array" ? items.children[step] : items);
  }
  for (const [keyword, node] of schema) {
    const property = keyword.startsWith("properties") ? node.get(step) : undefined;
    if (property) return property;
  }
  const others = schema.get("additionalProperties");
  return others?.kind === "object" ? others : undefined;
}

/** Empty for a schema that takes any type. Gemini writes them in capitals. */
export function typesOf(schema: Schema): string[] {
  const type = schema.get("type");
  return (type?.kind === "array" ? type.children : type ? [type] : []).map(({ string = "" }) => string.toLowerCase());
}

export function takes(schema: Schema, ...wanted: string[]): boolean {
  const types = typesOf(schema);
  return types.length === 0 || types.some((type) => wanted.includes(type));
}

/** The values that `enum` or `const` allows. */
export function choicesOf(schema: Schema): readonly JsonNode[] | undefined {
  const only = schema.get("const");
  return only ? [only] : schema.get("enum")?.children;
}

/** Gemini writes its lengths as strings. */
export function boundOf(schema: Schema, keyword: string): number | undefined {
  const bound = schema.get(keyword);
  return bound?.string === undefined ? bound?.number : Number(bound.string);
}
