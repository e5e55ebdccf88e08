interface Step {
  name: string;
  /** Reached by `..`, so any number of steps may come before it. */
  deep: boolean;
}

export type PathPattern = readonly Step[];

const STEP = /(\.\.?)([^.[\]]+)|(\.\.)?\[(?:(\*|\d+)|'([^']*)'|"([^"]*)")\]/gy;

function parse(source: string): PathPattern | undefined {
  if (!source.startsWith("$")) return undefined;
  const matches = [...source.slice(1).matchAll(STEP)];
  if (matches.map((match) => match[0]).join("") !== source.slice(1)) return undefined;
  return matches.map((match) => ({
    name: match[2] ?? match[4] ?? match[5] ?? match[6],
    deep: (match[1] ?? match[3]) === "..",
  }));
}

export const isPathPattern = (source: string): boolean => parse(source) !== undefined;

export function pathPattern(source: string): PathPattern {
  const pattern = parse(source);
  if (!pattern) throw new Error("Not a path pattern");
  return pattern;
}

/**
 * Follows one pattern down a JSON value. The state is the set of steps that could come next.
 * Arrays are transparent: `$.orders.id` also names the ids in a list of orders, so a rule cannot miss by a bracket.
 */
export class PathCursor {
  readonly #pattern: PathPattern;
  readonly #next: readonly number[];

  constructor(pattern: PathPattern, next: readonly number[] = [0]) {
    this.#pattern = pattern;
    this.#next = next;
  }

  /** The pattern names this value or one that holds it. */
  get matched(): boolean {
    return this.#next.includes(this.#pattern.length);
  }

  /** The pattern names this value, or may name something inside it. */
  get alive(): boolean {
    return this.#next.length > 0;
  }

  /** A cell of a table goes by its `column` as well as by its index. */
  enter(step: string | number, column?: string): PathCursor {
    if (this.matched || !this.alive) return this;
    const next = new Set<number>();
    for (const index of this.#next) {
      const { name, deep } = this.#pattern[index];
      if (name === "*" || name === `${step}` || name === column) next.add(index + 1);
      if (deep || (typeof step === "number" && !/^(\*|\d+)$/.test(name))) next.add(index);
    }
    return new PathCursor(this.#pattern, [...next]);
  }
}
