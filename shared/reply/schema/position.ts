import type { JsonNode } from "../../base/json/node.ts";
import { alternativesOf, childOf, choicesOf, type Schema, takes } from "./schema.ts";

interface Level {
  /** What the container may be. */
  schemas: Schema[];
  /** The key of the current member, or the index of the current item. Missing while a key is due. */
  step: string | number | undefined;
}

/** Follows a JSON value down through its schema while it is read. */
export class Position {
  readonly #root: JsonNode;
  readonly #levels: Level[] = [];
  readonly #alternatives = new Map<JsonNode, Schema[]>();

  constructor(root: JsonNode) {
    this.#root = root;
  }

  get wantsKey(): boolean {
    return this.#levels.length > 0 && this.#levels.at(-1)?.step === undefined;
  }

  /** What the value here may be. Empty if it may be anything. */
  get schemas(): Schema[] {
    const level = this.#levels.at(-1);
    if (!level) return this.#flattened(this.#root);
    return [...new Set(level.schemas.flatMap((schema) => this.#below(schema, level)))];
  }

  /** The nearest key that the schema itself names, which is therefore no user's text. */
  get field(): string | undefined {
    const isNamed = ({ schemas, step }: Level): boolean =>
      typeof step === "string" && schemas.some((schema) => schema.get("properties")?.get(step));
    return this.#levels.findLast(isNamed)?.step as string | undefined;
  }

  open(kind: "object" | "array"): void {
    const schemas = this.schemas.filter((schema) => takes(schema, kind));
    this.#levels.push({ schemas, step: kind === "array" ? 0 : undefined });
  }

  close(): void {
    this.#levels.pop();
  }

  key(key: string): void {
    (this.#levels.at(-1) as Level).step = key;
  }

  next(): void {
    const level = this.#levels.at(-1);
    if (level) level.step = typeof level.step === "number" ? level.step + 1 : undefined;
  }

  /** A member like `"kind": "card"` tells which side of a union the object is on. */
  narrow(value: string): void {
    const level = this.#levels.at(-1);
    if (!level || level.schemas.length < 2) return;
    const allows = (schema: Schema): boolean =>
      choicesOf(schema)?.some(({ string, raw }) => (string ?? raw) === value) ?? true;
    const left = level.schemas.filter((schema) => this.#below(schema, level).some(allows));
    if (left.length > 0) level.schemas = left;
  }

  #below(schema: Schema, { step }: Level): Schema[] {
    const child = step === undefined ? undefined : childOf(schema, step);
    return child ? this.#flattened(child) : [];
  }

  #flattened(node: JsonNode): Schema[] {
    const schemas = this.#alternatives.get(node) ?? alternativesOf(node, this.#root);
    this.#alternatives.set(node, schemas);
    return schemas;
  }
}
