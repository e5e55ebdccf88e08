import { removeChildren } from "../../base/json/edit.ts";
import type { JsonNode } from "../../base/json/node.ts";
import { list } from "../../base/json/shape.ts";
import type { Reader, RequestShape } from "../../read/reader.ts";
import { definition } from "../shapes.ts";

const DESCRIBING = new Set(["$schema", "$id", "$anchor", "$ref", "title", "description", "default", "examples"]);
const BY_NAME = new Set(["properties", "patternProperties", "$defs", "definitions"]);
const NESTED = new Set(["items", "prefixItems", "additionalProperties", "anyOf", "allOf", "oneOf"]);

/** Any value may become a placeholder, or the note that ends a list. */
function widen(type: JsonNode, reader: Reader): void {
  const names = (type.kind === "array" ? type.children : [type]).map(({ string }) => string ?? "");
  reader.replace(
    type,
    JSON.stringify(names.join() === "string" ? "string" : [...new Set([...names.filter(isTypeName), "string"])]),
  );
}

const isTypeName = (name: string): boolean => /^(?:object|array|string|number|integer|boolean|null)$/.test(name);

function loosen(node: JsonNode, reader: Reader, isRoot: boolean): void {
  const removed = new Set<JsonNode>();
  for (const member of node.children) {
    const key = member.key as string;
    if (key === "type") {
      if (!isRoot) widen(member, reader);
      else reader.definition(member);
    } else if (DESCRIBING.has(key)) reader.definition(member);
    else if (BY_NAME.has(key) && member.kind === "object") {
      for (const property of member.children) reader.named(property, schema, true);
    } else if (NESTED.has(key) && member.kind !== "literal" && !(key === "oneOf" && node.get("anyOf"))) {
      // Loosened alternatives overlap, so more than one may fit.
      if (key === "oneOf") reader.edit({ start: member.keyStart, end: member.keyEnd, text: '"anyOf"' });
      schemas(member, reader);
    } else removed.add(member);
  }
  for (const edit of removeChildren(node, removed)) reader.edit(edit);
}

const schema: RequestShape = (node, reader) =>
  node.kind === "object" ? loosen(node, reader, false) : definition(node, reader);
const schemas: RequestShape = list(schema, schema);

/**
 * Clients check a result against its tool's output schema, and a placeholder is no e-mail address, nor a dropped field
 * a required one. What describes the result stays, and what constrains it goes.
 */
export const outputSchema: RequestShape = (node, reader) =>
  node.kind === "object" ? loosen(node, reader, true) : definition(node, reader);
