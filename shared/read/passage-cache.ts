import { CACHE_SHARES, sharedCache } from "../base/memory.ts";
import type { Edit } from "../base/text.ts";
import type { Earlier } from "../detect/types.ts";
import { Digest } from "./digest.ts";
import { bytesOfContent } from "./files.ts";
import { ReadPassage } from "./passage.ts";
import { type Keeper, PackedEdits, type PassageNotes } from "./passage-notes.ts";
import { MANY_SEGMENTS } from "./segments.ts";
import type { Rewrite, Segment } from "./types.ts";

/** Measured in workerd. A test compares their sum with what the cache really keeps alive. */
const BYTES = { entry: 440, segment: 64, finding: 130, edit: 12, droppedName: 80 };
/** A history that overfilled the cache would push out its own start on every turn, and never be found in it. */
const MAX_BYTES_PER_BODY = CACHE_SHARES.passages * 0.95;
/** New entries leave this much of it for the findings and edits that come after reading. */
const ROOM_TO_GROW = MAX_BYTES_PER_BODY / 3;
/** So much of a body is kept with its texts, which is the fastest. The rest is kept by its hash, which is the smallest. */
const WHOLE_CHARS_PER_BODY = 250_000;

interface Entry {
  readonly key: string;
  /** A slice of the key, for a passage that is kept with its texts. */
  readonly source: string | undefined;
  readonly notes: PassageNotes;
  /** The bytes of one character: V8 takes two for all of a body if one character needs them. */
  readonly width: number;
  bytes: number;
  editBytes: number;
}

/** Agents resend their whole history with every turn. With this it is decoded, hashed and scanned once per isolate. */
const entries = sharedCache<string, { entry: Entry }>("passages", ({ entry }) => entry.bytes);

const widthOf = (text: string): number => (/[\x80-\uffff]/.test(text) ? 2 : 1);

/** The cache as one body uses it. */
export class BodyCache {
  readonly #body: string;
  #width: number | undefined;
  #bytesLeft = MAX_BYTES_PER_BODY;
  /** From here on the cache has nothing of this body, so hashing it would be in vain. */
  #isFull = false;
  #wholeCharsLeft = WHOLE_CHARS_PER_BODY;

  constructor(body: string) {
    this.#body = body;
  }

  /** Reads `source` as one passage, unless the same was read before under the same `kind`. */
  passage(kind: string, source: string, read: (source: string) => ReadPassage): ReadPassage {
    const whole = source.length <= this.#wholeCharsLeft;
    if (whole) this.#wholeCharsLeft -= source.length;
    else if (this.#isFull) return read(source);
    const key = whole ? `${kind}\n${source}` : new Digest().add(`${kind}\n`).add(source).end();
    const known = entries.get(key)?.entry;
    if (known) {
      this.#bytesLeft -= known.bytes;
      return this.#keep(ReadPassage.noted(known.source ?? source, known.notes, read), known);
    }

    this.#isFull = this.#bytesLeft < ROOM_TO_GROW;
    if (this.#isFull) return read(source);
    // A slice of the body would keep the whole body in the cache.
    const own = whole ? key.slice(kind.length + 1) : undefined;
    const passage = read(own ?? source);
    if (passage.missesFiles) return passage;
    const { notes } = passage;
    this.#width ??= widthOf(this.#body);
    const entry: Entry = { key, source: own, notes, width: this.#width, bytes: 0, editBytes: 0 };
    const names = notes.counts.dropped.reduce((bytes, name) => bytes + BYTES.droppedName + 2 * name.length, 0);
    let bytes = BYTES.entry + key.length * entry.width + notes.rules.length + names;
    for (const content of notes.files?.values() ?? []) bytes += bytesOfContent(content);
    return this.grow(entry, bytes) ? this.#keep(passage, entry) : passage;
  }

  #keep(passage: ReadPassage, entry: Entry): ReadPassage {
    passage.keeper = new EntryKeeper(this, entry);
    return passage;
  }

  /** Makes room for more in an entry, if this body has any left. */
  grow(entry: Entry, bytes: number): boolean {
    if (bytes > this.#bytesLeft) return false;
    this.#bytesLeft -= bytes;
    entry.bytes += bytes;
    // The cache weighs only what is new to it, hence the wrapper.
    entries.set(entry.key, { entry });
    return true;
  }
}

class EntryKeeper implements Keeper {
  readonly #cache: BodyCache;
  readonly #entry: Entry;

  constructor(cache: BodyCache, entry: Entry) {
    this.#cache = cache;
    this.#entry = entry;
  }

  keepScan(segments: Segment[]): void {
    const { notes, source, width } = this.#entry;
    if (notes.findings || notes.segments) return;
    const findings = segments.map((segment) => segment.findings);
    let bytes = 4 * findings.length;
    for (const list of findings.length > MANY_SEGMENTS ? new Set(findings) : findings)
      bytes += BYTES.finding * list.length;
    // An escape can stand for a character of two bytes in a body of one.
    const copyWidth = source?.includes("\\u") ? 2 : width;
    const textBytes = BYTES.segment * segments.length + copyWidth * notes.counts.copied;
    if (source !== undefined && this.#cache.grow(this.#entry, bytes + textBytes)) notes.segments = segments;
    else if (this.#cache.grow(this.#entry, bytes)) notes.findings = findings;
  }

  keepLeaves(leaves: Earlier): void {
    const bytes = 4 * (leaves.asked?.length ?? 0) + 2 * (leaves.header?.length ?? 0);
    if (bytes === 0 || this.#cache.grow(this.#entry, BYTES.segment + bytes)) this.#entry.notes.leaves = leaves;
  }

  keepLines(kind: "markers" | "urls", lines: string): void {
    if (lines === "" || this.#cache.grow(this.#entry, BYTES.segment + this.#entry.width * lines.length))
      this.#entry.notes[kind] = lines;
  }

  keepEdits(rewrite: Rewrite, edits: readonly Edit[]): void {
    const entry = this.#entry;
    let bytes = rewrite.length * widthOf(rewrite);
    for (const { text } of edits) bytes += BYTES.edit + entry.width * text.length;
    if (bytes !== entry.editBytes && !this.#cache.grow(entry, bytes - entry.editBytes)) return;
    entry.editBytes = bytes;
    entry.notes.edits = new PackedEdits(rewrite, edits);
  }
}

/** For a text that is one passage, like a call's headers. */
export const cachedPassage = (kind: string, source: string, read: (source: string) => ReadPassage): ReadPassage =>
  new BodyCache(source).passage(kind, source, read);
