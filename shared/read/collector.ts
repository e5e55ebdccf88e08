import { MAX_ENCODING_LAYERS, MAX_SEGMENTS_PER_PASSAGE, MAX_TEXTS_PER_BODY } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import type { Edit, Span } from "../base/text.ts";
import { type Codec, jsonString } from "./codecs.ts";
import type { Regions } from "./regions.ts";
import type { Repeats } from "./repeats.ts";
import type { ReadSegment } from "./segments.ts";

/** Each layer is a copy of its text. So many are usual, and further ones count towards the limit. */
const FREE_LAYERS = 2;
/** Joining a long list at once takes several times the memory of the result. */
const ITEMS_PER_JOIN = 4000;

/** Collects the strings of one passage as segments, within the limits, and notes how to write each back. */
export class Collector {
  readonly segments: ReadSegment[] = [];
  regions: Regions = [];
  /** Whether the reading rules made any difference. */
  usedRules = false;
  texts = 0;
  chars = 0;
  /** Characters that decoding has copied, where the rest are slices of the source. */
  copied = 0;
  /** How many encodings lie around what is being read. */
  layers = 0;
  protected repeats: Repeats | undefined;
  protected readonly maxChars: number;
  #passedEarlier = "";
  readonly #passedLately: (number | string)[] = [];

  constructor(maxChars: number) {
    this.maxChars = maxChars;
  }

  /** How many segments it has, leaving out keys that came before. */
  get distinct(): number {
    return this.segments.length - (this.repeats?.count ?? 0);
  }

  /** The words and numbers that are too plain to scan, with their places. Rules for fields can still turn on them. */
  get passedOver(): string {
    return this.#passedEarlier + this.#passedLately.join(" ");
  }

  add({ start, end }: Span, codec: Codec, segment: ReadSegment): void {
    const { length } = segment.text;
    this.count(1, length);
    if (codec !== jsonString || length !== end - start - 2) this.copied += length;
    if (this.distinct >= MAX_SEGMENTS_PER_PASSAGE) {
      throw new Refusal(
        "too_large",
        `A message or result holds more than ${MAX_SEGMENTS_PER_PASSAGE} values and distinct keys. Send it in parts.`,
      );
    }
    this.regions.push(this.segments.push(segment) - 1, start, end, codec);
  }

  /** Notes a text that needs no scanning, and still tells this passage from another. */
  passOver(text: string): void {
    this.count(1, 0);
    if (this.#passedLately.length >= ITEMS_PER_JOIN)
      this.#passedEarlier += `${this.#passedLately.splice(0).join(" ")} `;
    this.#passedLately.push(this.segments.length, text);
  }

  /** A stretch of the source that stands for `decoded`, which `read` then reads as a source of its own. */
  nest({ start, end }: Span, codec: Codec, decoded: string, read: () => void): void {
    if (++this.layers > MAX_ENCODING_LAYERS) {
      throw new Refusal(
        "invalid_request",
        `JSON or base64 lies inside strings more than ${MAX_ENCODING_LAYERS} layers deep. Flatten it.`,
      );
    }
    if (this.layers > FREE_LAYERS && decoded.length < end - start - 2) this.count(0, decoded.length);
    this.copied += decoded.length;
    const outer = this.regions;
    this.regions = [];
    read();
    outer.push({ start, end, codec, decoded, inner: this.regions.slice() });
    this.regions = outer;
    this.layers--;
  }

  edit(edit: Edit): void {
    this.regions.push(edit);
  }

  /** Each string may hold JSON of its own, so the parser's limit alone does not bound the memory. */
  protected count(texts: number, chars: number): void {
    this.texts += texts;
    this.chars += chars;
    if (this.texts > MAX_TEXTS_PER_BODY) {
      throw new Refusal(
        "too_large",
        `The body holds more than ${MAX_TEXTS_PER_BODY} keys and values. Send it in parts.`,
      );
    }
    if (this.chars > this.maxChars) {
      throw new Refusal("too_large", `The body holds more than ${this.maxChars} characters of text. Send it in parts.`);
    }
  }
}
