import { MAX_EVENT_CHARS } from "../../base/limits.ts";
import type { Refusal } from "../../base/refusal.ts";
import type { ReplyContext } from "../../reply/context.ts";
import type { EventRewriter, ServerEvent } from "../../reply/event-stream.ts";
import { callsTooLong } from "../reply-shapes.ts";

const CALL = /"(?:tool_calls|function_call)"\s*:\s*[[{]/;

const withoutCalls = (event: ServerEvent): ServerEvent => {
  if (!CALL.test(event.data)) return event;
  const keep = (key: string, value: unknown): unknown =>
    key === "tool_calls" || key === "function_call" ? undefined : value;
  return { ...event, data: JSON.stringify(JSON.parse(event.data), keep) };
};

/**
 * Chat's text has no end of its own, so a secret in its last words is found only after the tool calls have come. Where
 * a finding ends the reply, everything from the first call on waits until it is known whether one did.
 */
export class CallsLast implements EventRewriter {
  readonly #inner: EventRewriter;
  readonly #context: ReplyContext;
  readonly #held: ServerEvent[] = [];
  #chars = 0;

  constructor(inner: EventRewriter, context: ReplyContext) {
    this.#inner = inner;
    this.#context = context;
  }

  get finished(): boolean {
    return this.#inner.finished;
  }

  event(event: ServerEvent): ServerEvent[] {
    return this.#pass(this.#inner.event(event));
  }

  end(): ServerEvent[] {
    return this.#pass(this.#inner.end());
  }

  fail(refusal: Refusal): ServerEvent[] {
    return this.#inner.fail(refusal);
  }

  #pass(events: ServerEvent[]): ServerEvent[] {
    if (this.#held.length === 0 && !events.some(({ data }) => CALL.test(data))) return events;
    for (const event of events) {
      this.#chars += event.data.length;
      this.#held.push(event);
    }
    if (this.#chars > MAX_EVENT_CHARS) throw callsTooLong();
    if (!this.finished) return [];
    const held = this.#held.splice(0);
    return this.#context.stopped ? held.map(withoutCalls) : held;
  }
}
