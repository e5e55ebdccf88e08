import { MB, sharedCache } from "../../base/memory.ts";
import { detach } from "../../base/text.ts";
import type { Place } from "../types.ts";
import { KEY_PHRASES, NOT_PERSONAL, OWN_QUALIFIERS, PERSON_KEYS, ROLES, THING_KEYS, wordsOf } from "./key-words.ts";
import type { ValueKind } from "./values.ts";

/** What a key says about its value. A bare `name` says too little until its neighbours are known. */
export type KeyKind = ValueKind | "name";

const KEY_LIMIT_CHARS = 80;
const BYTES_PER_READING = 150;
const LONGEST_PHRASE_WORDS = 4;
const LONGEST_UNSPACED_PHRASE = 7;
const UNSPACED_END = /[\u3041-\ud7a3]$/;

/** These words name a machine's or a firm's things as often as a person's, so what precedes them must fit. */
const AMBIGUOUS = new Set([
  "name",
  "fullname",
  "address",
  "addr",
  "income",
  "mobile",
  "cell",
  "diagnosis",
  "lat",
  "long",
  "plate",
]);

const kinds = new Map<string, KeyKind>();
export const LAST_WORDS = new Set<string>();

function indexPhrases(): void {
  for (const [kind, phrases] of KEY_PHRASES as [KeyKind, string[]][]) {
    for (const phrase of phrases) {
      const joined = phrase.replaceAll(" ", "");
      kinds.set(joined, kind);
      LAST_WORDS.add(joined).add(
        UNSPACED_END.test(phrase) ? phrase.slice(-1) : phrase.slice(phrase.lastIndexOf(" ") + 1),
      );
    }
  }
}
indexPhrases();

/** Whether a key can end in this lower-case word or unspaced character: the cheap test before `keyKind`. */
export const canEndKey = (word: string): boolean => LAST_WORDS.has(word) || LAST_WORDS.has(singular(word));

const singular = (word: string): string => (word.endsWith("s") ? word.slice(0, word.endsWith("sses") ? -2 : -1) : word);

function unspacedKind(word: string): KeyKind | undefined {
  for (let length = Math.min(LONGEST_UNSPACED_PHRASE, word.length); length >= Math.min(2, word.length); length--) {
    const kind = kinds.get(word.slice(-length));
    if (kind) return kind;
  }
  return undefined;
}

function qualified(phrase: string, kind: KeyKind, qualifier: string | undefined): KeyKind | undefined {
  if (qualifier === undefined || qualifier === "the" || qualifier === "export") return kind;
  if (NOT_PERSONAL.has(qualifier)) return undefined;
  if (!AMBIGUOUS.has(phrase)) return kind;
  if (ROLES.has(singular(qualifier))) return kind === "name" ? "person" : kind;
  return kind !== "name" && OWN_QUALIFIERS.has(qualifier) ? kind : undefined;
}

function classify(key: string, words: readonly string[]): KeyKind | undefined {
  const last = words.at(-1) ?? "";
  if (UNSPACED_END.test(last)) return unspacedKind(last);
  for (let count = Math.min(LONGEST_PHRASE_WORDS, words.length); count > 0; count--) {
    const written = words.slice(-count).join("");
    const phrase = kinds.has(written) ? written : singular(written);
    const kind = kinds.get(phrase);
    // A numbered address is one line of it, which may be no more than a flat's number.
    if (kind) return qualified(phrase, kind === "address" && /\d$/.test(key) ? "street" : kind, words.at(-count - 1));
  }
  return undefined;
}

const NAME_LABELS = KEY_PHRASES.flatMap(([kind, phrases]) => (kind === "person" ? phrases : []));
const namesByLetters = new Map(NAME_LABELS.map((phrase) => [phrase.replaceAll(" ", ""), phrase]));

/** The label for a name that a key ends in, as its pack spells it: `last name` for `customerLastName`. */
function nameLabelOf(field: string, words: readonly string[]): string | undefined {
  for (let count = Math.min(LONGEST_PHRASE_WORDS, words.length); count > 0; count--) {
    const written = words.slice(-count).join("");
    const label = namesByLetters.get(written) ?? namesByLetters.get(singular(written));
    if (label) return label;
  }
  return namesByLetters.get(`${field}name`);
}

/** A kind, and what the key tells about a `name` beside it. */
interface Reading {
  kind?: KeyKind;
  about?: "person" | "thing";
  isRole: boolean;
  nameLabel?: string;
}

function readingOf(key: string): Reading {
  const written = wordsOf(key);
  const words = written.map(singular);
  const kind = classify(key, written);
  const has = (set: ReadonlySet<string>): boolean => words.some((word) => set.has(word));
  const about = has(THING_KEYS) ? "thing" : has(PERSON_KEYS) || (kind && PERSONAL.has(kind)) ? "person" : undefined;
  const subject = /^(?:info|detail|data|profile|list|record)$/.test(words.at(-1) ?? "") ? words.at(-2) : words.at(-1);
  return { kind, about, isRole: ROLES.has(subject ?? ""), nameLabel: nameLabelOf(key, written) };
}

const readings = sharedCache<string, Reading>("lookups", (_, key) => BYTES_PER_READING + 2 * key.length, {
  memoMethod: readingOf,
  // A cache keeps 30 bytes for good for each entry that it has had room for, and one object may have 90,000 keys.
  maxSize: 2 * MB,
});

const PERSONAL: ReadonlySet<KeyKind> = new Set([
  "birth_date",
  "national_id",
  "phone",
  "card",
  "iban",
  "income",
  "health",
]);
const NOTHING: Reading = { isRole: false };

const read = (key: string): Reading =>
  key.length > KEY_LIMIT_CHARS ? NOTHING : (readings.get(key) ?? readings.memo(detach(key)));

export const keyKind = (key: string): KeyKind | undefined => read(key).kind;

export const nameLabel = (key: string): string | undefined => read(key).nameLabel;

/** Enough to judge an object by, and a bound on the work for one with a great many keys. */
const SIBLINGS_READ = 64;

/** Whether the keys around a `name` describe a person, a thing or neither. */
export function subjectOf({ parent = "", siblings = [] }: Place): "person" | "thing" | undefined {
  if (read(parent).isRole) return "person";
  const abouts = siblings.slice(0, SIBLINGS_READ).map((key) => read(key).about);
  const lead = abouts.filter((about) => about === "person").length - abouts.filter((about) => about === "thing").length;
  if (lead > 0) return "person";
  return abouts.includes("thing") ? "thing" : undefined;
}

/** The kind of value that a place holds. */
export function kindAt(place: Place): ValueKind | undefined {
  const field = place.field ?? "";
  const kind = keyKind(field);
  if (kind === "name") {
    const subject = subjectOf(place);
    if (subject === "person") return "person";
    return subject === undefined && /^full[ _-]?name$/i.test(field) ? "role" : undefined;
  }
  if (kind || place.parent === undefined) return kind;
  // Some keys are only whole with their parent: {"name": {"first": …}}, {"passport": {"number": …}}.
  if (/^(?:first|middle|last|given|family)$/.test(field)) return /name$/i.test(place.parent) ? "person" : undefined;
  const outer = /^(?:number|value|line\d?)$/.test(field) ? keyKind(place.parent) : undefined;
  return outer === "name" || outer === "role" ? undefined : outer;
}
