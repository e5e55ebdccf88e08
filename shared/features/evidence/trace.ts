import type { SessionState } from "../../decide/state.ts";
import { dataType } from "../../detect/data-types.ts";
import type { Origin } from "../../read/types.ts";
import { Attribution } from "./attribute.ts";
import type { EvidenceBook, Note } from "./book.ts";
import type { Circumstances, Outlet } from "./conflicts.ts";
import { countsOf, type Match, matchOf, type Word } from "./match.ts";
import { search } from "./phrase-index.ts";
import type { Piece } from "./piece.ts";
import type { Reading } from "./readings.ts";
import { hashesOf, placeholdersIn, type VaultLookup } from "./words.ts";

/** The session in which a call is checked. */
export interface Setting {
  state: SessionState;
  vault: VaultLookup;
  /** The results that this very call brings, each with its place among the passages. */
  brought: ReadonlyMap<Piece, number>;
  /** Applies notes to the book, and makes them durable. */
  keep(notes: Note[]): void;
  /** Has `vault` know those of these placeholders that came from the subject's memory. */
  recall(placeholders: string[]): Promise<void>;
}

/** A passage with this share of a record is the record, though it came first. A system prompt has to have it all. */
const PASTED_SHARE = 0.8;
/** With more hits than this in a call, its later passages are matched twice, to keep it within memory. */
const MAX_HITS_KEPT = 100_000;

/** The prints that lie within an identifier that is spelled out. */
function identifiersIn({ hits, words, segments }: Match): Set<number> {
  const prints = new Set<number>();
  let [segment, next] = [-1, 0];
  for (const { print, first, last } of hits) {
    const [from, to] = [words.get(first) as Word, words.get(last) as Word];
    if (from.segment !== segment) [segment, next] = [from.segment, 0];
    const { findings } = segments[segment];
    while (findings[next]?.end <= from.start) next++;
    const isWithin = to.segment === segment && findings[next]?.start <= from.start && to.end <= findings[next].end;
    if (isWithin && !from.behind && dataType(findings[next].type).kind === "identifier") prints.add(print);
  }
  return prints;
}

/**
 * The phrases that a passage had before their pieces came. A user who gives their own address in a new session has also
 * given it before any record of it has come into this one, unless they have withdrawn something.
 */
function oldPhrasesIn(match: Match, origin: Origin, book: EvidenceBook, isBefore: (piece: Piece) => boolean): Note[] {
  const own = origin === "user" && book.subjects?.consents.consents.every(({ status }) => status === "granted");
  const given = own ? identifiersIn(match) : new Set<number>();
  const old = new Map<Piece, { prints: number[]; hasAll: boolean }>();
  for (const [piece, count] of countsOf(match.sources.values())) {
    if (piece.from || count >= piece.fingerprints.whole * (origin === "system" ? 1 : PASTED_SHARE)) continue;
    const hasAll = isBefore(piece);
    if (hasAll || (given.size > 0 && !book.own.byKey.has(piece.key))) old.set(piece, { prints: [], hasAll });
  }
  for (const [print, sources] of old.size > 0 ? match.sources : []) {
    for (const { piece } of sources) {
      const found = old.get(piece);
      if (found && (found.hasAll || given.has(print)) && !book.isOld(piece, print)) found.prints.push(print);
    }
  }
  return [...old].flatMap(([{ subject, key }, { prints }]): Note[] =>
    prints.length > 0 ? [{ kind: "old", subject, key, prints, everywhere: origin === "system" }] : [],
  );
}

/** Whether a passage has phrases of the book's, as far as can be told without reading it again. */
function mayMatch({ hashes, edition, circumstances }: Reading, book: EvidenceBook): boolean {
  if (!hashes || circumstances !== undefined) return true;
  let found = false;
  if (edition !== book.edition) search(hashes, book.indexes, () => (found = true));
  return found;
}

/** Changes whenever a passage could be a use of something else than before. */
function nameOf({ book, settings, purpose, now }: Circumstances, outlet: Outlet): string {
  const expired = book.expiredBy(now);
  return JSON.stringify([book.edition, book.revision, book.subjects?.consents, expired, purpose, outlet, settings]);
}

/** Works out what each passage of a call is a use of, where that is not known already. */
export async function trace(
  readings: readonly Reading[],
  outlet: Outlet,
  around: Circumstances,
  setting: Setting,
): Promise<void> {
  const { book } = around;
  const { state, vault, brought } = setting;
  const isStale = (name: string) => (reading: Reading) => reading.circumstances !== name && mayMatch(reading, book);
  const stale = readings.filter(isStale(nameOf(around, outlet)));
  const unknown = stale.flatMap(({ passage }) =>
    passage.segments.flatMap(({ text }) =>
      placeholdersIn(text, vault).flatMap(({ kind, canonical }) =>
        kind === "placeholder" && vault.valueBehind(canonical) === undefined ? [canonical] : [],
      ),
    ),
  );
  if (unknown.length > 0) await setting.recall([...new Set(unknown)]);

  const positions = new Map(readings.map((reading, position) => [reading, position]));
  const isBefore = (reading: Reading, piece: Piece): boolean =>
    (state.firstSent(reading.passage.id) ?? Number.POSITIVE_INFINITY) < book.passagesBefore(piece) ||
    (positions.get(reading) as number) < (brought.get(piece) ?? 0);
  const matchAnew = (reading: Reading): Match | undefined => {
    reading.hashes = hashesOf(reading.passage.segments, vault);
    return matchOf(reading.passage.segments, reading.hashes, book, vault);
  };
  const matches = new Map<Reading, Match | undefined>();
  let hits = 0;
  for (const reading of stale) {
    reading.circumstances = "";
    const match = matchAnew(reading);
    if (match) setting.keep(oldPhrasesIn(match, reading.passage.origin, book, (piece) => isBefore(reading, piece)));
    hits += match?.hits.length ?? 0;
    if (!match || hits <= MAX_HITS_KEPT) matches.set(reading, match);
  }

  const name = nameOf(around, outlet);
  const attribution = new Attribution(around, outlet);
  for (const reading of readings) {
    reading.edition = book.edition;
    if (!matches.has(reading) && !isStale(name)(reading)) continue;
    const match = matches.has(reading) ? matches.get(reading) : matchAnew(reading);
    reading.usages = match ? attribution.usagesIn(match, (written) => !isBefore(reading, written)) : [];
    reading.circumstances = match && name;
    reading.hasPlaceholders = match?.hasPlaceholders;
    reading.blanked = undefined;
  }
}
