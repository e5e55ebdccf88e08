import { dataType } from "../../detect/data-types.ts";
import type { EvidenceBook } from "./book.ts";
import type { PhraseSource } from "./phrase-index.ts";
import { hasTag, isUnrestricted, namesIn, type Piece, purposesOf } from "./piece.ts";

/** Wording that the records of so many subjects share says nothing of any of them. */
const MANY_SUBJECTS = 3;
/** A piece with this share of another's phrases is a copy of it. */
const COPIED_SHARE = 0.6;

const typesOf = (facets: string[]): string[] => namesIn(facets, "type");
export const isSensitive = (facets: string[]): boolean =>
  typesOf(facets).some((type) => dataType(type).kind === "attribute");

/** Equal for pieces with the same content. */
const signatureOf = ({ fingerprints: { groups, whole, endings } }: Piece): string =>
  `${whole} ${groups[0].prints[0]} ${endings.reduce((sum, [word]) => sum + word, 0)}`;

/**
 * Says whether wording that two pieces share can be put down to the one that is permitted. A shipping record explains
 * the address that it shares with a billing record. But an agent must not free a record by registering it anew, so
 * a later piece of the agent's that allows more explains only what it could honestly have in common.
 */
export class Explainer {
  readonly #book: EvidenceBook;
  readonly #prints = new Map<Piece, Set<number>>();
  readonly #copies = new Map<string, boolean>();

  constructor(book: EvidenceBook) {
    this.#book = book;
  }

  /** `sources` are in the order of registration. */
  explains(by: PhraseSource, { piece, facets }: PhraseSource, sources: readonly PhraseSource[]): boolean {
    if (by.piece.from || (by.piece.result === "unnamed" && by.piece.subject !== piece.subject)) return false;
    if (by.piece.result || by.piece.registeredAt < piece.registeredAt) return true;
    if (piece.from) return false;
    if (!this.#loosens(by.piece, piece)) return true;
    const isEarlier = (): boolean => sources.find((each) => each === by || each.piece === piece) === by;
    if (by.piece.registeredAt === piece.registeredAt && isEarlier()) return true;
    if (isSensitive(facets)) return false;
    if (by.piece.subject !== piece.subject) return typesOf(facets).includes("address");
    return typesOf(facets).length > 0 || !this.#isCopy(by.piece, piece);
  }

  /** Whether the different records of many subjects have a phrase, as they have a footer or a country. */
  isCommon(sources: readonly PhraseSource[]): boolean {
    if (sources.length < MANY_SUBJECTS) return false;
    const [subjects, contents] = [new Set<string>(), new Set<string>()];
    let first: Piece | undefined;
    for (const { piece } of sources) {
      if (piece.from || subjects.has(piece.subject) || contents.has(signatureOf(piece))) continue;
      if (first && !piece.result && this.#loosens(piece, first) && this.#isCopy(piece, first)) continue;
      first ??= piece;
      contents.add(signatureOf(piece));
      if (subjects.add(piece.subject).size === MANY_SUBJECTS) return true;
    }
    return false;
  }

  #loosens(later: Piece, earlier: Piece): boolean {
    const isSamePurpose = later.purpose === earlier.purpose && later.secondaryPurposes.length === 0;
    // An agent that registers the same again in a later session renews it.
    const renews = later.id === earlier.id && later.subject === earlier.subject;
    const withdrawnAt = later.subject === earlier.subject ? undefined : this.#book.withdrawnAt.get(earlier.subject);
    return (
      (!isSamePurpose &&
        !isUnrestricted(earlier) &&
        purposesOf(later).some((purpose) => !purposesOf(earlier).includes(purpose))) ||
      earlier.tags.some((tag) => !hasTag(later, tag)) ||
      (!renews &&
        earlier.expiresAt !== undefined &&
        (later.expiresAt ?? Number.POSITIVE_INFINITY) > earlier.expiresAt) ||
      (withdrawnAt !== undefined && withdrawnAt < later.registeredAt)
    );
  }

  /** Whether it has most of another piece, or something sensitive from it. */
  #isCopy(later: Piece, earlier: Piece): boolean {
    const pair = later.key + earlier.key;
    const known = this.#copies.get(pair);
    if (known !== undefined) return known;
    const prints = this.#prints.get(later) ?? new Set(later.fingerprints.groups.flatMap((group) => group.prints));
    this.#prints.set(later, prints);
    let [shared, all, sharesSensitive] = [0, 0, false];
    for (const group of earlier.fingerprints.groups) {
      const count = group.prints.filter((print) => prints.has(print)).length;
      sharesSensitive ||= count > 0 && isSensitive(group.facets);
      shared += count;
      all += group.prints.length;
    }
    const isCopy = sharesSensitive || shared >= COPIED_SHARE * all;
    this.#copies.set(pair, isCopy);
    return isCopy;
  }
}
