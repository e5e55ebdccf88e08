import type { Span } from "../base/text.ts";
import type { AllowEntry, Rule, WordList } from "./rule-schema.ts";

/** Where something was found and what it is. It never holds the value, so it is safe to log. */
export interface Finding extends Span {
  type: string;
  /** The rule that decided it, which gives the finer kind: `aws-access-key`, `us-ssn`, `tagger`. */
  rule: string;
  /** From 0 to 1. */
  confidence: number;
  /** A public figure, named as such. It is reported, and passes. */
  public?: true;
  /** A secret known by its surroundings alone (`password = …`), as against a key of a certain format. */
  generic?: true;
  /** Decoration interrupts the value, and this piece goes on from the one before it of the same rule. */
  continues?: true;
  /** The action that the policy declares for the key or heading that it stands under in a text. */
  declared?: string;
  /** The checksum that it passed. */
  checksum?: string;
  /** What around it counted, in the rule's words and never the text's: `label: passport`, `encoding: base64`. */
  cues?: string[];
}

/** What a question can ask for. `word_password` is a password in a language where one of letters alone can be told from a remark. */
export const ASKED_KINDS = [
  "person",
  "address",
  "birth_date",
  "phone",
  "national_id",
  "card",
  "security_code",
  "iban",
  "bank_account",
  "username",
  "device_id",
  "plate",
  "one_time_code",
  "pin",
  "password",
  "word_password",
] as const;
export type AskedKind = (typeof ASKED_KINDS)[number];

/** The text on both sides of a place where one part of a message ends and the next begins. */
export type Cut = [tail: string, head: string];

/** Those at the edges of one part. */
export interface Cuts {
  start?: Cut;
  end?: Cut;
}

/** One that a query selects. */
export interface Column {
  /** What the result calls it. */
  name: string;
  /** What else a database may call it, such as `max(salary)` or `max`. */
  headings?: readonly string[];
  /** The label that it has in its table, if that is one of something personal or secret. */
  field?: string;
}

/** What earlier messages say about a text. */
export interface Earlier {
  /** What the message before it asked for. */
  asked?: readonly AskedKind[];
  /** The header of the table that the same tool last returned. */
  header?: string;
  /** The SQL queries in the tool calls before it. */
  queries?: readonly (readonly Column[])[];
  /** Where its own message goes on in another part. */
  cuts?: Cuts;
}

/** What the surroundings of a string say about it. */
export interface Place extends Earlier {
  /** The JSON key, form field, query parameter or header that holds the string. Array items take the array's key. */
  field?: string;
  /** The key one level further out: `customer` for `{"customer": {"name": …}}`. */
  parent?: string;
  /** The other keys of the same object, which tell a person's `name` from a product's. */
  siblings?: readonly string[];
  /** The place of each cell in the rows that lie at or below this one. */
  columns?: readonly Place[];
  /** Part of a tool's definition, where a replaced word would change what the tool means. */
  definition?: boolean;
  /** `field` only stands near the string, so the string must look like a value of its kind. */
  unsure?: boolean;
  /** The string is itself a key. */
  isKey?: boolean;
}

export interface Progress {
  /** Offset in the whole stream before which nothing more will be found, so the text up to it may be released. */
  settled: number;
  /** New findings in order, with offsets in the whole stream. Each ends at or before `settled`. */
  findings: Finding[];
}

/** Finds the same things however the text is cut. */
export interface FindingStream {
  push(text: string): Progress;
  /** The last piece may come with the end. */
  end(text?: string): Progress;
}

export interface Detector {
  /** Findings in order of position, never overlapping. */
  scan(text: string, place?: Place): Finding[];
  /** Scans a model's reply for the given types as it arrives. Opening a stream is cheap. */
  stream(types: ReadonlySet<string>): FindingStream;
  /** Only where types are guarded. */
  contenders?: Contenders;
}

/** Picks, from findings that overlap, those that may give their name to all of it. */
export type Contenders = (group: Finding[]) => Finding[];

/** Types that some rules may not rename to a looser one. A higher number is stricter. */
export interface GuardedTypes {
  /** The ids of those rules and word lists, and `declared` for the fields that a tool's rules give a type. */
  against: readonly string[];
  /** For each guarded type, how strict another must be to take its place. */
  needs: Readonly<Record<string, number>>;
  /** How strict each type is at its loosest. */
  offers: Readonly<Record<string, number>>;
}

/** A tenant's additions to the built-in rules. */
export interface DetectionOptions {
  rules?: readonly Rule[];
  wordLists?: readonly WordList[];
  /** Exact secrets, found plain or encoded. Their rule is `credential`. */
  secrets?: readonly string[];
  allow?: readonly AllowEntry[];
  /** The lowest confidence that counts, by type. */
  thresholds?: Readonly<Record<string, number>>;
  /** Types, rules and finders to leave out. */
  disable?: readonly string[];
  guarded?: GuardedTypes;
}

export const DEFAULT_THRESHOLD = 0.5;
