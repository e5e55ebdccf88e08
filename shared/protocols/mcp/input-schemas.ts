import { replaceNode } from "../../base/json/edit.ts";
import type { JsonNode } from "../../base/json/node.ts";
import { parseJson } from "../../base/json/parse.ts";
import { applyEdits, type Edit } from "../../base/text.ts";
import { mayHoldPlaceholder } from "../../decide/placeholders/placeholder.ts";
import { constrains, fit } from "../../reply/schema/fit.ts";
import { Position } from "../../reply/schema/position.ts";
import { keywordsOf } from "../../reply/schema/schema.ts";
import { misfitArgument } from "../../reply/unusable.ts";
import { below } from "../schemas/widen.ts";
import { itemsOf } from "../shapes.ts";

/** What one storage row holds, at three bytes a character. */
const MAX_KEPT_CHARS = 600_000;

const hasConstraints = (node: JsonNode, field?: string): boolean =>
  constrains(keywordsOf(node), field) || below(node).some(([child, name]) => hasConstraints(child, name));

const schemasIn = (message: JsonNode): [string, JsonNode][] =>
  itemsOf(message.get("result")?.get("tools")).flatMap((tool): [string, JsonNode][] => {
    const [name, schema] = [tool.get("name")?.string, tool.get("inputSchema")];
    return name !== undefined && schema ? [[name, schema]] : [];
  });

/**
 * The input schemas in a page of tools, as the client was `given` them. One that constrains nothing is `{}`, and so is
 * one in which something was hidden, since what is kept must hold nothing personal.
 */
export function listedSchemas(message: JsonNode, given: string): Map<string, string> {
  const original = new Map(schemasIn(message));
  return new Map(
    schemasIn(parseJson(given)).map(([name, schema]) => [
      name,
      schema.raw === original.get(name)?.raw && hasConstraints(schema) ? schema.raw : "{}",
    ]),
  );
}

/** Those schemas and the ones of earlier pages, as one JSON object. */
export function withEarlierSchemas(listed: ReadonlyMap<string, string>, earlier = "{}"): string {
  const others = parseJson(earlier).children.filter(({ key }) => !listed.has(key as string));
  const members: string[] = [];
  let chars = 0;
  for (const [name, schema] of [...listed, ...others.map(({ key, raw }) => [key, raw])]) {
    const member = `${JSON.stringify(name)}:${schema}`;
    chars += member.length + 1;
    if (schema !== "{}" && chars < MAX_KEPT_CHARS) members.push(member);
  }
  return `{${members}}`;
}

const argumentsOf = (message: JsonNode): JsonNode | undefined => message.get("params")?.get("arguments");

function fitValue(sent: JsonNode | undefined, restored: JsonNode, position: Position, edits: Edit[]): void {
  if (restored.kind === "object" || restored.kind === "array") {
    position.open(restored.kind);
    for (const [index, child] of restored.children.entries()) {
      if (child.key !== undefined) position.key(child.key);
      fitValue(sent?.children[index], child, position, edits);
      position.next();
    }
    position.close();
    return;
  }
  const { schemas } = position;
  const text = restored.string ?? restored.raw;
  position.narrow(text);
  if (!sent || sent.raw === restored.raw || !mayHoldPlaceholder(sent.raw)) return;
  const { field } = position;
  if (!schemas.some((schema) => constrains(schema, field))) return;
  const json = fit(text, schemas, field);
  if (json === undefined) throw misfitArgument(field);
  edits.push(replaceNode(restored, json));
}

/** A tool call whose restored arguments are in the forms that the tool's schema asks for. */
export function fitCall(sent: JsonNode, restored: JsonNode, schema: JsonNode): string {
  const edits: Edit[] = [];
  const values = argumentsOf(restored);
  if (values) fitValue(argumentsOf(sent), values, new Position(schema), edits);
  return applyEdits(restored.source, edits);
}
