import type { ReplyValue } from "../decide/call.ts";
import type { Marker } from "../decide/placeholders/markers.ts";
import { maskOf } from "../decide/placeholders/placeholder.ts";
import type { ReplyContext } from "./context.ts";
import { REDACTIONS } from "./mentions.ts";
import { holdsMask, holdsRedaction, holdsSecret, holdsUnknown } from "./unusable.ts";

/** Longer than any redaction. */
const TAIL_CHARS = 100;

/**
 * Ends the reply when a tool call would run on something that only stands for a value. It throws before that piece is
 * let out, so the client never has the whole call.
 */
export class CallGuard {
  readonly #context: ReplyContext;
  readonly #tool: string | undefined;
  #tail = "";

  constructor(context: ReplyContext, tool: string | undefined) {
    this.#context = context;
    this.#tool = tool;
  }

  /** Takes the model's words as they come, for what it may have copied from earlier turns. */
  read(piece: string): void {
    const text = this.#tail + piece;
    const { mentions } = this.#context;
    for (const [redaction] of text.includes("_REDACTED]") ? text.matchAll(REDACTIONS) : []) {
      if (!mentions.holds(redaction)) throw holdsRedaction(this.#tool);
    }
    this.#tail = text.slice(-TAIL_CHARS);
  }

  /** Takes a marker that stays in the call. */
  leave({ kind, canonical, certain }: Marker, known: ReplyValue | undefined): void {
    const { mentions, values, rules } = this.#context;
    // The agent got it from a tool through Weir, or hands it to one.
    if (known?.source !== undefined) return;
    if (known?.returns === "namedTools") {
      if (rules.goesThroughWeir(this.#tool)) return;
      throw holdsSecret(this.#tool);
    }
    if (!certain || kind === "redaction" || mentions.holds(canonical)) return;
    if (kind === "placeholder") throw holdsUnknown(this.#tool);
    // With no such value in the conversation, `[EMAIL]` is the model's own word, as in a template.
    const type = [...values.types].find((each) => maskOf(each) === canonical);
    if (type) throw holdsMask(this.#tool, type);
  }
}
