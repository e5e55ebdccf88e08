import { isMedia, unreadable } from "../documents/causes.ts";
import type { Cause, Content, FileLabel, Purpose } from "../documents/types.ts";
import type { Collector } from "./collector.ts";
import { type Opened, openBase64, withKnownFiles } from "./files.ts";
import { unreadableMedia } from "./media.ts";
import type { ReadingRules } from "./rules.ts";

/** Opens the files in one passage, and keeps count of what passes unread and what is withheld. */
export class MediaReader {
  unscanned = 0;
  readonly withheld: (Cause | "fields")[] = [];
  /** The documents that it has read. */
  files: Map<string, Content> | undefined;
  /** It met a document that had not been extracted, so the same source may read otherwise next time. */
  missesFiles = false;
  /** The workbooks whose formulas may break, which is known only once they are rewritten. */
  formulasAtRisk = 0;
  readonly #rules: ReadingRules;
  readonly #collector: Collector;

  constructor(rules: ReadingRules, collector: Collector) {
    this.#rules = rules;
    this.#collector = collector;
  }

  /** Something that cannot be read. Returns whether it may pass; if not, the caller puts the cause's note in its place. */
  admits(cause: Cause = "media"): boolean {
    if (this.#rules.media === "refuse") throw unreadableMedia(cause);
    return this.#count(cause, isMedia(cause) && this.isKept());
  }

  /** Whether a file that is named by its id has been read, and so is no media. */
  wasUploaded(id: string | undefined): boolean {
    const wasRead = id !== undefined && this.#rules.uploaded?.includes(id) === true;
    this.#collector.usedRules ||= wasRead;
    return wasRead;
  }

  /** Whether media passes unread. */
  isKept(): boolean {
    const isKept = this.#rules.media === "allow" || this.#rules.media === "ignore";
    this.#collector.usedRules ||= isKept;
    return isKept;
  }

  /** Whether files in the middle of a text are opened. In a source file that the model may write back, they stay text. */
  opensEmbedded(): boolean {
    const { media, verbatim } = this.#rules;
    if (media !== "ignore" && !(media === "allow" && verbatim)) return true;
    this.#collector.usedRules = true;
    // A session from 0.1.0 may remember this text under rules that now open its files, so its digest has to differ.
    this.#collector.passOver("embedded");
    return false;
  }

  /** Whether these are a tool's arguments, among which a document cannot give way to its text. */
  get staysFile(): boolean {
    return this.#rules.media === "refuse" || this.#rules.payload?.of === "arguments";
  }

  /** Counts what a document holds beside its text. Media can pass only in one that `staysFile`. */
  leftOut(causes: readonly Cause[], staysFile: boolean): void {
    for (const cause of causes) this.#count(cause, staysFile && isMedia(cause) && this.isKept());
  }

  /** What a file in base64 holds. */
  open(encoded: string, label: FileLabel, purpose: Purpose): Content {
    const ignores = this.#rules.media === "ignore";
    const open = (): Opened => openBase64(encoded, label, purpose);
    const { content, key, isMissing } = ignores ? withKnownFiles(undefined, open) : open();
    if (ignores) return content.kind === "text" && !content.transcoded ? content : unreadable("media");
    if (isMissing) {
      this.missesFiles = true;
      // So that the digest tells it from another.
      this.#collector.passOver(key as string);
    } else if (key) this.files = (this.files ?? new Map()).set(key, content);
    return content;
  }

  #count(cause: Cause, passes: boolean): boolean {
    if (passes) this.unscanned++;
    else this.withheld.push(cause);
    return passes;
  }
}
