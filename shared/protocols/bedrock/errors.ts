import { parseJson } from "../../base/json/parse.ts";
import type { Refusal } from "../../base/refusal.ts";
import { type EventRewriter, EventStream, type ServerEvent } from "../../reply/event-stream.ts";
import type { Reply } from "../../reply/reply.ts";
import { messageOf, type Operation, type Protocol } from "../protocol.ts";
import { sealed } from "../reply-shapes.ts";
import { EXCEPTION } from "./framing.ts";

const TYPES: Record<number, string> = {
  401: "UnrecognizedClientException",
  403: "AccessDeniedException",
  404: "ResourceNotFoundException",
  409: "ConflictException",
  429: "ThrottlingException",
  500: "InternalServerException",
  504: "ModelTimeoutException",
};

const typeOf = ({ status }: Refusal): string =>
  TYPES[status] ?? (status < 500 ? "ValidationException" : "ServiceUnavailableException");

export const isBedrockCall = (url: string): boolean => /\/model\/.+\/(?:converse|invoke|count-tokens)[\w-]*$/.test(url);

/** Bedrock also serves OpenAI's routes, whose SDK looks only at `error`. */
export const BEDROCK_ERRORS: Pick<Protocol, "error" | "errorHeaders"> = {
  error: (refusal) => ({ message: messageOf(refusal), error: { message: messageOf(refusal), code: refusal.code } }),
  errorHeaders: (refusal) => ({ "x-amzn-errortype": typeOf(refusal) }),
};

/** Whatever a model's events are, a stream of Bedrock's fails with an exception frame. */
class WithExceptions implements EventRewriter {
  readonly #events: ModelEvents;
  readonly #reply: Reply;
  #failed = false;

  constructor(events: ModelEvents, reply: Reply) {
    this.#events = events;
    this.#reply = reply;
  }

  get finished(): boolean {
    return this.#failed || this.#events.finished;
  }

  event(event: ServerEvent): ServerEvent[] {
    if (this.#failed) return [];
    this.#failed = event.event?.startsWith(EXCEPTION) === true;
    if (!this.#failed) return this.#events.event(event);
    return [{ ...event, data: this.#reply.rewrite(parseJson(event.data), sealed) }];
  }

  end(): ServerEvent[] {
    return this.#failed ? [] : this.#events.end();
  }

  fail(refusal: Refusal): ServerEvent[] {
    const type = refusal.status < 500 ? "validationException" : "modelStreamErrorException";
    return [{ event: EXCEPTION + type, data: JSON.stringify({ message: messageOf(refusal) }) }];
  }
}

/** A rewriter of a model's events that leaves it to another to report a failure. */
export type ModelEvents = Omit<EventRewriter, "fail">;

export const withExceptions =
  (eventsFor: (reply: Reply) => ModelEvents): Operation["stream"] =>
  (reply) =>
    new EventStream(new WithExceptions(eventsFor(reply), reply), reply.context);
