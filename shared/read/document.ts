import type { JsonNode } from "../base/json/node.ts";
import { parseJson } from "../base/json/parse.ts";
import { MAX_PASSAGES_PER_BODY, MAX_SEGMENTS_PER_BODY, SEGMENTS_PER_PASSAGE } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import { applyEdits, byStart, type Edit } from "../base/text.ts";
import type { AskedKind } from "../detect/types.ts";
import type { DocumentText, PlainText } from "../documents/types.ts";
import type { PayloadRules } from "../policy/tools/payload-rules.ts";
import { plain } from "./codecs.ts";
import { Conversation } from "./conversation.ts";
import { readFileText } from "./inline-file.ts";
import { ReadPassage } from "./passage.ts";
import { BodyCache } from "./passage-cache.ts";
import { Reader, type RequestShape } from "./reader.ts";
import type { ReadingRules } from "./rules.ts";
import { type Signed, type SignedText, withBrokenSignatures } from "./signed-texts.ts";
import type { Origin, Rewrite } from "./types.ts";

/** Something that is read, decided and written back: a body, a URL, a header. */
export interface Document {
  readonly source: string;
  readonly passages: readonly ReadPassage[];
  /** Takes the rewrite of each of its passages, and gives the edits of the source, in order. */
  edits(rewrites: readonly Rewrite[]): Edit[];
  /** The source with those edits. */
  write(rewrites: readonly Rewrite[]): string;
}

export interface ReadingContext {
  /** Tells apart everything that changes what is found: the tenant, its policy and the operation. */
  cacheScope: string;
  /** For a passage that holds the result of this tool, or for any other. */
  rulesFor(tool?: string, origin?: Origin): ReadingRules;
  /** What the stored reply that the body goes on from asked for. */
  asked?: readonly AskedKind[];
  recalled?: ReadonlyMap<string, string>;
  stableId?(value: string): string;
}

function document(source: string, passages: readonly ReadPassage[], edits: Document["edits"]): Document {
  return { source, passages, edits, write: (rewrites) => applyEdits(source, edits(rewrites)) };
}

export const documentOf = (passage: ReadPassage): Document =>
  document(passage.source, [passage], ([rewrite]) => passage.edits(rewrite));

/** A text that is one passage. If it is JSON, it is read field by field. */
export function textDocument(text: string, origin: Origin, rules: ReadingRules): Document {
  const read = (reader: Reader): void => reader.payloadSource(text, plain);
  return documentOf(ReadPassage.read(text, origin, rules, read));
}

/** The text of a file, as one passage. `staysFile` says that its edits will be carried out in the file. */
export function fileDocument(
  content: PlainText | DocumentText,
  origin: Origin,
  rules: ReadingRules,
  staysFile = false,
): Document {
  const read = (reader: Reader): void =>
    reader.payloadWith(content.text, (scope) => readFileText(reader, content, scope, staysFile));
  return documentOf(ReadPassage.read(content.text, origin, rules, read));
}

/** A JSON value that is one passage. */
export const jsonDocument = (root: JsonNode, origin: Origin, rules: ReadingRules, shape: RequestShape): Document =>
  documentOf(ReadPassage.read(root.source, origin, rules, (reader) => shape(root, reader)));

const tooManyPassages = (): Refusal =>
  new Refusal("too_large", `The body holds more than ${MAX_PASSAGES_PER_BODY} messages or blocks. Send less history.`);

/** Refuses a conversation whose list of messages is too long, before any of them takes memory. */
export function checkMessageCount(body: JsonNode): void {
  for (const { children } of body.children) {
    if (children.length > MAX_PASSAGES_PER_BODY && children.every(({ kind }) => kind === "object"))
      throw tooManyPassages();
  }
}

/** Walks a body, and hands each passage in it to a reader of its own. */
class Splitter extends Reader {
  readonly passages: ReadPassage[] = [];
  /** Where each of them starts in the body. */
  readonly starts: number[] = [];
  readonly signedTexts: SignedText[] = [];
  #segments = 0;
  readonly #conversation: Conversation;
  readonly #context: ReadingContext;
  /** With none, it passes over the passages. */
  readonly #cache: BodyCache | undefined;

  constructor(context: ReadingContext, rules: ReadingRules, cache?: BodyCache) {
    super(rules);
    this.#context = context;
    this.#cache = cache;
    this.#conversation = new Conversation(context.asked);
  }

  override passage(node: JsonNode, origin: Origin, shape: RequestShape, tool?: string, variant = 0): void {
    if (this.#cache) {
      const { cacheScope, rulesFor } = this.#context;
      const before = this.#conversation.before(origin, tool);
      const earlier = this.cuts && origin !== "assistant" ? { ...before, cuts: this.cuts } : before;
      const payload =
        tool === undefined ? undefined : this.#conversation.resultRules(tool, () => rulesFor(tool, origin).payload);
      const selected = payload?.of === "result" ? payload.selected : undefined;
      const about = `${JSON.stringify(tool) ?? ""}${JSON.stringify(earlier) ?? ""}${JSON.stringify(selected) ?? ""}`;
      const kind = `${cacheScope} ${origin} ${variant} ${node.key} ${about}`;
      const passage = this.#cache.passage(
        kind,
        node.raw,
        passageReader(origin, rulesFor, tool, payload, shape, node.key),
      );
      passage.tool = tool;
      passage.earlier = earlier;
      this.#conversation.add(passage);
      this.#add(node, passage);
    }
    node.fold();
  }

  override signed({ nodes, originals, omission }: Signed): void {
    if (!this.#cache) return;
    // Reasoning that is all encrypted still has a place in the conversation, and came from what stands before it.
    for (const [at, node] of (nodes.length > 0 ? nodes : [parseJson('""')]).entries()) {
      const source = originals?.[at] ?? node.raw;
      const passage = this.#cache.passage(`${this.#context.cacheScope} signed`, source, readSigned);
      passage.signed = true;
      this.signedTexts.push({ start: node.start, end: node.end, passage, index: this.passages.length, omission });
      this.#add(node, passage);
    }
  }

  #add({ start }: JsonNode, passage: ReadPassage): void {
    this.count(passage.counts.texts, passage.counts.chars);
    this.#segments += passage.counts.distinct + SEGMENTS_PER_PASSAGE;
    if (this.#segments > MAX_SEGMENTS_PER_BODY) {
      const what = `${MAX_SEGMENTS_PER_BODY} values and distinct keys, with ${SEGMENTS_PER_PASSAGE} counted for each message`;
      throw new Refusal("too_large", `The body holds more than ${what}. Send less history.`);
    }
    this.starts.push(start);
    if (this.passages.push(passage) > MAX_PASSAGES_PER_BODY) throw tooManyPassages();
  }

  override stableId(value: string): string | undefined {
    return this.#context.stableId?.(value);
  }

  override recalled(name: string): string | undefined {
    return this.#context.recalled?.get(name);
  }
}

const passageReader =
  (
    origin: Origin,
    rulesFor: ReadingContext["rulesFor"],
    tool: string | undefined,
    payload: PayloadRules | undefined,
    shape: RequestShape,
    key?: string,
  ) =>
  (source: string): ReadPassage =>
    ReadPassage.read(source, origin, { ...rulesFor(tool, origin), ...(payload && { payload }) }, (reader) => {
      const node = parseJson(source);
      node.key = key;
      shape(node, reader);
    });

const readSigned = (source: string): ReadPassage =>
  ReadPassage.read(source, "assistant", { media: "ignore" }, (reader) => reader.prose(parseJson(source)));

/** Reads a JSON body into the passages that `shape` marks, and a last one for everything outside them. */
export function readJson(
  root: JsonNode,
  shape: RequestShape,
  context: ReadingContext,
  origin: Origin = "envelope",
): Document {
  let splitter: Splitter | undefined;
  const rest = ReadPassage.readWith(root.source, origin, context.rulesFor(), (rules) => {
    const reader = new Splitter(context, rules, splitter ? undefined : new BodyCache(root.source));
    splitter ??= reader;
    shape(root, reader);
    return reader;
  });
  const { passages, starts, signedTexts } = splitter as Splitter;
  return document(root.source, [...passages, rest], (rewrites) => {
    const edits = rest.edits(rewrites[passages.length]);
    for (const [index, passage] of passages.entries()) {
      if (!passage.signed) for (const edit of passage.edits(rewrites[index], starts[index])) edits.push(edit);
    }
    return withBrokenSignatures(edits, signedTexts, rewrites).sort(byStart);
  });
}
