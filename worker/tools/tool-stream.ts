import { createParser, type EventSourceParser } from "eventsource-parser";
import { MAX_EVENT_CHARS } from "../../shared/base/limits.ts";
import { Refusal } from "../../shared/base/refusal.ts";
import type { FindingTally } from "../../shared/decide/tally.ts";
import type { CallRecord } from "../../shared/features/audit/record.ts";
import { addPoints } from "../../shared/features/audit/summarize.ts";
import { KEEP_ALIVE, type ServerEvent, serialize } from "../../shared/reply/event-stream.ts";
import type { Exchange } from "../gateway/exchange.ts";
import { pump, type Relay, streamResponse } from "../gateway/relay.ts";
import type { UpstreamCall } from "../gateway/upstream.ts";
import { afterCall, type Results } from "./results.ts";

/** A protocol's part in a tool's stream. Each event is a whole message, so nothing is held back. */
export interface EventHandler {
  /** The data that the agent gets for an event. */
  data(event: ServerEvent): Promise<string>;
  /** Throws if the upstream has closed the stream too early. */
  end?(): void;
  fail(refusal: Refusal): ServerEvent[];
}

const MAX_RECORDED_VALUES = 1000;

export const isStream = (response: Response): boolean =>
  response.body !== null && /^text\/event-stream/i.test(response.headers.get("content-type") ?? "");

/** A stream may last for days, and its record must not grow with it. */
function compact(record: CallRecord): void {
  const rows = new Map<string, FindingTally>();
  for (const row of record.findings) {
    const key = [row.direction, row.type, row.rule, row.action, row.field].join();
    const { count = 0, cost = 0 } = rows.get(key) ?? {};
    rows.set(key, { ...row, count: count + row.count, cost: addPoints(cost, row.cost) });
  }
  record.findings = [...rows.values()];
  record.values = [...new Set(record.values)].slice(0, MAX_RECORDED_VALUES);
}

class ToolStream implements Relay {
  readonly keepAlive = KEEP_ALIVE;
  readonly closed = false;
  readonly broken = false;
  readonly #record: CallRecord;
  readonly #results: Results;
  readonly #handler: EventHandler;
  readonly #parser: EventSourceParser;
  readonly #waiting: (ServerEvent | string)[] = [];
  #output = "";

  constructor(record: CallRecord, results: Results, handler: EventHandler) {
    this.#record = record;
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
    compact(this.#record);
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
  exchange: Exchange,
  call: UpstreamCall,
  head: { status: number; headers: Headers },
  results: Results,
  handler: EventHandler,
): Response {
  const stream = new ToolStream(exchange.record, results, handler);
  return streamResponse(
    exchange,
    head,
    // The headers leave with the first bytes, and a stream for listening may be silent for long.
    (send) =>
      send(KEEP_ALIVE).then(
        () => pump(call, stream, send),
        (error) => {
          call.cancel();
          throw error;
        },
      ),
    stream,
  );
}
