/** Lower-cases one UTF-16 unit without ever changing a text's length. */
export function fold(code: number): number {
  if (code < 0x80) return code >= 0x41 && code <= 0x5a ? code + 0x20 : code;
  return code < 0x2000 ? String.fromCharCode(code).toLowerCase().charCodeAt(0) : code;
}

interface Node<T> {
  /** Any key that passes through this node; the edge into it is the part of that key before `depth`. */
  key: string;
  depth: number;
  items: T[] | undefined;
  children: Map<number, Node<T>> | undefined;
}

const nodeAt = <T>(key: string, depth: number): Node<T> => ({ key, depth, items: undefined, children: undefined });

/** A radix trie that ignores letter case and can grow between look-ups, which Aho-Corasick cannot. */
export class Trie<T> {
  /** How many characters look-ups have compared. */
  steps = 0;
  readonly #root = nodeAt<T>("", 0);

  add(key: string, item: T): void {
    const { length } = key;
    let node = this.#root;
    while (node.depth < length) {
      node.children ??= new Map();
      const code = fold(key.charCodeAt(node.depth));
      let child = node.children.get(code) ?? nodeAt<T>(key, length);
      let shared = node.depth + 1;
      const limit = Math.min(child.depth, length);
      while (shared < limit && fold(key.charCodeAt(shared)) === fold(child.key.charCodeAt(shared))) shared++;
      if (shared < child.depth) {
        const children = new Map([[fold(child.key.charCodeAt(shared)), child]]);
        child = { key, depth: shared, items: undefined, children };
      }
      node.children.set(code, child);
      node = child;
    }
    node.items ??= [];
    node.items.push(item);
  }

  /**
   * Adds to `found` the items whose key starts at `at` in any letter case, shortest first.
   * Returns whether the text ended while a longer key could still follow.
   */
  collect(text: string, at: number, found: T[]): boolean {
    let node = this.#root;
    while (node.children) {
      if (at + node.depth >= text.length) return true;
      const child = node.children.get(fold(text.charCodeAt(at + node.depth)));
      if (!child) return false;
      for (let depth = node.depth + 1; depth < child.depth; depth++) {
        if (at + depth >= text.length) return true;
        this.steps++;
        if (fold(text.charCodeAt(at + depth)) !== fold(child.key.charCodeAt(depth))) return false;
      }
      if (child.items) for (const item of child.items) found.push(item);
      node = child;
    }
    return false;
  }
}
