import { MAX_CHARS_PER_BODY } from "../../../shared/base/limits.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { isSpoken, type ReplyContext } from "../../../shared/reply/context.ts";
import { Reply } from "../../../shared/reply/reply.ts";
import { later } from "../../pipeline/context.ts";
import type { Watcher } from "../../pipeline/hooks.ts";
import type { Relay } from "../../pipeline/relay.ts";
import type { Outgoing, UpstreamCall } from "../../pipeline/upstream.ts";
import { contextFor, correct, holdReply, mayAskAgain } from "./held-reply.ts";
import { isStream, relayReply } from "./reply.ts";
import type { Turn } from "./turn.ts";

/**
 * Lets a stream's text go on as it comes, and keeps back its end until the watcher has seen all of it. If the watcher holds
 * calls, nothing leaves from the first tool call on. A reply that has said nothing by then can still be asked for again.
 */
class Gate implements Relay {
  readonly keepAlive: string;
  readonly #turn: Turn;
  readonly #outgoing: Outgoing;
  readonly #watcher: Watcher;
  readonly #response: Response;
  readonly #relay: Relay;
  readonly #context: ReplyContext;
  #held = "";
  #isOut = false;
  #isInspected = false;
  #correctionBroke = false;

  constructor(
    turn: Turn,
    outgoing: Outgoing,
    watcher: Watcher,
    response: Response,
    relay: Relay,
    context: ReplyContext,
  ) {
    this.keepAlive = relay.keepAlive;
    this.#turn = turn;
    this.#outgoing = outgoing;
    this.#watcher = watcher;
    this.#response = response;
    this.#relay = relay;
    this.#context = context;
  }

  get closed(): boolean {
    return this.#relay.closed;
  }

  get broken(): boolean {
    return this.#relay.broken || this.#correctionBroke;
  }

  async push(text: string): Promise<string> {
    this.#held += await this.#relay.push(text);
    if (this.#relay.closed) return this.#conclude();
    if (this.#held.length > MAX_CHARS_PER_BODY)
      throw new Refusal("upstream_failed", "The reply's tool calls are too long to be held until they are checked.");
    if (this.#relay.underWay === false || (this.#watcher.holds === "calls" && !this.#isSpeaking)) return "";
    this.#isOut = true;
    return this.#take();
  }

  async end(): Promise<string> {
    this.#held += await this.#relay.end();
    return this.#conclude();
  }

  fail(refusal: Refusal): string {
    // Its own error was among what is held.
    const isSilent = this.#relay.broken && this.#held !== "";
    const spare = isSilent ? this.#turn.operation.stream?.(new Reply(contextFor(this.#turn))) : undefined;
    return (spare ?? this.#relay).fail(refusal);
  }

  /** The client has what was sent before the stream broke off, so the watcher has to know of it. */
  abandon(): void {
    if (!this.#isInspected && this.#isOut) later(this.#turn.call, this.#watcher.inspect(this.#context, false, true));
  }

  get #isSpeaking(): boolean {
    const { transcripts } = this.#context;
    return transcripts.some(isSpoken) && transcripts.every(({ use }) => use.kind !== "arguments");
  }

  #take(): string {
    const held = this.#held;
    this.#held = "";
    return held;
  }

  async #conclude(): Promise<string> {
    this.#isInspected = true;
    const { inspect } = this.#watcher;
    const mayAsk = !this.#isOut && !this.#relay.broken && mayAskAgain(this.#turn, this.#outgoing);
    const inspection = await inspect(this.#context, mayAsk, this.#isOut);
    if (!inspection || !("askAgain" in inspection)) return this.#take();
    const draft = await correct(this.#turn, this.#outgoing, inspection.askAgain, this.#response);
    if (!draft) await inspect(this.#context, false);
    this.#correctionBroke = draft?.broken === true;
    return (draft?.body as string | undefined) ?? this.#take();
  }
}

/** Passes a reply on under a watcher's eye. One that comes whole loses nothing by being held. */
export async function watchReply(
  turn: Turn,
  outgoing: Outgoing,
  watcher: Watcher,
  upstream: UpstreamCall,
): Promise<Response> {
  const response = await upstream.response;
  if (!isStream(response, turn.operation)) return holdReply(turn, outgoing, [], upstream);
  return relayReply(turn, upstream, (relay, context) => new Gate(turn, outgoing, watcher, response, relay, context));
}
