import { seal } from "../../../shared/base/crypto.ts";
import { EvidenceBook, type Note } from "../../../shared/features/evidence/book.ts";
import { openParts, partsOf, rowKey, rowNumber, type SealedPart } from "../../platform/sealed-rows.ts";
import { Loaded } from "./loaded.ts";

const PREFIX = "evidence:";
/** A note as objects, and its phrases in the index. */
export const BYTES_PER_JSON_CHAR = 3;
const BYTES_PER_BOOK = 1500;

/** The subject's ref stands outside the seal, so that erasing needs no key. */
interface Row extends SealedPart {
  subject?: string;
  /** All those of a text that a model wrote. */
  subjects?: string[];
}

/** Stores a session's evidence apart from its journal, a row for each note, so that one subject's can be deleted. */
export class EvidenceRows {
  readonly #kv: SyncKvStorage;
  readonly #label: string;
  readonly #loaded = new Loaded<EvidenceBook>();
  #bytes = 0;
  #next = 0;

  constructor({ storage, id }: DurableObjectState) {
    this.#kv = storage.kv;
    this.#label = `evidence ${id}`;
    for (const [key] of storage.kv.list({ prefix: PREFIX, reverse: true, limit: 1 })) this.#next = rowNumber(key) + 1;
  }

  get isUnused(): boolean {
    return this.#next === 0;
  }

  book(sealingKey: string): EvidenceBook {
    const loaded = this.#loaded.value;
    if (loaded) return loaded;
    const book = new EvidenceBook();
    this.#bytes = BYTES_PER_BOOK;
    for (const json of this.notes(sealingKey)) {
      book.apply(JSON.parse(json));
      this.#bytes += json.length * BYTES_PER_JSON_CHAR;
    }
    this.#loaded.keep(book, this.#bytes);
    return book;
  }

  /** Each as JSON. */
  notes(sealingKey: string): Generator<string> {
    return openParts(sealingKey, this.#label, this.#rows());
  }

  add(sealingKey: string, book: EvidenceBook, notes: readonly Note[]): void {
    for (const note of notes) {
      const json = JSON.stringify(note);
      const subject = "subject" in note ? note.subject : undefined;
      const subjects = note.kind === "piece" ? note.subjects : undefined;
      for (const part of partsOf(seal(sealingKey, this.#label, json))) {
        this.#kv.put<Row>(rowKey(PREFIX, this.#next++), { subject, subjects, ...part });
      }
      book.apply(note);
      this.#bytes += json.length * BYTES_PER_JSON_CHAR;
    }
    if (notes.length > 0) this.#loaded.keep(book, this.#bytes);
  }

  subjects(): string[] {
    return [...new Set(Array.from(this.#rows(), ({ subject }) => subject ?? []).flat())];
  }

  forget(subject: string): void {
    const keys: string[] = [];
    for (const [key, row] of this.#kv.list<Row>({ prefix: PREFIX }))
      if (row.subject === subject || row.subjects?.includes(subject)) keys.push(key);
    for (const key of keys) this.#kv.delete(key);
    this.unload();
  }

  unload(): void {
    this.#loaded.drop();
  }

  *#rows(): Generator<Row> {
    for (const [, row] of this.#kv.list<Row>({ prefix: PREFIX })) yield row;
  }
}
