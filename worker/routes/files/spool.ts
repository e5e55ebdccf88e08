import { Buffer } from "node:buffer";
import { Refusal } from "../../../shared/base/refusal.ts";
import type { Rows } from "../../objects/stash/rows-client.ts";
import type { CallContext } from "../../pipeline/context.ts";
import { newRows, openRows } from "../../pipeline/sources.ts";
import type { Chunks } from "./streams.ts";

/** What OpenAI takes in one request. */
export const MAX_UPLOAD_BYTES = 512 * 2 ** 20;
/** How long an upload may take. */
export const UPLOAD_SECONDS = 6 * 3600;
/** In base64, it fills one part of a row. */
const ROW_BYTES = 700_000;

export const uploadTooLarge = (): Refusal =>
  new Refusal("too_large", `An upload may have ${MAX_UPLOAD_BYTES / 2 ** 20} MiB. Split the file.`);

export const noSuchUpload = (): Refusal =>
  new Refusal("not_found", "This key has no such upload, or a piece of it is missing. Start the upload again.");

interface PieceSize {
  rows: number;
  bytes: number;
}

/**
 * Keeps the pieces of an upload, sealed, until the last has come. They cannot go on one by one: a cut may fall inside a
 * value, and rewriting changes the length and the offsets that the provider checks.
 */
export class Spool {
  readonly #rows: Rows;

  constructor(rows: Rows) {
    this.#rows = rows;
  }

  /** Returns the piece's length. One that is sent again takes its own place. */
  async put(name: string, chunks: Chunks): Promise<number> {
    const piece: PieceSize = { rows: 0, bytes: 0 };
    const held: Uint8Array[] = [];
    let stored = 0;
    const store = (): Promise<number> =>
      this.#rows.put([[`${name} ${piece.rows++}`, Buffer.concat(held.splice(0)).toString("base64")]]);
    for await (const chunk of chunks) {
      held.push(chunk);
      piece.bytes += chunk.length;
      if (piece.bytes > MAX_UPLOAD_BYTES) throw uploadTooLarge();
      if (piece.bytes - stored < ROW_BYTES) continue;
      stored = piece.bytes;
      await store();
    }
    if (held.length > 0) await store();
    await this.#rows.put([[name, JSON.stringify(piece)]]);
    return piece.bytes;
  }

  async lengthOf(name: string): Promise<number | undefined> {
    return (await this.#piece(name))?.bytes;
  }

  async *read(name: string): Chunks {
    const piece = await this.#piece(name);
    if (!piece) throw noSuchUpload();
    for await (const text of this.#rows.read(Array.from({ length: piece.rows }, (_, row) => `${name} ${row}`))) {
      if (text === undefined) throw noSuchUpload();
      yield Buffer.from(text, "base64");
    }
  }

  erase(): Promise<void> {
    return this.#rows.erase();
  }

  async #piece(name: string): Promise<PieceSize | undefined> {
    const text = await this.#rows.get(name);
    return text === undefined ? undefined : JSON.parse(text);
  }
}

export const startSpool = async (call: CallContext, name: string, about?: object): Promise<Spool> =>
  new Spool(await newRows(call, `upload ${name}`, about, UPLOAD_SECONDS));

export async function openSpool<About>(call: CallContext, name: string): Promise<[Spool, About] | undefined> {
  const opened = await openRows<About>(call, `upload ${name}`);
  return opened && [new Spool(opened.rows), opened.about];
}
