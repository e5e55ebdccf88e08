import { removeChildren, replaceNode } from "../base/json/edit.ts";
import type { JsonNode } from "../base/json/node.ts";
import { embeddedJson, parseJson } from "../base/json/parse.ts";
import type { Shape, Visitor } from "../base/json/shape.ts";
import { MAX_CHARS_PER_BODY, MAX_TOTAL_DEPTH } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import type { Span } from "../base/text.ts";
import { arrange } from "../detect/records/arrangements.ts";
import type { Cuts, Place } from "../detect/types.ts";
import { LengthCap } from "./cap-length.ts";
import { type Codec, jsonNumber, jsonString, plain } from "./codecs.ts";
import { Collector } from "./collector.ts";
import { embeddedFiles } from "./embedded-files.ts";
import { type DeclaredSpan, FieldScope } from "./field-rules.ts";
import { readAroundFiles, readInlineFile } from "./inline-file.ts";
import { isJsonLines, jsonLinesOf } from "./json-lines.ts";
import { inlineFile } from "./media.ts";
import { MediaReader } from "./media-reader.ts";
import { placesIn, Repeats } from "./repeats.ts";
import type { ReadingRules } from "./rules.ts";
import type { ReadSegment } from "./segments.ts";
import type { Signed } from "./signed-texts.ts";
import type { Origin } from "./types.ts";

export type RequestShape = Shape<Reader>;

/** JSON Schema's own words. They are never data, and a password that is one of them must not rewrite a schema. */
const VOCABULARY = new Set(
  `type properties required description title default enum items format additionalProperties anyOf oneOf allOf $ref
  $schema $defs object array string number integer boolean null name id text value content`.split(/\s+/),
);

/** Looking up a text means hashing all of it. */
const LONGEST_WORD = Math.max(...Array.from(VOCABULARY, ({ length }) => length));

/** A string that starts like JSON, a data URL or base64. */
const MAY_HOLD_MEDIA = /^\s*(?:[[{\\]|data:|[\w+/\\-]{60})/i;

/** An escape that restoring a value would not write again. */
const NEEDLESS_ESCAPE = /\\[u/]/;

/** Sessions replay these, so a change of wording would change their history. */
const UNCLEAR_FIELDS_NOTE =
  "[Weir withheld this text: the policy hides one of its columns, whose values cannot be told from the rest. Ask for JSON or CSV.]";
const NO_HEADER_NOTE =
  "[Weir withheld these rows: the policy hides some columns, and after SELECT * rows with no header do not say which is which. Name the columns in the query.]";

const NO_FIELDS: readonly DeclaredSpan[] = [];
const NOWHERE: Place = {};
const KEY: Place = { isKey: true };
const DEFINITION: Place = { definition: true };
/** A passage with more texts than this is likely a table. */
const FEW_TEXTS = 40;
/** So many nodes take enough memory to let each go once it has been read. */
const MANY_CHILDREN = 10_000;

/** Walks one passage as a protocol's shapes direct it, and into the JSON and files that its strings hold. */
export class Reader extends Collector implements Visitor {
  readonly media: MediaReader;
  /** The names of the credential-named fields that were left out. */
  readonly dropped: string[] = [];
  /** Of the part of a message that is being read. */
  cuts: Cuts | undefined;
  readonly #rules: ReadingRules;
  #depth = 0;
  #verbatim = false;
  /** The nodes of JSON inside a string are read once, and by nothing else. */
  #ownsNodes = false;
  #cap: LengthCap | undefined;

  constructor(rules: ReadingRules, maxChars = MAX_CHARS_PER_BODY) {
    super(maxChars);
    this.#rules = rules;
    this.media = new MediaReader(rules, this);
  }

  /**
   * Marks a piece that is decided and remembered as a whole. `tool` names the tool whose result it holds.
   * `variant` tells apart shapes that read the same source differently.
   */
  passage(node: JsonNode, _origin: Origin, shape: RequestShape, _tool?: string, _variant?: number): void {
    shape(node, this);
  }

  /** Marks values that a signature covers. No detector reads them: they are searched only for evidence and known values. */
  signed(_signed: Signed): void {}

  /** What Weir kept under this name in an earlier call, if the operation asked for it. */
  recalled(_name: string): string | undefined {
    return undefined;
  }

  /** A placeholder's id that is the same in every call of the tenant's to this upstream. There is none inside a passage. */
  stableId(_value: string): string | undefined {
    return undefined;
  }

  /** Reads a value with `shape`. If anything in it is edited, `codec` gets those edits of its JSON. */
  through(node: JsonNode, codec: Codec, shape: RequestShape): void {
    this.nest(node, codec, node.raw, () => shape(Object.assign(parseJson(node.raw), { key: node.key }), this));
  }

  data(node: JsonNode): void {
    this.#value(node, node.key === undefined ? NOWHERE : { field: node.key }, undefined);
  }

  unlisted(member: JsonNode): void {
    this.#key(member, NOWHERE);
    this.data(member);
  }

  /** A member whose key is a name of the sender's choosing, and whose value has a known shape. */
  named(member: JsonNode, shape: RequestShape, definition?: boolean): void {
    this.#key(member, { definition });
    shape(member, this);
  }

  /** Text whose key, like `content`, says nothing about it. */
  prose(node: JsonNode): void {
    this.#value(node, this.cuts ? { cuts: this.cuts } : NOWHERE, undefined);
  }

  /** A tool's definition or a schema. */
  definition(node: JsonNode): void {
    this.#value(node, { field: node.key, definition: true }, undefined);
  }

  /** Whether schemas are mended. If so, the caller reads one with `definitionThrough`. */
  mendsSchemas(): boolean {
    this.usedRules ||= this.#rules.schemas !== undefined;
    return this.#rules.schemas !== undefined;
  }

  /** A definition that `codec` writes back as a whole, whether or not anything in it is hidden. */
  definitionThrough(node: JsonNode, codec: Codec): void {
    this.through(node, codec, (inner) => {
      this.definition(inner);
      this.edit({ start: 0, end: 0, text: "" });
    });
  }

  /** A tool's arguments or result, where the rules for its fields apply. `$` is this value, or the JSON that it holds. */
  payload(node: JsonNode): void {
    const scope = this.payloadScope();
    if (node.kind === "string") this.payloadText(node, jsonString, this.#textOf(node));
    else if (scope?.maxLength === undefined || node.children.length === 0) this.#value(node, NOWHERE, scope);
    else
      this.#capped(node, node.raw, scope.maxLength, () => this.#value(parseJson(node.raw), NOWHERE, scope), parseJson);
  }

  /** The same for a text in any encoding. */
  payloadText(span: Span, codec: Codec, text: string): void {
    const scope = this.payloadScope();
    if (scope?.maxLength === undefined) this.encoded(span, codec, text, NOWHERE, scope);
    else this.nest(span, codec, text, () => this.payloadSource(text, plain));
  }

  /** The same for a text that is the whole source. */
  payloadSource(text: string, codec: Codec): void {
    this.payloadWith(text, (scope) => this.encoded({ start: 0, end: text.length }, codec, text, NOWHERE, scope));
  }

  /** The same where `read` knows the source's form. */
  payloadWith(text: string, read: (scope: FieldScope | undefined) => void): void {
    const scope = this.payloadScope();
    if (scope?.maxLength === undefined) read(scope);
    else this.#capped({ start: 0, end: text.length }, text, scope.maxLength, () => read(scope));
  }

  /** Whether a result in many parts is over its `maxLength` after this many characters, so that the rest is left out. */
  isFull(length: number): boolean {
    return length > (this.payloadScope()?.maxLength ?? Number.POSITIVE_INFINITY);
  }

  /** The payloads of a passage share one `maxLength`. What is read from here on is another copy, with its own. */
  anotherCopy(): void {
    this.#cap = undefined;
  }

  payloadScope(): FieldScope | undefined {
    this.usedRules ||= this.#rules.payload !== undefined;
    return this.#rules.payload && FieldScope.root(this.#rules.payload);
  }

  replace(node: JsonNode, json: string): void {
    this.edit(replaceNode(node, json));
  }

  /** A stretch of the source that `codec` has encoded: a string, a query value, a header, a whole text body. */
  encoded(span: Span, codec: Codec, text: string, place: Place = NOWHERE, scope?: FieldScope): void {
    if (text === "" || (!scope && text.length <= LONGEST_WORD && VOCABULARY.has(text))) {
      this.passOver(text);
      return;
    }
    const deeper = !scope?.declared;
    const json = deeper ? embeddedJson(text) : undefined;
    const files = deeper && !json ? embeddedFiles(text) : undefined;
    const file = deeper && !json && !files ? inlineFile(text) : undefined;
    if (json) {
      // A call's arguments are the protocol's own JSON, and have to stay valid.
      const isCall = this.layers === 0 && (span as Partial<JsonNode>).key === "arguments";
      const outer = this.#verbatim;
      const ownedNodes = this.#ownsNodes;
      this.#ownsNodes = true;
      this.#verbatim = this.#rules.verbatim === true && !isCall;
      this.usedRules ||= this.#verbatim;
      this.nest(span, codec, text, () => this.#value(json, place, scope));
      this.#verbatim = outer;
      this.#ownsNodes = ownedNodes;
    } else if (scope && deeper && text[0] === "{" && isJsonLines(text))
      this.nest(span, codec, text, () => this.#lines(text, place, scope));
    else if (file) this.nest(span, codec, text, () => readInlineFile(this, text, file, scope));
    else if (files && this.media.opensEmbedded())
      this.nest(span, codec, text, () => readAroundFiles(this, { text, place, form: "string", scope }, files));
    else this.addText(span, codec, { text, place, form: "string", scope });
  }

  /** A text that holds no JSON. Rules for fields apply to its keys and headings, and it is withheld where they cannot. */
  addText(span: Span, codec: Codec, segment: ReadSegment): void {
    const { text, place, scope } = segment;
    const fields = scope ? this.declaredIn(span, codec, text, scope, place.field) : NO_FIELDS;
    if (fields) this.add(span, codec, fields.length > 0 ? { ...segment, fields } : segment);
  }

  /** The values in a text that have rules. If they cannot be told from the rest, a note takes the text's place. */
  declaredIn(
    span: Span,
    codec: Codec,
    text: string,
    scope: FieldScope,
    key?: string,
  ): readonly DeclaredSpan[] | undefined {
    const lacksHeader = scope.lacksHeader(text);
    const fields = lacksHeader ? undefined : scope.declaredIn(text, key);
    if (fields) return fields;
    this.media.withheld.push("fields");
    const note = lacksHeader ? NO_HEADER_NOTE : UNCLEAR_FIELDS_NOTE;
    this.nest(span, codec, text, () => this.edit({ start: 0, end: text.length, text: note }));
    return undefined;
  }

  /** A name in the source, like a key or a query parameter. */
  encodedName(span: Span, codec: Codec, text: string, definition?: boolean): void {
    if (VOCABULARY.has(text)) this.passOver(text);
    else if (text !== "") {
      const key: ReadSegment = { text, place: definition ? DEFINITION : KEY, form: "key", scope: undefined };
      this.add(span, codec, this.repeats?.key(key) ?? key);
    }
  }

  /** Whether a field is left out, which the caller then does. `scope` has entered the field. */
  drops(scope: FieldScope | undefined, key: string | undefined, value?: JsonNode | string): boolean {
    const reason = scope?.drops(key, value);
    if (reason === "credential") this.dropped.push(key as string);
    return reason !== undefined;
  }

  /** Lines of JSON are read as text, unless there are rules for their fields. */
  #lines(text: string, place: Place, scope: FieldScope): void {
    for (const line of jsonLinesOf(text)) this.encoded(line, plain, text.slice(line.start, line.end), place, scope);
  }

  #capped(span: Span, text: string, maxLength: number, read: () => void, json?: typeof parseJson): void {
    this.#cap ??= new LengthCap(maxLength);
    this.nest(span, this.#cap.codec(json), text, () => {
      read();
      // A codec runs only where there is an edit.
      this.edit({ start: text.length, end: text.length, text: "" });
    });
  }

  /** Prose that is over the limit is refused before it is decoded, which would copy it. `start` is how it begins. */
  checkLength(start: string, leastChars: () => number): void {
    if (MAY_HOLD_MEDIA.test(start)) return;
    const length = leastChars();
    if (length > this.maxChars) this.count(0, length);
  }

  #textOf(node: JsonNode): string {
    if (node.end - node.start > this.maxChars) this.checkLength(node.raw.slice(1), () => node.stringLength);
    return node.string as string;
  }

  #key(member: JsonNode, { definition }: Place): void {
    this.encodedName({ start: member.keyStart, end: member.keyEnd }, jsonString, member.key as string, definition);
  }

  #value(node: JsonNode, place: Place, scope: FieldScope | undefined): void {
    const verbatim = this.#verbatim && !scope;
    if (node.kind === "string") {
      const text = this.#textOf(node);
      if (verbatim && NEEDLESS_ESCAPE.test(node.raw) && !embeddedJson(text) && !inlineFile(text)) {
        const inside = { start: node.start + 1, end: node.end - 1 };
        this.add(inside, plain, { text: node.raw.slice(1, -1), place, form: "escaped", scope });
      } else this.encoded(node, jsonString, text, place, scope);
    } else if (node.kind === "array" && scope?.lacksHeader(node)) {
      this.media.withheld.push("fields");
      this.replace(node, JSON.stringify(NO_HEADER_NOTE));
    } else if (node.kind === "object" || node.kind === "array") this.#children(node, place, scope);
    else if (
      node.kind === "number" ? node.end - node.start > 2 || scope?.declared : scope?.declared && node.raw !== "null"
    ) {
      this.add(node, verbatim ? plain : jsonNumber, { text: node.raw, place, form: "number", scope });
    } else if (node.raw !== "null") this.passOver(node.raw);
  }

  #children(node: JsonNode, place: Place, scope: FieldScope | undefined): void {
    if (++this.#depth > MAX_TOTAL_DEPTH) {
      throw new Refusal(
        "invalid_request",
        `With the JSON inside its strings, the body is nested more than ${MAX_TOTAL_DEPTH} levels deep. Flatten it.`,
      );
    }
    const { children } = node;
    if (this.texts > FEW_TEXTS) this.repeats ??= new Repeats();
    const places =
      node.kind === "object" ? (this.repeats?.placesIn(children, place) ?? placesIn(children, place)) : undefined;
    const arranged = arrange(children, place);
    const usesUp = children.length > MANY_CHILDREN && this.#ownsNodes && !scope;
    const scopeOf = scope?.within(node);
    let removed: Set<JsonNode> | undefined;
    for (let index = 0; index < children.length; index++) {
      const child = children[index];
      const inner = scopeOf?.(child, index);
      if ((scope && this.#cap?.exhausted) || this.drops(inner, child.key, child)) {
        // The cells after it have to stay under their headings.
        if (inner?.isCell && !this.#cap?.exhausted) this.replace(child, "null");
        else removed = (removed ?? new Set<JsonNode>()).add(child);
      } else {
        if (scope && this.#cap) this.#cap.read++;
        if (places) this.#key(child, place);
        const own = places ? places[index] : place;
        this.#value(child, arranged ? arranged(child, index, own) : own, inner);
      }
      child.fold();
      if (usesUp) (children as unknown[])[index] = undefined;
    }
    if (removed) for (const edit of removeChildren(node, removed)) this.edit(edit);
    this.#depth--;
  }
}
