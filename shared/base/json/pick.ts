import type { JsonNode } from "./node.ts";
import type { Shape, Visitor } from "./shape.ts";

/** What is done with the rest, on the way down to a value that was picked. */
export interface Around<V extends Visitor> {
  key(member: JsonNode, visitor: V): void;
  value: Shape<V>;
}

/** Gives the shape of a value that it knows, among the children of one container. */
export type Picker<V extends Visitor> = (node: JsonNode) => Shape<V> | undefined;

/**
 * A shape for JSON of no known form, in which `pickIn` knows some values by their look and place. Only the containers that lead
 * to those are taken apart, so a table beside them is still read as a table. There is none if nothing was picked.
 * For an item of a list, `list` is that list's key.
 */
export function picked<V extends Visitor>(
  node: JsonNode,
  pickIn: (parent: JsonNode | undefined, list?: string) => Picker<V>,
  around: Around<V>,
  pick = pickIn(undefined),
  list?: string,
): Shape<V> | undefined {
  if (node.kind !== "object" && node.kind !== "array") return pick(node);
  const inside = pickIn(node, list);
  const shapes = node.children.map((child) =>
    picked(child, pickIn, around, inside, node.kind === "array" ? node.key : undefined),
  );
  if (!shapes.some(Boolean)) {
    node.fold();
    return undefined;
  }
  return (container, visitor) => {
    for (const [index, child] of container.children.entries()) {
      if (child.key !== undefined) around.key(child, visitor);
      (shapes[index] ?? around.value)(child, visitor);
    }
  };
}
