import { createHash } from "node:crypto";
import { applyEdits, type Edit } from "../base/text.ts";
import type { Detector } from "../detect/types.ts";
import { Reader, type ReadingRules } from "./reader.ts";
import { groupBySegment, liftEdits } from "./regions.ts";
import { scanSegment } from "./segments.ts";
import type { Origin, Rewrite, Segment, SegmentEdit } from "./types.ts";

const DIGEST_LENGTH = 22;
const utf8 = new TextEncoder();

/** A passage as it was read. It never changes, so the calls that resend it can share it. */
export class ReadPassage {
  readonly source: string;
  readonly origin: Origin;
  /** What reading it met with. */
  readonly counts: Pick<Reader, "texts" | "unscanned" | "withheld" | "dropped">;
  /** The rules that made a difference to reading it, as JSON. */
  readonly rules: string;
  /** The tool whose result it holds, in a conversation. */
  tool: string | undefined;
  /** A signature covers it, so it is neither scanned nor changed. */
  signed: true | undefined;
  readonly #readWith: (rules: ReadingRules) => Reader;
  #reader: Reader | undefined;
  #digest: string | undefined;
  #segments: Segment[] | undefined;
  #rewrite: Rewrite | undefined;
  #rewritten = "";

  constructor(source: string, origin: Origin, rules: ReadingRules, readWith: (rules: ReadingRules) => Reader) {
    this.source = source;
    this.origin = origin;
    this.#readWith = readWith;
    this.#reader = readWith(rules);
    const { usedRules, texts, unscanned, withheld, dropped } = this.#reader;
    this.rules = usedRules ? JSON.stringify(rules) : "";
    this.counts = { texts, unscanned, withheld, dropped };
  }

  static read(source: string, origin: Origin, rules: ReadingRules, walk: (reader: Reader) => void): ReadPassage {
    return new ReadPassage(source, origin, rules, (chosen) => {
      const reader = new Reader(chosen);
      walk(reader);
      return reader;
    });
  }

  get isLean(): boolean {
    return this.#reader === undefined;
  }

  /** Lets go of its segments, which in JSON take ten times the memory of their text, and reads them anew when asked. */
  makeLean(): this {
    this.#digest = this.digest;
    this.#reader = undefined;
    return this;
  }

  #readerFor(rules: string): Reader {
    return (rules === this.rules ? this.#reader : undefined) ?? this.#readWith(JSON.parse(rules || "{}"));
  }

  /** Depends on its texts alone: not on the policy, nor on spacing or cache markers, which clients move about. */
  get digest(): string {
    if (this.#digest === undefined) {
      // Whatever some rule would read must count, or a passage would be taken for another and go unscanned.
      const readsAll = this.rules === "" && this.counts.withheld === 0;
      const { segments, passedOver } = readsAll ? this.#readerFor("") : this.#readWith({ media: "allow" });
      let texts = `${this.origin}:`;
      for (const { text } of segments) texts += `${text.length}:${text}`;
      const hash = createHash("sha256").update(utf8.encode(texts + passedOver.join(" ")));
      this.#digest = hash.digest("base64url").slice(0, DIGEST_LENGTH);
    }
    return this.#digest;
  }

  scan(detector: Detector): Segment[] {
    const segments =
      this.#segments ??
      this.#readerFor(this.rules).segments.map((segment) =>
        this.signed ? { text: segment.text, findings: [] } : scanSegment(segment, detector),
      );
    if (!this.isLean) this.#segments = segments;
    return segments;
  }

  /** A passage that a session remembers is read by the rules that held then. */
  edits(rewrite: Rewrite): Edit[] {
    const [rules, edits]: [string, SegmentEdit[]] = rewrite === "" ? ["", []] : JSON.parse(rewrite);
    const { regions } = this.#readerFor(rules);
    return liftEdits(this.source, regions, groupBySegment(edits));
  }

  rewritten(rewrite: Rewrite): string {
    if (rewrite !== this.#rewrite) {
      this.#rewritten = applyEdits(this.source, this.edits(rewrite));
      this.#rewrite = rewrite;
    }
    return this.#rewritten;
  }
}
