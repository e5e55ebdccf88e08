import { setMember } from "../../base/json/edit.ts";
import type { JsonNode } from "../../base/json/node.ts";
import { parseJson } from "../../base/json/parse.ts";
import { applyEdits } from "../../base/text.ts";
import type { ServerEvent } from "../../reply/event-stream.ts";
import type { Reply } from "../../reply/reply.ts";
import { sealed } from "../reply-shapes.ts";
import type { ModelEvents } from "./errors.ts";
import { ConverseStream, converseEvent } from "./stream.ts";
import { METRICS } from "./tokens.ts";

/** Nova's own events are those of Converse, each under its name: `{"messageStop":{…}}`. */
export const novaEvent = ({ event, data }: ServerEvent): ServerEvent => ({ data: `{"${event}":${data}}` });

/** Nova may end a block after every few words. A placeholder can lie across those, so they become one block. */
export class NovaStream implements ModelEvents {
  readonly #reply: Reply;
  readonly #converse: ConverseStream;
  /** The block that text goes into, and whether the upstream has ended it. */
  #text: { index: number; stopped: boolean } | undefined;

  constructor(reply: Reply) {
    this.#reply = reply;
    this.#converse = new ConverseStream(reply);
  }

  get finished(): boolean {
    return this.#converse.finished;
  }

  event({ data }: ServerEvent): ServerEvent[] {
    const root = parseJson(data);
    const events = root.children
      .flatMap((member) => (/^[A-Za-z]{1,64}$/.test(member.key ?? "") ? this.#join(member) : []))
      .flatMap((event) => (this.#reply.context.stopped ? [] : this.#converse.event(event)))
      .map(novaEvent);
    const [metrics, last] = [root.get(METRICS), events.at(-1)];
    if (metrics && last) last.data = `${last.data.slice(0, -1)},"${METRICS}":${this.#reply.rewrite(metrics, sealed)}}`;
    return events;
  }

  end(): ServerEvent[] {
    return this.#converse.end().map(novaEvent);
  }

  #join(member: JsonNode): ServerEvent[] {
    const event = { event: member.key, data: member.raw };
    const text = this.#text;
    if (member.key === "contentBlockDelta" && member.get("delta")?.get("text")) {
      const index = text?.index ?? member.get("contentBlockIndex")?.number ?? 0;
      this.#text = { index, stopped: false };
      return [
        { ...event, data: applyEdits(member.raw, [setMember(member, "contentBlockIndex", `${index}`)], member.start) },
      ];
    }
    if (text && !text.stopped && member.key === "contentBlockStop") {
      text.stopped = true;
      return [];
    }
    if (!text?.stopped) return [event];
    this.#text = undefined;
    return [converseEvent("contentBlockStop", { contentBlockIndex: text.index }), event];
  }
}
