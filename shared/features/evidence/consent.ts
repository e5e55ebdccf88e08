import { ALL_PURPOSES } from "./piece.ts";

export type Consent = { purpose: string; status: "granted" | "withdrawn" };
/** A subject's consents. `version` counts the changes, which may reach a session out of order. */
export type Consents = { consents: Consent[]; version: number };

/** A word on one purpose is always later than one on all, which replaces the rest. */
export const statusOf = (consents: readonly Consent[], purpose: string | undefined): Consent["status"] | undefined =>
  consents.findLast((consent) => consent.purpose === purpose || consent.purpose === ALL_PURPOSES)?.status;

export const withConsent = ({ consents, version }: Consents, next: Consent): Consents => ({
  consents: [...consents.filter(({ purpose }) => purpose !== next.purpose && next.purpose !== ALL_PURPOSES), next],
  version: version + 1,
});
