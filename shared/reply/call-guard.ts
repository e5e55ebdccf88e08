import type { ReplyValue } from "../decide/call.ts";
import type { Marker } from "../decide/placeholders/markers.ts";
import { maskOf, PART_LABELS } from "../decide/placeholders/placeholder.ts";
import { isDevelopers, type ReplyContext } from "./context.ts";
import { REDACTIONS } from "./mentions.ts";
import {
  codeHoldsMarker,
  editLacksSecret,
  holdsErased,
  holdsMask,
  holdsPiece,
  holdsRedaction,
  holdsSecret,
  holdsUnknown,
} from "./unusable.ts";

/** Longer than any redaction. */
const TAIL_CHARS = 100;
/** A label that is a field's whole value: the model has dropped the id. */
const LABEL_FOR_VALUE = /":\s?\[?"(\[[A-Z][A-Z\d_]{1,60}\])"/g;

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
    const { mentions, values } = this.#context;
    for (const [redaction] of text.includes("_REDACTED]") ? text.matchAll(REDACTIONS) : []) {
      if (!mentions.holds(redaction)) throw holdsRedaction(this.#tool);
    }
    for (const [, label] of text.includes(']"') ? text.matchAll(LABEL_FOR_VALUE) : []) this.#refuseMask(label);
    const field = values.pieces?.fieldIn(text);
    if (field !== undefined) throw holdsPiece(this.#tool, field);
    this.#tail = text.slice(-TAIL_CHARS);
  }

  /** Takes a marker that stays in the call. */
  leave({ kind, canonical, certain }: Marker, known: ReplyValue | undefined): void {
    const { mentions, options, rules } = this.#context;
    if (known?.returns === "erased") throw holdsErased(this.#tool);
    // The agent got it from a tool through Weir, or hands it to one.
    if (known?.source !== undefined) return;
    if (known?.returns === "namedTools") {
      if (rules.goesThroughWeir(this.#tool)) return;
      throw holdsSecret(this.#tool);
    }
    if (!certain || kind === "redaction" || mentions.holds(canonical)) return;
    if (kind === "placeholder") throw holdsUnknown(this.#tool);
    // Unless the model was shown one, `[EMAIL]` within a text is its own word, as in a template.
    if (options.masks?.has(canonical) ?? true) this.#refuseMask(canonical);
  }

  /** With no such value in the conversation, it stands for nothing that Weir hid. */
  #refuseMask(mask: string): void {
    const { mentions, values } = this.#context;
    const ofPart = PART_LABELS.get(mask.slice(1, -1));
    const type = [...values.types].find((each) => each === ofPart || maskOf(each) === mask);
    if (type && !mentions.holds(mask)) throw holdsMask(this.#tool, type);
  }
}

/** The same for a marker that stays in a code block. A mask there is the model's own word, as in a template. */
export function guardCodeBlock(
  context: ReplyContext,
  { kind, canonical, certain }: Marker,
  known: ReplyValue | undefined,
): void {
  if (known && isDevelopers(known)) throw editLacksSecret();
  if (certain && kind !== "mask" && !context.mentions.holds(canonical)) throw codeHoldsMarker();
}
