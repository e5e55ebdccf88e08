import { Buffer } from "node:buffer";
import { sharedCache } from "../../base/memory.ts";
import type { CheckedRequest } from "./check-request.ts";
import { type Circumstances, limitsTools, mayGo } from "./conflicts.ts";
import { isUnrestricted } from "./piece.ts";
import type { Hashes } from "./words.ts";

/** What a model has been shown of a session's evidence, as far as the check of its reply needs to know. */
export interface Exposure {
  /** Keys. */
  seen: string[];
  withheld: string[];
  /** Whom those that it has seen are about, and when the first of them expires. */
  subjects: string[];
  expiresAt?: number;
  /** Some of those are restricted. */
  isRestricted: boolean;
  /** A tool call could break a rule that the request did not. */
  limitsTools: boolean;
  /** There are replies that its model could not be shown, whose turns of phrase it may well use again. */
  mayEcho: boolean;
  /** The runs of evidence that are to be kept out of reasoning: their hashes in base64, with spaces between them. */
  quoted: string;
  /** Under which the session remembers the request's words. */
  request: string;
}

const BYTES_PER_PASSAGE = 100;
/** Of one session, which may have several replies under way. */
const REQUESTS_KEPT = 8;

/** The words of each session's latest requests, but for what models wrote from evidence. */
const requests = sharedCache<string, Hashes[]>("evidence", (all) =>
  all.reduce((sum, { byteLength }) => sum + BYTES_PER_PASSAGE + byteLength, BYTES_PER_PASSAGE),
);

/** Nothing if they have had to give way, and then all of the reply counts as the model's own words. */
export const requestWordsOf = ({ request }: Pick<Exposure, "request">): Hashes[] => requests.get(request) ?? [];

export function exposureOf(
  { seen, withheld, readings, inherited, outlet }: CheckedRequest,
  around: Circumstances,
): Exposure {
  const { book, settings } = around;
  const request = seen.length > 0 ? crypto.randomUUID() : "";
  if (request && book.requests.push(request) > REQUESTS_KEPT) requests.delete(book.requests.shift() as string);
  const isOwn = (index: number): boolean =>
    inherited[index].length === 0 && !readings[index].usages.some(({ piece }) => piece.from);
  if (request)
    requests.set(
      request,
      readings.flatMap(({ hashes }, index) => (hashes && isOwn(index) ? [hashes] : [])),
    );
  const restricted = new Set(seen.filter((piece) => !isUnrestricted(piece)));
  const cuts = restricted.size > 0 && settings.risks.quoted_in_reasoning >= settings.reviewFrom;
  const runs = cuts
    ? readings.flatMap(({ usages }) =>
        usages.flatMap(({ piece, isQuoted, words }) => (isQuoted && restricted.has(piece) ? words : [])),
      )
    : [];
  const expiries = seen.flatMap(({ expiresAt }) => expiresAt ?? []);
  return {
    seen: seen.map(({ key }) => key),
    withheld: withheld.map(({ key }) => key),
    subjects: [...new Set(seen.map(({ subject }) => subject))],
    expiresAt: expiries.length > 0 ? Math.min(...expiries) : undefined,
    isRestricted: restricted.size + withheld.length > 0,
    limitsTools: withheld.length > 0 || seen.some((piece) => limitsTools(piece, settings)),
    mayEcho: book.answered.some((piece) => !mayGo(piece, outlet, around)),
    quoted: runs.map(({ buffer }) => Buffer.from(buffer).toString("base64")).join(" "),
    request,
  };
}

export const quotedRunsOf = ({ quoted }: Exposure): Hashes[] =>
  quoted.split(" ").map((run) => new Int32Array(new Uint8Array(Buffer.from(run, "base64")).buffer));
