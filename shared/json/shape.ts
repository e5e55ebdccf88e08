import type { JsonNode } from "./node.ts";

/** What walks a request or a reply. A protocol describes its messages to it with shapes. */
export interface Walker {
  /** Treats every string under the node as text. */
  data(node: JsonNode): void;
  /** The same, for a member that the shape does not list, whose key may be data too. */
  unlisted(member: JsonNode): void;
}

/** Says where the text of a value is. Whatever a shape does not list, or finds in another form, is data. */
export type Shape<W extends Walker> = (node: JsonNode, walker: W) => void;
export type Members<W extends Walker> = Readonly<Record<string, Shape<W>>>;

export const data: Shape<Walker> = (node, walker) => walker.data(node);

/** An id, name, setting, signature or the like. Only a single value is trusted to be one. */
export const structural: Shape<Walker> = (node, walker) => {
  if (node.children.length > 0) walker.data(node);
};

/** Passes whole and unread: credentials sent on purpose, vectors, signed blocks. */
export const opaque: Shape<Walker> = () => {};

/** Gives several keys the same shape. */
export const all = <W extends Walker>(shape: Shape<W>, keys: string): Members<W> =>
  Object.fromEntries(keys.split(/\s+/).map((key) => [key, shape]));

export function object<W extends Walker>(members: Members<W>, unlisted?: Shape<W>): Shape<W> {
  const shapes = new Map(Object.entries(members));
  return (node, walker) => {
    if (node.kind !== "object") return walker.data(node);
    for (const member of node.children) {
      const shape = shapes.get(member.key as string) ?? unlisted;
      if (shape) shape(member, walker);
      else walker.unlisted(member);
    }
  };
}

/** Walks the members of `first` in that order, as the model reads them, however the client ordered its keys. */
export function ordered<W extends Walker>(first: Members<W>, rest: Members<W>): Shape<W> {
  const leading = Object.entries(first);
  const others = object({ ...rest, ...Object.fromEntries(leading.map(([key]) => [key, opaque])) });
  return (node, walker) => {
    for (const [key, shape] of leading) {
      for (const member of node.children) if (member.key === key) shape(member, walker);
    }
    others(node, walker);
  };
}

export const list =
  <W extends Walker>(item: Shape<W>, otherwise: Shape<W> = data): Shape<W> =>
  (node, walker) => {
    if (node.kind !== "array") return otherwise(node, walker);
    for (const child of node.children) item(child, walker);
  };

/** Chooses a shape by the value of one member, like `type`. */
export function variants<W extends Walker>(key: string, shapes: Members<W>, otherwise: Shape<W> = data): Shape<W> {
  const byName = new Map(Object.entries(shapes));
  return (node, walker) => (byName.get(node.get(key)?.string ?? "") ?? otherwise)(node, walker);
}
