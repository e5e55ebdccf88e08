import { createParser, type EventSourceParser } from "eventsource-parser";
import { MAX_EVENT_CHARS } from "../../../shared/base/limits.ts";
import { Refusal } from "../../../shared/base/refusal.ts";
import { TEXT_FRAMING } from "../../../shared/protocols/framing.ts";
import { KEEP_ALIVE, type ServerEvent, serialize } from "../../../shared/reply/event-stream.ts";
import type { CallContext } from "../../pipeline/context.ts";
import { pump, type Relay, streamResponse } from "../../pipeline/relay.ts";
import type { UpstreamCall } from "../../pipeline/upstream.ts";
import { afterCall, type ToolResults } from "./results.ts";

/** A protocol's part in a tool's stream. Each event is a whole message, so nothing is held back. */
export interface EventHandler {
  /** The data that the agent gets for an event. */
  data(event: ServerEvent): Promise<string>;
  /** Throws if the upstream has closed the stream too early. */
  end?(): void;
  fail(refusal: Refusal): ServerEvent[];
}

export const isStream = (response: Response): boolean =>
  response.body !== null &&
  (response.headers.get("content-type") ?? "").toLowerCase().startsWith(TEXT_FRAMING.mediaType);

class ToolStream implements Relay {
  readonly keepAlive = KEEP_ALIVE;
  readonly closed = false;
  readonly broken = false;
  readonly #results: ToolResults;
  readonly #handler: EventHandler;
  readonly #parser: EventSourceParser;
  readonly #waiting: (ServerEvent | string)[] = [];
  #output = "";

  constructor(results: ToolResults, handler: EventHandler) {
    this.#results = results;
    this.#handler = handler;
    this.#parser = createParser({
      maxBufferSize: MAX_EVENT_CHARS,
      onEvent: (event) => this.#waiting.push(event),
      onRetry: (milliseconds) => this.#waiting.push(`retry: ${milliseconds}\n`),
      // A comment's own words are not scanned, so they are not passed on.
      onComment: () => this.#waiting.push(KEEP_ALIVE),
      onError: ({ type }) => {
        if (type === "max-buffer-size-exceeded") throw new Refusal("too_large", "An event of its stream is too large.");
      },
    });
  }

  async push(text: string): Promise<string> {
    try {
      this.#parser.feed(text);
      for (const item of this.#waiting.splice(0))
        this.#output += typeof item === "string" ? item : await this.#event(item);
    } catch (error) {
      throw afterCall(error);
    }
    return this.#take();
  }

  /** An event without its closing blank line may be half of one, and is discarded as a client would. */
  end(): string {
    this.#handler.end?.();
    return "";
  }

  fail(refusal: Refusal): string {
    return this.#take() + this.#handler.fail(refusal).map(serialize).join("");
  }

  async #event(event: ServerEvent): Promise<string> {
    const data = await this.#handler.data(event);
    const [id, name] = [event.id, event.event].map((text) => text && this.#results.opaque(text));
    return serialize({ id, event: name, data });
  }

  #take(): string {
    const output = this.#output;
    this.#output = "";
    return output;
  }
}

/** Passes a tool's server-sent events to the agent, each decided as it arrives. */
export function relayEvents(
  call: CallContext,
  upstream: UpstreamCall,
  head: { status: number; headers: Headers },
  results: ToolResults,
  handler: EventHandler,
): Response {
  const stream = new ToolStream(results, handler);
  return streamResponse(
    call,
    head,
    // The headers leave with the first bytes, and a stream for listening may be silent for long.
    (send) =>
      send(KEEP_ALIVE).then(
        () => pump(upstream, stream, send),
        (error) => {
          upstream.cancel();
          throw error;
        },
      ),
    stream,
  );
}
