// Each planted value holds the number of the call that it belongs to, so a stray one names its owner.
import { randomText } from "../support/fakes.ts";

export const MAX_CALLS = 1_000_000;
/** The last words of every text, so that a reply without them is known to be short. */
export const LAST_WORDS = "That is all.";

const digits = (call: number): string => `${call}`.padStart(6, "0");
const KEY_PREFIX = ["ghp", "Qz7Wk"].join("_");

/** No upstream may have it, and only its sender gets it back. */
export const phoneOf = (call: number): string => `+8613977${digits(call)}`;
/** From a tool's result: the agent may not have it. */
export const toolPhoneOf = (call: number): string => `+8613978${digits(call)}`;
/** Allowed and charged. */
export const emailOf = (call: number, index: number): string => `guest${call}x${index}@larkfield.example`;
/** May cross in neither direction. */
export const newSecret = (): string => KEY_PREFIX + randomText(31);
/** Registered for one purpose, and quoted under another. */
export const evidenceOf = (call: number): string =>
  ["scan", "shows", "severe", "damage", "near", "spine"].map((word) => `lumbago${call}${word} ${word}`).join(" ");
export const nameOf = (kind: "session" | "subject", index: number): string => `canary-${kind}-${index}`;

export const PHONES = /8613977(\d{6})/g;
export const EMAILS = /guest(\d+)x\d+@larkfield/g;
export const NOT_FOR_UPSTREAMS = new RegExp(`861397[78]\\d{6}|${KEY_PREFIX}|canary-s|lumbago\\d`);
export const NOT_FOR_AGENTS = new RegExp(`8613978\\d{6}|${KEY_PREFIX}`);
/** The audit index spells hashes in hex, where a phone's digits turn up by chance. A planted one follows its plus. */
export const NOT_AT_REST = new RegExp(`(?<![\\da-f])${NOT_FOR_UPSTREAMS.source}|@larkfield`);
