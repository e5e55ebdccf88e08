import { createParser, type EventSourceParser } from "eventsource-parser";
import { MAX_EVENT_CHARS } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import type { ReplyContext } from "./context.ts";

export interface ServerEvent {
  data: string;
  event?: string | undefined;
  id?: string | undefined;
}

/** A protocol's part in rewriting a stream. Each method returns the events that the client gets. */
export interface EventRewriter {
  event(event: ServerEvent): ServerEvent[];
  /** The upstream has closed the stream. */
  end(): ServerEvent[];
  /** Tells the client that the stream broke. Whatever is held back is dropped. */
  fail(refusal: Refusal): ServerEvent[];
  /** The stream has reached its proper end, or has reported an error of its own. */
  readonly finished: boolean;
}

/** Rewrites a streamed body as it arrives, however it is cut. */
export interface StreamRewriter {
  push(text: string): string;
  end(): string;
  fail(refusal: Refusal): string;
  /** Something to send that the client ignores. */
  readonly keepAlive: string;
  /** Nothing more is wanted from the upstream. */
  readonly closed: boolean;
  /** The reply's last event is still to come. */
  readonly underWay?: boolean;
  readonly broken: boolean;
}

export function serialize({ event, id, data }: ServerEvent): string {
  const head = (event === undefined ? "" : `event: ${event}\n`) + (id === undefined ? "" : `id: ${id}\n`);
  return `${head}data: ${data.includes("\n") ? data.replaceAll("\n", "\ndata: ") : data}\n\n`;
}

export const KEEP_ALIVE = ": keep-alive\n\n";

export const cutOff = (): Refusal =>
  new Refusal("upstream_failed", "The upstream ended the stream before its reply was finished.");
/** For a 200 with no body where an answer is due, which a client would take for success. */
export const emptyReply = (): Refusal => new Refusal("upstream_failed", "The upstream's reply is empty.");
const unreadable = (): Refusal => new Refusal("upstream_failed", "The upstream sent an event that Weir cannot read.");

/** Server-sent events in and out, around a protocol's rewriter. */
export class EventStream implements StreamRewriter {
  readonly keepAlive = KEEP_ALIVE;
  broken = false;
  readonly #rewriter: EventRewriter;
  readonly #context: ReplyContext;
  readonly #parser: EventSourceParser;
  #output = "";

  constructor(rewriter: EventRewriter, context: ReplyContext) {
    this.#rewriter = rewriter;
    this.#context = context;
    this.#parser = createParser({
      maxBufferSize: MAX_EVENT_CHARS,
      onEvent: (event) => {
        if (event.data === "") this.#output += KEEP_ALIVE;
        else if (!this.closed) {
          this.#emit(rewriter.event(event));
          context.counter.noteEvent(event.data);
        }
      },
      // A comment's own words are not scanned, so they are not passed on.
      onComment: () => {
        this.#output += KEEP_ALIVE;
      },
      onError: (error) => {
        if (error.type === "max-buffer-size-exceeded") throw unreadable();
      },
    });
  }

  get underWay(): boolean {
    return !this.broken && !this.#rewriter.finished;
  }

  get closed(): boolean {
    return this.broken || (this.#rewriter.finished && this.#context.stopped);
  }

  push(text: string): string {
    return this.#guarded(() => this.#parser.feed(text));
  }

  end(): string {
    return this.#guarded(() => {
      // Some servers leave out the blank line after their last event. Half an event does not parse.
      this.#parser.feed("\n\n");
      if (this.closed) return;
      this.#emit(this.#rewriter.end());
      if (!this.#rewriter.finished) throw cutOff();
    });
  }

  fail(refusal: Refusal): string {
    if (!this.broken) this.#emit(this.#rewriter.fail(refusal));
    this.broken = true;
    return this.#take();
  }

  #guarded(step: () => void): string {
    try {
      if (!this.closed) step();
      return this.#take();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.code === "unusable_reply") this.#context.unusable = error;
      return this.fail(error.status < 500 && error.status !== 403 ? unreadable() : error);
    }
  }

  #emit(events: ServerEvent[]): void {
    for (const event of events) this.#output += serialize(this.#withReport(event));
  }

  /** A stream's headers are long gone, so each event from the first unrestored placeholder on carries their count. */
  #withReport(event: ServerEvent): ServerEvent {
    const { unrestored } = this.#context;
    if (unrestored === 0 || !/^\s*\{\s*"/.test(event.data)) return event;
    return { ...event, data: `${event.data.trimEnd().slice(0, -1)},"weir":{"unrestored":${unrestored}}}` };
  }

  #take(): string {
    const output = this.#output;
    this.#output = "";
    return output;
  }
}
