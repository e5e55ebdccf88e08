import { detach, type Edit } from "../base/text.ts";
import type { Detector, Earlier } from "../detect/types.ts";
import { Digest } from "./digest.ts";
import { withKnownFiles } from "./files.ts";
import type { MediaReader } from "./media-reader.ts";
import { takesNote, withNote } from "./note-site.ts";
import type { Counts, Keeper, PassageNotes } from "./passage-notes.ts";
import { Reader } from "./reader.ts";
import { liftEdits, type Regions } from "./regions.ts";
import type { ReadingRules } from "./rules.ts";
import { findInSegments, isProse, NO_FINDINGS, type ReadSegment, withEarlier, withFindings } from "./segments.ts";
import type { Origin, Rewrite, RewriteParts, Segment } from "./types.ts";
import { withoutSignatures } from "./unsigned.ts";

/** What is needed of a reader that has finished. */
interface Reading {
  /** Scanned segments take the place of those that were read. */
  segments: readonly { text: string }[];
  regions: Regions;
  passedOver: string;
  /** Only if it holds documents, since this keeps the whole reader alive. */
  media: MediaReader | undefined;
}

/** A short array that has grown is mostly spare room, which a copy is not. */
const trimmed = <T>(items: T[]): T[] => (items.length < 1000 ? items.slice() : items);

const readingOf = ({ segments, regions, passedOver, media }: Reader): Reading => ({
  segments: trimmed(segments),
  regions: trimmed(regions),
  passedOver,
  media: media.files && media,
});

const ALL_MEDIA = JSON.stringify({ media: "allow" } satisfies ReadingRules);
const ALL_VERBATIM = JSON.stringify({ media: "allow", verbatim: true } satisfies ReadingRules);
const NOTHING: never[] = [];

/** A passage of one call. It is read and scanned only for what its notes do not say yet. */
export class ReadPassage {
  readonly source: string;
  readonly notes: PassageNotes;
  /** The tool whose result it holds, in a conversation. */
  tool: string | undefined;
  /** What earlier passages say about its prose. Its notes hold only for the same. */
  earlier: Earlier | undefined;
  /** A signature covers it, so no detector reads it. */
  signed: true | undefined;
  /** It holds a document that had not been extracted. */
  missesFiles = false;
  keeper: Keeper | undefined;
  readonly #read: (rules: string) => Reading;
  #reading: Reading | undefined;
  #segments: Segment[] | undefined;

  private constructor(source: string, notes: PassageNotes, read: (rules: string) => Reading, reading?: Reading) {
    this.source = source;
    this.notes = notes;
    this.#read = read;
    this.#reading = reading;
  }

  static read(source: string, origin: Origin, rules: ReadingRules, walk: (reader: Reader) => void): ReadPassage {
    return ReadPassage.readWith(source, origin, rules, (chosen) => {
      const reader = new Reader(chosen);
      walk(reader);
      return reader;
    });
  }

  static readWith(
    source: string,
    origin: Origin,
    rules: ReadingRules,
    readWith: (rules: ReadingRules) => Reader,
  ): ReadPassage {
    const reader = readWith(rules);
    const { texts, distinct, chars, copied, media } = reader;
    const { unscanned, files, missesFiles } = media;
    const withheld = media.withheld.length === 0 ? NOTHING : media.withheld;
    const dropped = reader.dropped.length === 0 ? NOTHING : reader.dropped.map(detach);
    const notes: PassageNotes = {
      origin,
      counts: { texts, distinct, chars, copied, unscanned, withheld, dropped },
      rules: reader.usedRules ? JSON.stringify(rules) : "",
      files,
      digest: undefined,
      findings: undefined,
      segments: undefined,
      edits: undefined,
      takesNote: undefined,
      leaves: undefined,
      markers: undefined,
      urls: undefined,
    };
    const again = (json: string): Reading => readingOf(withKnownFiles(files, () => readWith(JSON.parse(json || "{}"))));
    const passage = new ReadPassage(source, notes, again, readingOf(reader));
    passage.missesFiles = missesFiles;
    return passage;
  }

  /** One that an earlier call has left notes of. */
  static noted(source: string, notes: PassageNotes, read: (source: string) => ReadPassage): ReadPassage {
    return new ReadPassage(source, notes, (rules) =>
      withKnownFiles(notes.files, () => read(source)).#readingFor(rules),
    );
  }

  get origin(): Origin {
    return this.notes.origin;
  }

  /** What reading it met with. */
  get counts(): Counts {
    return this.notes.counts;
  }

  /** The rules that made a difference to reading it, as JSON. */
  get rules(): string {
    return this.notes.rules;
  }

  /** How many workbooks in it have been rewritten so that their formulas may break. */
  get formulasAtRisk(): number {
    return this.#reading?.media?.formulasAtRisk ?? 0;
  }

  /** It may hold a file of JSON, in which two spellings of a string are two texts, and a note would be a change. */
  get #isVerbatim(): boolean {
    return this.rules !== "" && (JSON.parse(this.rules) as ReadingRules).verbatim === true;
  }

  /** The files that it names, of those that were read when they were uploaded. */
  get #uploaded(): string[] {
    if (!this.rules.includes('"uploaded"')) return NOTHING;
    return (JSON.parse(this.rules) as ReadingRules).uploaded?.filter((id) => this.source.includes(id)) ?? NOTHING;
  }

  get #documentTexts(): string[] {
    const { files } = this.notes;
    return files
      ? [...files.values()].flatMap((content) => (content.kind === "unreadable" ? [] : content.text))
      : NOTHING;
  }

  #readingFor(rules: string): Reading {
    if (rules !== this.rules) return this.#read(rules);
    this.#reading ??= this.#read(rules);
    return this.#reading;
  }

  /** Depends on its texts alone: not on the policy, nor on spacing or cache markers, which clients move about. */
  get digest(): string {
    if (this.notes.digest === undefined) {
      // Whatever some rule would read must count, or a passage would be taken for another and go unscanned.
      const readsAll = this.rules === "" && this.counts.withheld.length === 0;
      const { segments, passedOver } = this.#readingFor(readsAll ? "" : this.#isVerbatim ? ALL_VERBATIM : ALL_MEDIA);
      const digest = new Digest().add(`${this.origin}:`);
      for (const { text } of segments) digest.add(`${text.length}:`).add(text);
      // A session reads a passage that it knows by the rules of then, under which any other file would be media.
      for (const id of this.#uploaded) digest.add(id);
      this.notes.digest = digest.add(passedOver).end();
    }
    return this.notes.digest;
  }

  /** Its texts that stand under no key. */
  get prose(): string[] {
    const segments = this.notes.segments ?? (this.#readingFor(this.rules).segments as (Segment | ReadSegment)[]);
    return segments.filter(isProse).map(({ text }) => text);
  }

  get takesNote(): boolean {
    this.notes.takesNote ??=
      !this.signed && !this.#isVerbatim && takesNote(this.source, this.origin, this.#documentTexts.length > 0);
    return this.notes.takesNote;
  }

  /** What `find` finds in its source, a line each. */
  lines(kind: "markers" | "urls", find: (source: string) => string[]): string {
    if (this.notes[kind] !== undefined) return this.notes[kind];
    const found = [this.source, ...this.#documentTexts].flatMap((text) => find(text));
    const lines = found.length === 0 ? "" : detach([...new Set(found)].join("\n"));
    this.keeper?.keepLines(kind, lines);
    return lines;
  }

  scan(detector: Detector): Segment[] {
    this.#segments ??= this.notes.segments ?? this.#scan(detector);
    return this.#segments;
  }

  #scan(detector: Detector): Segment[] {
    const reading = this.#readingFor(this.rules);
    const read = reading.segments as ReadSegment[];
    const segments = this.signed
      ? read.map(({ text }) => ({ text, findings: NO_FINDINGS }))
      : withFindings(read, this.notes.findings ?? findInSegments(withEarlier(read, this.earlier), detector));
    reading.segments = segments;
    this.keeper?.keepScan(segments);
    return segments;
  }

  /** The edits of a text in which it starts at `offset`. One that a session remembers is read by the rules of then. */
  edits(rewrite: Rewrite, offset = 0): Edit[] {
    if (this.notes.edits?.rewrite === rewrite) return this.notes.edits.unpack(offset);
    const [rules, segmentEdits, note, isUnsigned]: RewriteParts = rewrite === "" ? ["", []] : JSON.parse(rewrite);
    const { regions, segments } = this.#readingFor(rules);
    const lifted = liftEdits(this.source, regions, segments, segmentEdits);
    const noted = note ? withNote(this.source, lifted, note, this.#documentTexts.length > 0) : lifted;
    const edits = isUnsigned ? withoutSignatures(this.source, noted) : noted;
    this.keeper?.keepEdits(rewrite, edits);
    for (const edit of edits) {
      edit.start += offset;
      edit.end += offset;
    }
    return edits;
  }
}
