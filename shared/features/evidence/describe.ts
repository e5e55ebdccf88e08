import type { Consent } from "./consent.ts";
import { namesOf } from "./outcome.ts";
import { namesIn, type Piece } from "./piece.ts";
import type { EvidenceView } from "./view.ts";

/** A piece's metadata, with its purposes, tags and source still as they were given. */
export type Description = EvidenceView;

export function describe(piece: Piece, consents: Consent[]): Description {
  const { source, purpose, secondaryPurposes, tags, registeredAt, expiresAt, fingerprints } = piece;
  const types = namesIn(
    fingerprints.groups.flatMap(({ facets }) => facets),
    "type",
  );
  return { ...namesOf(piece), source, purpose, secondaryPurposes, tags, types, registeredAt, expiresAt, consents };
}
