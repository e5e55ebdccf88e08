import { removeChildren } from "../../base/json/edit.ts";
import type { JsonNode } from "../../base/json/node.ts";
import type { Edit } from "../../base/text.ts";
import { boundOf, choicesOf, keywordOf, keywordsOf, type Schema, typesOf } from "../../reply/schema/schema.ts";

/**
 * A text with a placeholder's id in it. It has no dot, which a server may let run past the string's closing quote.
 * Sessions under way depend on every byte that this file writes.
 */
const HOLDS_PLACEHOLDER = '^[^"]*_[a-z][0-9][a-z0-9]{6}[^"]*$';

/** Every placeholder is at least this long, and a few of them fit in the other. */
const MIN_PLACEHOLDER_CHARS = 10;
const AMPLE_CHARS = 256;
/** No number under this is taken for personal. */
const SMALLEST_HIDDEN = 100;
const IMPERSONAL_FORMAT = /^(?:time|duration|regex|enum|byte|binary|password)$/;
/** The last word of a field that counts or measures something, or says how a tool is to run. */
const IMPERSONAL_NUMBER =
  /(?:^|[^a-z])(?:n|k|limit|offset|count|index|page|size|length|depth|width|height|lines?|column|timeout|ms|seconds|minutes|hours|days|nights|duration|quantity|qty|results|tokens|retries|steps?|port|priority|rating|score|confidence|temperature|threshold|percent|version|pid)$|(?:^|[^a-z])(?:max|min)(?![a-z])|^num(?![a-z])/;

export const STRING_BOUNDS: ReadonlySet<string> = new Set(["format", "pattern", "minLength", "maxLength"]);
const BY_NAME = new Set(["properties", "patternProperties", "$defs", "defs", "definitions"]);
const NESTED = new Set(["items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf"]);

/** The schemas right below one, each with the name of the field that it describes. */
export const below = (node: JsonNode, name = ""): [JsonNode, string][] =>
  node.children.flatMap((member): [JsonNode, string][] => {
    const keyword = keywordOf(member);
    if (BY_NAME.has(keyword)) return member.children.map((child) => [child, child.key ?? name]);
    if (!NESTED.has(keyword)) return [];
    return (member.kind === "array" ? member.children : [member]).map((child) => [child, name]);
  });

function boundsText(schema: Schema): boolean {
  const format = schema.get("format")?.string;
  return (
    schema.has("pattern") ||
    (format !== undefined && !IMPERSONAL_FORMAT.test(format)) ||
    (boundOf(schema, "minLength") ?? 0) > MIN_PLACEHOLDER_CHARS ||
    (boundOf(schema, "maxLength") ?? AMPLE_CHARS) < AMPLE_CHARS
  );
}

/** What would keep a model from writing a placeholder where a hidden value may belong. */
function obstacleIn(node: JsonNode, name: string): "text" | "number" | undefined {
  const schema = keywordsOf(node);
  const types = typesOf(schema);
  if (choicesOf(schema)) return undefined;
  if (types.length === 0 || types.includes("string")) return boundsText(schema) ? "text" : undefined;
  const words = name.replace(/[a-z](?=[A-Z])/g, "$& ").toLowerCase();
  const isSmall = (boundOf(schema, "maximum") ?? Number.POSITIVE_INFINITY) <= SMALLEST_HIDDEN;
  const isNumber = types.includes("number") || types.includes("integer");
  return isNumber && !isSmall && !IMPERSONAL_NUMBER.test(words) ? "number" : undefined;
}

export const countUnions = (node: JsonNode): number =>
  below(node).reduce(
    (count, [child]) => count + countUnions(child),
    Number(node.get("anyOf") !== undefined || node.get("type")?.kind === "array"),
  );

const insert = (at: number, text: string): Edit => ({ start: at, end: at, text });

/** How many more unions the provider takes. */
export interface UnionAllowance {
  unions: number;
}

/**
 * Lets each constrained field be a placeholder as well: `{"type":"integer"}` becomes
 * `{"anyOf":[{"type":"integer"},{"type":"string","pattern":…}]}`. What the model writes itself is enforced as before.
 */
export function widen(node: JsonNode, allowance: UnionAllowance, name = ""): Edit[] {
  const alternative = (like: JsonNode): string => {
    const type = /^[A-Z]/.test(like.get("type")?.string ?? "") ? "STRING" : "string";
    return JSON.stringify({ type, pattern: HOLDS_PLACEHOLDER });
  };
  const obstacle = obstacleIn(node, name);
  if (obstacle && allowance.unions-- > 0)
    return [insert(node.start, '{"anyOf":['), insert(node.end, `,${alternative(node)}]}`)];
  if (obstacle === "text")
    return removeChildren(node, new Set(node.children.filter((member) => STRING_BOUNDS.has(keywordOf(member)))));

  const union = node.children.find((member) => /^(?:any|one)Of$/.test(keywordOf(member)));
  const narrow = union?.children.filter((branch) => obstacleIn(branch, name)) ?? [];
  const edits = below(node, name).flatMap(([child, field]) =>
    narrow.includes(child) ? [] : widen(child, allowance, field),
  );
  return union && narrow[0] ? [...edits, insert(union.end - 1, `,${alternative(narrow[0])}`)] : edits;
}
