import type { JsonNode } from "../base/json/node.ts";
import { parseJson } from "../base/json/parse.ts";
import { applyEdits, byStart, type Edit } from "../base/text.ts";
import { plain } from "./codecs.ts";
import { ReadPassage } from "./passage.ts";
import { bytesOf, cachedPassage, MAX_BYTES_PER_BODY } from "./passage-cache.ts";
import { Reader, type ReadingRules, type RequestShape } from "./reader.ts";
import type { Origin, Rewrite } from "./types.ts";

/** Something that is read, decided and written back: a body, a URL, a header. */
export interface Document {
  readonly source: string;
  readonly passages: readonly ReadPassage[];
  /** Takes the rewrite of each of its passages. */
  write(rewrites: readonly Rewrite[]): string;
}

export interface ReadingContext {
  /** Tells apart everything that changes what is found: the tenant, its policy and the operation. */
  cacheScope: string;
  /** For a passage that holds the result of this tool, or for any other. */
  rulesFor(tool?: string): ReadingRules;
  recalled?: ReadonlyMap<string, string>;
}

/** A longer body would not fit the isolate with all of its segments at once. */
const LEAN_BODY_CHARS = 1_500_000;

export const documentOf = (passage: ReadPassage): Document => ({
  source: passage.source,
  passages: [passage],
  write: ([rewrite]) => passage.rewritten(rewrite),
});

/** A text that is one passage. If it is JSON, it is read field by field. */
export function textDocument(text: string, origin: Origin, rules: ReadingRules): Document {
  const read = (reader: Reader): void => reader.payloadSource(text, plain);
  return documentOf(ReadPassage.read(text, origin, rules, read));
}

/** A JSON value that is one passage. */
export const jsonDocument = (root: JsonNode, origin: Origin, rules: ReadingRules, shape: RequestShape): Document =>
  documentOf(ReadPassage.read(root.source, origin, rules, (reader) => shape(root, reader)));

/** Walks a body, and hands each passage in it to a reader of its own. */
class Splitter extends Reader {
  readonly found: { node: JsonNode; passage: ReadPassage }[] = [];
  readonly #context: ReadingContext;
  readonly #split: boolean;
  #cachedBytes = 0;

  constructor(context: ReadingContext, rules: ReadingRules, split: boolean) {
    super(rules);
    this.#context = context;
    this.#split = split;
  }

  override passage(node: JsonNode, origin: Origin, shape: RequestShape, tool?: string): void {
    if (!this.#split) return;
    const { cacheScope, rulesFor } = this.#context;
    const read = (source: string): ReadPassage => {
      const whole = readPassage(source, origin, rulesFor(tool), shape, node.key);
      return node.source.length > LEAN_BODY_CHARS ? whole.makeLean() : whole;
    };
    const kind = `${cacheScope} ${origin} ${node.key} ${JSON.stringify(tool)}`;
    const passage = this.#cachedBytes < MAX_BYTES_PER_BODY ? cachedPassage(kind, node.raw, read) : read(node.raw);
    this.#cachedBytes += bytesOf(passage);
    passage.tool = tool;
    this.count(passage.counts.texts);
    this.found.push({ node, passage });
  }

  override signed(nodes: readonly JsonNode[]): void {
    for (const node of this.#split ? nodes : []) {
      const passage = cachedPassage(`${this.#context.cacheScope} signed`, node.raw, (source) =>
        ReadPassage.read(source, "assistant", { media: "allow" }, (reader) => reader.prose(parseJson(source))),
      );
      passage.signed = true;
      this.found.push({ node, passage });
    }
  }

  override recalled(name: string): string | undefined {
    return this.#context.recalled?.get(name);
  }
}

function readPassage(
  source: string,
  origin: Origin,
  rules: ReadingRules,
  shape: RequestShape,
  key?: string,
): ReadPassage {
  return ReadPassage.read(source, origin, rules, (reader) => shape(Object.assign(parseJson(source), { key }), reader));
}

/** Reads a JSON body into the passages that `shape` marks, and a last one for everything outside them. */
export function readJson(
  root: JsonNode,
  shape: RequestShape,
  context: ReadingContext,
  origin: Origin = "envelope",
): Document {
  let splitter: Splitter | undefined;
  const rest = new ReadPassage(root.source, origin, context.rulesFor(), (rules) => {
    const reader = new Splitter(context, rules, splitter === undefined);
    splitter ??= reader;
    shape(root, reader);
    return reader;
  });
  const { found } = splitter as Splitter;
  return {
    source: root.source,
    passages: [...found.map(({ passage }) => passage), rest],
    write(rewrites) {
      const edits: Edit[] = rest.edits(rewrites[found.length]);
      for (const [index, { node, passage }] of found.entries()) {
        const text = passage.signed ? passage.source : passage.rewritten(rewrites[index]);
        if (text !== passage.source) edits.push({ start: node.start, end: node.end, text });
      }
      return edits.length === 0 ? root.source : applyEdits(root.source, edits.sort(byStart));
    },
  };
}
