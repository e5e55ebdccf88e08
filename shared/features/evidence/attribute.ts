import type { EvidenceBook } from "./book.ts";
import { conflictingRuns } from "./conflicting-runs.ts";
import { type Circumstances, mayGo, type Outlet } from "./conflicts.ts";
import { Explainer, isSensitive } from "./explain.ts";
import {
  countsOf,
  type Hit,
  isPlaceholder,
  joined,
  type Match,
  numbersIn,
  type Quotation,
  quotationsOf,
} from "./match.ts";
import type { PhraseSource } from "./phrase-index.ts";
import type { Piece } from "./piece.ts";
import type { Hashes } from "./words.ts";

// Says whose words a text uses. A phrase is clear if it is common to many subjects, if the conversation had it before
// its piece came, or if a permitted piece explains it. With a withdrawn ticket A and a permitted ticket B:
//
//     text      printer jams daily . thanks for contacting Acme support
//     of A      ------------------------------------------------------
//     clear                          --------------------------------    B has the footer too
//
// The footer alone passes. Here words of A are left that nothing explains, so all of A's run is its use, footer included.

/** What a text uses of one piece. */
export interface Usage {
  piece: Piece;
  /** It has more than the piece's values. */
  isQuoted: boolean;
  /** It has most of the piece. */
  isMost: boolean;
  facets: Set<string>;
  quotations: Quotation[];
  /** The words of each run. */
  words: Hashes[];
}

/** A model has turns of phrase, so what it wrote is known by more than one: about seven words, or most of it. */
const PHRASES_OF_A_REPLY = 4;
const MOST_SHARE = 0.6;

/** Works for the texts of one step, which all go to the same outlet. */
export class Attribution {
  readonly #around: Circumstances;
  readonly #book: EvidenceBook;
  readonly #outlet: Outlet;
  readonly #explainer: Explainer;
  readonly #permitted = new Map<Piece, boolean>();

  constructor(around: Circumstances, outlet: Outlet) {
    this.#around = around;
    this.#book = around.book;
    this.#outlet = outlet;
    this.#explainer = new Explainer(around.book);
  }

  /** `mayRepeat` says whether the text could be a repeat of something that a model wrote. */
  usagesIn(match: Match, mayRepeat: (written: Piece) => boolean): Usage[] {
    const telling = new Map([...match.sources].filter(([, sources]) => !this.#explainer.isCommon(sources)));
    const counts = countsOf(telling.values());
    const isLikely = (piece: Piece): boolean =>
      !piece.from ||
      (mayRepeat(piece) &&
        (counts.get(piece) ?? 0) >= Math.min(PHRASES_OF_A_REPLY, MOST_SHARE * piece.fingerprints.whole));

    const answerableFor = (print: number, isHidden: boolean): PhraseSource[] | undefined => {
      // A placeholder came from somewhere, however many subjects have its value.
      const all = (isHidden ? match.sources : telling).get(print);
      const sources = all?.filter((each) => isLikely(each.piece) && this.#counts(each, isHidden)) ?? [];
      if (sources.length > 0) return this.#answerable(print, sources, counts);
      return !all || all.some(({ piece }) => this.#book.isOld(piece, print)) ? [] : undefined;
    };

    // For each hit, the pieces that have to permit it: none if it is clear by itself, and no entry if it does not count.
    const answerable = new Map<Hit, PhraseSource[]>();
    const known = new Map<number, PhraseSource[] | undefined>();
    for (const hit of match.hits) {
      const isHidden = isPlaceholder(match, hit);
      const name = isHidden ? -hit.print : hit.print;
      if (!known.has(name)) known.set(name, answerableFor(hit.print, isHidden));
      const sources = known.get(name);
      if (sources) answerable.set(hit, sources);
    }
    return this.#usagesOf(match, answerable, counts);
  }

  #counts({ piece, facets, value }: PhraseSource, isHidden: boolean): boolean {
    const { kind } = this.#outlet;
    // What a text for display spells out, its caller has.
    if (isHidden || kind === "display") return isHidden;
    // The vault no longer knows an erased name, so nothing else may be there to hide it.
    if (value === "tool" && this.#book.isErased(piece) && !isSensitive(facets)) return true;
    return value === "tool" ? kind === "tool" || kind === "store" : value !== "placeholder";
  }

  #permits(piece: Piece): boolean {
    let permits = this.#permitted.get(piece);
    permits ??= piece.from
      ? this.#book.originsOf(piece).every((origin) => this.#permits(origin))
      : mayGo(piece, this.#outlet, this.#around);
    this.#permitted.set(piece, permits);
    return permits;
  }

  /** The likeliest source of a phrase that is permitted, and any other that this cannot explain. */
  #answerable(print: number, sources: PhraseSource[], counts: ReadonlyMap<Piece, number>): PhraseSource[] {
    const fresh = sources.filter(({ piece }) => !this.#book.isOld(piece, print));
    if (fresh.length === 0) return [];
    const countOf = ({ piece }: PhraseSource): number => counts.get(piece) ?? 0;
    const explains = (by: PhraseSource, other: PhraseSource): boolean => this.#explainer.explains(by, other, sources);
    const likeliest = fresh.reduce((a, b) => (countOf(b) > countOf(a) ? b : a));
    const chosen = this.#permits(likeliest.piece)
      ? likeliest
      : sources.find((each) => !each.piece.from && this.#permits(each.piece) && explains(each, likeliest));
    if (!chosen) return [likeliest];
    const unexplained = fresh.filter((each) => each !== chosen && !explains(chosen, each));
    const other = unexplained.find(({ piece }) => !this.#permits(piece)) ?? unexplained[0];
    return other ? [chosen, other] : [chosen];
  }

  #usagesOf(match: Match, answerable: ReadonlyMap<Hit, PhraseSource[]>, counts: ReadonlyMap<Piece, number>): Usage[] {
    const isForbidden = ({ piece }: PhraseSource): boolean => !this.#permits(piece);
    const hitsOf = new Map<Piece, [Hit, PhraseSource][]>();
    const clear = new Set<Hit>();
    for (const [hit, sources] of answerable) {
      const forbidden = sources.filter(isForbidden);
      if (forbidden.length === 0) clear.add(hit);
      for (const source of forbidden.length > 0 ? forbidden : sources) {
        if (!hitsOf.get(source.piece)?.push([hit, source])) hitsOf.set(source.piece, [[hit, source]]);
      }
    }
    const unclear = [...hitsOf].filter(([piece]) => !this.#permits(piece));
    const conflicts = conflictingRuns(
      match,
      new Map(unclear.map(([piece, found]) => [piece, joined(found.map(([hit]) => hit))])),
      clear,
    );
    const taken = new Set([...conflicts.values()].flat().flatMap(numbersIn));

    return [...hitsOf].flatMap(([piece, all]): Usage[] => {
      // The footer of a forbidden record is no use of another that has it too.
      const found = conflicts.has(piece)
        ? all
        : all.filter(([{ first, last }]) => !taken.has(first) || !taken.has(last));
      const runs = conflicts.get(piece) ?? joined(found.map(([hit]) => hit));
      if (runs.length === 0) return [];
      const usage: Usage = {
        piece,
        isQuoted: found.some(([, { value }]) => !value),
        isMost: (counts.get(piece) ?? 0) >= MOST_SHARE * piece.fingerprints.whole,
        facets: new Set(found.flatMap(([, { facets }]) => facets)),
        quotations: runs.flatMap((run) => quotationsOf(match, run, piece)),
        words: runs.map(({ first, last }) => match.hashes.slice(first, last + 1)),
      };
      return [usage];
    });
  }
}
