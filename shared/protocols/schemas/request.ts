import { removeChildren, replaceNode } from "../../base/json/edit.ts";
import type { JsonNode } from "../../base/json/node.ts";
import { embeddedJson, parseJson } from "../../base/json/parse.ts";
import { applyEdits, byStart, type Edit } from "../../base/text.ts";
import type { Codec } from "../../read/codecs.ts";
import type { RequestShape } from "../../read/reader.ts";
import { choicesOf, keywordOf, keywordsOf, typesOf } from "../../reply/schema/schema.ts";
import { below, STRING_BOUNDS, type UnionAllowance, widen } from "./widen.ts";

const LISTS_CHOICES = /"(?:enum|const)"\s*:/;

/** A choice that has been hidden is a string, of no format. */
function mendChoices(before: JsonNode, after: JsonNode): Edit[] {
  const [original, schema] = [keywordsOf(before), keywordsOf(after)];
  const choices = choicesOf(schema) ?? [];
  if (choices.every(({ raw }, index) => raw === choicesOf(original)?.[index]?.raw)) {
    const earlier = below(before);
    return below(after).flatMap(([child], index) => mendChoices(earlier[index][0], child));
  }
  const isBound = (member: JsonNode): boolean => STRING_BOUNDS.has(keywordOf(member)) && member.string !== "enum";
  const edits = removeChildren(after, new Set(after.children.filter(isBound)));
  const [type, types] = [schema.get("type"), typesOf(schema)];
  if (!type || types.includes("string")) return edits;
  const string = /^[A-Z]/.test(type.string ?? "") ? "STRING" : "string";
  const allHidden = choices.every(({ kind }) => kind === "string");
  return [...edits, replaceNode(type, JSON.stringify(allHidden ? string : [...types, string]))];
}

/** Converse has the answer's schema in a string. */
export const parsedSchema = (node: JsonNode): JsonNode => embeddedJson(node.string ?? "") ?? node;

function mend(source: string, hidden: string, allowance: UnionAllowance | undefined): string {
  let text = hidden;
  if (text !== source) text = applyEdits(text, mendChoices(parseJson(source), parseJson(text)).sort(byStart));
  return allowance ? applyEdits(text, widen(parseJson(text), { ...allowance }).sort(byStart)) : text;
}

const mended =
  (allowance: UnionAllowance | undefined): Codec =>
  (edits, source) => {
    const hidden = applyEdits(source, edits);
    const text = source.startsWith('"')
      ? JSON.stringify(mend(JSON.parse(source), JSON.parse(hidden), allowance))
      : mend(source, hidden, allowance);
    return [{ start: 0, end: source.length, text }];
  };

/**
 * The schema of a tool or of the output. One that the provider enforces is widened in every call, whatever the call
 * holds: tools come first in a prompt, so widening them when a value turns up would rewrite the history.
 */
export function schemaOf(
  enforced: boolean,
  allowance: UnionAllowance = { unions: Number.POSITIVE_INFINITY },
): RequestShape {
  return (node, reader) => {
    const schema = parsedSchema(node);
    const widens = enforced && widen(schema, { ...allowance }).length > 0;
    if (!(widens || LISTS_CHOICES.test(schema.raw)) || !reader.mendsSchemas()) return reader.definition(node);
    const codec = mended(widens ? { ...allowance } : undefined);
    if (widens) widen(schema, allowance);
    reader.definitionThrough(node, codec);
  };
}

/** Chooses a tool's shape by its `strict`. */
export function byStrict(shapeOf: (schema: RequestShape) => RequestShape, unlessSaid = false): RequestShape {
  const [enforced, advisory] = [true, false].map((strict) => shapeOf(schemaOf(strict)));
  return (node, reader) => {
    const strict = node.get("strict")?.raw;
    (strict === "true" || (unlessSaid && strict !== "false") ? enforced : advisory)(node, reader);
  };
}
