import type { JsonNode } from "../base/json/node.ts";
import { embeddedJson } from "../base/json/parse.ts";
import type { Span } from "../base/text.ts";
import { applyEdits, type Edit, isHighSurrogate } from "../base/text.ts";
import type { Codec } from "./codecs.ts";

export const CUT_NOTE = "… [cut]";
const NOTES = { array: `"${CUT_NOTE}"`, object: '"…":"[cut]"' };
export const CUT_MEMBER = `{${NOTES.object}}`;
/** An escape, or both escapes of a surrogate pair. */
const ESCAPE = /\\ud[89ab][\da-f]{2}\\u[\da-f]{4}|\\u[\da-f]{4}|\\./gi;

/** Where the edits' texts lie once they are applied. */
function placesOf(edits: readonly Edit[]): Span[] {
  let shift = 0;
  return edits.map(({ start, end, text }) => {
    const place = { start: start + shift, end: start + shift + text.length };
    shift += text.length - (end - start);
    return place;
  });
}

/** Moves a cut back to the start of the value or character that it would split. */
function safeCut(text: string, cut: number, values: readonly Span[]): number {
  const split = values.find(({ start, end }) => start < cut && cut < end);
  return split?.start ?? (isHighSurrogate(text.charCodeAt(cut - 1)) ? cut - 1 : cut);
}

function cutString({ source, start }: JsonNode, room: number, values: readonly Span[]): string | undefined {
  let cut = start + room - CUT_NOTE.length - 1;
  if (cut <= start) return undefined;
  for (const { 0: sequence, index } of source.slice(start, cut + 12).matchAll(ESCAPE)) {
    if (start + index < cut && cut < start + index + sequence.length) cut = start + index;
  }
  cut = safeCut(source, cut, values);
  return cut > start ? `${source.slice(start, cut)}${CUT_NOTE}"` : undefined;
}

/** The start of a value that is too long, with a note where it ends. Nothing if there is no room even for that. */
function cutValue(node: JsonNode, room: number, values: readonly Span[]): string | undefined {
  const { kind, source } = node;
  if (kind === "string") return cutString(node, room, values);
  if (kind !== "array" && kind !== "object") return undefined;
  let left = room - 2 - NOTES[kind].length;
  if (left < 0) return undefined;
  const kept: string[] = [];
  for (const child of node.children) {
    const length = child.end - child.keyStart + 1;
    if (length <= left) {
      kept.push(source.slice(child.keyStart, child.end));
      left -= length;
      continue;
    }
    // A record cut short would pass for a whole one, so of a list only the first item may be.
    const part =
      kind === "array" && kept.length > 0
        ? undefined
        : cutValue(child, left - 1 - (child.start - child.keyStart), values);
    if (part !== undefined) kept.push(source.slice(child.keyStart, child.start) + part);
    const ends = part !== undefined && child === node.children.at(-1);
    if (!ends) kept.push(NOTES[kind]);
    break;
  }
  return source[node.start] + kept.join(",") + source[node.end - 1];
}

/** What a result may still take up, over all the texts that it consists of. */
export class LengthCap {
  /** The values that have been read. */
  read = 0;
  readonly maxLength: number;
  #left = 0;
  #started = false;

  constructor(maxLength: number) {
    this.maxLength = maxLength;
  }

  /** So many values cannot fit whatever becomes of them, so the rest need not be read. */
  get exhausted(): boolean {
    return this.read > this.maxLength;
  }

  /**
   * Writes the next text of the result. It is measured after rewriting, since a placeholder may be longer than its
   * value. The edits include one for every value that stays as it is, and each is kept or cut whole.
   */
  codec(json?: (text: string) => JsonNode): Codec {
    const first = !this.#started;
    this.#started = true;
    return (edits, decoded) => {
      if (first) this.#left = this.maxLength;
      const room = this.#left;
      const whole = applyEdits(decoded, edits);
      this.#left = Math.max(0, room - whole.length);
      if (whole.length <= room) return edits;
      const values = placesOf(edits);
      const root = (json ?? embeddedJson)(whole);
      const text = root
        ? (cutValue(root, room, values) ?? (root.kind === "object" ? CUT_MEMBER : NOTES.array))
        : whole.slice(0, safeCut(whole, Math.max(0, room - CUT_NOTE.length), values)) + CUT_NOTE;
      return [{ start: 0, end: decoded.length, text }];
    };
  }
}
