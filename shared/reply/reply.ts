import { replaceNode } from "../base/json/edit.ts";
import type { JsonNode } from "../base/json/node.ts";
import { picked } from "../base/json/pick.ts";
import { opaque, type Shape, type Visitor } from "../base/json/shape.ts";
import { MAX_OPEN_CHANNELS } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import { applyEdits, byStart, type Edit } from "../base/text.ts";
import { Channel } from "./channel.ts";
import type { ReplyContext } from "./context.ts";
import { isGeneratedFile, MAY_HOLD_FILE } from "./generated.ts";
import { SEALED, TEXT, type Use } from "./use.ts";

export type ReplyShape = Shape<Reply>;

/** No secret or placeholder is shorter. */
const MIN_DATA_CHARS = 6;
const PLAIN_KEY = /^[a-z_]{0,32}$/;

export const tooManyTexts = (): Refusal =>
  new Refusal("upstream_failed", `The reply has more than ${MAX_OPEN_CHANNELS} texts under way at once.`);

/** What a protocol rewrites a reply with: its shapes point at texts, and this splices the results into the source. */
export class Reply implements Visitor {
  readonly context: ReplyContext;
  readonly #open = new Map<string, Channel>();
  #edits: Edit[] = [];

  constructor(context: ReplyContext) {
    this.context = context;
  }

  /** Walks a whole reply or one event, and returns its source with only the changes made. */
  rewrite(root: JsonNode, shape: ReplyShape): string {
    const outer = this.#edits;
    this.#edits = [];
    shape(root, this);
    const edits = this.#edits;
    this.#edits = outer;
    return edits.length === 0 ? root.raw : applyEdits(root.raw, edits.sort(byStart), root.start);
  }

  edit(edit: Edit): void {
    this.#edits.push(edit);
  }

  replace(node: JsonNode, json: string): void {
    this.edit(replaceNode(node, json));
  }

  /** Rewrites a text that comes whole. */
  filter(text: string, use: Use): string {
    return new Channel(this.context, use).push(text, true);
  }

  /** A string that comes whole. The channel can say where its offsets have moved. */
  text(node: JsonNode, use: Use): Channel {
    const channel = new Channel(this.context, use);
    if (node.kind === "string") this.#write(node, channel.push(node.string as string, true));
    else this.value(node, use);
    return channel;
  }

  /** A JSON value that comes whole, like a tool's input. */
  value(node: JsonNode, use: Use): void {
    if (node.kind !== "string" && node.children.length === 0) return;
    const { raw } = node;
    const { repeating } = this.context;
    // After a stop a channel lets nothing out, and nothing is not a JSON value.
    this.context.repeating ||= this.context.stopped;
    const rewritten = this.filter(raw, { ...use, json: true });
    this.context.repeating = repeating;
    if (rewritten !== raw) this.replace(node, rewritten);
  }

  data(node: JsonNode, use: Use = TEXT): void {
    if (node.end - node.start < MIN_DATA_CHARS + 2) return;
    const aroundFiles = use.kind !== "arguments" && MAY_HOLD_FILE.test(node.raw) && this.#aroundFiles(node, use);
    if (aroundFiles) aroundFiles(node, this);
    else this.value(node, use);
  }

  unlisted(member: JsonNode, use: Use = TEXT): void {
    this.#key(member);
    this.data(member, use);
  }

  #aroundFiles(node: JsonNode, use: Use): ReplyShape | undefined {
    return picked<Reply>(node, () => (each) => (isGeneratedFile(each) ? opaque : undefined), {
      key: (member) => this.#key(member),
      value: (each) => this.value(each, use),
    });
  }

  #key(member: JsonNode): void {
    const key = member.key as string;
    const safe = PLAIN_KEY.test(key) ? key : this.filter(key, SEALED);
    if (safe !== key) this.edit({ start: member.keyStart, end: member.keyEnd, text: JSON.stringify(safe) });
  }

  /** The open channel of this name, opened for `use` if need be. */
  channel(name: string, use: Use): Channel {
    let channel = this.#open.get(name);
    if (!channel) {
      if (this.#open.size >= MAX_OPEN_CHANNELS) throw tooManyTexts();
      channel = new Channel(this.context, use);
      this.#open.set(name, channel);
    }
    return channel;
  }

  /** A string that is the next piece of a channel. Returns what the client gets of it. */
  delta(node: JsonNode, name: string, use: Use, final = false): string {
    if (node.kind !== "string") {
      this.value(node, use);
      return "";
    }
    const text = this.channel(name, use).push(node.string as string, final);
    if (final) this.#open.delete(name);
    this.#write(node, text);
    return text;
  }

  /** Closes a channel and returns what it held back, which the protocol sends as one more delta. */
  flush(name: string): string {
    const channel = this.#open.get(name);
    this.#open.delete(name);
    return channel?.push("", true) ?? "";
  }

  /** Runs `walk` over text that the reply has held before, so that nothing is counted twice. */
  repeat<T>(walk: () => T): T {
    const { repeating } = this.context;
    this.context.repeating = true;
    const result = walk();
    this.context.repeating = repeating;
    return result;
  }

  #write(node: JsonNode, text: string): void {
    if (text !== node.string) this.replace(node, JSON.stringify(text));
  }
}
