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
const LONG_SOURCE_CHARS = 200_000;
const MAX_FOLDED_CHARS = 4096;
/** About the bytes of a node. A container with more text than this for each value gains little by folding. */
const NODE_BYTES = 100;

/**
 * A small container in a long source, like one row of a table. Its nodes would take five times the memory of its text,
 * so they are dropped once it has been checked, and parsed again when they are wanted.
 */
class FoldedNode extends JsonNode {
  #children: readonly JsonNode[] | undefined;

  override get children(): readonly JsonNode[] {
    this.#children ??= new Parser(this.source, "unfold").valueAt(this.start).children;
    return this.#children;
  }

  override fold(): void {
    this.#children = undefined;
  }
}

class TooDeep extends Refusal {
  constructor() {
    super("invalid_request", `The JSON is nested more than ${MAX_JSON_DEPTH} levels deep. Flatten it.`);
  }
}

/**
 * Finds where each value lies. `JSON.parse` cannot serve: writing its result back rounds big integers and reorders
 * keys. Strings are skipped with `indexOf`, and checked when they are decoded.
 */
class Parser {
  readonly #source: string;
  readonly #folds: boolean;
  readonly #checksStrings: boolean;
  #at = 0;
  #values = 0;

  constructor(source: string, mode?: "unfold" | "checkStrings") {
    this.#source = source;
    this.#folds = mode !== "unfold" && source.length > LONG_SOURCE_CHARS;
    this.#checksStrings = mode === "checkStrings";
  }

  valueAt(start: number): JsonNode {
    this.#at = start;
    return this.#value(0);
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
    if (code === QUOTE) {
      const node = new JsonNode("string", this.#source, start, this.#skipString());
      if (this.#checksStrings) void node.string;
      return node;
    }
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
    if (depth > MAX_JSON_DEPTH) throw new TooDeep();
    const start = this.#at++;
    const valuesBefore = this.#values;
    const children: JsonNode[] = [];
    while (this.#peek() !== opening + TO_CLOSING) {
      if (children.length > 0) this.#expect(COMMA);
      children.push(opening === OPEN_OBJECT ? this.#member(depth) : this.#value(depth));
    }
    const kind = opening === OPEN_OBJECT ? "object" : "array";
    const end = ++this.#at;
    if (this.#folds && end - start < Math.min(MAX_FOLDED_CHARS, (this.#values - valuesBefore) * NODE_BYTES)) {
      return new FoldedNode(kind, this.#source, start, end);
    }
    return new JsonNode(kind, this.#source, start, end, children);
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

/** The JSON that a text consists of, if it does. */
export function embeddedJson(text: string): JsonNode | undefined {
  if (!STARTS_LIKE_JSON.test(text) || !/[}\]"]/.test(text.trimEnd().slice(-1))) return undefined;
  try {
    return new Parser(text, "checkStrings").document();
  } catch (error) {
    // Scanning it as text instead would skip the rules for its fields.
    if (error instanceof Refusal && error.code === "invalid_request" && !(error instanceof TooDeep)) return undefined;
    throw error;
  }
}
