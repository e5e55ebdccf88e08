import { MAX_JSON_DEPTH, MAX_JSON_VALUES } from "../limits.ts";
import { Refusal } from "../refusal.ts";
import { decodeString, invalidJson, JsonNode } from "./node.ts";

const QUOTE = 0x22;
const COMMA = 0x2c;
const COLON = 0x3a;
const BACKSLASH = 0x5c;
const OPEN_ARRAY = 0x5b;
const OPEN_OBJECT = 0x7b;
/** Both closing brackets come two after their opening one. */
const TO_CLOSING = 2;
const SCALAR = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;

/**
 * Finds where each value lies. `JSON.parse` cannot serve: writing its result back rounds big integers and reorders
 * keys. Strings are skipped with `indexOf`, and checked when they are decoded.
 */
class Parser {
  readonly #source: string;
  #at = 0;
  #values = 0;

  constructor(source: string) {
    this.#source = source;
  }

  document(): JsonNode {
    const root = this.#value(0);
    this.#peek();
    if (this.#at < this.#source.length) throw invalidJson(this.#at);
    return root;
  }

  #peek(): number {
    let code = this.#source.charCodeAt(this.#at);
    while (code === 0x20 || code === 0x0a || code === 0x0d || code === 0x09) code = this.#source.charCodeAt(++this.#at);
    return code;
  }

  #expect(code: number): void {
    if (this.#peek() !== code) throw invalidJson(this.#at);
    this.#at++;
  }

  #value(depth: number): JsonNode {
    if (++this.#values > MAX_JSON_VALUES) {
      throw new Refusal("too_large", `The JSON holds more than ${MAX_JSON_VALUES} values. Send it in parts.`);
    }
    const code = this.#peek();
    const start = this.#at;
    if (code === QUOTE) return new JsonNode("string", this.#source, start, this.#skipString());
    if (code === OPEN_OBJECT || code === OPEN_ARRAY) return this.#container(code, depth + 1);
    SCALAR.lastIndex = start;
    if (!SCALAR.test(this.#source)) throw invalidJson(start);
    this.#at = SCALAR.lastIndex;
    return new JsonNode(code > COLON ? "literal" : "number", this.#source, start, this.#at);
  }

  #skipString(): number {
    const source = this.#source;
    this.#expect(QUOTE);
    for (let quote = source.indexOf('"', this.#at); quote >= 0; quote = source.indexOf('"', quote + 1)) {
      let before = quote - 1;
      while (source.charCodeAt(before) === BACKSLASH) before--;
      if ((quote - before) % 2 === 1) {
        this.#at = quote + 1;
        return this.#at;
      }
    }
    throw invalidJson(source.length);
  }

  #container(opening: number, depth: number): JsonNode {
    if (depth > MAX_JSON_DEPTH) {
      throw new Refusal("invalid_request", `The JSON is nested more than ${MAX_JSON_DEPTH} levels deep. Flatten it.`);
    }
    const node = new JsonNode(opening === OPEN_OBJECT ? "object" : "array", this.#source, this.#at++, 0);
    const children: JsonNode[] = [];
    while (this.#peek() !== opening + TO_CLOSING) {
      if (children.length > 0) this.#expect(COMMA);
      children.push(opening === OPEN_OBJECT ? this.#member(depth) : this.#value(depth));
    }
    node.children = children;
    node.end = ++this.#at;
    return node;
  }

  #member(depth: number): JsonNode {
    this.#peek();
    const keyStart = this.#at;
    const keyEnd = this.#skipString();
    this.#expect(COLON);
    const node = this.#value(depth);
    node.key = decodeString(this.#source, keyStart, keyEnd);
    node.keyStart = keyStart;
    node.keyEnd = keyEnd;
    return node;
  }
}

/** Throws a `Refusal` that gives the place of the fault and none of the text. */
export const parseJson = (source: string): JsonNode => new Parser(source).document();

const STARTS_LIKE_JSON = /^\s*(?:\{\s*"|\[\s*["{[\d-]|"[^"]*\\)/;

function decodeAll(node: JsonNode): void {
  if (node.string === undefined) node.children.forEach(decodeAll);
}

/** The JSON that a text consists of, if it does. */
export function embeddedJson(text: string): JsonNode | undefined {
  if (!STARTS_LIKE_JSON.test(text) || !/[}\]"]/.test(text.trimEnd().slice(-1))) return undefined;
  try {
    const root = parseJson(text);
    decodeAll(root);
    return root;
  } catch (error) {
    // Scanning it as text instead would skip the rules for its fields.
    if (error instanceof Refusal && error.code === "too_large") throw error;
    return undefined;
  }
}
