import { setMember } from "../../base/json/edit.ts";
import type { JsonNode } from "../../base/json/node.ts";
import { parseJson } from "../../base/json/parse.ts";
import { all, list, object, opaque, structural } from "../../base/json/shape.ts";
import { MAX_EVENT_CHARS } from "../../base/limits.ts";
import { Channel } from "../../reply/channel.ts";
import type { Reply, ReplyShape } from "../../reply/reply.ts";
import { jsonArguments, rawArguments, SIGNED_REASONING, TEXT, type Use } from "../../reply/use.ts";
import { tokensMayPass } from "../logprobs.ts";
import { callsTooLong, generatedMedia, movedIn, preview, sealed, sealedObject } from "../reply-shapes.ts";
import { itemsOf } from "../shapes.ts";
import { keepRedacted } from "../signed.ts";
import { UnknownEvents } from "../unknown-events.ts";
import { isThought, signatureOf } from "./keys.ts";

const ANSWER: Use = { ...TEXT, offsets: "bytes" };
const MARKS = all<Reply>(structural, "thought thoughtSignature");
/** Parts that come whole. Any other kind may be a piece of something. */
const WHOLE_PART =
  /^(?:thought|thoughtSignature|functionCall|inlineData|fileData|executableCode|codeExecutionResult|tool(?:Call|Response))$/;

const aroundText = object<Reply>({ ...MARKS, text: opaque });
const aroundParts = object<Reply>({ role: structural, parts: list(opaque) });
const HEAD = {
  ...all<Reply>(structural, "index finishReason continuationToken"),
  content: aroundParts,
};

const isCall = (part: string): boolean => parseJson(part).get("functionCall") !== undefined;
const textOf = (part: JsonNode): string | undefined => part.get("text")?.string;
const useOf = (part: JsonNode): Use => (isThought(part) ? SIGNED_REASONING : ANSWER);

/** One candidate, whole or chunk by chunk. Clients join its text parts, so those of one kind are one text. */
export class Candidate {
  finished = false;
  /** The last chunk let nothing out. */
  silent = false;
  readonly #reply: Reply;
  readonly #streamed: boolean;
  readonly #open = new Map<Use, Channel>();
  readonly #unknownEvents: UnknownEvents;
  readonly #logprobs: JsonNode[] = [];
  /** What citations count in: in a stream the whole answer, otherwise each part. */
  readonly #cited: (Channel | undefined)[] = [];
  readonly #wholePart: ReplyShape;
  readonly #around: ReplyShape;
  #waitingCalls: string[] = [];
  #waitingChars = 0;
  #tool: string | undefined;

  constructor(reply: Reply, streamed: boolean, name: string) {
    this.#reply = reply;
    this.#streamed = streamed;
    this.#unknownEvents = new UnknownEvents(reply);
    const partialArgument: ReplyShape = (node) => {
      const channel = `${name} ${node.get("jsonPath")?.string}`;
      const final = node.get("willContinue")?.raw !== "true";
      const stringValue: ReplyShape = (piece) => void reply.delta(piece, channel, rawArguments(this.#tool), final);
      object({ stringValue })(node, reply);
    };
    this.#wholePart = sealedObject({
      ...MARKS,
      inlineData: sealedObject({ data: generatedMedia }),
      functionCall: object({
        ...all(structural, "id name"),
        args: (node) => reply.value(node, jsonArguments(this.#tool)),
        partialArgs: list(partialArgument),
      }),
    });
    const range: ReplyShape = (node) => {
      const channel = this.#cited[streamed ? 0 : (node.get("partIndex")?.number ?? 0)] ?? this.#cited.find(Boolean);
      object({ startIndex: movedIn(channel, "start"), endIndex: movedIn(channel, "end") })(node, reply);
    };
    const repeated: ReplyShape = (node) => reply.repeat(() => range(node, reply));
    this.#around = object<Reply>({
      ...HEAD,
      logprobsResult: (node) => this.#tokens(node),
      citationMetadata: object(all(list(range), "citations citationSources")),
      groundingMetadata: sealedObject({ groundingSupports: list(object({ segment: repeated })) }),
      urlContextMetadata: sealed,
    });
  }

  rewrite(node: JsonNode): void {
    const parts = itemsOf(node.get("content")?.get("parts"));
    this.finished = !this.#streamed || Boolean(node.get("finishReason")?.string);
    // Nearly every chunk is one piece of text, which is edited where it lies.
    if (!this.finished && parts.length === 1 && textOf(parts[0])) this.silent = !this.#text(parts[0], 0, false);
    else this.#rebuild(node, parts);
    if (this.#reply.context.stopped) {
      [this.finished, this.silent] = [true, false];
      this.#reply.edit(setMember(node, "finishReason", '"SPII"'));
    }
    this.#around(node, this.#reply);
    if (this.finished && this.#logprobs.length > 0) this.#releaseTokens(node);
  }

  #rebuild(node: JsonNode, parts: readonly JsonNode[]): void {
    const given = this.#parts(parts).filter((part) => !(this.#reply.context.stopped && isCall(part)));
    this.silent = !this.finished && parts.length > 0 && given.length === 0;
    if (given.length === parts.length && given.every((part, at) => part === parts[at].raw)) return;
    // The SDK's chat helper throws away a whole reply if one chunk has no parts.
    const json = `[${given.length === 0 ? '{"text":""}' : given}]`;
    const content = node.get("content");
    if (content?.kind === "object") this.#reply.edit(setMember(content, "parts", json));
    else this.#reply.edit(setMember(node, "content", `{"role":"model","parts":${json}}`));
  }

  #parts(parts: readonly JsonNode[]): string[] {
    const { context } = this.#reply;
    let given: string[] = [];
    const apart = !this.#streamed && this.#readAlike(parts);
    const last = this.finished ? new Map(parts.filter(textOf).map((part) => [useOf(part), part])) : undefined;
    if (this.finished && this.#waitingCalls.length > 0) given = this.#flush(last).concat(this.#waitingCalls);
    for (const [index, part] of parts.entries()) {
      if (context.stopped) break;
      const text = textOf(part);
      if (text) {
        let hasText = false;
        const json = this.#reply.rewrite(part, () => {
          hasText = this.#text(part, index, apart || last?.get(useOf(part)) === part);
        });
        if (hasText) given.push(json);
      } else if (text === "")
        given.push(...(this.finished ? this.#flush(last) : []), this.#reply.rewrite(part, aroundText));
      else if (this.#streamed && !part.children.every(({ key }) => WHOLE_PART.test(key ?? "")))
        this.#unknownEvents.hold(0, part);
      else {
        if (this.finished) given.push(...this.#flush(last));
        const call = part.get("functionCall");
        this.#tool = call?.get("name")?.string ?? this.#tool;
        if (context.stopped) break;
        const json = this.#reply.rewrite(part, this.#wholePart);
        if (call && !this.finished && this.#open.size > 0) this.#wait(json);
        else given.push(json);
      }
    }
    if (!this.finished) return given;
    this.#waitingCalls = [];
    return [...this.#flush(), ...given, ...this.#unknownEvents.release(0).map(({ json }) => json)];
  }

  /**
   * A function's result has to follow its call, so no text may be left to come between them. Yet ending the text here
   * would let a key pass in two halves around the call. So the call waits for the last chunk.
   */
  #wait(call: string): void {
    this.#waitingChars += call.length;
    if (this.#waitingChars > MAX_EVENT_CHARS) throw callsTooLong();
    this.#waitingCalls.push(call);
  }

  /** Whether the text parts of a whole reply can keep their bounds, because nothing to be changed lies across one. */
  #readAlike(parts: readonly JsonNode[]): boolean {
    const reply = this.#reply;
    return [ANSWER, SIGNED_REASONING].every((use) => {
      const texts = parts.flatMap((part) => (useOf(part) === use && textOf(part)) || []);
      if (texts.length < 2) return true;
      return preview(reply, texts.join(""), use) === texts.map((text) => preview(reply, text, use)).join("");
    });
  }

  /** Returns false for a part that is all held back and says nothing else. */
  #text(part: JsonNode, index: number, final: boolean): boolean {
    const reply = this.#reply;
    const node = part.get("text") as JsonNode;
    const text = node.string as string;
    const use = useOf(part);
    const channel = this.#open.get(use) ?? new Channel(reply.context, use);
    if (final) this.#open.delete(use);
    else this.#open.set(use, channel);
    const given = channel.push(text, final);
    if (use === ANSWER) this.#cited[this.#streamed ? 0 : index] = channel;
    else keepRedacted(reply, signatureOf(part), text, given);
    if (given !== text) reply.replace(node, JSON.stringify(given));
    aroundText(part, reply);
    return given !== "" || part.children.length > (use === ANSWER ? 1 : 2);
  }

  /** Parts of Weir's own with what was held back, so that a signed part is never added to. */
  #flush(except?: ReadonlyMap<Use, unknown>): string[] {
    const open = [...this.#open].filter(([use]) => !except?.has(use));
    return open.flatMap(([use, channel]) => {
      this.#open.delete(use);
      const text = channel.push("", true);
      return text === "" ? [] : [JSON.stringify({ text, thought: use.reasoning })];
    });
  }

  /** They wait for the last chunk, when it is known whether they spell anything that was redacted. */
  #tokens(node: JsonNode): void {
    this.#logprobs.push(node);
    if (!this.finished) this.#reply.replace(node, "{}");
  }

  #releaseTokens(candidate: JsonNode): void {
    const held = this.#logprobs.splice(0);
    const [chosen, top] = ["chosenCandidates", "topCandidates"].map((key) =>
      held.flatMap((result) => itemsOf(result.get(key))),
    );
    const passes = tokensMayPass([...chosen, ...held], this.#reply);
    if (passes && held.length === 1 && held[0] === candidate.get("logprobsResult")) return;
    const [first, second] = [chosen, top].map((entries) => entries.map(({ raw }) => raw));
    const json = passes ? `{"chosenCandidates":[${first}],"topCandidates":[${second}]}` : "{}";
    this.#reply.edit(setMember(candidate, "logprobsResult", json));
  }
}
