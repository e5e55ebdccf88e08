import { createHash } from "node:crypto";
import { sharedCache } from "../../base/memory.ts";
import type { Passage } from "../../decide/call.ts";
import type { Segment } from "../../read/types.ts";
import type { EvidenceBook } from "./book.ts";
import type { Match, Quotation } from "./phrase-index.ts";
import type { Piece } from "./piece.ts";
import { tidyQuotations, withoutQuotations } from "./withhold.ts";
import type { VaultLookup } from "./words.ts";

/** A passage with some pieces blanked out, which the session decides and remembers as a passage of its own. */
interface Blanked {
  /** The refs of those pieces. */
  refs: string;
  passage: Passage;
  quotations: Quotation[];
}

/** A passage as it was matched against a book. */
export interface Reading {
  passage: Passage & { segments: Segment[] };
  /** How many pieces the book had. */
  pieces: number;
  match: Match;
  blanked?: Blanked;
}

/** A segment, or a piece that is quoted. */
const BYTES_PER_ENTRY = 200;
const BYTES_PER_READING = 600;

/** History reaches a session without its text. With this it is matched once, and again only after new evidence. */
const readings = sharedCache<string, Reading>("evidence", ({ passage: { segments }, match: { pieces } }) =>
  segments.reduce(
    (sum, { text }) => sum + BYTES_PER_ENTRY + 2 * text.length,
    BYTES_PER_READING + BYTES_PER_ENTRY * pieces.size,
  ),
);

/** Nothing comes back for a passage that came without its text and is not in memory. */
export function readingOf(
  passage: Passage,
  history: string | undefined,
  book: EvidenceBook,
  vault: VaultLookup,
): Reading | undefined {
  const key = history === undefined ? undefined : `${book.serial} ${history} ${passage.id}`;
  const known = key === undefined ? undefined : readings.get(key);
  if (known?.pieces === book.pieces.size && (!passage.segments || passage.rules === known.passage.rules)) return known;
  const whole = passage.segments ? { ...passage, segments: passage.segments } : known?.passage;
  if (!whole) return undefined;
  const reading = { passage: whole, pieces: book.pieces.size, match: book.index.match(whole.segments, vault) };
  if (key !== undefined) readings.set(key, reading);
  return reading;
}

export function blankedOf(
  reading: Reading,
  withheld: ReadonlySet<Piece>,
  book: EvidenceBook,
  vault: VaultLookup,
): Blanked {
  const refs = [...withheld].map(({ ref }) => ref).join();
  if (reading.blanked?.refs === refs) return reading.blanked;
  const { id, rules, segments } = reading.passage;
  const quotations = tidyQuotations(
    segments,
    book.index.locate(segments, vault, (piece) => withheld.has(piece)),
  );
  const places = quotations.map(({ segment, start, end }) => [segment, start, end]).join();
  const passage = {
    ...reading.passage,
    id: `${id} ${createHash("sha256").update(`${rules} ${places}`).digest("base64url").slice(0, 12)}`,
    segments: withoutQuotations(segments, quotations, ({ start, end }) => " ".repeat(end - start)),
  };
  reading.blanked = { refs, passage, quotations };
  return reading.blanked;
}
