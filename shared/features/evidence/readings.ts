import { createHash } from "node:crypto";
import { sharedCache } from "../../base/memory.ts";
import type { Passage } from "../../decide/call.ts";
import type { Segment } from "../../read/types.ts";
import type { Usage } from "./attribute.ts";
import type { EvidenceBook } from "./book.ts";
import type { Quotation } from "./match.ts";
import { tidyQuotations, withoutQuotations } from "./withhold.ts";
import type { Hashes } from "./words.ts";

/** A passage with some of it blanked out, which the session decides and remembers as a passage of its own. */
interface Blanked {
  /** Names what was taken out. */
  name: string;
  passage: Passage;
  quotations: Quotation[];
}

/** A passage as it was matched against a book. */
export interface Reading {
  passage: Passage & { segments: Segment[] };
  hashes?: Hashes;
  /** The edition of the book that it was matched against. */
  edition?: string;
  /** If it had any of that edition's phrases: under which circumstances `usages` were worked out. */
  circumstances?: string;
  usages: Usage[];
  hasPlaceholders?: boolean;
  blanked?: Blanked;
}

const BYTES_PER_SEGMENT = 200;
/** The text, its hashes, and its usages if it is evidence. */
const BYTES_PER_CHAR = 4;
const BYTES_PER_READING = 600;

/** History reaches a session without its text. With this it is matched once, and again only after new evidence. */
const readings = sharedCache<string, Reading>("evidence", ({ passage: { segments } }) =>
  segments.reduce((sum, { text }) => sum + BYTES_PER_SEGMENT + BYTES_PER_CHAR * text.length, BYTES_PER_READING),
);

/** Nothing comes back for a passage that came without its text and is not in memory. */
export function readingOf(passage: Passage, history: string | undefined, book: EvidenceBook): Reading | undefined {
  const key = history === undefined ? undefined : `${book.serial} ${history} ${passage.id}`;
  const known = key === undefined ? undefined : readings.get(key);
  if (!passage.segments || passage.rules === known?.passage.rules) return known;
  const reading = { passage: { ...passage, segments: passage.segments }, usages: [] };
  if (key !== undefined) readings.set(key, reading);
  return reading;
}

/** `name` stands for the quotations, which are listed only when it is new. */
export function blankedOf(reading: Reading, name: string, list: () => Quotation[]): Blanked {
  if (reading.blanked?.name === name) return reading.blanked;
  const { id, rules, segments } = reading.passage;
  const quotations = tidyQuotations(segments, list());
  const places = quotations.map(({ segment, start, end }) => [segment, start, end]).join();
  const passage = {
    ...reading.passage,
    id: `${id} ${createHash("sha256").update(`${rules} ${places}`).digest("base64url").slice(0, 12)}`,
    segments: withoutQuotations(segments, quotations, ({ start, end }) => " ".repeat(end - start)),
  };
  reading.blanked = { name, passage, quotations };
  return reading.blanked;
}
