import { Buffer } from "node:buffer";
import { seal, unseal } from "../../shared/base/crypto.ts";
import { EvidenceBook, type Note } from "../../shared/features/evidence/book.ts";

/** Under the 2 MB of a stored value. */
const PART_BYTES = 1_500_000;
const PREFIX = "evidence:";

/** The subject's ref stands outside the seal, so that erasing needs no key. */
interface Row {
  subject?: string;
  sealed: Uint8Array;
  /** The sealed note goes on in the next row. */
  continued: boolean;
}

/** Stores a session's book apart from its journal, a row for each note, so that one subject's can be deleted. */
export class Shelf {
  readonly #kv: SyncKvStorage;
  readonly #label: string;
  #book: EvidenceBook | undefined;
  #next = 0;

  constructor({ storage, id }: DurableObjectState) {
    this.#kv = storage.kv;
    this.#label = `evidence ${id}`;
  }

  book(sealingKey: string): EvidenceBook {
    if (this.#book) return this.#book;
    const book = new EvidenceBook();
    const parts: Uint8Array[] = [];
    for (const [key, { sealed, continued }] of this.#kv.list<Row>({ prefix: PREFIX })) {
      parts.push(sealed);
      if (!continued) book.apply(JSON.parse(unseal(sealingKey, this.#label, Buffer.concat(parts.splice(0)))));
      this.#next = Number(key.slice(PREFIX.length)) + 1;
    }
    this.#book = book;
    return book;
  }

  add(sealingKey: string, notes: readonly Note[]): void {
    const book = this.book(sealingKey);
    for (const note of notes) {
      const sealed = seal(sealingKey, this.#label, JSON.stringify(note));
      const subject = "subject" in note ? note.subject : undefined;
      for (let end = PART_BYTES; end - PART_BYTES < sealed.length; end += PART_BYTES) {
        // A copy, since a view would be stored with all of its buffer.
        const part = new Uint8Array(sealed.subarray(end - PART_BYTES, end));
        this.#kv.put<Row>(`${PREFIX}${`${this.#next++}`.padStart(12, "0")}`, {
          subject,
          sealed: part,
          continued: end < sealed.length,
        });
      }
      book.apply(note);
    }
  }

  subjects(): string[] {
    return [...new Set(this.#rows().flatMap(([, subject]) => subject ?? []))];
  }

  forget(subject: string): void {
    for (const [key, about] of this.#rows()) if (about === subject) this.#kv.delete(key);
    this.unload();
  }

  unload(): void {
    this.#book = undefined;
  }

  #rows(): [key: string, subject: string | undefined][] {
    return Array.from(this.#kv.list<Row>({ prefix: PREFIX }), ([key, { subject }]) => [key, subject]);
  }
}
