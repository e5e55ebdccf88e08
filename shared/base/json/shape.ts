import type { JsonNode } from "./node.ts";

/** What walks a request or a reply. A protocol describes its messages to it with shapes. */
export interface Visitor {
  /** Treats every string under the node as text. */
  data(node: JsonNode): void;
  /** The same, for a member that the shape does not list, whose key may be data too. */
  unlisted(member: JsonNode): void;
}

/** Says where the text of a value is. Whatever a shape does not list, or finds in another form, is data. */
export type Shape<V extends Visitor> = (node: JsonNode, visitor: V) => void;
export type Members<V extends Visitor> = Readonly<Record<string, Shape<V>>>;

export const data: Shape<Visitor> = (node, visitor) => visitor.data(node);

/** An id, name, setting, signature or the like. Only a single value is trusted to be one. */
export const structural: Shape<Visitor> = (node, visitor) => {
  if (node.children.length > 0) visitor.data(node);
};

/** Passes whole and unread: credentials sent on purpose, vectors, signed blocks. */
export const opaque: Shape<Visitor> = () => {};

/** Gives several keys the same shape. */
export const all = <V extends Visitor>(shape: Shape<V>, keys: string): Members<V> =>
  Object.fromEntries(keys.split(/\s+/).map((key) => [key, shape]));

/** A `Map` would intern each key that is looked up, which costs more than comparing it with the few of its length. */
function lookupIn<V extends Visitor>(members: Members<V>): (key: string) => Shape<V> | undefined {
  const byLength: [key: string, shape: Shape<V>][][] = [];
  for (const entry of Object.entries(members))
    byLength[entry[0].length] = [...(byLength[entry[0].length] ?? []), entry];
  return (key) => byLength[key.length]?.find((entry) => entry[0] === key)?.[1];
}

export function object<V extends Visitor>(members: Members<V>, unlisted?: Shape<V>): Shape<V> {
  const shapeOf = lookupIn(members);
  return (node, visitor) => {
    if (node.kind !== "object") return visitor.data(node);
    for (const member of node.children) {
      const shape = shapeOf(member.key as string) ?? unlisted;
      if (shape) shape(member, visitor);
      else visitor.unlisted(member);
    }
  };
}

/** Walks the members of `first` in that order, as the model reads them, however the client ordered its keys. */
export function ordered<V extends Visitor>(first: Members<V>, rest: Members<V>, unlisted?: Shape<V>): Shape<V> {
  const leading = Object.entries(first);
  const others = object({ ...rest, ...Object.fromEntries(leading.map(([key]) => [key, opaque])) }, unlisted);
  return (node, visitor) => {
    for (const [key, shape] of leading) {
      for (const member of node.children) if (member.key === key) shape(member, visitor);
    }
    others(node, visitor);
  };
}

export const list =
  <V extends Visitor>(item: Shape<V>, otherwise: Shape<V> = data): Shape<V> =>
  (node, visitor) => {
    if (node.kind !== "array") return otherwise(node, visitor);
    for (const child of node.children) item(child, visitor);
  };

/** Chooses a shape by the value of one member, like `type`. */
export function variants<V extends Visitor>(key: string, shapes: Members<V>, otherwise: Shape<V> = data): Shape<V> {
  const shapeOf = lookupIn(shapes);
  return (node, visitor) => (shapeOf(node.get(key)?.string ?? "") ?? otherwise)(node, visitor);
}
