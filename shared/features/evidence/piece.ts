import * as z from "zod";
import type { JsonNode } from "../../base/json/node.ts";
import { embeddedJson } from "../../base/json/parse.ts";
import { moment } from "../../base/time-schema.ts";
import type { Detector } from "../../detect/types.ts";
import { term, termList } from "../../policy/purpose-schema.ts";
import type { Segment } from "../../read/types.ts";
import type { Fingerprints } from "./fingerprints.ts";

export const MAX_CONTENT_CHARS = 500_000;
export const MAX_PIECES_AT_ONCE = 500;
export const MAX_PIECES_PER_SESSION = 10_000;
/** About 1.5 million characters of English. */
export const MAX_PHRASES_PER_SESSION = 250_000;
/** Each is a call to an object. */
export const MAX_SUBJECTS_AT_ONCE = 4000;

/** As a purpose of evidence, or in a withdrawal, it stands for every purpose. */
export const ALL_PURPOSES = "*";

/** As milliseconds this is 1973, and as seconds the year 5138. */
const FIRST_IN_MILLISECONDS = 1e11;

const expiry = z.union(
  [
    z
      .number()
      .min(0)
      .transform((time) => Math.round(time < FIRST_IN_MILLISECONDS ? time * 1000 : time)),
    moment,
  ],
  "use a time like 2027-01-31T12:00:00Z, or seconds or milliseconds since 1970",
);

export const evidenceInputSchema = z
  .strictObject({
    id: term,
    content: z
      .union(
        [
          z.string().min(1),
          z.union([z.record(z.string(), z.unknown()), z.array(z.unknown())]).transform((json) => JSON.stringify(json)),
        ],
        "use a text that is not empty, or a JSON object or list",
      )
      .pipe(z.string().max(MAX_CONTENT_CHARS)),
    subject: term.optional(),
    purpose: term,
    secondaryPurposes: termList.nullish(),
    tags: termList.nullish(),
    expiresAt: expiry.nullish(),
    source: term.optional(),
  })
  .refine(({ subject, purpose }) => subject !== undefined || purpose === ALL_PURPOSES, {
    path: ["subject"],
    error: 'say whom it is about, unless its purpose is "*"',
  });

/** What is said of a piece of evidence when it is registered. */
export interface Provenance {
  id: string;
  ref: string;
  /** The id for notes and for records. Each is the ref where the id could be personal. */
  noteName: string;
  recordName: string;
  /** A ref. Evidence about nobody has its session's. */
  subject: string;
  source: string;
  purpose: string;
  secondaryPurposes: string[];
  tags: string[];
  expiresAt?: number;
  /** Tells a repeat of a registration from another with the same id. */
  digest: string;
  /** It is the result of a source, and not just the agent's word. `unnamed` if that lacked its `subjectField`. */
  result?: "named" | "unnamed";
}

export interface Submission extends Provenance {
  /** Empty for a result whose subject the session has to settle. */
  subject: string;
  segments: Segment[];
  /** As it was given, which may be with placeholders. It is not stored. */
  subjectId?: string;
  /** Which passage of its call a result is. */
  position?: number;
}

export interface Piece extends Provenance {
  /** Names it among all the evidence about its subject. An id does so only within one session. */
  key: string;
  registeredAt: number;
  chinese: boolean;
  fingerprints: Fingerprints;
  /** On a text that a model wrote: the keys of the evidence that it had seen. It has their limits and none of its own. */
  from?: string[];
}

export const keyOf = ({ ref, subject, digest, expiresAt }: Provenance): string =>
  `${ref.slice(0, 5)}${subject.slice(0, 3)}${digest.slice(0, 8)}${expiresAt?.toString(36) ?? ""}`;

export const purposesOf = ({ purpose, secondaryPurposes }: Piece): string[] => [purpose, ...secondaryPurposes];

export const isUnrestricted = (piece: Piece): boolean => purposesOf(piece).includes(ALL_PURPOSES);

/** `NO_SHARING`, `no-sharing` and `noSharing` are all the one tag. */
const spelled = (tag: string): string => tag.toLowerCase().replace(/[ _-]/g, "").replace(/ised$/, "ized");

export const hasTag = ({ tags }: Piece, tag: string): boolean => tags.some((own) => spelled(own) === spelled(tag));

/** A text as one segment, or JSON as its keys and values in order. */
export function segmentsOf(text: string, detector?: Detector): Segment[] {
  const segments: Segment[] = [];
  const add = (text: string, field?: string): void => {
    segments.push({ text, field, findings: detector?.scan(text, { field }) ?? [] });
  };
  const walk = (node: JsonNode, field: string | undefined): void => {
    if (node.key !== undefined) segments.push({ text: node.key, isKey: true, findings: [] });
    if (node.kind === "string" || node.kind === "number") add(node.string ?? node.raw, field);
    for (const child of node.children) walk(child, child.key ?? field);
  };
  const json = embeddedJson(text);
  if (json) walk(json, undefined);
  else add(text);
  return segments;
}

/** The names of one kind among facets: of `type:email`, `email`. */
export const namesIn = (facets: Iterable<string>, kind: "type" | "field"): string[] =>
  [...new Set(facets)].filter((facet) => facet.startsWith(kind)).map((facet) => facet.slice(kind.length + 1));
