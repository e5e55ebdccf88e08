import { regexEscaped } from "../../base/escapes.ts";
import { escapeForJson } from "../../base/json/edit.ts";
import type { JsonNode } from "../../base/json/node.ts";
import { MAX_JSON_DEPTH } from "../../base/limits.ts";
import { applyEdits, type Edit } from "../../base/text.ts";
import { holdsPlaceholder } from "../../decide/placeholders/placeholder.ts";
import type { Release } from "../editor.ts";
import { misfit } from "../unusable.ts";
import { constrains, fit, MAX_REFORMATTED_CHARS } from "./fit.ts";
import { withPrefix } from "./phones.ts";
import { Position } from "./position.ts";
import type { Schema } from "./schema.ts";

const STRING_MARK = /["\\]/g;
const BARE_END = /[\s,\]}]/g;
const BETWEEN_VALUES = /[\s:,[\]{}]/;
/** Longer than a value that is worth reformatting, in placeholders and escapes. */
const MAX_HELD_CHARS = 4 * MAX_REFORMATTED_CHARS;

/** A key, a string or a bare word, as far as it has been read. */
interface Token {
  quoted: boolean;
  /** Missing where nothing depends on what it says. Empty for a key. */
  schemas: Schema[] | undefined;
  held: boolean;
  /** The tool reads it as a regular expression. */
  isRegex: boolean;
  source: string;
  edits: Edit[];
}

const REGEX_FIELD = /pattern|regex|expr/i;

function takesRegex(schema: Schema, field = ""): boolean {
  const description = schema.get("description")?.string ?? "";
  const saysSo = REGEX_FIELD.test(field) && /regex|regular expression/i.test(description + field);
  return schema.get("format")?.string === "regex" || (saysSo && !/\b(?:not|literal|glob)\b/i.test(description));
}

/** The model cannot know that a placeholder hides a plus. One whose brackets it escaped has been seen to. */
const forRegex = (json: string, source: string): string =>
  source.startsWith("\\") || holdsPlaceholder(json) ? json : escapeForJson(regexEscaped(JSON.parse(`"${json}"`)));

function textOf(json: string): string | undefined {
  try {
    return json.startsWith('"') ? JSON.parse(json) : json;
  } catch {
    // The model wrote broken JSON, which the client is to see for itself.
    return undefined;
  }
}

/** The model cannot see whether a phone has its prefix, so it writes `+[PHONE]` or `+1[PHONE]` where one is asked for. */
function withAddedPrefix(text: string, source: string, edits: readonly Edit[]): string {
  const prefix = edits.length === 1 && /^"(\+\d{0,3} ?)$/.exec(source.slice(0, edits[0].start))?.[1];
  return prefix ? withPrefix(prefix, text.slice(prefix.length)) : text;
}

/**
 * Makes restored values valid against the caller's schema while the JSON streams by. Only a value that the schema
 * constrains is held, and only until it ends. What the model wrote without a placeholder is never changed.
 */
export class Fitter {
  readonly #position: Position;
  readonly #tool: string | undefined;
  #token: Token | undefined;
  #depth = 0;
  #escaped = false;
  #isJson: boolean | undefined;
  #output: Release = { offset: 0, text: "", edits: [] };

  constructor(schema: JsonNode, tool?: string) {
    this.#position = new Position(schema);
    this.#tool = tool;
  }

  push(release: Release, final: boolean): Release {
    const { offset, text, edits } = release;
    if (this.#isJson === undefined && text.trim() !== "") this.#isJson = /^\s*[{["]/.test(text);
    if (!this.#isJson) return release;
    let [at, next] = [0, 0];
    while (at < text.length) {
      const editAt = (edits[next]?.start ?? Number.POSITIVE_INFINITY) - offset;
      if (at === editAt) {
        const { end, text: replacement } = edits[next++];
        this.#take(this.#token ?? this.#begin(false), text.slice(at, end - offset), replacement);
        at = end - offset;
      } else if (this.#token) at += this.#continue(this.#token, text.slice(at, editAt));
      else if (BETWEEN_VALUES.test(text[at])) this.#structure(text[at++]);
      else this.#take(this.#begin(text[at] === '"'), text[at++]);
    }
    if (final && this.#token) this.#finish(this.#token);
    const output = this.#output;
    this.#output = { offset: 0, text: "", edits: [] };
    return output;
  }

  #structure(char: string): void {
    this.#output.text += char;
    if (char === "{" || char === "[") {
      if (++this.#depth <= MAX_JSON_DEPTH) this.#position.open(char === "{" ? "object" : "array");
    } else if (char === "}" || char === "]") {
      if (this.#depth-- <= MAX_JSON_DEPTH) this.#position.close();
    } else if (char === ",") this.#position.next();
  }

  #begin(quoted: boolean): Token {
    const isKey = this.#position.wantsKey;
    const schemas = isKey ? [] : this.#position.schemas;
    const field = schemas.length > 0 ? this.#position.field : undefined;
    const held = schemas.some((schema) => constrains(schema, field));
    const isRegex = quoted && schemas.some((schema) => takesRegex(schema, field));
    this.#token = { quoted, schemas: held || isKey ? schemas : undefined, held, isRegex, source: "", edits: [] };
    return this.#token;
  }

  /** Reads on in a token, and returns how much of the text belonged to it. */
  #continue(token: Token, text: string): number {
    const marks = token.quoted ? STRING_MARK : BARE_END;
    marks.lastIndex = Number(this.#escaped);
    let mark = marks.exec(text);
    for (; mark?.[0] === "\\" && marks.lastIndex < text.length; mark = marks.exec(text)) marks.lastIndex++;
    this.#escaped = mark?.[0] === "\\";
    const length = mark ? mark.index + Number(token.quoted) : text.length;
    this.#take(token, text.slice(0, length));
    if (mark && !this.#escaped) this.#finish(token);
    return length;
  }

  #take(token: Token, source: string, replacement?: string): void {
    const start = token.source.length;
    const literal = replacement && token.isRegex ? forRegex(replacement, source) : replacement;
    const edits = literal === undefined ? [] : [{ start: 0, end: source.length, text: literal }];
    if (!token.held) this.#send(source, edits);
    if (!token.schemas) return;
    token.source += source;
    for (const edit of edits) token.edits.push({ ...edit, start, end: start + edit.end });
    if (!token.held || token.source.length <= MAX_HELD_CHARS) return;
    token.held = false;
    this.#send(token.source, token.edits);
  }

  #finish({ schemas, held, source, edits }: Token): void {
    this.#token = undefined;
    if (!schemas) return;
    const text = textOf(applyEdits(source, edits));
    if (schemas.length === 0) this.#position.key(text ?? "");
    if (schemas.length === 0 || text === undefined) {
      if (held) this.#send(source, edits);
      return;
    }
    this.#position.narrow(text);
    const asItIs = JSON.stringify(text);
    // A placeholder that may stay in a call is restored, and fitted, when that call comes back through Weir.
    const isHidden = holdsPlaceholder(text);
    const mustFit = this.#tool === undefined ? edits.length > 0 || isHidden : edits.length > 0 && !isHidden;
    const json = mustFit ? fit(withAddedPrefix(text, source, edits), schemas, this.#position.field) : asItIs;
    if (json === undefined || (json !== asItIs && !held)) throw misfit(this.#tool, this.#position.field);
    if (held) this.#send(source, json === asItIs ? edits : [{ start: 0, end: source.length, text: json }]);
  }

  #send(source: string, edits: readonly Edit[]): void {
    const at = this.#output.text.length;
    for (const { start, end, text } of edits) this.#output.edits.push({ start: at + start, end: at + end, text });
    this.#output.text += source;
  }
}
