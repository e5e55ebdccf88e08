import type { JsonNode } from "./node.ts";
import type { Shape, Visitor } from "./shape.ts";

/** What is done with the rest, on the way down to a value that was picked. */
export interface Around<V extends Visitor> {
  key(member: JsonNode, visitor: V): void;
  value: Shape<V>;
}

/**
 * A shape for JSON of no known form, in which `pick` knows some values when it sees them. Only the containers that lead
 * to those are taken apart, so a table beside them is still read as a table. There is none if nothing was picked.
 */
export function picked<V extends Visitor>(
  node: JsonNode,
  pick: (node: JsonNode, parent: JsonNode | undefined) => Shape<V> | undefined,
  around: Around<V>,
  parent?: JsonNode,
): Shape<V> | undefined {
  const own = pick(node, parent);
  if (own) return own;
  const shapes = node.children.map((child) => picked(child, pick, around, node));
  if (!shapes.some(Boolean)) return undefined;
  return (container, visitor) => {
    for (const [index, child] of container.children.entries()) {
      if (child.key !== undefined) around.key(child, visitor);
      (shapes[index] ?? around.value)(child, visitor);
    }
  };
}
