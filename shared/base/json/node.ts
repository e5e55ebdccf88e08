import { Refusal } from "../refusal.ts";

export type JsonKind = "object" | "array" | "string" | "number" | "literal";

const NO_CHILDREN: readonly JsonNode[] = [];
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON forbids them in strings, so they need the full parser.
const NEEDS_DECODING = /[\\\u0000-\u001f]/;

const SHORT_CHARS = 16;
const SPACE = 0x20;
const BACKSLASH = 0x5c;

export const invalidJson = (offset: number): Refusal =>
  new Refusal("invalid_request", `The body is not valid JSON: see character ${offset + 1}.`);

/** For a text as short as most keys, this is quicker than starting a regex. */
function isPlain(source: string, start: number, end: number): boolean {
  for (let at = start; at < end; at++) {
    const code = source.charCodeAt(at);
    if (code === BACKSLASH || code < SPACE) return false;
  }
  return true;
}

export function decodeString(source: string, start: number, end: number): string {
  const inner = source.slice(start + 1, end - 1);
  if (inner.length <= SHORT_CHARS ? isPlain(source, start + 1, end - 1) : !NEEDS_DECODING.test(inner)) return inner;
  try {
    return JSON.parse(source.slice(start, end));
  } catch {
    // The native message quotes the text.
    throw invalidJson(start);
  }
}

/** A JSON value that knows its place in the source, so that it can be changed without touching anything else. */
export class JsonNode {
  readonly kind: JsonKind;
  readonly source: string;
  readonly start: number;
  readonly end: number;
  /** For a member of an object: its key, and the span of that key with its quotes. */
  key: string | undefined = undefined;
  keyStart: number;
  keyEnd: number;
  /** The children of a container, or the value of a string once it is decoded. */
  #content: readonly JsonNode[] | string | undefined;

  constructor(kind: JsonKind, source: string, start: number, end: number, children?: readonly JsonNode[]) {
    this.#content = children;
    this.kind = kind;
    this.source = source;
    this.start = start;
    this.end = end;
    this.keyStart = start;
    this.keyEnd = start;
  }

  get children(): readonly JsonNode[] {
    return typeof this.#content === "object" ? this.#content : NO_CHILDREN;
  }

  /** Says that a walk is done with what is inside. If `children` is asked for again, it may give new nodes. */
  fold(): void {}

  get raw(): string {
    return this.source.slice(this.start, this.end);
  }

  /** The value of a string. It is decoded on first use, so history that is already known never is. */
  get string(): string | undefined {
    if (this.kind !== "string") return undefined;
    this.#content ??= decodeString(this.source, this.start, this.end);
    return this.#content as string;
  }

  /** The length of a string's value, without decoding it. */
  get stringLength(): number {
    const { raw } = this;
    let length = raw.length - 2;
    for (let at = raw.indexOf("\\"); at >= 0; at = raw.indexOf("\\", at + 2)) length -= raw[at + 1] === "u" ? 5 : 1;
    return length;
  }

  get number(): number | undefined {
    return this.kind === "number" ? Number(this.raw) : undefined;
  }

  /** Of a repeated key, the last counts, as in `JSON.parse`. */
  get(key: string): JsonNode | undefined {
    const { children } = this;
    for (let index = children.length - 1; index >= 0; index--) {
      if (children[index].key === key) return children[index];
    }
    return undefined;
  }
}
