import { KEY_PHRASES, OWN_QUALIFIERS, PERSON_KEYS, ROLES, wordSet, wordsOf } from "../detect/context/key-words.ts";
import type { Segment } from "../read/types.ts";
import type { Occurrence } from "./occurrences.ts";

/** What the fields of APIs and tools are named with. None of these is a likely name or login. */
const GENERAL_WORDS = `a about account action agent amount answer api arg args argument arguments assignee attachment attr
  attribute auth author authorization bcc bio body by call caller caption cc channel city client cmd code column command
  comment company config connection content context cookie count country county created credential currency data
  database date db default desc description detail device diff domain dsn e edit email entry env error event expression
  extra fact field file filter for form from gateway group handle header history host hostname html id identifier in info
  input instruction invoice ip item json key label language line link list location log login mail memo memory message
  meta metadata method msg note number object of on option order org output owner param parameter pass passphrase passwd
  password patch path pattern payload payment pin postal postcode private profile prompt property pwd q query question
  raw reason record ref reference region reply request reservation resource response result row script search secret
  server service session setting signature snippet source sql state statement status stderr stdout string subject summary
  system tag target task term text ticket time title to token topic type uri url username value var x zip zipcode`;

const MAX_WORDS = 6;
const PLAIN_FIELD = /^\p{L}[\p{L}_ -]{0,38}\d?$/u;

let fieldWords: ReadonlySet<string> | undefined;

function isFieldWord(word: string): boolean {
  fieldWords ??= new Set([
    ...wordSet(GENERAL_WORDS),
    ...KEY_PHRASES.flatMap(([, phrases]) => phrases.flatMap(wordsOf)),
    ...ROLES,
    ...OWN_QUALIFIERS,
    ...PERSON_KEYS,
  ]);
  return fieldWords.has(word) || fieldWords.has(word.replace(/s$/, ""));
}

/** Whether a name is made of nothing but ordinary words for fields. */
export function isOrdinary(field: string): boolean {
  if (!PLAIN_FIELD.test(field)) return false;
  const words = wordsOf(field);
  const isAllRead = words.join("").length === field.replace(/[_\d -]/g, "").length;
  return isAllRead && words.length <= MAX_WORDS && words.every(isFieldWord);
}

/**
 * A field's name goes into errors and records, and a key can be data, like a login that no detector knows. So a key is
 * shown only if the policy names it or it is made of ordinary words for fields.
 */
export function fieldNamer(
  segments: readonly Segment[],
  occurrences: readonly Occurrence[],
  named: readonly string[],
): (segment: number) => string {
  const shown = new Map<string, string>();
  for (const { segment } of occurrences) if (segments[segment].isKey) shown.set(segments[segment].text, "");
  return (segment) => {
    const field = segments[segment].field ?? "";
    const name = shown.get(field) ?? (named.includes(field) || isOrdinary(field) ? field : "");
    shown.set(field, name);
    return name;
  };
}
