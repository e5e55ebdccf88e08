import { setMember } from "../../base/json/edit.ts";
import type { JsonNode } from "../../base/json/node.ts";
import { parseJson } from "../../base/json/parse.ts";
import { all, list, object, ordered } from "../../base/json/shape.ts";
import type { Reader } from "../../read/reader.ts";
import type { ServerEvent } from "../../reply/event-stream.ts";
import type { Reply, ReplyShape } from "../../reply/reply.ts";
import { TEXT } from "../../reply/use.ts";
import { anyMember } from "../generic.ts";
import type { Operation } from "../protocol.ts";
import { textFor } from "../reply-shapes.ts";
import { passage, prose } from "../shapes.ts";
import type { ModelEvents } from "./errors.ts";
import { FILTERED } from "./reply.ts";
import { promptTokensIn } from "./tokens.ts";

/** Where Llama, Titan, Mistral, DeepSeek and older Claude models have their text, its end, and a list of several. */
const TEXTS = ["generation", "outputText", "completion", "text"];
const REASONS = ["stop_reason", "completionReason", "finish_reason"];
const LISTS = ["results", "outputs", "choices", "generations"];

const firstOf = (node: JsonNode, keys: string[]): JsonNode | undefined =>
  keys.map((key) => node.get(key)).find(Boolean);

function endFiltered(output: JsonNode, reply: Reply): void {
  const key = output.get("outputText") ? "completionReason" : (firstOf(output, REASONS)?.key ?? "stop_reason");
  if (reply.context.stopped) reply.edit(setMember(output, key, `"${FILTERED}"`));
}

const wholeOutput: ReplyShape = (node, reply) => {
  wholeMembers(node, reply);
  if (firstOf(node, TEXTS)) endFiltered(node, reply);
};
const wholeMembers = object<Reply>({
  ...all(textFor(TEXT), TEXTS.join(" ")),
  ...all(list(wholeOutput), LISTS.join(" ")),
});

const prompt = passage("user", prose);

/** A model that continues one text. Those that draw from one take the same request, with their images beside it. */
export const prompts: Operation = {
  name: "completions",
  writes: true,
  request: ordered<Reader>({ prompt, inputText: prompt }, {}, anyMember),
  reply: wholeOutput,
  tokensIn: promptTokensIn,
};

const allBut =
  (read: JsonNode | undefined): ReplyShape =>
  (node, reply) => {
    if (node.kind !== "object") reply.data(node);
    else for (const member of node.children) if (member.start !== read?.start) reply.unlisted(member);
  };

export class PromptStream implements ModelEvents {
  finished = false;
  readonly #reply: Reply;
  /** The texts under way, each with the key that it comes under. */
  readonly #open = new Map<string, string>();

  constructor(reply: Reply) {
    this.#reply = reply;
  }

  event({ data }: ServerEvent): ServerEvent[] {
    const root = parseJson(data);
    const listed = LISTS.map((key) => root.get(key)).find((node) => node?.kind === "array");
    const outputs = listed?.children ?? [root];
    const rewritten = this.#reply.rewrite(root, () => {
      if (listed) allBut(listed)(root, this.#reply);
      for (const [position, output] of outputs.entries()) this.#output(output, position);
    });
    this.finished ||= this.#reply.context.stopped;
    return [{ data: rewritten }];
  }

  end(): ServerEvent[] {
    this.finished &&= this.#open.size === 0;
    return [];
  }

  #output(output: JsonNode, position: number): void {
    const reply = this.#reply;
    const name = `${output.get("index")?.number ?? position}`;
    const text = firstOf(output, TEXTS);
    const final = Boolean(firstOf(output, REASONS)?.string);
    if (text?.string) this.#open.set(name, text.key as string);
    const key = this.#open.get(name);
    if (text) reply.delta(text, name, TEXT, final);
    allBut(text)(output, reply);
    if (final) {
      this.finished = true;
      this.#open.delete(name);
      // The last chunk may have no text of its own to carry what was held back.
      const rest = reply.flush(name);
      if (key && rest) reply.edit(setMember(output, key, JSON.stringify(rest)));
    }
    endFiltered(output, reply);
  }
}
