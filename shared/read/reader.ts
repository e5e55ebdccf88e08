import { removeChildren, replaceNode } from "../base/json/edit.ts";
import type { JsonNode } from "../base/json/node.ts";
import { embeddedJson, parseJson } from "../base/json/parse.ts";
import type { Shape, Visitor } from "../base/json/shape.ts";
import {
  MAX_CHARS_PER_BODY,
  MAX_ENCODING_LAYERS,
  MAX_SEGMENTS_PER_PASSAGE,
  MAX_TEXTS_PER_BODY,
  MAX_TOTAL_DEPTH,
} from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import type { Edit, Span } from "../base/text.ts";
import { arrange } from "../detect/records/arrangements.ts";
import type { Cuts, Place } from "../detect/types.ts";
import { isMedia, unreadable } from "../documents/causes.ts";
import type { Cause, Content, FileLabel, Purpose } from "../documents/types.ts";
import type { PayloadRules } from "../policy/tools/payload-rules.ts";
import { LengthCap } from "./cap-length.ts";
import { base64, type Codec, jsonNumber, jsonString, plain } from "./codecs.ts";
import { FieldScope } from "./field-rules.ts";
import { type Opened, openBase64, withKnownFiles } from "./files.ts";
import { readInlineFile } from "./inline-file.ts";
import { isJsonLines, jsonLinesOf } from "./json-lines.ts";
import { inlineFile, unreadableMedia } from "./media.ts";
import type { Regions } from "./regions.ts";
import { placesIn, Repeats } from "./repeats.ts";
import type { ReadSegment } from "./segments.ts";
import type { Origin } from "./types.ts";

/** The part of the policy that changes how a text is read. With none, media is withheld and no field has rules. */
export interface ReadingRules {
  /** With `ignore`, documents pass unopened too. It is for a reading that hides nothing. */
  media?: "allow" | "refuse" | "ignore";
  payload?: PayloadRules;
  /** Schemas are made to admit placeholders. Sessions from 0.1.0 remember their tools without this. */
  schemas?: "mend";
  /** JSON in a text may be a file that the model writes back, so its numbers and escapes keep their spelling. */
  verbatim?: true;
  /** The ids of files that were read when they were uploaded. */
  uploaded?: readonly string[];
}

export type RequestShape = Shape<Reader>;

/** JSON Schema's own words. They are never data, and a password that is one of them must not rewrite a schema. */
const VOCABULARY = new Set(
  `type properties required description title default enum items format additionalProperties anyOf oneOf allOf $ref
  $schema $defs object array string number integer boolean null name id text value content`.split(/\s+/),
);

/** Looking up a text means hashing all of it. */
const LONGEST_WORD = Math.max(...Array.from(VOCABULARY, ({ length }) => length));

/** The source of a string that starts like JSON, a data URL or base64. */
const MAY_HOLD_MEDIA = /^"\s*(?:[[{\\]|data:|[\w+/\\-]{60})/i;

/** An escape that restoring a value would not write again. */
const NEEDLESS_ESCAPE = /\\[u/]/;

const NOWHERE: Place = {};
const KEY: Place = { isKey: true };
const DEFINITION: Place = { definition: true };
/** A passage with more texts than this is likely a table. */
const FEW_TEXTS = 40;
/** Each layer is a copy of its text. So many are usual, and further ones count towards the limit. */
const FREE_LAYERS = 2;
/** In stored digests, the header of a data URL is followed by an empty text for each layer up to this one. */
const HEADER_LAYERS = 8;

/** Collects the strings of one passage as segments, and notes how to write each back. */
export class Reader implements Visitor {
  readonly segments: ReadSegment[] = [];
  regions: Regions = [];
  /** Whether `rules` made any difference. */
  usedRules = false;
  /** The words and numbers that are too plain to scan, with their places. Rules for fields can still turn on them. */
  readonly passedOver: (number | string)[] = [];
  texts = 0;
  chars = 0;
  /** Characters that decoding has copied, where the rest are slices of the source. */
  copied = 0;
  unscanned = 0;
  readonly withheld: Cause[] = [];
  /** The documents that it has read. */
  files: Map<string, Content> | undefined;
  /** It met a document that had not been extracted, so the same source may read otherwise next time. */
  missesFiles = false;
  /** The names of the credential-named fields that were left out. */
  readonly dropped: string[] = [];
  /** Of the part of a message that is being read. */
  cuts: Cuts | undefined;
  readonly #rules: ReadingRules;
  readonly #maxChars: number;
  #layers = 0;
  #depth = 0;
  #verbatim = false;
  #repeats: Repeats | undefined;
  #cap: LengthCap | undefined;

  constructor(rules: ReadingRules, maxChars = MAX_CHARS_PER_BODY) {
    this.#maxChars = maxChars;
    this.#rules = rules;
  }

  /** How many segments it has, leaving out keys that came before. */
  get distinct(): number {
    return this.segments.length - (this.#repeats?.count ?? 0);
  }

  /** Marks a piece that is decided and remembered as a whole. `tool` names the tool whose result it holds. */
  passage(node: JsonNode, _origin: Origin, shape: RequestShape, _tool?: string): void {
    shape(node, this);
  }

  /** Marks values that a signature covers. They pass as they are, and are read only for the evidence in them. */
  signed(_nodes: readonly JsonNode[]): void {}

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

  edit(edit: Edit): void {
    this.regions.push(edit);
  }

  /** Something that cannot be read. Returns whether it may pass; if not, the caller puts the cause's note in its place. */
  admitsMedia(cause: Cause = "media"): boolean {
    if (this.#rules.media === "refuse") throw unreadableMedia(cause);
    const passes = isMedia(cause) && this.keepsMedia();
    if (passes) this.unscanned++;
    else this.withheld.push(cause);
    return passes;
  }

  /** Whether a file that is named by its id has been read, and so is no media. */
  wasUploaded(id: string | undefined): boolean {
    const wasRead = id !== undefined && this.#rules.uploaded?.includes(id) === true;
    this.usedRules ||= wasRead;
    return wasRead;
  }

  keepsMedia(): boolean {
    const keeps = this.#rules.media === "allow" || this.#rules.media === "ignore";
    this.usedRules ||= keeps;
    return keeps;
  }

  /** Counts what a document holds beside its text. Media can pass only in one that `staysFile`. */
  leftOut(causes: readonly Cause[], staysFile: boolean): void {
    for (const cause of causes) {
      if (staysFile && isMedia(cause) && this.keepsMedia()) this.unscanned++;
      else this.withheld.push(cause);
    }
  }

  readsArguments(): boolean {
    return this.#rules.media === "refuse" || this.#rules.payload?.of === "arguments";
  }

  /** What a file in base64 holds. */
  open(encoded: string, label: FileLabel, purpose: Purpose): Content {
    const ignores = this.#rules.media === "ignore";
    const open = (): Opened => openBase64(encoded, label, purpose);
    const { content, key, isMissing } = ignores ? withKnownFiles(undefined, open) : open();
    if (ignores) return content.kind === "text" && !content.transcoded ? content : unreadable("media");
    if (isMissing) {
      this.missesFiles = true;
      // So that the digest tells it from another.
      this.#passOver(key as string);
    } else if (key) this.files = (this.files ?? new Map()).set(key, content);
    return content;
  }

  /** A text file in base64, which starts at `start` of the source. */
  textFile(source: string, start: number, content: string, scope: FieldScope | undefined): void {
    const header = source.slice(0, start);
    if (!inlineFile(header)) this.encoded({ start: 0, end: start }, plain, header);
    else {
      this.#segment({ start: 0, end: start }, plain, {
        text: header,
        place: NOWHERE,
        form: "string",
        scope: undefined,
      });
      for (let layer = this.#layers; layer < HEADER_LAYERS; layer++) this.#passOver("");
    }
    this.encoded({ start, end: source.length }, base64, content, NOWHERE, scope);
  }

  /** A stretch of the source that `codec` has encoded: a string, a query value, a header, a whole text body. */
  encoded(span: Span, codec: Codec, text: string, place: Place = NOWHERE, scope?: FieldScope): void {
    if (text === "" || (!scope && text.length <= LONGEST_WORD && VOCABULARY.has(text))) {
      this.#passOver(text);
      return;
    }
    const deeper = !scope?.declared;
    const json = deeper ? embeddedJson(text) : undefined;
    const file = deeper && !json ? inlineFile(text) : undefined;
    if (json) {
      // A call's arguments are the protocol's own JSON, and have to stay valid.
      const isCall = this.#layers === 0 && (span as Partial<JsonNode>).key === "arguments";
      const outer = this.#verbatim;
      this.#verbatim = this.#rules.verbatim === true && !isCall;
      this.usedRules ||= this.#verbatim;
      this.nest(span, codec, text, () => this.#value(json, place, scope));
      this.#verbatim = outer;
    } else if (scope && deeper && text[0] === "{" && isJsonLines(text))
      this.nest(span, codec, text, () => this.#lines(text, place, scope));
    else if (!file) this.#segment(span, codec, { text, place, form: "string", scope });
    else this.nest(span, codec, text, () => readInlineFile(this, text, file, scope));
  }

  /** A name in the source, like a key or a query parameter. */
  encodedName(span: Span, codec: Codec, text: string, definition?: boolean): void {
    if (VOCABULARY.has(text)) this.#passOver(text);
    else if (text !== "") {
      const key: ReadSegment = { text, place: definition ? DEFINITION : KEY, form: "key", scope: undefined };
      this.#segment(span, codec, this.#repeats?.key(key) ?? key);
    }
  }

  /** Whether a field is left out, which the caller then does. `scope` has entered the field. */
  drops(scope: FieldScope | undefined, key: string | undefined, value?: JsonNode): boolean {
    const reason = scope?.drops(key, value);
    if (reason === "credential") this.dropped.push(key as string);
    return reason !== undefined;
  }

  /** Each string may hold JSON of its own, so the parser's limit alone does not bound the memory. */
  protected count(texts: number, chars: number): void {
    this.texts += texts;
    this.chars += chars;
    if (this.texts > MAX_TEXTS_PER_BODY) {
      throw new Refusal(
        "too_large",
        `The body holds more than ${MAX_TEXTS_PER_BODY} keys and values. Send it in parts.`,
      );
    }
    if (this.chars > this.#maxChars) {
      throw new Refusal(
        "too_large",
        `The body holds more than ${this.#maxChars} characters of text. Send it in parts.`,
      );
    }
  }

  /** Lines of JSON are read as text, unless there are rules for their fields. */
  #lines(text: string, place: Place, scope: FieldScope): void {
    for (const line of jsonLinesOf(text)) this.encoded(line, plain, text.slice(line.start, line.end), place, scope);
  }

  #segment({ start, end }: Span, codec: Codec, segment: ReadSegment): void {
    const { length } = segment.text;
    this.count(1, length);
    if (codec !== jsonString || length !== end - start - 2) this.copied += length;
    if (this.distinct >= MAX_SEGMENTS_PER_PASSAGE) {
      throw new Refusal(
        "too_large",
        `A message or result holds more than ${MAX_SEGMENTS_PER_PASSAGE} values and distinct keys. Send it in parts.`,
      );
    }
    this.regions.push(this.segments.push(segment) - 1, start, end, codec);
  }

  #passOver(text: string): void {
    this.count(1, 0);
    this.passedOver.push(this.segments.length, text);
  }

  /** A stretch of the source that stands for `decoded`, which `read` then reads as a source of its own. */
  nest({ start, end }: Span, codec: Codec, decoded: string, read: () => void): void {
    if (++this.#layers > MAX_ENCODING_LAYERS) {
      throw new Refusal(
        "invalid_request",
        `JSON or base64 lies inside strings more than ${MAX_ENCODING_LAYERS} layers deep. Flatten it.`,
      );
    }
    if (this.#layers > FREE_LAYERS && decoded.length < end - start - 2) this.count(0, decoded.length);
    this.copied += decoded.length;
    const outer = this.regions;
    this.regions = [];
    read();
    outer.push({ start, end, codec, decoded, inner: this.regions.slice() });
    this.regions = outer;
    this.#layers--;
  }

  #capped(span: Span, text: string, maxLength: number, read: () => void, json?: typeof parseJson): void {
    this.#cap ??= new LengthCap(maxLength);
    this.nest(span, this.#cap.codec(json), text, () => {
      read();
      // A codec runs only where there is an edit.
      this.edit({ start: text.length, end: text.length, text: "" });
    });
  }

  /** Prose that is over the limit is refused before it is decoded, which would copy it. */
  #textOf(node: JsonNode): string {
    if (node.end - node.start > this.#maxChars && !MAY_HOLD_MEDIA.test(node.raw)) {
      const length = node.stringLength;
      if (length > this.#maxChars) this.count(0, length);
    }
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
        this.#segment(inside, plain, { text: node.raw.slice(1, -1), place, form: "escaped", scope });
      } else this.encoded(node, jsonString, text, place, scope);
    } else if (node.kind === "object" || node.kind === "array") this.#children(node, place, scope);
    else if (
      node.kind === "number" ? node.end - node.start > 2 || scope?.declared : scope?.declared && node.raw !== "null"
    ) {
      this.#segment(node, verbatim ? plain : jsonNumber, { text: node.raw, place, form: "number", scope });
    } else if (node.raw !== "null") this.#passOver(node.raw);
  }

  #children(node: JsonNode, place: Place, scope: FieldScope | undefined): void {
    if (++this.#depth > MAX_TOTAL_DEPTH) {
      throw new Refusal(
        "invalid_request",
        `With the JSON inside its strings, the body is nested more than ${MAX_TOTAL_DEPTH} levels deep. Flatten it.`,
      );
    }
    const { children } = node;
    if (this.texts > FEW_TEXTS) this.#repeats ??= new Repeats();
    const places =
      node.kind === "object" ? (this.#repeats?.placesIn(children, place) ?? placesIn(children, place)) : undefined;
    const arranged = arrange(children, place);
    let removed: Set<JsonNode> | undefined;
    for (let index = 0; index < children.length; index++) {
      const child = children[index];
      const inner = scope?.enter(child.key ?? index);
      if ((scope && this.#cap?.exhausted) || this.drops(inner, child.key, child)) {
        removed = (removed ?? new Set<JsonNode>()).add(child);
      } else {
        if (scope && this.#cap) this.#cap.read++;
        if (places) this.#key(child, place);
        const own = places ? places[index] : place;
        this.#value(child, arranged ? arranged(child, index, own) : own, inner);
      }
      child.fold();
    }
    if (removed) for (const edit of removeChildren(node, removed)) this.edit(edit);
    this.#depth--;
  }
}
