import type { JsonNode } from "../../base/json/node.ts";
import { MAX_OPEN_CHANNELS } from "../../base/limits.ts";
import { Channel } from "../../reply/channel.ts";
import { type Reply, tooManyTexts } from "../../reply/reply.ts";
import type { TextKind } from "./responses-items.ts";

/** Where a text lies in a response. */
export interface Spot {
  kind: TextKind;
  /** Its item's place in the output, and its own place in the item. */
  index: number;
  position: number;
  item: JsonNode | undefined;
}

export interface Text extends Spot {
  channel: Channel;
  original: string;
  given: string;
  open: boolean;
}

const nameOf = ({ index, position, kind }: Spot): string => `${index}.${position}.${kind.name}`;

/** The texts of one response. A stream sends each up to five times; it is scanned once, and the repeats are copied. */
export class Texts {
  readonly #reply: Reply;
  readonly #texts = new Map<string, Text>();
  readonly #open = new Set<Text>();
  readonly #onClose: ((text: Text, rest: string) => void) | undefined;

  /** `onClose` gets what a text that came in pieces had held back. */
  constructor(reply: Reply, onClose?: (text: Text, rest: string) => void) {
    this.#reply = reply;
    this.#onClose = onClose;
  }

  get all(): Text[] {
    return [...this.#texts.values()];
  }

  at(spot: Spot): Text | undefined {
    return this.#texts.get(nameOf(spot));
  }

  piece(node: JsonNode, spot: Spot): void {
    const piece = node.string;
    if (piece === undefined) this.#reply.value(node, spot.kind.use(spot.item));
    if (!piece) return;
    let text = this.at(spot);
    if (!text?.open) {
      if (this.#open.size >= MAX_OPEN_CHANNELS) throw tooManyTexts();
      text = this.#start(spot);
      this.#open.add(text);
    }
    const given = this.#push(text, piece, false);
    if (given !== piece) this.#reply.replace(node, JSON.stringify(given));
  }

  whole(node: JsonNode, spot: Spot): void {
    const whole = node.string;
    if (whole === undefined) {
      this.#reply.value(node, spot.kind.use(spot.item));
      return;
    }
    let text = this.at(spot);
    if (text?.open) this.#close(text, whole.startsWith(text.original) ? whole.slice(text.original.length) : "");
    if (text?.original !== whole) {
      text = this.#start(spot);
      this.#push(text, whole, true);
    }
    if (text.given !== whole) this.#reply.replace(node, JSON.stringify(text.given));
  }

  /** Ends the texts of one item, or of all, for a server that does not repeat them. */
  closeOpen(index?: number): void {
    for (const text of this.#open) if (index === undefined || text.index === index) this.#close(text, "");
  }

  #start(spot: Spot): Text {
    const channel = new Channel(this.#reply.context, spot.kind.use(spot.item));
    const text = { ...spot, channel, original: "", given: "", open: true };
    this.#texts.set(nameOf(spot), text);
    return text;
  }

  #push(text: Text, piece: string, final: boolean): string {
    const given = text.channel.push(piece, final);
    text.original += piece;
    text.given += given;
    text.open = !final;
    return given;
  }

  #close(text: Text, last: string): void {
    this.#open.delete(text);
    const rest = this.#push(text, last, true);
    this.#onClose?.(text, rest);
  }
}
