import { seal } from "../../../shared/base/crypto.ts";
import { EvidenceBook, type Note } from "../../../shared/features/evidence/book.ts";
import { openParts, partsOf, rowKey, rowNumber, type SealedPart } from "../../platform/sealed-rows.ts";
import { Loaded } from "./loaded.ts";

const PREFIX = "evidence:";
/** A note as objects, and its phrases in the index. */
export const BYTES_PER_JSON_CHAR = 3;
const BYTES_PER_BOOK = 1500;

/** The subject's ref stands outside the seal, so that a session can leave their list without a key. */
interface Row extends SealedPart {
  subject?: string;
}

/** Stores a session's evidence apart from its journal, a row for each note, so that one subject's can be replaced. */
export class EvidenceRows {
  readonly #storage: DurableObjectStorage;
  readonly #kv: SyncKvStorage;
  readonly #label: string;
  readonly #loaded = new Loaded<EvidenceBook>();
  #bytes = 0;
  #next = 0;

  constructor({ storage, id }: DurableObjectState) {
    this.#storage = storage;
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
      this.#bytes += this.#write(sealingKey, note) * BYTES_PER_JSON_CHAR;
      book.apply(note);
    }
    if (notes.length > 0) this.#loaded.keep(book, this.#bytes);
  }

  subjects(): string[] {
    return [...new Set(Array.from(this.#rows(), ({ subject }) => subject ?? []).flat())];
  }

  /** Puts other notes in the place of those about a subject, all at once. */
  replace(sealingKey: string, subject: string, replaced: (notes: Note[]) => Note[]): void {
    const rows: [string, Row][] = [];
    for (const entry of this.#kv.list<Row>({ prefix: PREFIX })) if (entry[1].subject === subject) rows.push(entry);
    const parts = rows.map(([, row]) => row);
    const notes = replaced(Array.from(openParts(sealingKey, this.#label, parts), (json) => JSON.parse(json)));
    this.#storage.transactionSync(() => {
      for (const [key] of rows) this.#kv.delete(key);
      for (const note of notes) this.#write(sealingKey, note);
    });
    this.unload();
  }

  unload(): void {
    this.#loaded.drop();
  }

  /** Returns the note's length as JSON. */
  #write(sealingKey: string, note: Note): number {
    const json = JSON.stringify(note);
    const subject = "subject" in note ? note.subject : undefined;
    for (const part of partsOf(seal(sealingKey, this.#label, json)))
      this.#kv.put<Row>(rowKey(PREFIX, this.#next++), { subject, ...part });
    return json.length;
  }

  *#rows(): Generator<Row> {
    for (const [, row] of this.#kv.list<Row>({ prefix: PREFIX })) yield row;
  }
}
